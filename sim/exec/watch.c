#include "sim/exec/watch.h"

#include <string.h>

#include "sim/check/dataflow.h"
#include "sim/exec/observe.h"
#include "sim/hazards/describe.h"
#include "sim/stale/stale.h"

enum { ALL_INDEX_MODES = 15, INDEX_OUT_OF_RANGE = REG_COUNT };

#define RUN_QUEUES (SURE_QUEUES | QUEUE(FLAT))

struct WatchPlan {
    const Program *program;
    Rulebook *book;
    Dataflow dataflow;
    WatchStep *steps;
    Classes witnesses; /* what lies between a suspect pair and bears on the verdict */
    uint64_t relayed;  /* a sketch of the SGPRs that link such pairs: an SALU that writes one does so too */
};

struct Watch {
    const WatchPlan *plan;
    Tracker tracker;
    uint64_t clock; /* after the last instruction that the tracker saw */
    Event event;    /* that instruction */
};

static void suspect(const Violation *violation, void *context) {
    WatchPlan *plan = context;
    const Profile *profiles = plan->dataflow.profiles.items, *producer = violation->fact.event.profile;
    if (violation->rule->flags & SETTLED_BY_RUN)
        return;
    WatchStep *first = &plan->steps[(producer ?: violation->consumer.profile) - profiles];
    first->is_suspect = first->produces = plan->steps[violation->consumer.profile - profiles].is_suspect = true;
    plan->witnesses |= violation->rule->bridge;
    if (producer && producer->passes)
        plan->witnesses |= ANY_MFMA;
    if (producer && producer->classes & IS(VALU) && violation->rule->first.part & IN_SGPR)
        plan->relayed |= producer->written.scalar;
    if (violation->rule->stages & QUEUE(VCCZ))
        plan->witnesses |= IS(VCC_WRITE);
}

/* A return that no call leads to can only end a bare function. Any other way out may come back anywhere. */
static bool jumps_anywhere(const Flow *flow, uint32_t index) {
    const unsigned marks = flow->marks.items[index];
    if (marks & FLOW_LEAVES && inst_returns(&flow->insts[index]))
        return program_function_at(flow->program, flow->insts[index].address)->kind != FUNCTION_CALLABLE;
    return marks & FLOW_REACHED && marks & (FLOW_LOST | FLOW_CALLS_UNKNOWN | FLOW_LEAVES);
}

/* Whether a wave can do what the dataflow pass does not follow. */
static bool escapes_analysis(const Dataflow *dataflow) {
    const Flow *flow = &dataflow->flow;
    for (uint32_t index = 0; index < flow->count; index++)
        if (jumps_anywhere(flow, index))
            return true;
    return flow->program->kind == PROGRAM_MIR;
}

/* A wave returns to a real caller, and one that escapes the analysis may index any operand. */
static void adapt_profiles(Dataflow *dataflow, bool may_always_index) {
    for (size_t i = 0; i < dataflow->profiles.count; i++) {
        Profile *profile = &dataflow->profiles.items[i];
        profile->classes &= ~IS(RETURN);
        if (may_always_index)
            profile_index(profile, indexed_roles(profile, ALL_INDEX_MODES));
    }
}

WatchPlan *watch_plan_create(const Program *program, Op *ops, size_t count, bool exhaustive) {
    WatchPlan *plan = g_new(WatchPlan, 1);
    *plan = (WatchPlan){program, rulebook_create(&program->target), .steps = g_new0(WatchStep, count)};
    Dataflow *dataflow = &plan->dataflow;
    flow_build(&dataflow->flow, program, ops->inst, count);
    dataflow_prepare(dataflow, plan->book);
    exhaustive |= escapes_analysis(dataflow);
    adapt_profiles(dataflow, exhaustive && dataflow->present & (IS(SETREG) | IS(INDEX_ON)));
    exhaustive = exhaustive || !dataflow_solve(dataflow, FLAT_GOES_ANYWHERE, suspect, plan);

    QueueSet used = QUEUE(VMEM); /* where FLAT operations may turn out to go */
    for (size_t i = 0; i < count; i++)
        used |= dataflow->profiles.items[i].queues & RUN_QUEUES;
    for (size_t i = 0; i < count; i++) {
        WatchStep *step = &plan->steps[i];
        const Profile *profile = step->profile = &dataflow->profiles.items[i];
        const bool waits = profile->classes & IS(WAIT);
        step->capacities = &plan->book->capacities;
        step->produces |= exhaustive;
        step->is_suspect |= exhaustive || profile->classes & plan->witnesses ||
                            (profile->classes & IS(SALU) && profile->written.scalar & plan->relayed);
        step->is_flat = profile->inst->format == FORMAT_FLAT;
        step->queues = waits ? 0 : profile->queues & RUN_QUEUES & ~QUEUE(VCCZ);
        step->relative = relative_roles(profile->inst->opcode);
        step->proof = wait_proof(profile->wait, step->capacities, waits ? used : 0);
        ops[i].watched = step->is_suspect || step->queues || waits ? step : NULL;
    }
    return plan;
}

void watch_plan_destroy(WatchPlan *plan) {
    if (!plan)
        return;
    dataflow_clear(&plan->dataflow);
    rulebook_destroy(plan->book);
    g_free(plan->steps);
    g_free(plan);
}

