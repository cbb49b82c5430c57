/* One pass over the program, which knows the facts that reach each nop or wait. To try a weaker one is to follow the
 * facts that it alone lets through, or leaves younger: facts never affect each other, so nothing else can change. */
#include "sim/check/needless/loosen.h"

/* A trial that takes longer fails. Most end within a few steps, and the long ones draw on a common reserve. */
enum { STEPS_PER_TRIAL = 512, RESERVE_PER_INSTRUCTION = 64, BASE_RESERVE = 1 << 20 };

typedef struct Loosener {
    Loosening job;
    size_t reserve;
    Slack *slack;                  /* the one being tried; NULL between trials */
    FactList before, after, tried; /* the facts that reach it, that leave it, and that leave what is tried instead */
} Loosener;

static void fail_trial(const Violation *violation, void *context) {
    Loosener *loosener = context;
    if (!loosener->slack || !loosener->job.dataflow->steps_left || !violation->fact.event.profile ||
        (loosener->job.matters && !loosener->job.matters(violation, loosener->job.context)))
        return;
    loosener->slack->obstacle = (Obstacle){violation->rule, violation->consumer.profile->inst - loosener->job.insts};
    loosener->reserve = MIN(loosener->reserve, loosener->job.dataflow->steps_left);
    loosener->job.dataflow->steps_left = 0;
}

static void save_facts(Tracker *tracker, FactList *facts) {
    tracker_settle(tracker);
    facts->count = 0;
    ARRAY_APPEND(facts, tracker->pending.items, tracker->pending.count);
    ARRAY_APPEND(facts, tracker->recent.items, tracker->recent.count);
}

static bool is_same_fact(const Fact *a, const Fact *b) {
    return a->event.profile == b->event.profile && a->calls == b->calls && a->stage == b->stage && a->age == b->age &&
           a->slow_age == b->slow_age && a->caveats == b->caveats;
}

/* Leaves out those that `known` has too. A step keeps facts in their order, so one pass finds them. */
static void load_facts(Tracker *tracker, const FactList *facts, const FactList *known) {
    tracker_forget(tracker);
    for (size_t i = 0, matched = 0; i < facts->count; i++) {
        if (matched < known->count && is_same_fact(&facts->items[i], &known->items[matched]))
            matched++;
        else
            tracker_adopt(tracker, facts->items[i]);
    }
}

static void step_over(Loosener *loosener, uint32_t index, FactList *result) {
    Tracker *tracker = &loosener->job.dataflow->tracker;
    const Event event = event_at(loosener->job.dataflow, index);
    load_facts(tracker, &loosener->before, &(FactList){0});
    tracker_step(tracker, &event, true);
    save_facts(tracker, result);
}

static void set_inst(const Loosener *loosener, uint32_t index, Opcode opcode, int32_t immediate) {
    Inst *inst = &loosener->job.insts[index];
    inst->opcode = opcode;
    inst->immediate = immediate;
    rulebook_profile(loosener->job.book, NULL, inst, 1, &loosener->job.dataflow->profiles.items[index]);
}

/* Keeps the change if it does no harm. */
static bool try_instead(Loosener *loosener, Slack *slack, Opcode opcode, int32_t immediate) {
    Dataflow *dataflow = loosener->job.dataflow;
    const Inst present = loosener->job.insts[slack->index];
    set_inst(loosener, slack->index, opcode, immediate);
    loosener->slack = slack;
    dataflow->steps_left = STEPS_PER_TRIAL + loosener->reserve;
    const Obstacle earlier = slack->obstacle;
    slack->obstacle.rule = NULL;
    step_over(loosener, slack->index, &loosener->tried);
    load_facts(&dataflow->tracker, &loosener->tried, &loosener->after);
    const bool is_harmless = dataflow_try(dataflow, slack->index);
    if (!slack->obstacle.rule)
        loosener->reserve = MIN(loosener->reserve, dataflow->steps_left);
    loosener->slack = NULL;
    if (is_harmless) {
        slack->obstacle = earlier;
        step_over(loosener, slack->index, &loosener->after);
    } else {
        set_inst(loosener, slack->index, present.opcode, present.immediate);
    }
    return is_harmless;
}

