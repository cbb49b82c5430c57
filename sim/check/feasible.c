#include "sim/check/feasible.h"

#include <string.h>

#include "base/order.h"
#include "isa/flow/addresses.h"
#include "isa/flow/correlation.h"

enum { STEPS_PER_INSTRUCTION = 256, BASE_STEPS = 1 << 22, STEPS_PER_VISIT = 16 };

/* What a path has shown about the SGPRs. */
typedef struct Knowledge {
    Possible possible;
    Addresses addresses;
} Knowledge;

/* One fact on its way, before the instruction at `index`. */
typedef struct Traveller {
    uint32_t index;
    Fact fact;
    Knowledge known;
} Traveller;

/* What was possible for the travellers that came to one join in one form, with the same addresses. */
typedef struct Visit {
    uint64_t key;
    Knowledge known;
} Visit;

typedef struct Search {
    Dataflow *dataflow;
    const Effect *effects; /* NULL where branches tell nothing */
    bool follows_addresses;
    ARRAY(Traveller) waiting;
    GHashTable *visits;
    GHashTable *broken; /* the consumers' profiles */
    size_t steps_left;
} Search;

static guint visit_hash(const void *item) {
    const Visit *visit = item;
    return g_int64_hash(&visit->key) * 31 + visit->known.addresses.items[0].value;
}

static gboolean is_same_visit(const void *left, const void *right) {
    const Visit *a = left, *b = right;
    return a->key == b->key && memcmp(&a->known.addresses, &b->known.addresses, sizeof(Addresses)) == 0;
}

static Effect effect_at(const Search *search, uint32_t index) {
    return search->effects ? search->effects[index] : NO_EFFECT;
}

static void note_consumer(const Violation *violation, void *context) {
    const Search *search = context;
    g_hash_table_add(search->broken, (void *)violation->consumer.profile);
}

static void send(Search *search, const FactList *facts, uint32_t index, const Knowledge *known) {
    for (const Fact *fact = facts->items; fact != facts->items + facts->count; fact++) {
        const uint64_t form = (uint64_t)fact->caveats << 16 | fact->age << 8 | fact->stage;
        const Visit wanted = {form << 32 | index, {0, known->addresses}};
        Visit *visit = g_hash_table_lookup(search->visits, &wanted);
        if (!visit)
            g_hash_table_add(search->visits, visit = g_memdup2(&wanted, sizeof wanted));
        if (!(known->possible & ~visit->known.possible))
            continue;
        visit->known.possible |= known->possible;
        *ARRAY_PUSH(&search->waiting) = (Traveller){index, *fact, visit->known};
        search->steps_left -= MIN(search->steps_left, STEPS_PER_VISIT);
    }
}

static void send_all(Search *search, uint32_t index, Knowledge known, Possible allowed) {
    Tracker *tracker = &search->dataflow->tracker;
    known.possible &= allowed;
    if (!is_possible(known.possible))
        return;
    tracker_settle(tracker);
    send(search, &tracker->pending, index, &known);
    send(search, &tracker->recent, index, &known);
}

/* Takes the tracker's facts from `index` to the next join. With `produces`, the first instruction makes them. */
static void travel(Search *search, uint32_t index, Knowledge known, bool produces) {
    const Flow *flow = &search->dataflow->flow;
    Tracker *tracker = &search->dataflow->tracker;
    for (; search->steps_left && (produces || !tracker_is_idle(tracker)); produces = false) {
        const Event event = event_at(search->dataflow, index);
        const Effect effect = effect_at(search, index);
        const unsigned marks = flow->marks.items[index];
        const Jump *only = addresses_jump(&known.addresses, flow, index);
        search->steps_left--;
        tracker_step(tracker, &event, produces);
        known.possible |= effect.freed;
        if (search->follows_addresses)
            addresses_step(&known.addresses, &flow->insts[index]);
        if (marks & FLOW_JUMPS)
            FOR_EACH_JUMP (jump, flow, index)
                if (!only || jump == only)
                    send_all(search, jump->to, known, effect.taken);
        known.possible &= effect.not_taken;
        if (marks & (FLOW_STOPS | FLOW_CALLS_UNKNOWN) || !is_possible(known.possible))
            break;
        if (flow->marks.items[++index] & FLOW_JOINS) {
            send_all(search, index, known, ANYTHING_POSSIBLE);
            break;
        }
    }
    tracker_forget(tracker);
}

/* Fills `broken`. False if it ran out of steps. */
static bool follow(Search *search, uint32_t producer) {
    g_hash_table_remove_all(search->visits);
    g_hash_table_remove_all(search->broken);
    Knowledge known = {effect_at(search, producer).after ?: ANYTHING_POSSIBLE};
    if (search->follows_addresses)
        known.addresses = addresses_before(&search->dataflow->flow, producer);
    travel(search, producer, known, true);
    while (search->waiting.count) {
        const Traveller traveller = search->waiting.items[--search->waiting.count];
        tracker_adopt(&search->dataflow->tracker, traveller.fact);
        travel(search, traveller.index, traveller.known, false);
    }
    return search->steps_left;
}

static int by_producer(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const Violation *)left)->fact.event.profile,
                    b = (uintptr_t)((const Violation *)right)->fact.event.profile;
    return ORDER(a, b);
}

/* Whether its path has a branch. A warning by address is not in question, since it stands for other producers too. */
static bool is_in_question(const Dataflow *dataflow, const Violation *violation) {
    const Flow *flow = &dataflow->flow;
    if (!violation->fact.event.profile || violation->rule->flags & NEEDS_ADDRESSES)
        return false;
    const Jump *next = flow_first_jump(flow, violation->fact.event.profile - dataflow->profiles.items);
    return violation->fact.trail || (next != flow->jumps.items + flow->jumps.count &&
                                     next->from < violation->consumer.profile - dataflow->profiles.items);
}

void drop_infeasible(Dataflow *dataflow, ViolationList *violations) {
    const Flow *flow = &dataflow->flow;
    bool has_questions = false;
    for (size_t i = 0; i < violations->count && !has_questions; i++)
        has_questions = is_in_question(dataflow, &violations->items[i]);
    /* A compiler's recognizer is held to every edge. */
    if (!has_questions || flow->program->kind == PROGRAM_MIR || flow->all_marks & FLOW_LOST)
        return;
    g_autofree Effect *effects = correlate_branches(flow);
    const bool has_choices = flow_has_choices(flow);
    if (!effects && !has_choices)
        return;
    g_autoptr(GHashTable) visits = g_hash_table_new_full(visit_hash, is_same_visit, g_free, NULL);
    g_autoptr(GHashTable) broken = g_hash_table_new(NULL, NULL);
    Search search = {dataflow,         effects,
                     has_choices,      .visits = visits,
                     .broken = broken, .steps_left = BASE_STEPS + (size_t)dataflow->flow.count * STEPS_PER_INSTRUCTION};
    dataflow->tracker.found = note_consumer;
    dataflow->tracker.context = &search;

    ARRAY_SORT(violations, by_producer);
    const Profile *followed = NULL;
    bool is_known = false;
    size_t kept = 0;
    for (size_t i = 0; i < violations->count; i++) {
        const Violation violation = violations->items[i];
        const bool is_asked = is_in_question(dataflow, &violation);
        if (is_asked && violation.fact.event.profile != followed) {
            followed = violation.fact.event.profile;
            is_known = follow(&search, followed - dataflow->profiles.items);
        }
        if (!is_asked || !is_known || g_hash_table_contains(broken, violation.consumer.profile))
            violations->items[kept++] = violation;
    }
    violations->count = kept;
    ARRAY_FREE(&search.waiting);
}
