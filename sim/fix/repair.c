/* Gives every violation all that it lacks, as late on its path as the text allows, and then loosens what was added in
 * program order. In straight-line code that leaves each consumer just what earlier padding has not given it, which is
 * the least possible; elsewhere, nothing that is left can be shortened by itself. */
#include "sim/fix/repair.h"

#include <string.h>

#include "sim/check/needless/loosen.h"
#include "sim/hazards/describe.h"

/* A round deals with one path to each consumer, and only a consumer that cannot be padded in place needs another. */
enum { MAX_ROUNDS = 64 };

#define NOWHERE UINT32_MAX

static guint charge_hash(const void *key) {
    return g_int64_hash(&((const Charge *)key)->address);
}

static gboolean charge_equal(const void *left, const void *right) {
    const Charge *a = left, *b = right;
    return a->address == b->address && strcmp(a->rule, b->rule) == 0;
}

static void charge_free(void *charge) {
    g_free(((Charge *)charge)->refusal);
    g_free(charge);
}

/* The charge with this rule and address, which starts as `fresh` if there is none. */
static Charge *find_charge(const Repair *repair, Charge fresh) {
    Charge *charge = g_hash_table_lookup(repair->charges, &fresh);
    if (!charge)
        g_hash_table_add(repair->charges, charge = g_memdup2(&fresh, sizeof fresh));
    return charge;
}

static Charge *charge_of(const Repair *repair, const Violation *violation, bool is_wanted_if_new) {
    return find_charge(repair,
                       (Charge){violation->rule->id, violation->consumer.profile->inst->address, is_wanted_if_new});
}

static void tolerate(const Violation *violation, void *context) {
    charge_of(context, violation, false);
}

static bool matters(const Violation *violation, void *context) {
    const Charge *charge = charge_of(context, violation, true);
    return charge->is_wanted && !charge->refusal;
}

/* `check` takes a FLAT access before gfx9 to go to memory. A repair does so only where nothing suggests LDS. */
static FlatModel flat_model(const CodeRegion *region) {
    bool has_lds = region->dataflow.present & IS(LDS_ACCESS);
    for (size_t i = 0; i < region->program->functions.count; i++) {
        const Function *function = &region->program->functions.items[i];
        has_lds |= function->kind == FUNCTION_CALLABLE || (function->kernel && function->kernel->lds_bytes);
    }
    return has_lds ? FLAT_GOES_ANYWHERE : FLAT_AS_COMPILED;
}

void repair_init(Repair *repair, Draft *draft, const Sites *sites, CodeRegion *region, const Report *report,
                 bool strict) {
    *repair =
        (Repair){draft, sites, flat_model(region), g_hash_table_new_full(charge_hash, charge_equal, charge_free, NULL)};
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        if (finding_is_due(finding, strict))
            find_charge(repair, (Charge){finding->rule, finding->consumer.address, true});
    }
    dataflow_solve(&region->dataflow, repair->model, tolerate, repair);
}

void repair_clear(Repair *repair) {
    g_clear_pointer(&repair->charges, g_hash_table_unref);
}

typedef struct Round {
    Repair *repair;
    Padding *drafted; /* the paddings that the draft was built with */
    JumpList taken;
    bool has_changed;
} Round;

/* What a violation lacks. */
typedef struct Demand {
    Opcode opcode;
    WaitCounts wait;
    unsigned states;
    bool is_single; /* the rule counts nops, whatever their length */
} Demand;

/* A place on the path from a producer to a consumer. */
typedef struct Retreat {
    const Draft *draft;
    const JumpList *taken;
    size_t jumps_left;
    uint32_t index, producer;
} Retreat;

/* False once it has reached the producer. */
static bool step_back(Retreat *retreat) {
    const Jump *last = retreat->jumps_left ? &retreat->taken->items[retreat->jumps_left - 1] : NULL;
    if (last && last->to == retreat->index) {
        retreat->index = last->from;
        retreat->jumps_left--;
    } else {
        retreat->index--;
    }
    return retreat->jumps_left || retreat->index > retreat->producer;
}

static Demand demand_of(const Violation *violation, const Target *target) {
    Demand demand = {OP_S_WAITCNT, no_wait(target)};
    if (violation->rule->repair) /* of the other repairs, a wait for lgkmcnt is the part that is ours */
        demand.wait.count[COUNTER_LGKM] = 0;
    else if (violation->fact.stage < QUEUE_COUNT)
        demand.wait = violation_wait(violation, target);
    else
        demand = (Demand){OP_S_NOP, .states = violation->required - violation->elapsed,
                          .is_single = violation->fact.stage >= STAGE_RUN};
    return demand;
}

static WaitCounts stricter(WaitCounts a, WaitCounts b) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        a.count[counter] = MIN(a.count[counter], b.count[counter]);
    return a;
}

/* Meets the demand, or as much as it can, with a nop or wait of the program's own. */
static bool strengthen(Round *round, uint32_t index, const Demand *demand) {
    Draft *draft = round->repair->draft;
    const Target *target = &draft->region->program->target;
    const Inst *drafted = &draft->insts.items[index];
    const uint32_t origin = draft->origins.items[index].index;
    if (drafted->opcode != demand->opcode || demand->is_single || draft_added(draft, index) ||
        !site_can_rewrite(round->repair->sites, origin))
        return false;
    Inst *wanted = &draft->wanted[origin];
    if (demand->opcode == OP_S_WAITCNT) {
        wanted->immediate = waitcnt_encode(target, stricter(waitcnt_decode(target, wanted->immediate), demand->wait));
        return true;
    }
    const unsigned states = inst_wait_states(target, drafted);
    const unsigned longer = MIN(states + demand->states, longest_nop(target));
    if (longer > inst_wait_states(target, wanted))
        wanted->immediate = (int32_t)longer - 1;
    return longer > states;
}

