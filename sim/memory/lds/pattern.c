#include "sim/memory/lds/pattern.h"

#include <string.h>

#include "sim/memory/storage.h"

enum { MOST_BANKS = 64, USUAL_BANKS = 32, HALF_WAVE = WAVE_LANES / 2 };

/* Banks and dwords depend on the first lane's place in its dword, and atomics on one dword take turns. */
static uint32_t pattern_kind(const Payload *payload, uint32_t first_address) {
    return payload->size << 3 | (payload->motion == MOTION_ATOMIC) << 2 | first_address % 4;
}

static Pattern **slot_for(PatternCache *cache, const Lanes *addresses, LaneMask lanes, uint32_t kind) {
    const uint32_t *at = addresses->u32, first = at[first_lane(lanes)];
    uint64_t hash = lanes + kind + ((uint64_t)(at[WAVE_LANES - 1 - __builtin_clzll(lanes)] - first) << 8);
    if (lanes == ALL_LANES) /* a few lanes tell most patterns apart */
        hash +=
            ((uint64_t)(at[1] - first) << 20) + ((uint64_t)(at[4] - first) << 32) + ((uint64_t)(at[18] - first) << 44);
    return &cache->slots[(hash ^ hash >> 29) * 0x9e3779b97f4a7c15u >> (64 - PATTERN_SLOT_BITS)];
}

/* The banks serve as many lanes together as their width allows, half a wave at most, and such a turn lasts as long as
 * its busiest bank takes. Lanes with one address are served as one if the access `shares`. */
static void count_bank_cycles(GroupMemory *memory, Pattern *pattern, unsigned skew, bool shares) {
    const unsigned banks = MIN(memory->lds_banks ? memory->lds_banks : USUAL_BANKS, MOST_BANKS);
    const unsigned shift = pattern->size > 8 ? 4 : pattern->size > 4 ? 3 : 2, columns = MAX(4 * banks >> shift, 1);
    const unsigned together = MIN(columns, HALF_WAVE);
    pattern->bank_cycles = WAVE_LANES / together;
    pattern->conflict_cycles = 0;
    if (pattern->spread == SPREAD_RUN && pattern->size != 12)
        return;
    PatternCache *cache = &memory->storage->patterns;
    ARRAY_RESERVE(&cache->servers, ((pattern->extent + skew) >> shift) + 1);
    uint8_t *servers = cache->servers.items;
    Lanes units, column;
    FOR_EACH_LANE (lane) {
        units.u32[lane] = (pattern->offsets.u32[lane] + skew) >> shift;
        column.u32[lane] = units.u32[lane] & (columns - 1);
    }
    for (unsigned first = 0; first < WAVE_LANES; first += together) {
        const LaneMask turn = pattern->lanes & (lane_bit(together) - 1) << first;
        uint8_t load[MOST_BANKS] = {0}, busiest = 1;
        if (shares) {
            FOR_EACH_ACTIVE_LANE (lane, turn)
                servers[units.u32[lane]] = lane;
            FOR_EACH_ACTIVE_LANE (lane, turn)
                load[column.u32[lane]] += servers[units.u32[lane]] == lane;
        } else {
            FOR_EACH_ACTIVE_LANE (lane, turn)
                load[column.u32[lane]]++;
        }
        for (unsigned bank = 0; bank < MOST_BANKS; bank++)
            busiest = MAX(busiest, load[bank]);
        pattern->conflict_cycles += busiest - 1;
    }
    pattern->bank_cycles += pattern->conflict_cycles;
}

/* Sets the bit of the dword that holds this byte of each lane. One that takes no part repeats the lowest. */
static void cover_byte(uint32_t *restrict cover, const Lanes *restrict offsets, unsigned byte) {
#pragma GCC unroll 8
    FOR_EACH_LANE (lane) {
        const uint32_t dword = (offsets->u32[lane] + byte) / 4;
        cover[dword / 32] |= 1u << dword % 32;
    }
}

/* The last word stays empty, to take what a shift carries out of the one before. */
static void find_cover(Pattern *pattern, unsigned skew) {
    const size_t words = (pattern->extent + skew - 1) / 4 / 64 + 2;
    ARRAY_RESERVE(&pattern->cover, words);
    pattern->cover.count = words;
    uint32_t *cover = memset(pattern->cover.items, 0, words * sizeof(uint64_t)), low_bits = skew;
    for (unsigned byte = 0; byte < pattern->size; byte += 4)
        cover_byte(cover, &pattern->offsets, skew + byte);
    FOR_EACH_LANE (lane)
        low_bits |= pattern->offsets.u32[lane];
    if (low_bits % MIN(pattern->size, 4))
        cover_byte(cover, &pattern->offsets, skew + pattern->size - 1);
}

