/* Chooses the worst case for an error, before the instruction at fault is executed. */
#include "sim/exec/observe.h"
#include "sim/hazards/tracker.h"
#include "sim/stale/state.h"

static bool holds_result_of(const Stale *stale, Reg reg, const Inst *producer) {
    return has_register(stale, reg) && past_of(stale, reg)->writer == stale->latest[index_of(stale, producer)];
}

static bool withhold_result(Wave *wave, const Violation *violation, Reg reg) {
    Stale *stale = wave->stale;
    if (!holds_result_of(stale, reg, violation->fact.event.profile->inst))
        return false;
    Loan *loan = stale_lend(wave, reg, past_of(stale, reg)->values);
    if (inst_writes(violation->consumer.profile->inst, reg))
        loan->kept_lanes = reg < REG_V0 ? 1 : violation->consumer.lanes;
    return true;
}

static bool land_late(Wave *wave, const Violation *violation, Reg reg) {
    Stale *stale = wave->stale;
    if (!holds_result_of(stale, reg, violation->fact.event.profile->inst) ||
        !inst_writes(violation->consumer.profile->inst, reg))
        return false;
    Loan *loan = stale_lend(wave, reg, values_of(wave, reg));
    loan->kept_lanes = reg < REG_V0 ? 0 : ~violation->fact.event.lanes;
    loan->late_writer = past_of(stale, reg)->writer;
    return true;
}

static bool part_writes(Part part, const Operand *operand) {
    return operand->flags & OPERAND_WRITE && (!(part & ALL_USES) || part & WRITES);
}

static bool part_reads(Part part, const Operand *operand) {
    return operand->flags & OPERAND_READ && (!(part & ALL_USES) || part & (READS | KEEPS));
}

static bool act_on_result(Wave *wave, const Violation *violation) {
    const Operand *source = violation->source;
    const bool reads = part_reads(violation->rule->then.part, violation->use);
    bool acted = false;
    for (Reg reg = source->reg; reg < source->reg + source->count; reg++)
        acted |= (reads ? withhold_result : land_late)(wave, violation, reg);
    return acted;
}

/* Such rules are about the registers that instructions read without naming them. */
static bool act_on_unnamed(Wave *wave, const Violation *violation) {
    static const Reg unnamed[] = {REG_VCC, REG_VCC + 1, REG_EXEC, REG_EXEC + 1, REG_M0, REG_MODE};
    bool acted = false;
    for (size_t i = 0; violation->fact.stage == STAGE_RECENT && i < G_N_ELEMENTS(unnamed); i++)
        acted |= withhold_result(wave, violation, unnamed[i]);
    return acted;
}

/* An atomic would act twice. */
static bool plan_repeat(Stale *stale, const Inst *reader) {
    const Op *op = &stale->code->ops[index_of(stale, reader)];
    if (inst_info(reader)->flags & (OPF_ATOMIC | OPF_GWS) ||
        (inst_info(reader)->unit == UNIT_LDS && !inst_info(reader)->access.count))
        return false;
    for (size_t i = 0; i < stale->repeats.count; i++)
        if (stale->repeats.items[i] == op)
            return true;
    *ARRAY_PUSH(&stale->repeats) = op;
    return true;
}

/* With no register to link them, it is EXEC that is read late. */
static bool act_on_source(Stale *stale, const Violation *violation) {
    const Inst *reader = violation->fact.event.profile->inst;
    const Operand *source = violation->source ?: &(Operand){REG_EXEC, 2};
    for (Reg reg = source->reg; reg < source->reg + source->count; reg++)
        if (has_register(stale, reg) && inst_writes(violation->consumer.profile->inst, reg))
            past_of(stale, reg)->late_reader = stale->latest[index_of(stale, reader)];
    return plan_repeat(stale, reader);
}

void stale_admit_failure(Wave *wave, const Inst *consumer) {
    observe_approximation(wave, consumer,
                          "it is too early, but --stale has no worst case for it, so it acts as if it had waited");
}

void stale_note_violation(Wave *wave, const Violation *violation) {
    const Rule *rule = violation->rule;
    const Profile *producer = violation->fact.event.profile;
    const Inst *consumer = violation->consumer.profile->inst;
    if (rule->kind != KIND_WAIT_STATE && rule->kind != KIND_WAITCNT)
        return;
    bool acted = false;
    if (producer && violation->source && part_writes(rule->first.part, violation->source))
        acted = act_on_result(wave, violation);
    else if (producer &&
             (violation->source || (violation->fact.stage < QUEUE_COUNT && inst_writes(consumer, REG_EXEC))))
        acted = act_on_source(wave->stale, violation);
    else if (producer)
        acted = act_on_unnamed(wave, violation);
    if (acted)
        *ARRAY_PUSH(&wave->stale->causes) = producer->inst;
    else
        stale_admit_failure(wave, consumer);
}

void stale_note_late_read(Wave *wave, const Inst *reader) {
    if (wave->stale->op && plan_repeat(wave->stale, reader))
        stale_record_cause(wave->stale, reader);
}
