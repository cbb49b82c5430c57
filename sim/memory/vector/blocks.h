/* Looking at 64 addresses at once. For *_lanes.c files. */
#pragma once

#include <glib.h>
#include <string.h>

#include "sim/exec/lane_mask.h"
#include "sim/memory/move.h"

/* As many lanes as the host compares at once. */
#ifdef __AVX2__
typedef uint32_t Block __attribute__((vector_size(32)));
static const Block lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};
#else
typedef uint32_t Block __attribute__((vector_size(16)));
static const Block lane_numbers = {0, 1, 2, 3};
#endif

enum { BLOCK_LANES = sizeof(Block) / sizeof(uint32_t), ROW_LANES = 16, HALF_WAVE = WAVE_LANES / 2 };

#define FOR_EACH_BLOCK(lane) _Pragma("GCC unroll 16") for (int lane = 0; lane < WAVE_LANES; lane += BLOCK_LANES)

ALWAYS_INLINE Block block_at(const void *bytes) {
    Block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

ALWAYS_INLINE void block_put(void *bytes, Block block) {
    memcpy(bytes, &block, sizeof block);
}

/* A bit for each lane that passed a comparison. */
ALWAYS_INLINE LaneMask block_passes(Block results) {
#if defined(__AVX2__)
    return (unsigned)_mm256_movemask_ps((__m256)results);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_ps((__m128)results);
#else
    return (results[0] & 1) | (results[1] & 2) | (results[2] & 4) | (results[3] & 8);
#endif
}

/* All ones in those of the block's lanes that `lanes` has. */
ALWAYS_INLINE Block block_mask(LaneMask lanes, int first) {
    const Block bits = (1 + (Block){0}) << (lane_numbers + first % 32);
    return (Block)((bits & (uint32_t)(lanes >> first / 32 * 32)) == bits);
}

/* The lanes for which `test`, of the block from `lane` on, holds. */
#define LANES_PASSING(lane, test)                                                                                      \
    ({                                                                                                                 \
        LaneMask passing = 0;                                                                                          \
        FOR_EACH_BLOCK (lane)                                                                                          \
            passing |= block_passes((Block)(test)) << lane;                                                            \
        passing;                                                                                                       \
    })

/* The same where usually all do, which is quicker to find out. */
#define LANES_LIKELY_PASSING(lane, test)                                                                               \
    ({                                                                                                                 \
        Block all = ~(Block){0};                                                                                       \
        FOR_EACH_BLOCK (lane)                                                                                          \
            all &= (Block)(test);                                                                                      \
        LIKELY(block_passes(all) == (1u << BLOCK_LANES) - 1) ? ALL_LANES : LANES_PASSING(lane, test);                  \
    })

/* Mover describes stepping, at_most and measure. */
ALWAYS_INLINE LaneMask stepping(const Lanes *values, uint32_t start, uint32_t step) {
    return LANES_LIKELY_PASSING(lane, block_at(&values->u32[lane]) == start + lane_numbers * step + lane * step);
}

/* The lanes whose value is start + the same lane of `offsets`. */
ALWAYS_INLINE LaneMask following(const Lanes *values, uint32_t start, const Lanes *offsets) {
    return LANES_LIKELY_PASSING(lane, block_at(&values->u32[lane]) == start + block_at(&offsets->u32[lane]));
}

static inline LaneMask at_most(const Lanes *values, uint32_t limit) {
    return LANES_LIKELY_PASSING(lane, block_at(&values->u32[lane]) <= limit);
}

ALWAYS_INLINE Bounds bounds_of(const Lanes *values) {
    uint32_t low = UINT32_MAX, high = 0;
#pragma GCC unroll 8
    FOR_EACH_LANE (lane) {
        low = MIN(low, values->u32[lane]);
        high = MAX(high, values->u32[lane]);
    }
    return (Bounds){low, high};
}

/* Copies `lanes`, and gives the others the value of the first of them. */
ALWAYS_INLINE void fill_gaps(Lanes *filled, const Lanes *values, LaneMask lanes) {
    const uint32_t first = values->u32[first_lane(lanes)];
    FOR_EACH_BLOCK (lane)
        block_put(&filled->u32[lane], ((block_at(&values->u32[lane]) ^ first) & block_mask(lanes, lane)) ^ first);
}

static inline Bounds measure(Lanes *restrict offsets, const Lanes *restrict values, LaneMask lanes) {
    if (lanes == ALL_LANES) {
        const Bounds bounds = bounds_of(values);
        FOR_EACH_BLOCK (lane)
            block_put(&offsets->u32[lane], block_at(&values->u32[lane]) - bounds.low);
        return bounds;
    }
    fill_gaps(offsets, values, lanes);
    const Bounds bounds = bounds_of(offsets);
    FOR_EACH_BLOCK (lane)
        block_put(&offsets->u32[lane], (block_at(&offsets->u32[lane]) - bounds.low) & block_mask(lanes, lane));
    return bounds;
}

/* The lanes whose value is `step` more than that of the lane `distance` before, of those that have such a lane. */
ALWAYS_INLINE LaneMask lanes_continuing(const Lanes *values, int distance, uint32_t step) {
    LaneMask lanes = 0;
    FOR_EACH_BLOCK (lane) {
        const int from = MAX(lane, distance);
        if (lane + BLOCK_LANES > distance)
            lanes |=
                block_passes((Block)(block_at(&values->u32[from]) - block_at(&values->u32[from - distance]) == step))
                << from;
    }
    return lanes;
}

/* Sets the bit that each lane names, in a map of `bits` bits. */
static inline void set_bits(uint32_t *restrict map, uint32_t bits, const Lanes *restrict indices) {
#ifdef __AVX2__
    enum { FEW_BITS = 384 }; /* up to this, it is quicker to make each word from all lanes */
    if (bits <= FEW_BITS) {
        for (uint32_t first = 0; first < bits; first += 32) {
            __m256i all = {0};
            FOR_EACH_BLOCK (lane) /* a shift by more than 31 gives 0 */
                all |= _mm256_sllv_epi32(_mm256_set1_epi32(1), (__m256i)(block_at(&indices->u32[lane]) - first));
            __m128i half = _mm256_castsi256_si128(all) | _mm256_extracti128_si256(all, 1);
            half |= _mm_srli_si128(half, 8);
            map[first / 32] |= _mm_cvtsi128_si32(half | _mm_srli_si128(half, 4));
        }
        return;
    }
#endif
    (void)bits;
#pragma GCC unroll 8
    FOR_EACH_LANE (lane)
        map[indices->u32[lane] / 32] |= 1u << indices->u32[lane] % 32;
}

/* The first `count` lanes, of which there is one at least. */
static inline LaneMask first_lanes(unsigned count) {
    return ALL_LANES >> (WAVE_LANES - count);
}