/* A nop's length, or one count of a wait. */
typedef struct Dial {
    Counter counter; /* COUNTER_COUNT for a nop */
    int present, weakest;
} Dial;

static bool try_setting(Loosener *loosener, Slack *slack, Dial dial, int setting) {
    const Target *target = &loosener->job.book->target;
    if (dial.counter == COUNTER_COUNT)
        return try_instead(loosener, slack, OP_S_NOP, setting);
    WaitCounts counts = waitcnt_decode(target, loosener->job.insts[slack->index].immediate);
    counts.count[dial.counter] = setting;
    return try_instead(loosener, slack, OP_S_WAITCNT, waitcnt_encode(target, counts));
}

/* Most are either just right or not needed at all, so the search starts with those two. Returns whether the dial has
 * reached its end. */
static bool turn(Loosener *loosener, Slack *slack, Dial dial) {
    if (dial.present == dial.weakest)
        return true;
    int good = dial.present + (dial.weakest > dial.present ? 1 : -1), bad = dial.weakest;
    if (!try_setting(loosener, slack, dial, good))
        return false;
    if (good == bad || try_setting(loosener, slack, dial, bad))
        return true;
    while (abs(good - bad) > 1) {
        const int middle = (good + bad) / 2;
        *(try_setting(loosener, slack, dial, middle) ? &good : &bad) = middle;
    }
    return false;
}

static void loosen_one(Loosener *loosener, Slack *slack) {
    const Target *target = &loosener->job.book->target;
    const Inst *inst = &loosener->job.insts[slack->index];
    bool is_weakest = true;
    if (inst->opcode == OP_S_NOP) {
        is_weakest =
            turn(loosener, slack, (Dial){COUNTER_COUNT, (int)inst_wait_states(target, inst) - 1, slack->weakest});
    } else {
        const WaitCounts present = waitcnt_decode(target, inst->immediate);
        const WaitCounts weakest = waitcnt_decode(target, slack->weakest);
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
            is_weakest &= turn(loosener, slack, (Dial){counter, present.count[counter], weakest.count[counter]});
    }
    if (is_weakest && slack->may_go)
        try_instead(loosener, slack, OP_META, 0);
}

static void visit(Loosener *loosener, Slack *slack) {
    Tracker *tracker = &loosener->job.dataflow->tracker;
    save_facts(tracker, &loosener->before);
    step_over(loosener, slack->index, &loosener->after);
    loosen_one(loosener, slack);
    load_facts(tracker, &loosener->after, &(FactList){0});
}

static void sweep(Loosener *loosener, SlackList *slacks, Opcode opcode) {
    Dataflow *dataflow = loosener->job.dataflow;
    const uint8_t *marks = dataflow->flow.marks.items;
    size_t next = 0;
    for (uint32_t index = 0; next < slacks->count; index++) {
        if (!index || marks[index] & FLOW_JOINS || marks[index - 1] & (FLOW_STOPS | FLOW_CALLS_UNKNOWN))
            dataflow_enter(dataflow, index);
        Slack *slack = slacks->items[next].index == index ? &slacks->items[next++] : NULL;
        const Event event = event_at(dataflow, index);
        if (slack && loosener->job.insts[index].opcode == opcode)
            visit(loosener, slack);
        else
            tracker_step(&dataflow->tracker, &event, true);
    }
}

void loosen(const Loosening *loosening, SlackList *slacks, Opcode first) {
    Dataflow *dataflow = loosening->dataflow;
    Loosener loosener = {*loosening, BASE_RESERVE + (size_t)dataflow->flow.count * RESERVE_PER_INSTRUCTION};
    const Classes present = dataflow->present;
    if (loosening->spares_exits)
        dataflow->present |= ~IS(FLAT);
    if (slacks->count && dataflow_solve(dataflow, loosening->model, fail_trial, &loosener)) {
        dataflow->judges_exits = loosening->spares_exits;
        sweep(&loosener, slacks, first);
        sweep(&loosener, slacks, first == OP_S_NOP ? OP_S_WAITCNT : OP_S_NOP);
        dataflow->judges_exits = false;
    }
    dataflow->present = present;
    ARRAY_FREE(&loosener.before);
    ARRAY_FREE(&loosener.after);
    ARRAY_FREE(&loosener.tried);
}