/* The wave keeps no record of its jumps, so the path is known only where the wait states show that there was none. */
static bool came_straight(const Violation *violation) {
    const Profile *first = violation->fact.event.profile, *then = violation->consumer.profile;
    if (!first || first >= then)
        return false;
    unsigned wait_states = 0;
    for (const Profile *between = first + 1; between < then; between++) {
        if (between->classes & IS(JUMP))
            return false;
        wait_states += between->wait_states;
    }
    return violation->fact.stage < QUEUE_COUNT || violation->fact.stage >= STAGE_RUN ||
           wait_states == violation->fact.age;
}

static void observe(const Violation *violation, void *context) {
    Wave *wave = context;
    const WatchPlan *plan = wave->watch->plan;
    const Inst *producer = violation_producer(violation), *consumer = violation->consumer.profile->inst;
    if (wave->stale && !violation->doubt)
        stale_note_violation(wave, violation);
    Finding *finding = observe_graded_finding(wave, violation->rule->kind, violation->rule->id, producer, consumer,
                                              violation_gravity(violation));
    if (!finding)
        return;
    violation_describe(violation, &plan->program->target, finding);
    if (violation->fact.stage < QUEUE_COUNT && violation->reg >= REG_V0)
        finding->first.lanes = violation->fact.event.lanes & violation->consumer.lanes;
    const Inst *insts = plan->dataflow.flow.insts;
    if (came_straight(violation))
        finding_add_path(finding, plan->program, insts, producer - insts, &(JumpList){0}, consumer - insts);
}

void watch_start(Wave *wave, const WatchPlan *plan) {
    Watch *watch = wave->watch = wave->watch ?: g_new0(Watch, 1);
    memset(&wave->ledger, 0, sizeof wave->ledger);
    watch->plan = plan;
    watch->clock = 0;
    wave->has_pending_facts = false;
    watch->tracker = (Tracker){plan->book, &wave->ledger,         plan->dataflow.present, true, RUN_QUEUES, observe,
                               wave,       watch->tracker.recent, watch->tracker.pending};
    tracker_forget(&watch->tracker);
}

void watch_clear(Wave *wave) {
    if (wave->watch)
        tracker_clear(&wave->watch->tracker);
    g_clear_pointer(&wave->watch, g_free);
}

static LaneMask lanes_touched(const Wave *wave, const Profile *profile) {
    const LaneMask exec = wave_exec(wave);
    if (profile->classes & IS(LANE_SELECT)) {
        const Operand *select = inst_operand(profile->inst, ROLE_SRC1);
        if (select->count && select->reg >= SCALAR_REG_COUNT)
            return UINT64_MAX;
        return (LaneMask)1 << (select->count ? wave->scalar[select->reg] : constant_bits(profile->inst, select)) %
                                  WAVE_LANES;
    }
    if (profile->classes & IS(READ_LANE))
        return exec ? exec & -exec : 1;
    return profile->classes & (ANY_MFMA | IS(PERMLANE)) ? UINT64_MAX : exec;
}

static Event event_of(const Wave *wave, const WatchStep *step) {
    const Profile *profile = step->profile;
    const uint32_t m0 = wave->scalar[REG_M0];
    Event event = {profile, lanes_touched(wave, profile)};
    if (step->relative) {
        event.indexed = step->relative;
        event.index = MIN(m0, INDEX_OUT_OF_RANGE);
    } else if (wave->scalar[REG_MODE] & MODE_GPR_INDEX) {
        event.indexed = indexed_roles(profile, m0 >> INDEX_MODE_SHIFT & ALL_INDEX_MODES) & profile->indexed;
        event.index = m0 & INDEX_VALUE_BITS;
    }
    return event;
}

/* The engine passes over a call to code that is not in the program. By the convention, the callee waits for all. */
static bool calls_missing_code(const Wave *wave, const Inst *inst) {
    if (inst->opcode != OP_S_SWAPPC_B64)
        return false;
    const Program *program = wave->watch->plan->program;
    const Reg target = inst_operand(inst, ROLE_SRC0)->reg;
    return target >= SCALAR_REG_COUNT - 1 ||
           !program_function_at(program, wave_pair(wave, target & ~1) - IMAGE_ADDRESS);
}

void watch_track(Wave *wave, const WatchStep *step, uint64_t clock) {
    Watch *watch = wave->watch;
    if (clock != watch->clock)
        tracker_pass(&watch->tracker, clock - watch->clock);
    watch->clock = clock + step->profile->wait_states;
    watch->event = event_of(wave, step);
    tracker_step(&watch->tracker, &watch->event, step->produces);
    if (calls_missing_code(wave, step->profile->inst)) {
        ledger_wait(&wave->ledger, (WaitCounts){0});
        tracker_forget(&watch->tracker);
    }
    wave->has_pending_facts = watch->tracker.pending.count;
}

void watch_flat_resolved(Wave *wave, const Op *op) {
    Watch *watch = wave->watch;
    const Footprint *footprint = wave->memory.footprint;
    tracker_resolve_flat(&watch->tracker, op->watched->produces ? &watch->event : NULL, footprint->bank_cycles,
                         footprint->sector_count);
    wave->has_pending_facts = watch->tracker.pending.count;
}
