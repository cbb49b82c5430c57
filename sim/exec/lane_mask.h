/* Moving between lane masks and vector registers. For *_lanes.c files. */
#pragma once

#include "base/inline.h"
#include "sim/exec/lanes.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Sets the top bit in the lanes of `mask`, and clears it in the rest. The other bits mean nothing. */
ALWAYS_INLINE void signs_from_mask(Lanes *to, LaneMask mask) {
#if defined(__AVX512F__)
#pragma GCC unroll 8
    for (int lane = 0; lane < WAVE_LANES; lane += 16)
        _mm512_store_epi32(&to->u32[lane], _mm512_movm_epi32(mask >> lane));
#elif defined(__AVX2__)
#pragma GCC unroll 8
    for (int lane = 0; lane < WAVE_LANES; lane += 8) {
        const __m256i distances =
            _mm256_sub_epi32(_mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24), _mm256_set1_epi32(lane % 32));
        *(__m256i *)&to->u32[lane] = _mm256_sllv_epi32(_mm256_set1_epi32(mask >> (lane & 32)), distances);
    }
#else
    FOR_EACH_LANE (lane)
        to->u32[lane] = mask >> lane << 31;
#endif
}

/* Copies the lanes of `from` that `mask` has. */
ALWAYS_INLINE void lanes_merge(Lanes *restrict to, const Lanes *restrict from, LaneMask mask) {
#if defined(__AVX512F__)
    for (int lane = 0; lane < WAVE_LANES; lane += 16)
        _mm512_mask_store_epi32(&to->u32[lane], mask >> lane, _mm512_load_epi32(&from->u32[lane]));
#elif defined(__AVX2__)
    Lanes signs;
    signs_from_mask(&signs, mask);
#pragma GCC unroll 8
    for (int lane = 0; lane < WAVE_LANES; lane += 8) {
        __m256 *old = (__m256 *)&to->f32[lane];
        *old = _mm256_blendv_ps(*old, _mm256_load_ps(&from->f32[lane]), _mm256_load_ps(&signs.f32[lane]));
    }
#else
    static const uint32_t bit[32] = {1u << 0,  1u << 1,  1u << 2,  1u << 3,  1u << 4,  1u << 5,  1u << 6,  1u << 7,
                                     1u << 8,  1u << 9,  1u << 10, 1u << 11, 1u << 12, 1u << 13, 1u << 14, 1u << 15,
                                     1u << 16, 1u << 17, 1u << 18, 1u << 19, 1u << 20, 1u << 21, 1u << 22, 1u << 23,
                                     1u << 24, 1u << 25, 1u << 26, 1u << 27, 1u << 28, 1u << 29, 1u << 30, 1u << 31};
    for (int half = 0; half < WAVE_LANES; half += 32)
        for (int lane = 0; lane < 32; lane++) {
            const uint32_t old = to->u32[half + lane], new = from->u32[half + lane];
            to->u32[half + lane] = (uint32_t)(mask >> half) & bit[lane] ? new : old;
        }
#endif
}

/* The top bit of each lane. */
static inline LaneMask lanes_signs(const Lanes *lanes) {
    LaneMask mask = 0;
#if defined(__AVX512F__)
    for (int lane = 0; lane < WAVE_LANES; lane += 16)
        mask |= (LaneMask)_mm512_movepi32_mask(_mm512_load_epi32(&lanes->u32[lane])) << lane;
#elif defined(__AVX2__)
    const __m256i *at = (const __m256i *)lanes, order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
#pragma GCC unroll 2
    for (int lane = 0; lane < WAVE_LANES; lane += 32, at += 4) { /* packing with saturation keeps the signs */
        const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(at[0], at[1]), _mm256_packs_epi32(at[2], at[3]));
        mask |= (LaneMask)(uint32_t)_mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, order)) << lane;
    }
#else
    FOR_EACH_LANE (lane)
        mask |= (LaneMask)(lanes->u32[lane] >> 31) << lane;
#endif
    return mask;
}
