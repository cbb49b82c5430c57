/* A first pass in address order makes each instruction's facts. Since facts never affect each other, later passes carry
 * only those that are new at a join, and stop as soon as none is left. */
#include "sim/check/dataflow.h"

#include <string.h>

#include "sim/check/modes.h"
#include "sim/hazards/match.h"

enum {
    MAX_CALL_DEPTH = 4, /* beyond it, a fact may return to any of the outer callers */
    ARRIVALS_PER_INSTRUCTION = 64,
    BASE_ARRIVALS = 1 << 22,
    MOVES_PER_ARRIVAL = 256, /* what making room in a long list costs */
    FIRST_NUMBER = 1 << 10,  /* leaves room in the ledger for the operations before a join */
};

/* A fact at a join, in the form that tracker_settle gives. */
typedef struct Arrival {
    uint32_t producer, calls, trail;
    uint8_t stage, age, slow_age, waited, caveats;
    bool is_fresh;
} Arrival;

static uint32_t function_end(const Flow *flow, const Function *function, uint32_t first) {
    if (function && flow->insts[flow->count - 1].address < function->address + function->size)
        return flow->count;
    uint32_t end = first + 1;
    while (function && flow->insts[end].address < function->address + function->size)
        end++;
    return end;
}

/* In MIR, a return to a shader's epilog names no address. */
static bool hands_over_results(const Inst *inst) {
    return inst_returns(inst) || (inst->flags & INST_RETURN && !inst->operands[0].count);
}

void dataflow_prepare(Dataflow *dataflow, Rulebook *book) {
    const Flow *flow = &dataflow->flow;
    ARRAY_RESERVE(&dataflow->profiles, flow->count);
    dataflow->profiles.count = flow->count;
    dataflow->tracker.book = book;
    dataflow->present = 0;
    Profile *profiles = dataflow->profiles.items;
    for (uint32_t first = 0, end; first < flow->count; first = end) {
        const Function *function = program_function_at(flow->program, flow->insts[first].address);
        end = function_end(flow, function, first);
        dataflow->present |= rulebook_profile(book, function ? function->kernel : NULL, flow->insts + first,
                                              end - first, profiles + first);
    }
    for (uint32_t index = 0; flow->all_marks & FLOW_LEAVES && index < flow->count; index++)
        if (flow->marks.items[index] & FLOW_LEAVES && hands_over_results(&flow->insts[index]))
            dataflow->present |= profiles[index].classes |= IS(RETURN);
    if (dataflow->present & MODE_WRITES)
        mark_modes(flow, profiles);
}

static void find_joins(Dataflow *dataflow) {
    const Flow *flow = &dataflow->flow;
    ARRAY_RESERVE(&dataflow->join_of, flow->count);
    dataflow->join_count = 0;
    for (uint32_t index = 0; flow->jumps.count && index < flow->count; index++) {
        if (!(flow->marks.items[index] & FLOW_JOINS))
            continue;
        if (dataflow->join_count == dataflow->joins.count)
            *ARRAY_PUSH(&dataflow->joins) = (Join){0};
        Join *join = &dataflow->joins.items[dataflow->join_of.items[index] = dataflow->join_count++];
        join->index = index;
        join->is_waiting = false;
        join->arrivals.count = 0;
    }
    dataflow->first_waiting = dataflow->join_count;
}

static inline uint64_t identity(const Arrival *arrival) {
    return (uint64_t)arrival->producer << 32 | (uint64_t)arrival->calls << 7 | arrival->caveats << 5 | arrival->stage;
}

/* The join's record of this fact, or NULL if it knows the fact to be as young already. Its trail is left to set. */
static Arrival *improve(Dataflow *dataflow, Join *join, Arrival arrival) {
    size_t at = join->arrivals.count;
    const uint64_t wanted = identity(&arrival);
    if (at && identity(&join->arrivals.items[at - 1]) >= wanted) {
        at = 0;
        for (size_t count = join->arrivals.count; count > 1; count -= count / 2)
            at += identity(&join->arrivals.items[at + count / 2 - 1]) < wanted ? count / 2 : 0;
    }
    if (at < join->arrivals.count && identity(&join->arrivals.items[at]) == wanted) {
        Arrival *known = &join->arrivals.items[at];
        if (arrival.age >= known->age && arrival.slow_age >= known->slow_age)
            return NULL;
        const bool keeps_path = arrival.age > known->age;
        arrival.slow_age = MIN(arrival.slow_age, known->slow_age);
        if (keeps_path) {
            known->slow_age = arrival.slow_age;
            known->is_fresh = true;
            return known;
        }
    } else {
        if (!dataflow->budget)
            return NULL;
        dataflow->budget -= MIN(dataflow->budget, 1 + (join->arrivals.count - at) / MOVES_PER_ARRIVAL);
        ARRAY_RESERVE(&join->arrivals, join->arrivals.count + 1);
        if (at < join->arrivals.count)
            memmove(&join->arrivals.items[at + 1], &join->arrivals.items[at],
                    (join->arrivals.count - at) * sizeof arrival);
        join->arrivals.count++;
    }
    join->arrivals.items[at] = arrival;
    return &join->arrivals.items[at];
}

