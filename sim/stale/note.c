/* Chooses the worst case for an error, before the instruction at fault is executed. */
#include "sim/exec/observe.h"
#include "sim/hazards/match.h"
#include "sim/hazards/rules/conditions.h"
#include "sim/stale/state.h"

/* What an instruction does too early to one register. */
typedef struct Haste {
    uint32_t read_bits;
    bool overwrites;
} Haste;

static bool part_writes(Part part, const Operand *operand) {
    return operand->flags & OPERAND_WRITE && (!(part & ALL_USES) || part & WRITES);
}

static bool reaches(const Event *event, const Operand *operand, Reg reg) {
    const RegisterRange range = range_of(event, operand);
    return range.first <= reg && reg < range.end;
}

/* Whether it is a wait on a counter that is missing. */
static bool is_counted(const Violation *violation) {
    return violation->fact.stage < QUEUE_COUNT;
}

/* A violation names one pair of operands, and after a load only one rule. The consumer may be at fault in more. */
static Haste haste_of(const Wave *wave, const Violation *violation, Reg reg) {
    const Event *consumer = &violation->consumer;
    const Part part = violation->rule->then.part;
    const Pair pair = {wave->stale->code->context.target, violation->fact.event.profile, consumer->profile};
    bool reads_at_all = false, reads = false, overwrites = false;
    FOR_EACH_OPERAND (use, consumer->profile->inst) {
        if (!reaches(consumer, use, reg))
            continue;
        reads_at_all |= use->flags & OPERAND_READ;
        reads |= use->flags & OPERAND_READ && part_takes(part, use);
        overwrites |= is_counted(violation) ? use->flags & OPERAND_WRITE && may_overtake(&pair)
                                            : part_takes(part, use) && part_writes(part, use);
    }
    return (Haste){reads || (overwrites && reads_at_all) ? ALL_BITS : 0, overwrites};
}

/* In a loop, the producer's later issues are no more complete than the one at fault. */
static bool is_producers(const Wave *wave, const Violation *violation, const Write *write) {
    const Op *consumer = op_of(wave->stale, violation->consumer.profile->inst);
    return write->inst == violation->fact.event.profile->inst &&
           (is_counted(violation) ? write_is_in_flight(wave, write)
                                  : clock_at(wave, consumer) - write->clock <= violation->fact.age);
}

static void add_faulty(Stale *stale, Reg reg) {
    for (size_t i = 0; i < stale->faulty.count; i++)
        if (stale->faulty.items[i] == reg)
            return;
    *ARRAY_PUSH(&stale->faulty) = reg;
}

/* A read misses every load that is in flight, since the tracker lets a scalar load stand for those before it. */
static bool mark_writes(Wave *wave, const Violation *violation, Reg reg, Haste haste) {
    Stale *stale = wave->stale;
    if (!has_register(stale, reg) || !(haste.read_bits || haste.overwrites))
        return false;
    bool found = false;
    FOR_EACH_WRITE (write, past_of(stale, reg)) {
        const bool is_own = is_producers(wave, violation, write);
        found |= is_own;
        if (is_own || (is_counted(violation) && write_is_in_flight(wave, write)))
            write->missed_bits |= haste.read_bits;
        write->is_overtaken |= haste.overwrites && is_own;
        if (haste.overwrites && is_own && !is_counted(violation))
            write->required = MAX(write->required, violation->required);
    }
    add_faulty(stale, reg);
    return found;
}

static bool act_on_result(Wave *wave, const Violation *violation) {
    const RegisterRange made = range_of(&violation->fact.event, violation->source);
    bool acted = false;
    for (unsigned reg = made.first; reg < made.end; reg++)
        acted |= mark_writes(wave, violation, reg, haste_of(wave, violation, reg));
    return acted;
}

static bool withhold(Wave *wave, const Violation *violation, Reg first, unsigned count, uint32_t bits) {
    bool acted = false;
    for (unsigned reg = first; reg < first + count; reg++)
        acted |= mark_writes(wave, violation, reg, (Haste){bits});
    return acted;
}

/* A rule that links no operands is about the state that its producer's class names, whatever else that writes. */
static bool act_on_unnamed(Wave *wave, const Violation *violation) {
    static const struct {
        Classes producer;
        Reg first;
        unsigned count;
    } states[] = {
        {IS(EXEC_WRITE), REG_EXEC, 2},
        {IS(M0_WRITE), REG_M0, 1},
        {IS(SETREG), REG_MODE, 1},
        {IS(SETVSKIP), REG_MODE, 1},
    };
    const Rule *rule = violation->rule;
    /* A flag follows from its register. The constant bus lets no VALU read VCC beside one, but all read EXEC. */
    if (rule->when == reads_zero_flag_of_result)
        return inst_touches(violation->consumer.profile->inst, READS, REG_VCCZ, 1) &&
               withhold(wave, violation, REG_VCC, 2, ALL_BITS);
    const uint32_t bits = rule->when == sets_vskip ? MODE_VSKIP : ALL_BITS;
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        if (rule->first.is == states[i].producer)
            return withhold(wave, violation, states[i].first, states[i].count, bits);
    return false;
}

/* An atomic would act twice. */
static bool plan_repeat(Stale *stale, const Inst *reader) {
    if (inst_info(reader)->flags & (OPF_ATOMIC | OPF_GWS) ||
        (inst_info(reader)->unit == UNIT_LDS && !inst_info(reader)->access.count))
        return false;
    if (!latest_of(stale, reader))
        return true;
    for (size_t i = 0; i < stale->repeats.count; i++)
        if (stale->repeats.items[i] == reader)
            return true;
    *ARRAY_PUSH(&stale->repeats) = reader;
    return true;
}

/* With no register to link them, it is EXEC that is read late. */
static bool act_on_source(Stale *stale, const Violation *violation) {
    const Inst *reader = violation->fact.event.profile->inst;
    const Operand *source = violation->source ?: &(Operand){REG_EXEC, 2};
    for (Reg reg = source->reg; reg < source->reg + source->count; reg++)
        FOR_EACH_OPERAND (use, violation->consumer.profile->inst)
            if (use->flags & OPERAND_WRITE && reaches(&violation->consumer, use, reg) && has_register(stale, reg))
                past_of(stale, reg)->late_reader = latest_of(stale, reader);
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
    else if (producer && (violation->source || rule->then.is == IS(EXEC_WRITE)))
        acted = act_on_source(wave->stale, violation);
    else if (producer)
        acted = act_on_unnamed(wave, violation);
    if (!acted)
        stale_admit_failure(wave, consumer);
}

void stale_note_late_read(Wave *wave, const Inst *reader) {
    if (wave->stale->op && !plan_repeat(wave->stale, reader))
        stale_admit_failure(wave, wave->stale->op->inst);
}
