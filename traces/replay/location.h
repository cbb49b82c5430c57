/* Somewhere that holds values: registers of a wave, or dwords of memory. */
#pragma once

#include "traces/replay/replay.h"

typedef enum Storage { IN_REGISTERS, IN_GLOBAL, IN_LDS, IN_GDS, IN_SCRATCH } Storage;

enum { ANY_LANE = -1, MOST_LOCATION_DWORDS = 32 };

typedef struct Location {
    Storage storage;
    uint32_t wave;    /* whose registers, LDS or scratch they are */
    uint64_t address; /* or the first register */
    unsigned dwords;
    unsigned width; /* the bytes of each that count: 4, but for a single small element */
    int lane;       /* of vector registers or scratch */
} Location;

/* Dword after dword. What has no lanes, and one chosen lane, are in lane 0. */
typedef struct Values {
    uint32_t dwords[MOST_LOCATION_DWORDS][WAVE_LANES];
} Values;

static inline bool location_has_any_of(const Location *location, Reg first, unsigned count) {
    return location->storage == IN_REGISTERS && first < location->address + location->dwords &&
           location->address < (uint64_t)first + count;
}

static inline bool location_has_lanes(const Location *location) {
    return location->storage == IN_SCRATCH || (location->storage == IN_REGISTERS && location->address >= REG_V0);
}

static inline unsigned location_lane_count(const Location *location) {
    return location_has_lanes(location) && location->lane == ANY_LANE ? WAVE_LANES : 1;
}

/* False if some of it does not exist. Its wave must be one that replay_register takes. */
bool location_read(Replay *replay, const Location *location, Values *values);

/* The run's regions and buffers, as they are at the replay's position. */
const Launch *replay_memory(const Replay *replay);
