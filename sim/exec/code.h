/* All the code that a dispatch can reach, decoded once and made ready to run. */
#pragma once

#include "sim/exec/op.h"
#include "sim/exec/watch.h"
#include "sim/launch/launch.h"
#include "sim/memory/pixel/pixel.h"

/* Read-only once made, so that threads share it. */
struct Code {
    const Dispatch *dispatch;
    OpContext context;
    InstList insts; /* by address; an OP_UNREACHABLE of size 0 follows each stretch of code */
    Op *ops;        /* one for each instruction */
    const Op *entry;
    unsigned sgpr_count, vgpr_count, agpr_count; /* what the hardware allocates for a wave */
    WatchPlan *plan;
    Handler **plain_handlers; /* for each operation, where stale_install has replaced them; or NULL */
    GPtrArray *blocks;        /* behind op_allocate */
    size_t block_used;
};

/* Borrows `dispatch`. `exhaustive` is as for watch_plan_create. */
Code *code_create(const Dispatch *dispatch, VectorPath path, bool exhaustive);
void code_destroy(Code *code); /* NULL is allowed */

/* NULL where no instruction starts at this address of the program. */
const Op *code_op_at(const Code *code, uint64_t address);

/* Executes `wave->next`, at `wave->cycle`. */
ALWAYS_INLINE void wave_step(Wave *wave) {
    const Op *op = wave->next;
    wave->next = op + 1;
    if (op->watched)
        watch_issue(wave, op, wave->clock_bias + op->position);
    if (UNLIKELY(op->follows_pixels))
        pixel_follow(wave, op);
    op->run(wave, op);
    if (UNLIKELY(op->watched && op->watched->is_flat))
        watch_flat_resolved(wave, op);
}

/* Makes the jump `from`, which the wave is executing, go to `to`. */
static inline void wave_jump(Wave *wave, const Op *from, const Op *to) {
    wave->clock_bias += (uint64_t)from[1].position - to->position;
    wave->next = to;
    wave->jumped = true;
}
