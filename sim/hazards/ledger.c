#include "sim/hazards/ledger.h"

#include "base/bits.h"

enum { FIRST_POSITION = 12, FIRST_PARAMETER = 32 };

const QueueInfo queue_table[QUEUE_COUNT] = {
    [QUEUE_VMEM] = {COUNTER_VM, true},        [QUEUE_FLAT] = {COUNTER_LGKM, false},
    [QUEUE_LDS] = {COUNTER_LGKM, true},       [QUEUE_GDS] = {COUNTER_LGKM, true},
    [QUEUE_SMEM] = {COUNTER_LGKM, false},     [QUEUE_MESSAGE] = {COUNTER_LGKM, true},
    [QUEUE_EXPORT] = {COUNTER_EXP, true},     [QUEUE_POSITION] = {COUNTER_EXP, true},
    [QUEUE_PARAMETER] = {COUNTER_EXP, true},  [QUEUE_GDS_DATA] = {COUNTER_EXP, true},
    [QUEUE_STORE_DATA] = {COUNTER_EXP, true}, [QUEUE_VCCZ] = {COUNTER_COUNT, false},
    [QUEUE_NOT_FLAT] = {COUNTER_VM, true},    [QUEUE_FLAT_MEMORY] = {COUNTER_VM, false},
};

Capacities queue_capacities(const Target *target) {
    Capacities capacities;
    for (Queue queue = 0; queue < QUEUE_COUNT; queue++)
        capacities.of[queue] =
            queue_table[queue].in_order ? counter_limit(target, queue_table[queue].counter) : UINT64_MAX;
    return capacities;
}

static inline void prove(Ledger *ledger, Queue queue, unsigned left) {
    if (left == 0 || (queue_table[queue].in_order && ledger->issued[queue] - ledger->proved[queue] > left))
        ledger->proved[queue] = ledger->issued[queue] - left;
}

void ledger_wait(Ledger *ledger, WaitCounts counts) {
#pragma GCC unroll 16
    for (Queue queue = 0; queue < QUEUE_COUNT; queue++)
        if (queue_table[queue].counter != COUNTER_COUNT)
            prove(ledger, queue, counts.count[queue_table[queue].counter]);
    /* An operation that is done has read its data. */
    prove(ledger, QUEUE_STORE_DATA, counts.count[COUNTER_VM]);
    prove(ledger, QUEUE_GDS_DATA, counts.count[COUNTER_LGKM]);
}

QueueSet inst_queues(const Target *target, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    switch (info->unit) {
    case UNIT_SMEM: return QUEUE(SMEM);
    case UNIT_LDS: return inst->flags & INST_GDS || info->flags & OPF_GWS ? QUEUE(GDS) | QUEUE(GDS_DATA) : QUEUE(LDS);
    case UNIT_VMEM:
        if (info->format == FORMAT_FLAT)
            return QUEUE(FLAT) | QUEUE(FLAT_MEMORY);
        if (info->flags & (OPF_STORE | OPF_ATOMIC) && target_in(target, ONLY(GFX6)))
            return QUEUE(VMEM) | QUEUE(NOT_FLAT) | QUEUE(STORE_DATA);
        return QUEUE(VMEM) | QUEUE(NOT_FLAT);
    case UNIT_EXPORT:
        return inst->export.target >= FIRST_PARAMETER  ? QUEUE(PARAMETER)
               : inst->export.target >= FIRST_POSITION ? QUEUE(POSITION)
                                                       : QUEUE(EXPORT);
    default: return inst->opcode == OP_S_SENDMSG || inst->opcode == OP_S_SENDMSGHALT ? QUEUE(MESSAGE) : 0;
    }
}

WaitCounts inst_raises(const Target *target, const Inst *inst) {
    WaitCounts raises = {0};
    FOR_EACH_BIT (queue, inst_queues(target, inst))
        raises.count[queue_table[queue].counter] = 1;
    const Operand *result = inst_operand(inst, ROLE_DST);
    if (inst_info(inst)->unit == UNIT_SMEM && ((result && result->count > 1) || inst->opcode == OP_S_DCACHE_DISCARD_X2))
        raises.count[COUNTER_LGKM] = 2;
    return raises;
}