static void pad(Round *round, uint32_t origin, const Demand *demand) {
    Padding *padding = &round->repair->draft->paddings[origin];
    const Padding *drafted = &round->drafted[origin];
    if (demand->opcode == OP_S_WAITCNT)
        padding->wait = stricter(padding->wait, demand->wait);
    else if (demand->is_single)
        padding->single_nops = MAX(padding->single_nops, drafted->single_nops + demand->states);
    else
        padding->states = MAX(padding->states, drafted->states + demand->states);
}

/* A count is right only at the consumer. Before other instructions it starts at 0, and is loosened later. */
static void pass_instruction(Demand *demand, const Target *target) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (demand->wait.count[counter] < counter_limit(target, counter))
            demand->wait.count[counter] = 0;
}

/* Takes the last open site on the path, unless a nop or wait that can be strengthened stands beside it or after it. */
static bool meet(Round *round, Retreat retreat, Demand demand) {
    const Draft *draft = retreat.draft;
    uint32_t site = NOWHERE;
    for (;;) {
        const uint32_t origin = draft->origins.items[retreat.index].index;
        if (site == NOWHERE && site_is_open(round->repair->sites, origin))
            site = origin;
        if ((site != NOWHERE && draft->dataflow.flow.marks.items[retreat.index] & (FLOW_JOINS | FLOW_ENTRY)) ||
            !step_back(&retreat))
            break;
        if (strengthen(round, retreat.index, &demand))
            return true;
        const bool is_padding = draft->dataflow.profiles.items[retreat.index].classes & (IS(NOP) | IS(WAIT));
        if (!is_padding && site != NOWHERE)
            break;
        if (!is_padding)
            pass_instruction(&demand, &draft->region->program->target);
    }
    if (site != NOWHERE)
        pad(round, site, &demand);
    return site != NOWHERE;
}

/* VCCZ is put right by a write of VCC after the wait, so the wait must go before the last such write. */
static bool retreat_to_vcc_write(Retreat *retreat) {
    while (step_back(retreat))
        if (retreat->draft->dataflow.profiles.items[retreat->index].classes & IS(VCC_WRITE))
            return true;
    return false;
}

/* NULL if it has been dealt with. The caller frees the result. */
static char *try_to_meet(Round *round, const Violation *violation) {
    Draft *draft = round->repair->draft;
    const Profile *profiles = draft->dataflow.profiles.items;
    if (violation->rule->advice || !violation->fact.event.profile)
        return g_strdup_printf("not repaired, since no nop or wait would help: %s",
                               violation->rule->advice ?: "change the instruction");
    dataflow_path(&draft->dataflow, &violation->fact, &round->taken);
    Retreat retreat = {draft, &round->taken, round->taken.count, violation->consumer.profile - profiles,
                       violation->fact.event.profile - profiles};
    const Demand demand = demand_of(violation, &draft->region->program->target);
    const bool is_about_vccz = violation->rule->repair && violation->fact.stage < QUEUE_COUNT;
    if (is_about_vccz && !retreat_to_vcc_write(&retreat))
        return g_strdup("not repaired, since it takes more than a nop or wait");
    /* After a GWS instruction, the consumer may itself be a wait that is too weak. */
    if ((violation->rule->repair && strengthen(round, retreat.index, &demand)) || meet(round, retreat, demand))
        return NULL;
    return site_explain(round->repair->sites, draft->origins.items[retreat.index].index);
}

static void take_violation(const Violation *violation, void *context) {
    Round *round = context;
    if (!matters(violation, round->repair))
        return;
    char *refusal = try_to_meet(round, violation);
    charge_of(round->repair, violation, true)->refusal = refusal;
    round->has_changed |= !refusal;
}

static void add_enough(Repair *repair) {
    Draft *draft = repair->draft;
    Round round = {repair, .has_changed = true};
    draft_build(draft);
    for (unsigned i = 0; i < MAX_ROUNDS && round.has_changed; i++) {
        g_autofree Padding *drafted = g_memdup2(draft->paddings, draft->region->insts.count * sizeof(Padding));
        round.drafted = drafted;
        round.has_changed = false;
        dataflow_solve(&draft->dataflow, repair->model, take_violation, &round);
        if (round.has_changed)
            draft_build(draft);
    }
    ARRAY_FREE(&round.taken);
}

static void take_back_excess(Repair *repair) {
    Draft *draft = repair->draft;
    const Target *target = &draft->region->program->target;
    SlackList slacks = {0};
    for (uint32_t index = 0; index < draft->insts.count; index++) {
        const Inst *inst = &draft->insts.items[index], *was = draft_original(draft, index);
        const bool is_nop = inst->opcode == OP_S_NOP;
        if (draft_added(draft, index))
            *ARRAY_PUSH(&slacks) = (Slack){index, is_nop ? 0 : no_wait_immediate(target), true};
        else if (inst->immediate != was->immediate)
            *ARRAY_PUSH(&slacks) =
                (Slack){index, is_nop ? inst_wait_states(target, was) - 1 : (uint16_t)was->immediate};
    }
    loosen(&(Loosening){&draft->dataflow, draft->region->book, draft->insts.items, repair->model, matters, repair},
           &slacks, OP_S_WAITCNT);
    ARRAY_FREE(&slacks);
}

void repair_draft(Repair *repair) {
    add_enough(repair);
    take_back_excess(repair);
}
