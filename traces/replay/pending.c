/* The tracker needs no values, so it is taken along the wave's last issues without executing them. */
#include "traces/replay/pending.h"

#include "base/bits.h"
#include "sim/hazards/match.h"

typedef struct Flight {
    TraceIssue issue;
    QueueSet queues;
    uint64_t numbers[QUEUE_COUNT];
} Flight;

typedef struct Review {
    Tracker tracker;
    Ledger ledger;
    Profile *profiles;
    ARRAY(Flight) flights;
} Review;

/* Those that a counter holds in a run. */
#define COUNTED_QUEUES ((SURE_QUEUES | QUEUE(FLAT)) & ~QUEUE(VCCZ))

static void ignore_violation(G_GNUC_UNUSED const Violation *violation, G_GNUC_UNUSED void *context) {}

static void take_issue(Review *review, const TraceIssue *issue) {
    const Event event = {&review->profiles[issue->op], ALL_LANES};
    const bool is_flat = event.profile->classes & IS(FLAT);
    tracker_step(&review->tracker, &event, true);
    if (is_flat) /* the schedule does not say where it went */
        tracker_resolve_flat(&review->tracker, &event, true, true);
    const QueueSet queues = (event.profile->queues | (is_flat ? QUEUE(VMEM) : 0)) & COUNTED_QUEUES;
    if (!queues)
        return;
    Flight *flight = ARRAY_PUSH(&review->flights);
    *flight = (Flight){*issue, queues};
    FOR_EACH_BIT (queue, queues)
        flight->numbers[queue] = review->ledger.issued[queue];
}

static void add_unproved(const Review *review, const Flight *flight, Pending *pending) {
    Unproved unproved = {flight->issue, waitcnt_decode(&review->tracker.book->target, UINT16_MAX)};
    bool is_open = false;
    FOR_EACH_BIT (queue, flight->queues) {
        if (flight->numbers[queue] <= review->ledger.proved[queue])
            continue;
        const uint64_t later = queue_table[queue].in_order ? review->ledger.issued[queue] - flight->numbers[queue] : 0;
        uint8_t *count = &unproved.wait.count[queue_table[queue].counter];
        *count = MIN(*count, later);
        is_open = true;
    }
    if (is_open)
        *ARRAY_PUSH(&pending->operations) = unproved;
}

static void add_debts(const Review *review, const Fact *fact, Pending *pending) {
    const Profile *producer = fact->event.profile;
    for (size_t i = 0; i < producer->kin->rulings.count; i++) {
        const Ruling *ruling = &producer->kin->rulings.items[i];
        const unsigned owed = match_owed(&review->tracker.book->target, ruling, fact);
        if (owed)
            *ARRAY_PUSH(&pending->debts) =
                (Debt){producer - review->profiles, ruling->rule, owed, cell_is_contested(ruling->cell)};
    }
}

Pending pending_at(const Trace *trace, TraceSpot spot) {
    const TraceJob *job = trace_job_of(trace, spot.wave);
    Rulebook *book = rulebook_create(&trace->program->target);
    Review review = {.profiles = g_new0(Profile, job->op_count)};
    rulebook_profile(book, job->dispatch->entry->kernel, job->ops->inst, job->op_count, review.profiles);
    review.tracker = (Tracker){.book = book,
                               .ledger = &review.ledger,
                               .present = ~(Classes)0,
                               .is_exact = true,
                               .queues = COUNTED_QUEUES,
                               .found = ignore_violation};
    for (uint64_t index = spot.index - MIN(spot.index, PENDING_REACH); index < spot.index; index++) {
        const TraceIssue issue = trace_issue(trace, (TraceSpot){spot.wave, index});
        take_issue(&review, &issue);
    }
    Pending pending = {0};
    for (size_t i = 0; i < review.flights.count; i++)
        add_unproved(&review, &review.flights.items[i], &pending);
    for (size_t i = 0; i < review.tracker.recent.count; i++)
        add_debts(&review, &review.tracker.recent.items[i], &pending);
    tracker_clear(&review.tracker);
    ARRAY_FREE(&review.flights);
    g_free(review.profiles);
    rulebook_destroy(book);
    return pending;
}

void pending_clear(Pending *pending) {
    ARRAY_FREE(&pending->operations);
    ARRAY_FREE(&pending->debts);
}
