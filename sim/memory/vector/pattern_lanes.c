/* Working out a new pattern. Accesses at addresses that depend on the data come here every time. */
#include "sim/memory/storage.h"
#include "sim/memory/vector/blocks.h"
#include "sim/memory/vector/parts.h"

enum {
    MOST_BANKS = 64,
    USUAL_BANKS = 32,
};

#define OCTET_STARTS UINT64_C(0x0101010101010101)

/* How the banks serve an access: as many lanes together as their width allows, and half a wave at most. */
typedef struct Service {
    unsigned columns, together;
    Lanes units; /* each lane's address, in the widths of a column */
} Service;

/* Leaves one lane for each address in each turn. */
static LaneMask distinct_lanes(PatternCache *cache, const Service *service, LaneMask lanes, uint32_t unit_count) {
    ARRAY_RESERVE(&cache->servers, unit_count);
    uint8_t *servers = cache->servers.items;
    const uint32_t *units = service->units.u32;
    Lanes chosen = {0};
    for (unsigned first = 0; first < WAVE_LANES; first += service->together) {
        const LaneMask turn = lanes & first_lanes(service->together) << first;
        FOR_EACH_ACTIVE_LANE (lane, turn)
            servers[units[lane]] = lane;
        FOR_EACH_ACTIVE_LANE (lane, turn)
            chosen.u32[lane] = servers[units[lane]];
    }
    return lanes & stepping(&chosen, 0, 1);
}

/* A turn lasts as long as its busiest column takes. Each lane gets a key for its turn and column, and counts the later
 * lanes that have the same. */
static unsigned count_conflicts(const Service *service, LaneMask lanes) {
    enum { IDLE = 0x80, PADDING = 0xff };
    const unsigned together = service->together, columns = service->columns;
    Lanes wide_keys;
    FOR_EACH_BLOCK (lane) {
        const Block numbers = lane_numbers + lane, active = block_mask(lanes, lane);
        const Block turns = (numbers & -together) << (columns > together);
        const Block keys = turns | (block_at(&service->units.u32[lane]) & (columns - 1));
        block_put(&wide_keys.u32[lane], (keys & active) | ((IDLE | numbers) & ~active));
    }
    uint8_t keys[WAVE_LANES + HALF_WAVE], rivals[WAVE_LANES] = {0};
    FOR_EACH_LANE (lane)
        keys[lane] = wide_keys.u32[lane];
    memset(keys + WAVE_LANES, PADDING, HALF_WAVE);
    for (unsigned half = 0; half < WAVE_LANES; half += HALF_WAVE) {
        typedef uint8_t Bytes __attribute__((vector_size(HALF_WAVE)));
        Bytes own, later, counts = {0};
        memcpy(&own, keys + half, sizeof own);
#pragma GCC unroll 4
        for (size_t distance = 1; distance < together; distance++) {
            memcpy(&later, keys + half + distance, sizeof later);
            counts -= (Bytes)(own == later);
        }
        memcpy(rivals + half, &counts, sizeof counts);
    }
    unsigned conflicts = 0;
    for (const uint8_t *turn = rivals; turn < rivals + WAVE_LANES; turn += together) {
        uint8_t most = 0;
        for (size_t i = 0; i < together; i++)
            most = MAX(most, turn[i]);
        conflicts += most;
    }
    return conflicts;
}

static unsigned covered_dwords(const Pattern *pattern) {
    unsigned count = 0;
    for (size_t i = 0; i < pattern->cover.count; i++)
        count += __builtin_popcountll(pattern->cover.items[i]);
    return count;
}

/* Lanes with one address are served as one, except by an atomic. */
static void count_bank_cycles(GroupMemory *memory, Pattern *pattern, unsigned skew, bool is_atomic) {
    const unsigned banks = MIN(memory->lds_banks ?: USUAL_BANKS, MOST_BANKS);
    const unsigned shift = pattern->size > 8 ? 4 : pattern->size > 4 ? 3 : 2;
    Service service;
    service.columns = MAX(4 * banks >> shift, 1);
    service.together = MIN(service.columns, HALF_WAVE);
    FOR_EACH_BLOCK (lane)
        block_put(&service.units.u32[lane], (block_at(&pattern->offsets.u32[lane]) + skew) >> shift);
    LaneMask served = pattern->lanes;
    if (!is_atomic) {
        PER_PATH(find_cover)(pattern, skew);
        const bool apart = pattern->size <= 4 && !pattern->straddles &&
                           covered_dwords(pattern) == (unsigned)__builtin_popcountll(served);
        if (!apart)
            served =
                distinct_lanes(&memory->storage->patterns, &service, served, ((pattern->extent + skew) >> shift) + 1);
    }
    pattern->conflict_cycles = count_conflicts(&service, served);
    pattern->bank_cycles = WAVE_LANES / service.together + pattern->conflict_cycles;
}

