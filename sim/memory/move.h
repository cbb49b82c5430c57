/* The vector code behind memory instructions: looking at 64 addresses at once, and moving their data. */
#pragma once

#include "sim/memory/state.h"

/* For a function whose callers pass constants that decide its loops. */
#define SPECIALISED static inline __attribute__((always_inline))

enum { MAX_LANE_BYTES = 16, MAX_LANE_DWORDS = MAX_LANE_BYTES / 4 };

/* The last two are only said of a whole wave. */
typedef enum Spread {
    SPREAD_ANY,
    SPREAD_RUN,  /* each lane's bytes follow the previous lane's */
    SPREAD_SAME, /* every lane has the same address */
} Spread;

/* Where on the host some lanes' bytes are. */
typedef struct Reach {
    uint8_t *host;        /* MAX_LANE_BYTES may be read at any lane's place */
    const Lanes *offsets; /* from `host`; 0 for a lane that takes no part; only atomics use it in a SPREAD_RUN */
    LaneMask lanes;
    Spread spread;
} Reach;

typedef struct Bounds {
    uint32_t low, high;
} Bounds;

/* A `size` is the bytes that a lane moves: 1, 2, 4, 8, 12 or 16. Loads extend with zeros, and keep other lanes. */
typedef struct Mover {
    /* The lanes whose value is start + lane * step; is start + the same lane of `offsets`; is at most `limit`. */
    LaneMask (*stepping)(const Lanes *values, uint32_t start, uint32_t step);
    LaneMask (*following)(const Lanes *values, uint32_t start, const Lanes *offsets);
    LaneMask (*at_most)(const Lanes *values, uint32_t limit);

    /* The least and greatest value of `lanes`, which are not none. Gives each of them its distance from the least,
     * and the others 0. */
    Bounds (*measure)(Lanes *offsets, const Lanes *values, LaneMask lanes);

    void (*merge)(Lanes *to, const Lanes *from, LaneMask lanes);
    void (*load)(Lanes *values, const Reach *reach, unsigned size);
    void (*store)(const Lanes *values, const Reach *reach, unsigned size); /* the highest lane wins */

    /* Adds the sectors that the lanes touch, where `reach->host` stands for `address`. */
    void (*add_sectors)(Footprint *footprint, uint64_t address, const Reach *reach, unsigned size);
} Mover;

extern const Mover EVERY_PATH(mover);

static inline void footprint_add_sector(Footprint *footprint, uint64_t sector) {
    const unsigned count = footprint->sector_count;
    if (count == 0 || footprint->sectors[count - 1] != sector)
        footprint->sectors[footprint->sector_count++] = sector;
}

/* `size` is at most what a wave moves. */
static inline void footprint_add_bytes(Footprint *footprint, uint64_t address, unsigned size) {
    const uint64_t first = address >> SECTOR_SHIFT;
    const unsigned start = footprint->sector_count;
    const unsigned count = ((address % (1 << SECTOR_SHIFT) + size - 1) >> SECTOR_SHIFT) + 1;
    for (unsigned i = 0; i < count; i++)
        footprint->sectors[start + i] = first + i;
    footprint->sector_count = start + count;
}

static const Lanes zero_lanes;

static inline void lanes_add(Lanes *restrict sums, const Lanes *restrict values, uint32_t addend) {
#pragma GCC unroll 16
    FOR_EACH_LANE (lane)
        sums->u32[lane] = values->u32[lane] + addend;
}

static inline unsigned first_lane(LaneMask lanes) {
    return __builtin_ctzll(lanes);
}

static inline LaneMask lane_bit(unsigned lane) {
    return (LaneMask)1 << lane;
}
