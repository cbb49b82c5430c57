/* Which memory operations a wave has issued, and which of them its waits have proved complete. */
#pragma once

#include "isa/inst.h"

/* Operations that raise the same counters and complete in the same order. */
typedef enum Queue {
    QUEUE_VMEM, /* loads to LDS too */
    QUEUE_FLAT,
    QUEUE_LDS,
    QUEUE_GDS,
    QUEUE_SMEM,
    QUEUE_MESSAGE,
    QUEUE_EXPORT,
    QUEUE_COUNT
} Queue;

/* Kept by watch_issue. Operations are numbered from 1 in each queue, so that a handler's own is `issued[queue]`, and
 * it is surely complete once `proved[queue]` has reached that number. */
typedef struct Ledger {
    uint64_t issued[QUEUE_COUNT], proved[QUEUE_COUNT];
} Ledger;

/* How much an instruction raises each counter. */
WaitCounts inst_raises(const Target *target, const Inst *inst);