/* Chains of calls are shared, so that equal ones have equal numbers. Those of one call come first, by jump. */
static uint32_t push_call(Dataflow *dataflow, uint32_t calls, uint32_t jump) {
    while (dataflow->calls.count <= dataflow->flow.jumps.count) {
        const Link single = {0, dataflow->calls.count - 1};
        *ARRAY_PUSH(&dataflow->calls) = single;
    }
    unsigned depth = 0;
    for (uint32_t outer = calls; outer; outer = dataflow->calls.items[outer].before)
        depth++;
    if (depth == 0 || depth == MAX_CALL_DEPTH)
        return jump + 1;
    for (uint32_t i = dataflow->calls.count - 1; i > dataflow->flow.jumps.count; i--)
        if (dataflow->calls.items[i].before == calls && dataflow->calls.items[i].jump == jump)
            return i;
    *ARRAY_PUSH(&dataflow->calls) = (Link){calls, jump};
    return dataflow->calls.count - 1;
}

/* Code that nothing reaches is checked, but cannot spoil the rest. In MIR, as for llc, every edge counts. */
static bool can_pass(const Flow *flow, uint32_t from, uint32_t to) {
    return flow->marks.items[from] & FLOW_REACHED || !(flow->marks.items[to] & FLOW_REACHED) ||
           flow->all_marks & FLOW_LOST || flow->program->kind == PROGRAM_MIR;
}

static void save_join(Dataflow *dataflow, Join *join) {
    if (join->is_saved)
        return;
    const size_t count = join->arrivals.count;
    *ARRAY_PUSH(&dataflow->saved) =
        (Join){join->index, .arrivals = {g_memdup2(join->arrivals.items, count * sizeof(Arrival)), count, count}};
    join->is_saved = true;
}

static Join *join_at(const Dataflow *dataflow, uint32_t index) {
    return &dataflow->joins.items[dataflow->join_of.items[index]];
}

/* `jump` is NULL where control falls through. */
static void arrive(Dataflow *dataflow, const Fact *fact, uint32_t calls, uint32_t to, const Jump *jump) {
    Join *join = join_at(dataflow, to);
    if (dataflow->is_trying)
        save_join(dataflow, join);
    const uint32_t producer = fact->event.profile - dataflow->profiles.items;
    Arrival *record = improve(dataflow, join,
                              (Arrival){producer, calls, fact->trail, fact->stage, fact->age, fact->slow_age,
                                        fact->waited, fact->caveats, true});
    if (!record)
        return;
    if (jump && record->age == fact->age) {
        record->trail = dataflow->trails.count;
        *ARRAY_PUSH(&dataflow->trails) = (Link){fact->trail, jump - dataflow->flow.jumps.items};
    }
    join->is_waiting = true;
    dataflow->first_waiting = MIN(dataflow->first_waiting, dataflow->join_of.items[to]);
}

static inline size_t fact_count(const Tracker *tracker) {
    return tracker->pending.count + tracker->recent.count;
}

static inline const Fact *fact_at(const Tracker *tracker, size_t index) {
    return index < tracker->pending.count ? &tracker->pending.items[index]
                                          : &tracker->recent.items[index - tracker->pending.count];
}

static void fall_into(Dataflow *dataflow, uint32_t to) {
    if (tracker_is_idle(&dataflow->tracker) || !can_pass(&dataflow->flow, to - 1, to))
        return;
    tracker_settle(&dataflow->tracker);
    for (size_t i = 0; i < fact_count(&dataflow->tracker); i++) {
        const Fact *fact = fact_at(&dataflow->tracker, i);
        arrive(dataflow, fact, fact->calls, to, NULL);
    }
}

