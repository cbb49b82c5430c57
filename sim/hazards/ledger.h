/* Which memory operations a wave has issued, and which of them its waits have proved complete. */
#pragma once

#include "base/bits.h"
#include "isa/inst.h"

/* Operations that raise the same counter and complete in the same order. One operation may be in several. */
typedef enum Queue {
    QUEUE_VMEM, /* loads to LDS too, and FLAT operations that go to memory */
    QUEUE_FLAT, /* the lgkmcnt half of every FLAT operation */
    QUEUE_LDS,
    QUEUE_GDS,
    QUEUE_SMEM,
    QUEUE_MESSAGE,
    QUEUE_EXPORT, /* colour, Z and null */
    QUEUE_POSITION,
    QUEUE_PARAMETER,
    QUEUE_GDS_DATA,   /* until a GDS operation has read its VGPRs */
    QUEUE_STORE_DATA, /* the same for a store on gfx6 */
    QUEUE_VCCZ,       /* what has left VCCZ out of date; a write of all of VCC completes them */
    /* What holds wherever FLAT operations go. Only `check` needs these. */
    QUEUE_NOT_FLAT,
    QUEUE_FLAT_MEMORY, /* the vmcnt half of a FLAT operation */
    QUEUE_COUNT
} Queue;

typedef uint16_t QueueSet;
#define QUEUE(name) ((QueueSet)(1U << QUEUE_##name))

typedef struct QueueInfo {
    Counter counter; /* COUNTER_COUNT if it has none */
    bool in_order;
} QueueInfo;

extern const QueueInfo queue_table[QUEUE_COUNT];

/* Kept by watch_issue. Operations are numbered from 1 in each queue, so that a handler's own is `issued[queue]`, and
 * it is surely complete once `proved[queue]` has reached that number. */
typedef struct Ledger {
    uint64_t issued[QUEUE_COUNT], proved[QUEUE_COUNT];
} Ledger;

/* For each queue, how many later operations prove one complete with no wait, since issue stalls at a full counter. */
typedef struct Capacities {
    uint64_t of[QUEUE_COUNT];
} Capacities;

Capacities queue_capacities(const Target *target);

static inline void ledger_issue(Ledger *ledger, const Capacities *capacities, QueueSet queues) {
    FOR_EACH_BIT (queue, queues)
        if (++ledger->issued[queue] - ledger->proved[queue] > capacities->of[queue])
            ledger->proved[queue]++;
}

/* All but the last `left` of the queue are complete. */
static inline void ledger_prove(Ledger *ledger, Queue queue, uint64_t left) {
    if (ledger->issued[queue] - ledger->proved[queue] > left)
        ledger->proved[queue] = ledger->issued[queue] - left;
}

void ledger_wait(Ledger *ledger, WaitCounts counts);

/* A wait worked out beforehand: the queues that it bears on, and how many operations it leaves in each. */
typedef struct WaitProof {
    QueueSet queues;
    uint8_t left[QUEUE_COUNT];
} WaitProof;

/* For a ledger in which only the `used` queues get operations. */
WaitProof wait_proof(WaitCounts counts, const Capacities *capacities, QueueSet used);

static inline void ledger_apply(Ledger *ledger, const WaitProof *proof) {
    FOR_EACH_BIT (queue, proof->queues)
        ledger_prove(ledger, queue, proof->left[queue]);
}

/* The queues that an instruction joins, whatever its addresses. */
QueueSet inst_queues(const Target *target, const Inst *inst);

/* How much an instruction raises each counter. */
WaitCounts inst_raises(const Target *target, const Inst *inst);
