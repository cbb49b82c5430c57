#include "sim/alu/vector/loops.h"
#include "sim/alu/vector/semantics/distances.h"
#include "sim/numbers/small_float.h"

ALWAYS_INLINE uint32_t count_ones(uint32_t value) {
    const uint32_t twos = value - (value >> 1 & 0x55555555), fours = (twos & 0x33333333) + (twos >> 2 & 0x33333333);
    const uint32_t eights = (fours + (fours >> 4)) & 0x0f0f0f0f, sixteens = eights + (eights >> 8);
    return (sixteens + (sixteens >> 16)) & 63;
}

/* -1 for zero. Read from a float's exponent, since AVX2 cannot count them. */
ALWAYS_INLINE int32_t leading_zeros(uint32_t value) {
    const int32_t unrounded = value & ~(value >> 1);
    const int32_t zeros = F32_BIAS + 31 - (f32_to_bits(unrounded) >> F32_MANTISSA_BITS);
    return unrounded < 0 ? 0 : value ? zeros : -1;
}

ALWAYS_INLINE uint32_t lanes_below(int lane) {
    return lane > 31 ? UINT32_MAX : low_bits(MAX(lane, 0) & 31);
}

typedef struct Bytes {
    _Alignas(Lanes) int8_t at[sizeof(Lanes)];
} Bytes;

/* Each byte of a lane takes the byte of that lane's high:low that `indices` names. */
ALWAYS_INLINE void pick_bytes(Bytes *restrict to, const Lanes *high, const Lanes *low, const Bytes *indices) {
#ifdef __AVX2__
    const __m256i starts = _mm256_broadcastsi128_si256(_mm_setr_epi32(0, 0x04040404, 0x08080808, 0x0c0c0c0c));
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += 8) {
        const __m256i index = *(const __m256i *)&indices->at[4 * lane], places = (index & _mm256_set1_epi8(3)) | starts;
        *(__m256i *)&to->at[4 * lane] = _mm256_blendv_epi8(
            _mm256_shuffle_epi8(*(const __m256i *)&low->u32[lane], places),
            _mm256_shuffle_epi8(*(const __m256i *)&high->u32[lane], places), _mm256_slli_epi32(index, 5));
    }
#else
    for (size_t i = 0; i < sizeof to->at; i++)
        to->at[i] = (indices->at[i] & 4 ? high : low)->u32[i / 4] >> 8 * (indices->at[i] & 3);
#endif
}

#define FOR_ALL_BYTES(i) LANES_ARE_INDEPENDENT UNROLLED for (size_t i = 0; i < sizeof(Lanes); i++)

/* Selectors 0 to 7 pick a byte of a:b, 8 to 11 the sign of one of its halves, 12 zero, and the rest 0xff. */
LANE_KERNEL(kernel_permute_bytes) {
    const uint8_t *given = (const uint8_t *)in_c;
    Bytes selectors, indices, picked;
    FOR_ALL_BYTES(i) {
        const int8_t selector = selectors.at[i] = MIN(given[i], 13);
        indices.at[i] = selector < 8 ? selector : (int8_t)(2 * selector + 1);
    }
    pick_bytes(&picked, in_a, in_b, &indices);
    FOR_ALL_BYTES(i) {
        const int8_t selector = selectors.at[i], byte = picked.at[i];
        const int8_t fill = (selector > 12) | ((selector < 12) & (byte < 0)) ? -1 : 0;
        ((int8_t *)out)[i] = selector < 8 ? byte : fill;
    }
    return 0;
}

/* The low bit of each byte of `round_up` says which way a half goes. */
ALWAYS_INLINE uint32_t average_bytes(uint32_t a, uint32_t b, uint32_t round_up) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

ALWAYS_INLINE float by_major_axis(float x, float y, float z, float if_x, float if_y, float if_z) {
    return fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? if_z : fabsf(y) >= fabsf(x) ? if_y : if_x;
}

/* A bit for each shader engine that owns a tile of the rectangle. Tiles repeat every four, so only two bits count. */
static uint32_t engines_covered(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom) {
    uint32_t engines = 0;
    for (uint32_t x = left; x <= left + ((right - left) & 3); x++)
        for (uint32_t y = top; y <= top + ((bottom - top) & 3); y++)
            engines |= 1u << (((x ^ y >> 1) & 1) << 1 | ((y ^ x >> 1) & 1));
    return engines;
}

#define TABLE "sim/alu/vector/semantics/media.def"
#define FINDER media_semantic
#define ROW_LOOP FOR_ALL_LANES_COMPACTLY
#include "sim/alu/vector/semantics/rows.h"
