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

static inline uint64_t queue_remainder(Queue queue, WaitCounts counts) {
    const QueueInfo *info = &queue_table[queue];
    if (info->counter == COUNTER_COUNT)
        return UINT64_MAX;
    uint8_t left = counts.count[info->counter];
    if (queue == QUEUE_STORE_DATA || queue == QUEUE_GDS_DATA) /* an operation that is done has read its data */
        left = MIN(left, counts.count[queue == QUEUE_STORE_DATA ? COUNTER_VM : COUNTER_LGKM]);
    return info->in_order || !left ? left : UINT64_MAX;
}

void ledger_wait(Ledger *ledger, WaitCounts counts) {
#pragma GCC unroll 16
    for (Queue queue = 0; queue < QUEUE_COUNT; queue++)
        ledger_prove(ledger, queue, queue_remainder(queue, counts));
}

WaitProof wait_proof(WaitCounts counts, const Capacities *capacities, QueueSet used) {
    WaitProof proof = {0};
    FOR_EACH_BIT (queue, used) {
        const uint64_t left = queue_remainder(queue, counts);
        if (left < capacities->of[queue]) {
            proof.queues |= 1U << queue;
            proof.left[queue] = left;
        }
    }
    return proof;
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