static Pattern *take_free(PatternCache *cache) {
    Pattern *pattern = cache->free ? cache->free : g_aligned_alloc0(1, sizeof *pattern, _Alignof(Pattern));
    cache->free = pattern->next_free;
    pattern->users = 1;
    return pattern;
}

static Spread spread_of(const Mover *mover, const Pattern *pattern) {
    if (pattern->lanes != ALL_LANES)
        return SPREAD_ANY;
    if (pattern->extent == pattern->size)
        return SPREAD_SAME;
    return mover->stepping(&pattern->offsets, 0, pattern->size) == ALL_LANES ? SPREAD_RUN : SPREAD_ANY;
}

__attribute__((noinline)) static Placement place_new(GroupMemory *memory, Pattern **slot, const Payload *payload,
                                                     uint32_t base, const Lanes *addresses, LaneMask lanes,
                                                     uint32_t limit) {
    const Mover *mover = payload->transfer->mover;
    PatternCache *cache = &memory->storage->patterns;
    Lanes sums;
    lanes_add(&sums, addresses, base);
    Pattern *pattern = take_free(cache);
    const Bounds bounds = mover->measure(&pattern->offsets, &sums, lanes);
    if ((uint64_t)bounds.high + payload->size > limit) {
        pattern_release(cache, pattern);
        return (Placement){0};
    }
    pattern->lanes = lanes;
    pattern->kind = pattern_kind(payload, sums.u32[first_lane(lanes)]);
    pattern->size = payload->size;
    pattern->extent = bounds.high - bounds.low + payload->size;
    pattern->spread = spread_of(mover, pattern);
    count_bank_cycles(memory, pattern, bounds.low % 4, payload->motion != MOTION_ATOMIC);
    find_cover(pattern, bounds.low % 4);
    if (*slot)
        pattern_release(cache, *slot);
    *slot = pattern;
    return (Placement){pattern, bounds.low};
}

Placement pattern_place(GroupMemory *memory, const Payload *payload, uint32_t base, const Lanes *addresses,
                        LaneMask lanes, uint32_t limit) {
    const uint32_t first = addresses->u32[first_lane(lanes)], kind = pattern_kind(payload, base + first);
    Pattern **slot = slot_for(&memory->storage->patterns, addresses, lanes, kind), *known = *slot;
    if (known && known->lanes == lanes && known->kind == kind) {
        const uint32_t lowest = first - known->offsets.u32[first_lane(lanes)], origin = base + lowest;
        if (!(lanes & ~payload->transfer->mover->following(addresses, lowest, &known->offsets)))
            return (Placement){(uint64_t)origin + known->extent <= limit ? known : NULL, origin};
    }
    return place_new(memory, slot, payload, base, addresses, lanes, limit);
}

void pattern_cache_clear(PatternCache *cache) {
    for (size_t i = 0; i < G_N_ELEMENTS(cache->slots); i++)
        if (cache->slots[i])
            pattern_release(cache, cache->slots[i]);
    while (cache->free) {
        Pattern *pattern = take_free(cache);
        ARRAY_FREE(&pattern->cover);
        g_aligned_free(pattern);
    }
    ARRAY_FREE(&cache->servers);
}

static bool covers(Placement placement, uint32_t address) {
    const uint32_t dword = address / 4 - placement.origin / 4;
    return dword / 64 < placement.pattern->cover.count && map_get(placement.pattern->cover.items, dword);
}

/* The lowest of `size` bytes from `start` that the placement touches, or UINT32_MAX. */
static uint32_t first_touched(Placement placement, uint32_t start, unsigned size) {
    bool near = covers(placement, start + size - 1);
    for (unsigned byte = 0; byte < size; byte += 4)
        near |= covers(placement, start + byte);
    uint32_t first = UINT32_MAX;
    FOR_EACH_ACTIVE_LANE (lane, near ? placement.pattern->lanes : 0) {
        const uint32_t other = placement.origin + placement.pattern->offsets.u32[lane];
        if (other < start + size && start < other + placement.pattern->size)
            first = MIN(first, MAX(start, other));
    }
    return first;
}

LaneMask placements_overlap(Placement of, Placement with, uint32_t *address) {
    LaneMask lanes = 0;
    FOR_EACH_ACTIVE_LANE (lane, placements_near(of, with) ? of.pattern->lanes : 0) {
        const uint32_t first = first_touched(with, of.origin + of.pattern->offsets.u32[lane], of.pattern->size);
        if (first == UINT32_MAX)
            continue;
        if (!lanes)
            *address = first;
        lanes |= lane_bit(lane);
    }
    return lanes;
}
