/* The loop that the compiler turns into host vector instructions. For *_lanes.c files. */
#pragma once

#include "sim/alu/bits.h"
#include "sim/exec/lane_mask.h"

/* A lane touches only its own elements, so the loop may write what it reads. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* a few rare loops cannot be vectorised */
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Unrolled, the loop has no branch left. */
#if defined(__AVX2__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define UNROLLED _Pragma("GCC unroll 8")
#define UNROLLED_PAIR                                                                                                  \
    _Pragma("GCC unroll 2") /* with more, eight lanes would be unrolled before they are vectorised                     \
                             */
#else
#define UNROLLED
#define UNROLLED_PAIR
#endif

#define FOR_ALL_LANES(lane) LANES_ARE_INDEPENDENT UNROLLED FOR_EACH_LANE (lane)
#define FOR_ALL_LANES_COMPACTLY(lane) LANES_ARE_INDEPENDENT FOR_EACH_LANE (lane)

/* Starts the definition of a LaneKernel. */
#define LANE_KERNEL(name)                                                                                              \
    static LaneMask name(G_GNUC_UNUSED Lanes *out, G_GNUC_UNUSED const Lanes *in_a, G_GNUC_UNUSED const Lanes *in_b,   \
                         G_GNUC_UNUSED const Lanes *in_c, G_GNUC_UNUSED LaneMask flags, G_GNUC_UNUSED uint32_t mode)

/* All ones in the lanes of `mask`, and zero in the rest. */
ALU_INLINE void lanes_from_mask(Lanes *to, LaneMask mask) {
#if defined(__AVX512F__)
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += 16) * (__m512i *)&to->u32[lane] =
        _mm512_movm_epi32(mask >> lane);
#elif defined(__AVX2__)
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += 8) {
        const __m256i bits = _mm256_slli_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128), lane % 32);
        *(__m256i *)&to->u32[lane] = _mm256_cmpeq_epi32(_mm256_set1_epi32(mask >> (lane & 32)) & bits, bits);
    }
#else
    FOR_EACH_LANE (lane)
        to->u32[lane] = -(mask >> lane & 1);
#endif
}