/* Sets the bit of the dword that holds this byte of each lane. One that takes no part repeats the lowest. */
static void cover_byte(uint32_t *restrict cover, uint32_t bits, const Lanes *restrict offsets, unsigned byte) {
    Lanes dwords;
    FOR_EACH_BLOCK (lane)
        block_put(&dwords.u32[lane], (block_at(&offsets->u32[lane]) + byte) / 4);
    set_bits(cover, bits, &dwords);
}

/* The last word stays empty, to take what a shift carries out of the one before. */
void PER_PATH(find_cover)(Pattern *pattern, unsigned skew) {
    const uint32_t bits = (pattern->extent + skew + 3) / 4, words = (bits - 1) / 64 + 2;
    ARRAY_RESERVE(&pattern->cover, words);
    pattern->cover.count = words;
    uint32_t *cover = memset(pattern->cover.items, 0, words * sizeof(uint64_t));
    for (unsigned byte = 0; byte < pattern->size; byte += 4)
        cover_byte(cover, bits, &pattern->offsets, skew + byte);
    if (pattern->straddles)
        cover_byte(cover, bits, &pattern->offsets, skew + pattern->size - 1);
}

static bool may_straddle(const Pattern *pattern, unsigned skew) {
    Block bits = skew + (Block){0};
    FOR_EACH_BLOCK (lane)
        bits |= block_at(&pattern->offsets.u32[lane]);
    return block_passes((Block)((bits & (MIN(pattern->size, 4u) - 1)) != 0));
}

static Spread spread_of(const Pattern *pattern) {
    const LaneMask lanes = pattern->lanes;
    const uint32_t step = pattern->offsets.u32[1] - pattern->offsets.u32[0];
    if (lanes & (lanes + 1) || __builtin_popcountll(lanes) % OCTET || (step && step != pattern->size) ||
        lanes & ~OCTET_STARTS & ~lanes_continuing(&pattern->offsets, 1, step))
        return SPREAD_ANY;
    return step ? SPREAD_RUNS : SPREAD_SAME;
}

ALWAYS_INLINE bool has_period(const Lanes *offsets, int period) {
    return offsets->u32[period] == offsets->u32[0] && lanes_continuing(offsets, period, 0) == ALL_LANES << period;
}

static unsigned period_of(const Pattern *pattern) {
    if (pattern->spread == SPREAD_SAME) /* as quick as a copy */
        return 0;
    return has_period(&pattern->offsets, ROW_LANES)   ? ROW_LANES
           : has_period(&pattern->offsets, HALF_WAVE) ? HALF_WAVE
                                                      : 0;
}

Placement PER_PATH(place_new)(GroupMemory *memory, Pattern **slot, const Payload *payload, uint32_t base,
                              const Lanes *addresses, LaneMask lanes, uint32_t limit) {
    PatternCache *cache = &memory->storage->patterns;
    Lanes sums;
    lanes_add(&sums, addresses, base);
    Pattern *pattern = pattern_take(cache);
    const Bounds bounds = measure(&pattern->offsets, &sums, lanes);
    if ((uint64_t)bounds.high + payload->size > limit) {
        pattern_release(cache, pattern);
        return (Placement){0};
    }
    pattern->mover = payload->transfer->mover;
    pattern->lanes = lanes;
    pattern->kind = pattern_kind(payload, sums.u32[first_lane(lanes)]);
    pattern->size = payload->size;
    pattern->extent = bounds.high - bounds.low + payload->size;
    pattern->straddles = may_straddle(pattern, bounds.low % 4);
    pattern->spread = spread_of(pattern);
    pattern->period = period_of(pattern);
    pattern->cover.count = 0;
    count_bank_cycles(memory, pattern, bounds.low % 4, payload->motion == MOTION_ATOMIC);
    if (*slot)
        pattern_release(cache, *slot);
    *slot = pattern;
    return (Placement){pattern, bounds.low};
}
