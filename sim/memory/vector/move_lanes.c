/* Moving a wave's data, wherever its lanes fall. */
#include "sim/memory/vector/octets.h"
#include "sim/memory/vector/parts.h"

enum { FEW_LANES = 12 }; /* fewer are quicker one by one */

static LaneMask find_stepping(const Lanes *values, uint32_t start, uint32_t step) {
    return stepping(values, start, step);
}

static void merge(Lanes *to, const Lanes *from, LaneMask lanes) {
    if (lanes == ALL_LANES)
        FOR_EACH_BLOCK (lane)
            block_put(&to->u32[lane], block_at(&from->u32[lane]));
    else
        lanes_merge(to, from, lanes);
}

ALWAYS_INLINE void load_same(Lanes *values, size_t lane, const uint8_t *bytes, unsigned size) {
    FOR_EACH_DWORD (dword, size) {
        const Block same = read_dword(bytes + 4 * dword, size) + (Block){0};
        for (size_t member = 0; member < OCTET; member += BLOCK_LANES)
            block_put(&values[dword].u32[lane + member], same);
    }
}

/* The lanes below `end`. */
ALWAYS_INLINE void load_octets(Lanes *values, const Reach *reach, size_t end, unsigned size) {
    const uint8_t *host = reach->host;
    const uint32_t *offsets = reach->offsets->u32;
    if (reach->spread == SPREAD_RUNS)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < MIN(end, WAVE_LANES); lane += OCTET)
            load_octet(values, lane, host + offsets[lane], NULL, true, size);
    else if (reach->spread == SPREAD_SAME)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < MIN(end, WAVE_LANES); lane += OCTET)
            load_same(values, lane, host + offsets[lane], size);
    else
        for (size_t lane = 0; lane < end; lane += OCTET)
            load_octet(values, lane, host, offsets + lane, false, size);
}

ALWAYS_INLINE void load_wave(Lanes *values, const Reach *reach, unsigned size) {
    const size_t period = reach->period;
    if (!period) {
        load_octets(values, reach, WAVE_LANES, size);
        return;
    }
    load_octets(values, reach, period, size);
    for (size_t lane = period; lane < WAVE_LANES; lane += BLOCK_LANES)
        FOR_EACH_DWORD (dword, size)
            block_put(&values[dword].u32[lane], block_at(&values[dword].u32[lane & (period - 1)]));
}

__attribute__((noinline)) static void load_some(Lanes *values, const Reach *reach, unsigned size) {
    if (__builtin_popcountll(reach->lanes) < FEW_LANES) {
        FOR_EACH_ACTIVE_LANE (lane, reach->lanes)
            FOR_SIZE(size, load_lane, values, lane, reach->host + reach->offsets->u32[lane]);
        return;
    }
    const size_t end = (WAVE_LANES - 1 - __builtin_clzll(reach->lanes)) / OCTET * OCTET + OCTET;
    Lanes all[MAX_LANE_DWORDS];
    const bool in_place = reach->lanes == first_lanes(end);
    FOR_SIZE(size, load_octets, in_place ? values : all, reach, in_place ? end : WAVE_LANES);
    for (unsigned i = 0; !in_place && 4 * i < size; i++)
        lanes_merge(&values[i], &all[i], reach->lanes);
}

void PER_PATH(load_lanes)(Lanes *values, const Reach *reach, unsigned size) {
    if (reach->lanes == ALL_LANES)
        FOR_SIZE(size, load_wave, values, reach);
    else
        load_some(values, reach, size);
}

ALWAYS_INLINE void store_sized(const Lanes *values, const Reach *reach, unsigned size) {
    uint8_t *host = reach->host;
    const uint32_t *offsets = reach->offsets->u32;
    const LaneMask lanes = reach->lanes;
    const size_t end = lanes == ALL_LANES ? WAVE_LANES : first_lane(~lanes) / OCTET * OCTET;
    if (reach->spread == SPREAD_RUNS)
        for (size_t lane = 0; lane < end; lane += OCTET)
            store_octet(values, lane, host + offsets[lane], NULL, true, size);
    else
        for (size_t lane = 0; lane < end; lane += OCTET)
            store_octet(values, lane, host, offsets + lane, false, size);
    FOR_EACH_ACTIVE_LANE (lane, end == WAVE_LANES ? 0 : lanes >> end << end)
        store_lane(values, lane, host + offsets[lane], size);
}

void PER_PATH(store_lanes)(const Lanes *values, const Reach *reach, unsigned size) {
    FOR_SIZE(size, store_sized, values, reach);
}

const Mover PER_PATH(mover) = {
    .stepping = find_stepping,
    .at_most = at_most,
    .merge = merge,
    .load = PER_PATH(load_lanes),
    .store = PER_PATH(store_lanes),
    .measure = measure,
    .find_cover = PER_PATH(find_cover),
    .move_global = PER_PATH(move_global),
    .move_scratch_dwords = PER_PATH(move_scratch_dwords),
    .move_lds = PER_PATH(move_lds),
};
