#include "sim/memory/move.h"

#include <glib.h>
#include <string.h>

#include "sim/exec/lane_mask.h"

/* Makes `size` a constant in `call`. */
#define FOR_SIZE(size, call, ...)                                                                                      \
    switch (size) {                                                                                                    \
    case 1: call(__VA_ARGS__, 1); break;                                                                               \
    case 2: call(__VA_ARGS__, 2); break;                                                                               \
    case 4: call(__VA_ARGS__, 4); break;                                                                               \
    case 8: call(__VA_ARGS__, 8); break;                                                                               \
    case 12: call(__VA_ARGS__, 12); break;                                                                             \
    default: call(__VA_ARGS__, 16); break;                                                                             \
    }

#define UNROLLED_LANES(lane) _Pragma("GCC unroll 8") FOR_EACH_LANE (lane)

enum { FEW_LANES = 12 }; /* fewer are quicker one by one */

/* As many lanes as the host compares at once. */
#ifdef __AVX2__
typedef uint32_t Block __attribute__((vector_size(32)));
static const Block lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};
#else
typedef uint32_t Block __attribute__((vector_size(16)));
static const Block lane_numbers = {0, 1, 2, 3};
#endif

enum { BLOCK_LANES = sizeof(Block) / sizeof(uint32_t), BLOCKS = WAVE_LANES / BLOCK_LANES };

#define FOR_EACH_BLOCK(block) _Pragma("GCC unroll 16") for (int block = 0; block < BLOCKS; block++)

SPECIALISED Block block_of(const uint32_t *values, int block) {
    Block lanes;
    memcpy(&lanes, values + block * BLOCK_LANES, sizeof lanes);
    return lanes;
}

/* The lanes that passed a comparison. Usually all have, and that is quicker to find out. */
SPECIALISED LaneMask lanes_passing(const Block results[BLOCKS]) {
#ifdef __AVX2__
    Block all = results[0];
    FOR_EACH_BLOCK (block)
        all &= results[block];
    if (_mm256_movemask_ps((__m256)all) == UINT8_MAX)
        return ALL_LANES;
#endif
    Lanes signs;
    FOR_EACH_BLOCK (block)
        ((Block *)&signs)[block] = results[block];
    return lanes_signs(&signs);
}

static LaneMask stepping(const Lanes *values, uint32_t start, uint32_t step) {
    Block results[BLOCKS], expected = start + lane_numbers * step;
    FOR_EACH_BLOCK (block) {
        results[block] = (Block)(block_of(values->u32, block) == expected);
        expected += BLOCK_LANES * step;
    }
    return lanes_passing(results);
}

static LaneMask following(const Lanes *values, uint32_t start, const Lanes *offsets) {
    Block results[BLOCKS];
    FOR_EACH_BLOCK (block)
        results[block] = (Block)(block_of(values->u32, block) == start + block_of(offsets->u32, block));
    return lanes_passing(results);
}

static LaneMask at_most(const Lanes *values, uint32_t limit) {
    Block results[BLOCKS];
    FOR_EACH_BLOCK (block)
        results[block] = (Block)(block_of(values->u32, block) <= limit);
    return lanes_passing(results);
}

static void merge(Lanes *to, const Lanes *from, LaneMask lanes) {
    if (lanes == ALL_LANES)
        *to = *from;
    else
        lanes_merge(to, from, lanes);
}

static Bounds measure(Lanes *restrict offsets, const Lanes *restrict values, LaneMask lanes) {
    Lanes active;
    const Lanes *all = values;
    if (lanes != ALL_LANES) {
        const uint32_t first = values->u32[first_lane(lanes)];
        FOR_EACH_LANE (lane)
            active.u32[lane] = first;
        lanes_merge(&active, values, lanes);
        all = &active;
    }
    uint32_t low = UINT32_MAX, high = 0;
    FOR_EACH_LANE (lane) {
        low = MIN(low, all->u32[lane]);
        high = MAX(high, all->u32[lane]);
    }
    FOR_EACH_LANE (lane)
        offsets->u32[lane] = all->u32[lane] - low;
    if (lanes != ALL_LANES)
        lanes_merge(offsets, &zero_lanes, ~lanes);
    return (Bounds){low, high};
}

