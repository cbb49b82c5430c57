/* A workgroup's LDS, as the lanes of a wave reach it. */
#pragma once

#include "sim/memory/lds/pattern.h"

/* Each of `lanes`, which may be none, moves its part of the payload at base + its address. */
static inline void lds_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes) {
    payload->transfer->mover->move_lds(wave, payload, base, addresses, lanes);
}

static inline uint32_t lds_limit(const Wave *wave, const Transfer *transfer) {
    const uint32_t size = wave->group->memory.lds_size;
    return UNLIKELY(transfer->bounded_by_m0) ? MIN(size, wave->scalar[REG_M0]) : size;
}

/* The rare parts of lds_move: lanes past that limit, and values that nobody wrote. */
void lds_move_partly_outside(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes);
void lds_carry_marks_by_lane(uint64_t *unset, const Payload *payload, Placement place);

/* The LDS half of a transfer between memory and LDS, where M0 says. */
void lds_move_direct(Wave *wave, const Payload *payload);
