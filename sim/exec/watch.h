/* The hazard rules, applied along the path that a wave executes. */
#pragma once

#include "sim/exec/op.h"

typedef struct WatchPlan WatchPlan;

/* Works out which rules can touch each instruction, and sets `watched` in the operations. `ops` holds every function
 * that the waves can reach, in address order. With `exhaustive` it rules nothing out. */
WatchPlan *watch_plan_create(const Program *program, Op *ops, size_t count, bool exhaustive);
void watch_plan_destroy(WatchPlan *plan);

/* Makes `wave->watch` (or reuses it) and `wave->ledger` those of a new wave. */
void watch_start(Wave *wave, const WatchPlan *plan);
void watch_clear(Wave *wave);

/* For each operation that is `watched`, just before its handler. `clock` is the sum of inst_wait_states over all that
 * the wave has issued before it. */
void watch_issue(Wave *wave, const Op *op, uint64_t clock);

/* For a `watched` FLAT operation, just after its handler, when its footprint tells where it went. */
void watch_flat_resolved(Wave *wave, const Op *op);
