/* The parts of a Mover, which the files of one vector path call directly. For *_lanes.c files. */
#pragma once

#include "sim/memory/lds/pattern.h"

void PER_PATH(load_lanes)(Lanes *values, const Reach *reach, unsigned size);
void PER_PATH(store_lanes)(const Lanes *values, const Reach *reach, unsigned size);
void PER_PATH(find_cover)(Pattern *pattern, unsigned skew);
void PER_PATH(move_global)(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets, LaneMask lanes);
void PER_PATH(move_scratch_dwords)(Wave *wave, const Payload *payload, Bounds bounds, const Lanes *distances,
                                   LaneMask lanes);
void PER_PATH(move_lds)(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes);

/* Works out the pattern of `lanes` at base + their address, and keeps it in `slot`. None if some go past `limit`. */
Placement PER_PATH(place_new)(GroupMemory *memory, Pattern **slot, const Payload *payload, uint32_t base,
                              const Lanes *addresses, LaneMask lanes, uint32_t limit);

/* Adds the sectors that the lanes touch, where `reach->host` stands for `address`. No offset is above `highest`, and
 * that of a lane that takes no part is the same as that of one that does. */
void PER_PATH(add_sectors)(Footprint *footprint, uint64_t address, const Reach *reach, unsigned size, uint32_t highest);
