/* The sectors that scattered lanes touch. */
#include "sim/memory/vector/blocks.h"
#include "sim/memory/vector/parts.h"

enum {
    FEW_SECTORS = 8,    /* no more are quicker one by one */
    NEAR_SECTORS = 256, /* within this span, each sector is listed exactly once */
};

/* For each set of a block's lanes, their numbers in order, four bits each. */
#define PICK(set, lane) (((set) >> (lane)&1u) * (lane) << 4 * __builtin_popcount((set) & ((1 << (lane)) - 1)))
#define PICKS(s) (PICK(s, 1) | PICK(s, 2) | PICK(s, 3) | PICK(s, 4) | PICK(s, 5) | PICK(s, 6) | PICK(s, 7))
#define PICKS_4(set) PICKS(set), PICKS((set) + 1), PICKS((set) + 2), PICKS((set) + 3)
#define PICKS_16(set) PICKS_4(set), PICKS_4((set) + 4), PICKS_4((set) + 8), PICKS_4((set) + 12)
#define PICKS_64(set) PICKS_16(set), PICKS_16((set) + 16), PICKS_16((set) + 32), PICKS_16((set) + 48)
static const uint32_t picks[] = {PICKS_64(0), PICKS_64(64), PICKS_64(128), PICKS_64(192)};

/* The block with the lanes of `set` first. */
ALWAYS_INLINE Block block_pick(Block block, unsigned set) {
    const Block order = (picks[set] + (Block){0}) >> 4 * lane_numbers;
#ifdef __AVX2__
    return (Block)_mm256_permutevar8x32_epi32((__m256i)block, (__m256i)order);
#else
    return (Block){block[order[0] % 4], block[order[1] % 4], block[order[2] % 4], block[order[3] % 4]};
#endif
}

/* Moves the values of `lanes` to the front. */
ALWAYS_INLINE void close_ranks(Lanes *values, LaneMask lanes) {
    uint32_t *next = values->u32;
    FOR_EACH_BLOCK (lane) {
        const unsigned set = lanes >> lane & first_lanes(BLOCK_LANES);
        block_put(next, block_pick(block_at(&values->u32[lane]), set));
        next += __builtin_popcount(set);
    }
}

ALWAYS_INLINE void find_sectors(Lanes *sectors, const Lanes *offsets, uint32_t skew) {
    FOR_EACH_BLOCK (lane)
        block_put(&sectors->u32[lane], (block_at(&offsets->u32[lane]) + skew) >> SECTOR_SHIFT);
}

/* Whether some lane's bytes lie in two sectors. */
ALWAYS_INLINE bool straddles(const Lanes *offsets, uint32_t skew, unsigned size) {
    Block crossing = {0};
    FOR_EACH_BLOCK (lane) {
        const Block start = block_at(&offsets->u32[lane]) + skew;
        crossing |= start ^ (start + (size - 1));
    }
    return block_passes((Block)(crossing >> SECTOR_SHIFT != 0));
}

/* In rising order. A lane that takes no part repeats one that does. */
ALWAYS_INLINE void add_near(Footprint *footprint, uint64_t address, const Lanes *offsets, unsigned size,
                            uint32_t span) {
    const uint32_t skew = address % SECTOR_BYTES;
    union {
        uint32_t halves[NEAR_SECTORS / 32];
        uint64_t words[NEAR_SECTORS / 64];
    } map = {0};
    Lanes sectors;
    find_sectors(&sectors, offsets, skew);
    set_bits(map.halves, span, &sectors);
    if (straddles(offsets, skew, size)) {
        find_sectors(&sectors, offsets, skew + size - 1);
        set_bits(map.halves, span, &sectors);
    }
    uint64_t *next = footprint->sectors + footprint->sector_count;
    for (uint32_t first = 0; first < span; first += 64)
        FOR_EACH_ACTIVE_LANE (bit, map.words[first / 64])
            *next++ = (address >> SECTOR_SHIFT) + first + bit;
    footprint->sector_count = next - footprint->sectors;
}

static void add_straddling(Footprint *footprint, uint64_t address, const Reach *reach, unsigned size) {
    uint64_t *next = footprint->sectors + footprint->sector_count, previous = UINT64_MAX;
    FOR_EACH_ACTIVE_LANE (lane, reach->lanes) {
        const uint64_t start = address + reach->offsets->u32[lane], first = *next = start >> SECTOR_SHIFT;
        next += first != previous;
        previous = *next = (start + size - 1) >> SECTOR_SHIFT;
        next += previous != first;
    }
    footprint->sector_count = next - footprint->sectors;
}

ALWAYS_INLINE void widen(uint64_t *restrict sums, const Lanes *restrict values, uint64_t base) {
#pragma GCC unroll 8
    FOR_EACH_LANE (lane)
        sums[lane] = base + values->u32[lane];
}

/* In lane order, less those that repeat the one before or, as in a matrix operand, that of an earlier row of lanes. */
ALWAYS_INLINE void add_far(Footprint *footprint, uint64_t address, const Lanes *offsets, LaneMask lanes) {
    Lanes sectors;
    find_sectors(&sectors, offsets, address % SECTOR_BYTES);
    if (lanes == ALL_LANES)
        lanes &= ~lanes_continuing(&sectors, ROW_LANES, 0) & ~lanes_continuing(&sectors, HALF_WAVE, 0);
    if (lanes & (lanes + 1))
        close_ranks(&sectors, lanes);
    const LaneMask fresh = first_lanes(__builtin_popcountll(lanes)) & ~lanes_continuing(&sectors, 1, 0);
    const unsigned count = __builtin_popcountll(fresh);
    const uint64_t base = address >> SECTOR_SHIFT;
    uint64_t *next = footprint->sectors + footprint->sector_count;
    footprint->sector_count += count;
    if (count <= FEW_SECTORS) {
        FOR_EACH_ACTIVE_LANE (lane, fresh)
            *next++ = base + sectors.u32[lane];
        return;
    }
    if (fresh & (fresh + 1))
        close_ranks(&sectors, fresh);
    widen(next, &sectors, base);
}

void PER_PATH(add_sectors)(Footprint *footprint, uint64_t address, const Reach *reach, unsigned size,
                           uint32_t highest) {
    const uint64_t span = ((address % SECTOR_BYTES + highest + size - 1) >> SECTOR_SHIFT) + 1;
    if (span <= NEAR_SECTORS)
        add_near(footprint, address, reach->offsets, size, span);
    else if (straddles(reach->offsets, address % SECTOR_BYTES, size))
        add_straddling(footprint, address, reach, size);
    else
        add_far(footprint, address, reach->offsets, reach->lanes);
}
