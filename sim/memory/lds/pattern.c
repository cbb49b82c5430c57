#include "sim/memory/lds/pattern.h"

void pattern_cache_clear(PatternCache *cache) {
    for (size_t i = 0; i < G_N_ELEMENTS(cache->slots); i++)
        if (cache->slots[i].pattern)
            pattern_release(cache, cache->slots[i].pattern);
    if (cache->passing)
        pattern_release(cache, cache->passing);
    while (cache->free) {
        Pattern *pattern = pattern_take(cache);
        ARRAY_FREE(&pattern->cover);
        g_aligned_free(pattern);
    }
    ARRAY_FREE(&cache->servers);
}

static bool covers(Placement placement, uint32_t address) {
    const uint32_t dword = address / 4 - placement.origin / 4;
    const uint64_t *cover = placement_cover(placement);
    return dword / 64 < placement.pattern->cover.count && map_get(cover, dword);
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
