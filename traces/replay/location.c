#include "traces/replay/location.h"

#include <string.h>

#include "sim/memory/scratch.h"
#include "sim/memory/space_layout.h"
#include "traces/replay/player.h"

static bool move_within(uint8_t *memory, uint64_t end, uint64_t address, uint8_t *bytes, unsigned size, bool writes) {
    if (address > end || size > end - address)
        return false;
    memcpy(writes ? memory + address : bytes, writes ? bytes : memory + address, size);
    return true;
}

/* Scratch lies in rows, each of which has one dword of every lane. */
static bool move_scratch(Wave *wave, const Location *location, uint64_t address, uint8_t *bytes, bool writes) {
    const unsigned lanes = location_lane_count(location);
    const uint64_t column = SCRATCH_ADDRESS + 4 * MAX(location->lane, 0);
    if (address >= SCRATCH_LIMIT)
        return false;
    if (address % 4 == 0 && location->width == 4)
        return scratch_copy_raw(wave, column + address / 4 * sizeof(Lanes), bytes, 4 * lanes, writes);
    bool whole = true;
    for (unsigned lane = 0; lane < lanes; lane++)
        for (uint64_t at = address; at < address + location->width; at++)
            whole &= scratch_copy_raw(wave, column + at / 4 * sizeof(Lanes) + 4 * lane + at % 4,
                                      bytes + 4 * lane + (at - address), 1, writes);
    return whole;
}

static bool move_dword(Replay *replay, const Location *location, uint64_t address, uint8_t *bytes, bool writes) {
    Space *space = replay->memory->space;
    const unsigned size = location->width;
    if (location->storage == IN_GLOBAL)
        return writes ? space_write(space, address, bytes, size) : space_read(space, address, bytes, size);
    if (location->storage == IN_GDS)
        return move_within(space_share(space)->bytes, GDS_BYTES, address, bytes, size, writes);
    Wave *wave = replay_wave(replay, location->wave);
    if (wave && location->storage == IN_LDS)
        return move_within(wave->group->memory.lds, wave->group->memory.lds_size, address, bytes, size, writes);
    return wave && move_scratch(wave, location, address, bytes, writes);
}

bool location_move(Replay *replay, const Location *location, Values *values, bool writes) {
    bool whole = true;
    for (unsigned dword = 0; dword < location->dwords; dword++)
        whole &= move_dword(replay, location, location->address + 4 * dword, (uint8_t *)values->dwords[dword], writes);
    return whole;
}

bool location_read(Replay *replay, const Location *location, Values *values) {
    memset(values, 0, location->dwords * sizeof *values->dwords);
    if (location->storage != IN_REGISTERS)
        return location_move(replay, location, values, false);
    for (unsigned dword = 0; dword < location->dwords; dword++) {
        const uint32_t *lanes = replay_register(replay, location->wave, location->address + dword);
        if (!lanes)
            return false;
        memcpy(values->dwords[dword], lanes + MAX(location->lane, 0), location_lane_count(location) * sizeof *lanes);
    }
    return true;
}

const Launch *replay_memory(const Replay *replay) {
    return replay->memory;
}
