/* The vector code behind memory instructions: looking at 64 addresses at once, and moving their data. */
#pragma once

#include "base/inline.h"
#include "sim/memory/state.h"

enum { MAX_LANE_BYTES = 16, MAX_LANE_DWORDS = MAX_LANE_BYTES / 4, OCTET = 8 };

/* What holds within every octet (lanes 0 to 7, 8 to 15 and so on) that takes part. */
typedef enum Spread {
    SPREAD_ANY,
    SPREAD_RUNS, /* each lane's bytes follow the previous lane's; only said where the first octets take part, whole */
    SPREAD_SAME, /* the lanes have one address */
} Spread;

/* Where on the host some lanes' bytes are. */
typedef struct Reach {
    uint8_t *host;        /* MAX_LANE_BYTES may be read at any lane's place */
    const Lanes *offsets; /* from `host`; a lane that takes no part has the same as one that does */
    LaneMask lanes;
    Spread spread;
    unsigned period; /* the offsets repeat after this many lanes, 16 or 32; 0 if that is not known */
} Reach;

typedef struct Pattern Pattern;
typedef struct Payload Payload;

typedef struct Bounds {
    uint32_t low, high;
} Bounds;

/* A `size` is the bytes that a lane moves: 1, 2, 4, 8, 12 or 16. Loads extend with zeros, and keep other lanes. */
typedef struct Mover {
    /* The lanes whose value is start + lane * step; is at most `limit`. */
    LaneMask (*stepping)(const Lanes *values, uint32_t start, uint32_t step);
    LaneMask (*at_most)(const Lanes *values, uint32_t limit);

    /* The least and greatest value of `lanes`, which are not none. Gives each of them its distance from the least,
     * and the others 0. */
    Bounds (*measure)(Lanes *offsets, const Lanes *values, LaneMask lanes);

    void (*merge)(Lanes *to, const Lanes *from, LaneMask lanes);
    void (*load)(Lanes *values, const Reach *reach, unsigned size);
    void (*store)(const Lanes *values, const Reach *reach, unsigned size); /* the highest lane wins */

    /* Whole dwords of scratch where each lane has its own row, as in an indexed array. The rest is from `measure`. */
    void (*move_scratch_dwords)(Wave *wave, const Payload *payload, Bounds bounds, const Lanes *distances,
                                LaneMask lanes);

    /* What stands behind placement_cover, global_move and lds_move. */
    void (*find_cover)(Pattern *pattern, unsigned skew);
    void (*move_global)(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets, LaneMask lanes);
    void (*move_lds)(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes);
} Mover;

extern const Mover EVERY_PATH(mover);

static inline void footprint_add_sector(Footprint *footprint, uint64_t sector) {
    const unsigned count = footprint->sector_count;
    if (count == 0 || footprint->sectors[count - 1] != sector)
        footprint->sectors[footprint->sector_count++] = sector;
}

/* `size` is at most a sector's. */
static inline void footprint_add_few_bytes(Footprint *footprint, uint64_t address, unsigned size) {
    const uint64_t first = address >> SECTOR_SHIFT, last = (address + size - 1) >> SECTOR_SHIFT;
    const size_t count = footprint->sector_count;
    footprint->sectors[count] = first;
    footprint->sectors[count + 1] = last;
    footprint->sector_count = count + 1 + (last != first);
}

/* `size` is at most what a wave moves. */
static inline void footprint_add_bytes(Footprint *footprint, uint64_t address, unsigned size) {
    const uint64_t first = address >> SECTOR_SHIFT;
    const unsigned start = footprint->sector_count;
    const unsigned count = ((address % SECTOR_BYTES + size - 1) >> SECTOR_SHIFT) + 1;
    typedef uint64_t Sectors __attribute__((vector_size(32), aligned(8), may_alias));
    Sectors sectors = first + (Sectors){0, 1, 2, 3};
    for (size_t i = 0; i < count; i += 4, sectors += 4)
        *(Sectors *)&footprint->sectors[start + i] = sectors;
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
