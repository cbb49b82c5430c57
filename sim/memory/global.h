/* Global memory, as the lanes of a wave reach it. */
#pragma once

#include "sim/memory/space.h"
#include "sim/memory/transfer.h"

/* Each of `lanes`, which may be none, moves its part of the payload at base + its offset. */
static inline void global_move(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets,
                               LaneMask lanes) {
    payload->transfer->mover->move_global(wave, payload, base, offsets, lanes);
}

/* Reports what is wrong with a store or atomic, apart from where it falls. `bounds` are those of the offsets. */
void global_check_write(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets, LaneMask lanes,
                        Bounds bounds);

/* For lanes that reach several regions, or none. `start` stands for `reach->host`. */
void global_move_lane_by_lane(Wave *wave, const Payload *payload, uint64_t start, const Reach *reach);

/* Copies `size` bytes at an address that no region holds whole: from or to a bare program's memory, or the wave's
 * scratch as a raw address reaches it. False if they are out of bounds; those outside every region then read as 0. */
bool global_copy_stray(Wave *wave, uint64_t address, uint8_t *bytes, unsigned size, bool write);

void report_global_bounds(Wave *wave, const Payload *payload, LaneMask lanes, uint64_t address);

/* Reports an unset value that these lanes (0 for a scalar) store to `region`, if that is a launch buffer. */
void report_unset_store(Wave *wave, const Inst *inst, const Region *region, LaneMask lanes);
