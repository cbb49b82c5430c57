#include "sim/check/feasible.h"

#include "isa/flow/correlation.h"

enum { STEPS_PER_INSTRUCTION = 256, BASE_STEPS = 1 << 20 };

/* One fact on its way, before the instruction at `index`. */
typedef struct Traveller {
    uint32_t index;
    Fact fact;
    Possible possible;
} Traveller;

/* What was possible for the travellers that came to one join with one stage and age. */
typedef struct Visit {
    uint64_t key;
    Possible possible;
} Visit;

typedef struct Search {
    Dataflow *dataflow;
    const Effect *effects;
    ARRAY(Traveller) waiting;
    GHashTable *visits;
    GHashTable *broken; /* the consumers' profiles */
    size_t steps_left;
} Search;

static void note_consumer(const Violation *violation, void *context) {
    const Search *search = context;
    g_hash_table_add(search->broken, (void *)violation->consumer.profile);
}

static void send(Search *search, const FactList *facts, uint32_t index, Possible possible) {
    for (const Fact *fact = facts->items; fact != facts->items + facts->count; fact++) {
        const uint64_t key = (uint64_t)fact->age << 40 | (uint64_t)fact->stage << 32 | index;
        Visit *visit = g_hash_table_lookup(search->visits, &key);
        if (!visit)
            g_hash_table_add(search->visits, visit = g_memdup2(&(Visit){key}, sizeof *visit));
        if (possible & ~visit->possible)
            *ARRAY_PUSH(&search->waiting) = (Traveller){index, *fact, visit->possible |= possible};
    }
}

static void send_all(Search *search, uint32_t index, Possible possible) {
    Tracker *tracker = &search->dataflow->tracker;
    if (!is_possible(possible))
        return;
    tracker_settle(tracker);
    send(search, &tracker->pending, index, possible);
    send(search, &tracker->recent, index, possible);
}

/* Takes the tracker's facts from `index` to the next join. With `produces`, the first instruction makes them. */
static void travel(Search *search, uint32_t index, Possible possible, bool produces) {
    const Flow *flow = &search->dataflow->flow;
    Tracker *tracker = &search->dataflow->tracker;
    for (; search->steps_left && (produces || !tracker_is_idle(tracker)); produces = false) {
        const Event event = event_at(search->dataflow, index);
        const Effect *effect = &search->effects[index];
        const unsigned marks = flow->marks.items[index];
        search->steps_left--;
        tracker_step(tracker, &event, produces);
        possible |= effect->freed;
        if (marks & FLOW_JUMPS)
            FOR_EACH_JUMP (jump, flow, index)
                send_all(search, jump->to, possible & effect->taken);
        possible &= effect->not_taken;
        if (marks & (FLOW_STOPS | FLOW_CALLS_UNKNOWN) || !is_possible(possible))
            break;
        if (flow->marks.items[++index] & FLOW_JOINS) {
            send_all(search, index, possible);
            break;
        }
    }
    tracker_forget(tracker);
}

/* Fills `broken`. False if it ran out of steps. */
static bool follow(Search *search, uint32_t producer) {
    g_hash_table_remove_all(search->visits);
    g_hash_table_remove_all(search->broken);
    travel(search, producer, search->effects[producer].after ?: ANYTHING_POSSIBLE, true);
    while (search->waiting.count) {
        const Traveller traveller = search->waiting.items[--search->waiting.count];
        tracker_adopt(&search->dataflow->tracker, traveller.fact);
        travel(search, traveller.index, traveller.possible, false);
    }
    return search->steps_left;
}

static int by_producer(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const Violation *)left)->fact.event.profile,
                    b = (uintptr_t)((const Violation *)right)->fact.event.profile;
    return (a > b) - (a < b);
}

static bool is_error_between_two(const Violation *violation) {
    return violation->fact.event.profile && !violation->doubt;
}

void drop_infeasible(Dataflow *dataflow, ViolationList *violations) {
    bool has_errors = false;
    for (size_t i = 0; i < violations->count; i++)
        has_errors |= is_error_between_two(&violations->items[i]);
    /* A compiler's recognizer is held to every edge. */
    const bool is_worthwhile = has_errors && dataflow->flow.program->kind != PROGRAM_MIR;
    g_autofree Effect *effects = is_worthwhile ? correlate_branches(&dataflow->flow) : NULL;
    if (!effects)
        return;
    g_autoptr(GHashTable) visits = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) broken = g_hash_table_new(NULL, NULL);
    Search search = {dataflow, effects, .visits = visits, .broken = broken,
                     .steps_left = BASE_STEPS + (size_t)dataflow->flow.count * STEPS_PER_INSTRUCTION};
    dataflow->tracker.found = note_consumer;
    dataflow->tracker.context = &search;

    ARRAY_SORT(violations, by_producer);
    const Profile *followed = NULL;
    bool is_known = false;
    size_t kept = 0;
    for (size_t i = 0; i < violations->count; i++) {
        const Violation violation = violations->items[i];
        if (is_error_between_two(&violation) && violation.fact.event.profile != followed) {
            followed = violation.fact.event.profile;
            is_known = follow(&search, followed - dataflow->profiles.items);
        }
        if (!is_error_between_two(&violation) || !is_known || g_hash_table_contains(broken, violation.consumer.profile))
            violations->items[kept++] = violation;
    }
    violations->count = kept;
    ARRAY_FREE(&search.waiting);
}
