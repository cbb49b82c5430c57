/* The handlers of memory instructions, by format. Each is given an operation whose `memory.transfer` is set. */
#pragma once

#include "sim/memory/transfer.h"

Handler run_scalar_load, run_scalar_update;                        /* the second is for stores and atomics */
Handler run_plain_scalar_load;                                     /* quicker, for a pointer and an immediate offset */
Handler run_flat, run_scratch;                                     /* the first is for GLOBAL too */
Handler EVERY_PATH(run_global_load), EVERY_PATH(run_global_store); /* quicker, for plain ones */
Handler run_buffer, run_formatted_buffer;
Handler run_data_share; /* for any access to LDS or GDS; the next four are quicker for plain ones to LDS */
Handler EVERY_PATH(run_lds_read), EVERY_PATH(run_lds_write);
Handler EVERY_PATH(run_lds_read_pair), EVERY_PATH(run_lds_write_pair);
Handler run_src2, run_append, run_transposing_read;
Handler run_swizzle, run_permute, run_backward_permute;
Handler run_gws, run_ordered_count;

/* In bytes, of a DS instruction that has two addresses. */
typedef struct PairOffsets {
    uint32_t first, second;
} PairOffsets;

static inline PairOffsets pair_offsets(const Transfer *transfer) {
    const unsigned scale = transfer->size * (transfer->access.flags & ACCESS_STRIDE64 ? WAVE_LANES : 1);
    return (PairOffsets){(transfer->immediate & 0xff) * scale, (transfer->immediate >> 8) * scale};
}

/* As lds_move, in the part of GDS that M0 gives. */
void gds_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes);

/* Each lane moves its part of the payload at base + its 64-bit pointer. For FLAT, that may lie in an aperture. */
void move_by_pointers(Wave *wave, const Payload *payload, uint64_t base, const Lanes pointers[2], LaneMask lanes);

/* Adds `amount` to one dword of LDS or GDS, and gives every lane of `exec` its old value. */
void transfer_add_once(Wave *wave, const Transfer *transfer, uint32_t address, uint32_t amount, LaneMask exec);

/* The lane that each lane of a ds_swizzle reads. From op_allocate. */
const Lanes *swizzle_sources(const Inst *inst, const OpContext *context);