/* A fact that came in by a call goes back only to that call. Returns whether any fact did not. */
static bool return_to_callers(Dataflow *dataflow, uint32_t from) {
    const Flow *flow = &dataflow->flow;
    bool has_own_facts = false;
    for (size_t i = 0; i < fact_count(&dataflow->tracker); i++) {
        const Fact *fact = fact_at(&dataflow->tracker, i);
        const Link call = dataflow->calls.items[fact->calls];
        const Jump *jump = fact->calls ? flow_jump(flow, from, flow->jumps.items[call.jump].from + 1) : NULL;
        if (jump && jump->kind == JUMP_RETURN)
            arrive(dataflow, fact, call.before, jump->to, jump);
        has_own_facts |= !fact->calls;
    }
    return has_own_facts;
}

static void jump_from(Dataflow *dataflow, uint32_t from) {
    const Flow *flow = &dataflow->flow;
    tracker_settle(&dataflow->tracker);
    const bool returns_anywhere = flow->insts[from].opcode == OP_S_SETPC_B64 && return_to_callers(dataflow, from);
    FOR_EACH_JUMP (jump, flow, from) {
        if (!can_pass(flow, from, jump->to) || (jump->kind == JUMP_RETURN && !returns_anywhere))
            continue;
        for (size_t i = 0; i < fact_count(&dataflow->tracker); i++) {
            const Fact *fact = fact_at(&dataflow->tracker, i);
            if (jump->kind == JUMP_CALL)
                arrive(dataflow, fact, push_call(dataflow, fact->calls, jump - flow->jumps.items), jump->to, jump);
            else if (jump->kind == JUMP_BRANCH || !fact->calls)
                arrive(dataflow, fact, fact->calls, jump->to, jump);
        }
    }
}

static void resume_at(Dataflow *dataflow, Join *join) {
    tracker_forget(&dataflow->tracker);
    join->is_waiting = false;
    for (Arrival *arrival = join->arrivals.items; arrival != join->arrivals.items + join->arrivals.count; arrival++) {
        if (arrival->is_fresh)
            tracker_adopt(&dataflow->tracker,
                          (Fact){event_at(dataflow, arrival->producer), 0, arrival->trail, arrival->calls,
                                 arrival->stage, arrival->age, arrival->slow_age, arrival->waited, arrival->caveats});
        arrival->is_fresh = false;
    }
}

static void judge_exit(Dataflow *dataflow, uint32_t index) {
    Tracker *tracker = &dataflow->tracker;
    if (!dataflow->judges_exits || !flow_goes_on_unseen(&dataflow->flow, index))
        return;
    tracker_settle(tracker);
    for (size_t i = 0; i < fact_count(tracker); i++) {
        const Fact *fact = fact_at(tracker, i);
        const Kin *kin = fact->event.profile->kin;
        for (const Ruling *ruling = kin->rulings.items; ruling != kin->rulings.items + kin->rulings.count; ruling++)
            if (fact->stage < QUEUE_COUNT ? ruling->stages >> fact->stage & 1
                                          : match_owed(&tracker->book->target, ruling, fact))
                tracker->found(&(Violation){ruling->rule, *fact, event_at(dataflow, index)}, tracker->context);
    }
}

/* Goes on from `index` up to the next join, or as far as control does. Returns the index after the last one passed. */
static inline uint32_t walk(Dataflow *dataflow, uint32_t index, bool produces) {
    const Flow *flow = &dataflow->flow;
    const uint8_t *marks = flow->marks.items;
    Tracker *tracker = &dataflow->tracker;
    while (produces || (!tracker_is_idle(tracker) && dataflow->steps_left)) {
        dataflow->steps_left -= !produces;
        const Event event = event_at(dataflow, index);
        tracker_step(tracker, &event, produces);
        if (marks[index] & FLOW_JUMPS && !tracker_is_idle(tracker))
            jump_from(dataflow, index);
        if (!produces)
            judge_exit(dataflow, index);
        if (marks[index++] & (FLOW_STOPS | FLOW_CALLS_UNKNOWN))
            break;
        if (marks[index] & FLOW_JOINS) {
            fall_into(dataflow, index);
            break;
        }
    }
    tracker_forget(tracker);
    return index;
}

