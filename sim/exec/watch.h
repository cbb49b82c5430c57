/* The hazard rules, applied along the path that a wave executes. */
#pragma once

#include "sim/exec/op.h"

typedef struct WatchPlan WatchPlan;

struct WatchStep {
    const struct Profile *profile;
    const Capacities *capacities;
    bool is_suspect; /* the tracker must see it; of the others, only the ledger needs to know */
    bool produces, is_flat;
    uint8_t relative; /* the roles that its opcode indexes by all of M0 */
    QueueSet queues;
    WaitProof proof;
};

/* Works out which rules can touch each instruction, and sets `watched` in the operations. `ops` holds every function
 * that the waves can reach, in address order. With `exhaustive` it rules nothing out. */
WatchPlan *watch_plan_create(const Program *program, Op *ops, size_t count, bool exhaustive);
void watch_plan_destroy(WatchPlan *plan);

/* Makes `wave->watch` (or reuses it) and `wave->ledger` those of a new wave. */
void watch_start(Wave *wave, const WatchPlan *plan);
void watch_clear(Wave *wave);

/* What watch_issue does for a step that the tracker must see. */
void watch_track(Wave *wave, const WatchStep *step, uint64_t clock);

/* For each operation that is `watched`, just before its handler. `clock` is the sum of inst_wait_states over all that
 * the wave has issued before it. */
ALWAYS_INLINE void watch_issue(Wave *wave, const Op *op, uint64_t clock) {
    const WatchStep *step = op->watched;
    if (UNLIKELY(step->is_suspect || (!step->queues && wave->has_pending_facts)))
        watch_track(wave, step, clock);
    else if (step->queues)
        ledger_issue(&wave->ledger, step->capacities, step->queues);
    else
        ledger_apply(&wave->ledger, &step->proof);
}

/* For a `watched` FLAT operation, just after its handler, when its footprint tells where it went. */
void watch_flat_resolved(Wave *wave, const Op *op);