SPECIALISED uint32_t read_dword(const uint8_t *bytes, unsigned size) {
    uint16_t half;
    uint32_t whole;
    if (size == 1)
        return *bytes;
    if (size == 2)
        return memcpy(&half, bytes, sizeof half), half;
    return memcpy(&whole, bytes, sizeof whole), whole;
}

SPECIALISED void load_lane(Lanes *values, unsigned lane, const uint8_t *bytes, unsigned size) {
#pragma GCC unroll 4
    for (unsigned i = 0; 4 * i < size; i++)
        values[i].u32[lane] = read_dword(bytes + 4 * i, size);
}

SPECIALISED void store_lane(const Lanes *values, unsigned lane, uint8_t *bytes, unsigned size) {
#pragma GCC unroll 4
    for (unsigned i = 0; 4 * i < size; i++)
        memcpy(bytes + 4 * i, &values[i].u32[lane], MIN(size, 4));
}

SPECIALISED size_t place(const Lanes *offsets, bool run, unsigned lane, unsigned size) {
    return run ? (size_t)lane * size : offsets->u32[lane];
}

#ifdef __AVX2__
/* Two 4 by 4 matrices side by side. */
SPECIALISED void transpose(__m256i rows[4]) {
    const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]), high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]), high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    rows[0] = _mm256_unpacklo_epi64(low01, low23);
    rows[1] = _mm256_unpackhi_epi64(low01, low23);
    rows[2] = _mm256_unpacklo_epi64(high01, high23);
    rows[3] = _mm256_unpackhi_epi64(high01, high23);
}
#endif

SPECIALISED void load_wave(Lanes *restrict values, const uint8_t *restrict host, const Lanes *restrict offsets,
                           bool run, unsigned size) {
#ifdef __AVX2__
    if (size > 4) {
        for (unsigned lane = 0; lane < WAVE_LANES; lane += 8) {
            __m256i rows[4];
#pragma GCC unroll 4
            for (unsigned i = 0; i < 4; i++)
                rows[i] = _mm256_loadu2_m128i((const void *)(host + place(offsets, run, lane + i + 4, size)),
                                              (const void *)(host + place(offsets, run, lane + i, size)));
            transpose(rows);
#pragma GCC unroll 4
            for (unsigned i = 0; 4 * i < size; i++)
                _mm256_store_si256((__m256i *)&values[i].u32[lane], rows[i]);
        }
        return;
    }
#endif
    UNROLLED_LANES (lane)
        load_lane(values, lane, host + place(offsets, run, lane, size), size);
}

SPECIALISED void store_wave(const Lanes *restrict values, uint8_t *restrict host, const Lanes *restrict offsets,
                            bool run, unsigned size) {
#ifdef __AVX2__
    if (size == 16) {
        for (unsigned lane = 0; lane < WAVE_LANES; lane += 8) {
            __m256i rows[4];
#pragma GCC unroll 4
            for (unsigned i = 0; i < 4; i++)
                rows[i] = _mm256_load_si256((const __m256i *)&values[i].u32[lane]);
            transpose(rows);
#pragma GCC unroll 8
            for (unsigned i = 0; i < 8; i++)
                _mm_storeu_si128((void *)(host + place(offsets, run, lane + i, size)),
                                 i < 4 ? _mm256_castsi256_si128(rows[i]) : _mm256_extracti128_si256(rows[i - 4], 1));
        }
        return;
    }
#endif
#pragma GCC unroll 4
    FOR_EACH_LANE (lane)
        store_lane(values, lane, host + place(offsets, run, lane, size), size);
}