bool dataflow_solve(Dataflow *dataflow, FlatModel model, void (*found)(const Violation *, void *), void *context) {
    const Flow *flow = &dataflow->flow;
    Tracker *tracker = &dataflow->tracker;
    const bool doubts_flat =
        dataflow->present & IS(FLAT) && (model == FLAT_GOES_ANYWHERE || target_in(&tracker->book->target, SINCE(GFX9)));
    *tracker = (Tracker){
        tracker->book, &dataflow->ledger, dataflow->present, false,           doubts_flat ? ALL_QUEUES : SURE_QUEUES,
        found,         context,           tracker->recent,   tracker->pending};
    tracker_forget(tracker);
    for (Queue queue = 0; queue < QUEUE_COUNT; queue++)
        dataflow->ledger.issued[queue] = dataflow->ledger.proved[queue] = FIRST_NUMBER;
    dataflow->trails.count = dataflow->calls.count = 0;
    *ARRAY_PUSH(&dataflow->trails) = (Link){0};
    *ARRAY_PUSH(&dataflow->calls) = (Link){0};
    dataflow->budget = BASE_ARRIVALS + (size_t)flow->count * ARRIVALS_PER_INSTRUCTION;
    dataflow->steps_left = SIZE_MAX;
    find_joins(dataflow);

    for (uint32_t index = 0; index < flow->count && dataflow->budget;) {
        if (flow->marks.items[index] & FLOW_JOINS)
            resume_at(dataflow, join_at(dataflow, index));
        index = walk(dataflow, index, true);
    }
    while (dataflow->first_waiting < dataflow->join_count && dataflow->budget) {
        Join *join = &dataflow->joins.items[dataflow->first_waiting];
        dataflow->first_waiting = dataflow->join_count;
        for (; join != dataflow->joins.items + dataflow->join_count; join++) {
            if (!join->is_waiting)
                continue;
            resume_at(dataflow, join);
            walk(dataflow, join->index, false);
        }
    }
    return dataflow->budget;
}

void dataflow_enter(Dataflow *dataflow, uint32_t index) {
    tracker_forget(&dataflow->tracker);
    if (!(dataflow->flow.marks.items[index] & FLOW_JOINS))
        return;
    Join *join = join_at(dataflow, index);
    for (size_t i = 0; i < join->arrivals.count; i++)
        join->arrivals.items[i].is_fresh = true;
    resume_at(dataflow, join);
}

static void end_trial(Dataflow *dataflow, bool keeps) {
    for (size_t i = 0; i < dataflow->saved.count; i++) {
        Join *saved = &dataflow->saved.items[i], *join = join_at(dataflow, saved->index);
        ARRAY_FREE(keeps ? &saved->arrivals : &join->arrivals);
        *join = keeps ? *join : *saved;
        join->is_saved = false;
    }
    dataflow->saved.count = 0;
    dataflow->is_trying = false;
}

bool dataflow_try(Dataflow *dataflow, uint32_t index) {
    const uint8_t *marks = dataflow->flow.marks.items;
    const size_t budget = dataflow->budget, trails = dataflow->trails.count;
    dataflow->is_trying = true;
    judge_exit(dataflow, index);
    if (marks[index] & FLOW_STOPS)
        tracker_forget(&dataflow->tracker);
    else if (marks[index + 1] & FLOW_JOINS)
        fall_into(dataflow, index + 1);
    else
        walk(dataflow, index + 1, false);
    for (bool has_moved = true; has_moved && dataflow->steps_left;) {
        has_moved = false;
        for (size_t i = 0; i < dataflow->saved.count; i++) {
            Join *join = join_at(dataflow, dataflow->saved.items[i].index);
            if (!join->is_waiting)
                continue;
            has_moved = true;
            resume_at(dataflow, join);
            walk(dataflow, join->index, false);
        }
    }
    const bool keeps = dataflow->steps_left && dataflow->budget;
    end_trial(dataflow, keeps);
    dataflow->budget = keeps ? dataflow->budget : budget;
    dataflow->trails.count = keeps ? dataflow->trails.count : trails;
    return keeps;
}

void dataflow_path(const Dataflow *dataflow, const Fact *fact, JumpList *taken) {
    const Link *trails = dataflow->trails.items;
    size_t count = 0;
    for (uint32_t trail = fact->trail; trail; trail = trails[trail].before)
        count++;
    ARRAY_RESERVE(taken, count);
    taken->count = count;
    for (uint32_t trail = fact->trail; trail; trail = trails[trail].before)
        taken->items[--count] = dataflow->flow.jumps.items[trails[trail].jump];
}

void dataflow_clear(Dataflow *dataflow) {
    flow_clear(&dataflow->flow);
    tracker_clear(&dataflow->tracker);
    for (size_t i = 0; i < dataflow->joins.count; i++)
        ARRAY_FREE(&dataflow->joins.items[i].arrivals);
    ARRAY_FREE(&dataflow->profiles);
    ARRAY_FREE(&dataflow->join_of);
    ARRAY_FREE(&dataflow->joins);
    ARRAY_FREE(&dataflow->trails);
    ARRAY_FREE(&dataflow->calls);
    ARRAY_FREE(&dataflow->saved);
}
