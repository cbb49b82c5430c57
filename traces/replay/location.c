#include "traces/replay/location.h"

#include <string.h>

#include "sim/memory/scratch.h"
#include "sim/memory/space_layout.h"
#include "traces/replay/player.h"

static bool move_within(uint8_t *memory, uint64_t size, uint64_t address, uint8_t *byte, bool writes) {
    if (address < size)
        *(writes ? memory + address : byte) = writes ? *byte : memory[address];
    return address < size;
}

static bool move_byte(Replay *replay, const Location *location, uint64_t address, unsigned lane, uint8_t *byte,
                      bool writes) {
    Space *space = replay->memory->space;
    if (location->storage == IN_GLOBAL)
        return writes ? space_write(space, address, byte, 1) : space_read(space, address, byte, 1);
    if (location->storage == IN_GDS)
        return move_within(space_share(space)->bytes, GDS_BYTES, address, byte, writes);
    Wave *wave = replay_wave(replay, location->wave);
    if (wave && location->storage == IN_LDS)
        return move_within(wave->group->memory.lds, wave->group->memory.lds_size, address, byte, writes);
    const uint64_t swizzled = address / 4 * sizeof(Lanes) + 4 * lane + address % 4;
    return wave && address < SCRATCH_LIMIT && scratch_copy_raw(wave, SCRATCH_ADDRESS + swizzled, byte, 1, writes);
}

bool location_move(Replay *replay, const Location *location, Values *values, bool writes) {
    const unsigned lowest = MAX(location->lane, 0);
    bool whole = true;
    for (unsigned dword = 0; dword < location->dwords; dword++)
        for (unsigned lane = 0; lane < location_lane_count(location); lane++)
            for (unsigned byte = 0; byte < location->width; byte++)
                whole &= move_byte(replay, location, location->address + 4 * dword + byte, lowest + lane,
                                   (uint8_t *)&values->dwords[dword][lane] + byte, writes);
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