SPECIALISED void load_sized(Lanes *values, const Reach *reach, unsigned size) {
    const uint8_t *host = reach->host;
    const Lanes *offsets = reach->offsets;
    if (reach->spread == SPREAD_RUN) {
        load_wave(values, host, NULL, true, size);
    } else if (reach->spread == SPREAD_SAME) {
        for (unsigned i = 0; 4 * i < size; i++) {
            const uint32_t value = read_dword(host + offsets->u32[0] + 4 * i, size);
            UNROLLED_LANES (lane)
                values[i].u32[lane] = value;
        }
    } else if (reach->lanes != ALL_LANES && __builtin_popcountll(reach->lanes) < FEW_LANES) {
        FOR_EACH_ACTIVE_LANE (lane, reach->lanes)
            load_lane(values, lane, host + offsets->u32[lane], size);
    } else {
        Lanes all[MAX_LANE_DWORDS];
        const bool whole = reach->lanes == ALL_LANES;
        load_wave(whole ? values : all, host, offsets, false, size);
        for (unsigned i = 0; !whole && 4 * i < size; i++)
            lanes_merge(&values[i], &all[i], reach->lanes);
    }
}

SPECIALISED void store_sized(const Lanes *values, const Reach *reach, unsigned size) {
    uint8_t *host = reach->host;
    const Lanes *offsets = reach->offsets;
    if (reach->spread == SPREAD_RUN)
        store_wave(values, host, NULL, true, size);
    else if (reach->lanes == ALL_LANES)
        store_wave(values, host, offsets, false, size);
    else
        FOR_EACH_ACTIVE_LANE (lane, reach->lanes)
            store_lane(values, lane, host + offsets->u32[lane], size);
}

static void load(Lanes *values, const Reach *reach, unsigned size) {
    FOR_SIZE(size, load_sized, values, reach)
}

static void store(const Lanes *values, const Reach *reach, unsigned size){FOR_SIZE(size, store_sized, values, reach)}

/* Fills `sectors` with the first of each lane, and says whether that is the only one in every lane. */
SPECIALISED bool find_sectors(uint32_t *restrict sectors, const Lanes *offsets, uint32_t skew, unsigned size) {
    uint32_t crossing = 0;
    UNROLLED_LANES (lane) {
        const uint32_t start = offsets->u32[lane] + skew;
        sectors[lane] = start >> SECTOR_SHIFT;
        crossing |= start ^ (start + size - 1);
    }
    return crossing >> SECTOR_SHIFT == 0;
}

SPECIALISED LaneMask repeating(const uint32_t *values) {
    Block results[BLOCKS];
    FOR_EACH_BLOCK (block)
        results[block] = (Block)(block_of(values, block) == block_of(values - 1, block));
    return lanes_passing(results);
}

static void add_sectors(Footprint *footprint, uint64_t address, const Reach *reach, unsigned size) {
    uint64_t *next = footprint->sectors + footprint->sector_count;
    uint64_t previous = UINT64_MAX;
    uint32_t padded[1 + WAVE_LANES], *sectors = padded + 1;
    padded[0] = UINT32_MAX;
    const uint64_t base = address >> SECTOR_SHIFT;
    const bool simple = find_sectors(sectors, reach->offsets, address % (1 << SECTOR_SHIFT), size);
    const LaneMask fresh = reach->lanes & ~(simple ? repeating(sectors) & reach->lanes << 1 : 0);
    if (simple && fresh == ALL_LANES) {
        FOR_EACH_LANE (lane)
            next[lane] = base + sectors[lane];
        next += WAVE_LANES;
    } else if (simple) {
        FOR_EACH_ACTIVE_LANE (lane, fresh) {
            const uint64_t sector = *next = base + sectors[lane];
            next += sector != previous;
            previous = sector;
        }
    } else {
        FOR_EACH_ACTIVE_LANE (lane, fresh) {
            const uint64_t start = address + reach->offsets->u32[lane], first = *next = start >> SECTOR_SHIFT;
            next += first != previous;
            previous = *next = (start + size - 1) >> SECTOR_SHIFT;
            next += previous != first;
        }
    }
    footprint->sector_count = next - footprint->sectors;
}

const Mover PER_PATH(mover) = {stepping, following, at_most, measure, merge, load, store, add_sectors};
