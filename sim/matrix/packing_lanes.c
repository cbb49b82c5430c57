#include "sim/matrix/packing.h"

#include <float.h>

#include "sim/alu/bits.h"
#include "sim/alu/vector/loops.h"

/* Calls `action(FORMAT, ...)` with the format as a constant, so that each gets a loop of its own. */
#define WITH_FORMAT(format, action, ...)                                                                               \
    switch (format) {                                                                                                  \
    case FLOAT_F16: action(FLOAT_F16, __VA_ARGS__); break;                                                             \
    case FLOAT_BF16: action(FLOAT_BF16, __VA_ARGS__); break;                                                           \
    case FLOAT_FP8: action(FLOAT_FP8, __VA_ARGS__); break;                                                             \
    case FLOAT_BF8: action(FLOAT_BF8, __VA_ARGS__); break;                                                             \
    case FLOAT_FP8_FNUZ: action(FLOAT_FP8_FNUZ, __VA_ARGS__); break;                                                   \
    case FLOAT_BF8_FNUZ: action(FLOAT_BF8_FNUZ, __VA_ARGS__); break;                                                   \
    case FLOAT_FP6: action(FLOAT_FP6, __VA_ARGS__); break;                                                             \
    case FLOAT_BF6: action(FLOAT_BF6, __VA_ARGS__); break;                                                             \
    default: action(FLOAT_FP4, __VA_ARGS__); break;                                                                    \
    }

#ifdef __F16C__
typedef int16_t Halves __attribute__((vector_size(32)));

/* Widens the two f16 of eight lanes, and multiplies them by `factor`. */
ALWAYS_INLINE void widen_halves(Halves pairs, float factor, float *first, float *second) {
    const __m256i apart =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m256i sorted = _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)pairs, apart), 0xd8);
    _mm256_store_ps(first, _mm256_cvtph_ps(_mm256_castsi256_si128(sorted)) * factor);
    _mm256_store_ps(second, _mm256_cvtph_ps(_mm256_extracti128_si256(sorted, 1)) * factor);
}

/* The f16 with the same sign, exponent field and mantissa as the 8-bit float atop each half. */
ALWAYS_INLINE Halves bytes_as_halves(const FloatLayout *layout, Halves bytes) {
    const int narrower = float_layouts[FLOAT_F16].exponent_bits - layout->exponent_bits;
    const Halves magnitude = bytes & 0x7f00, halves = (bytes & INT16_MIN) | magnitude >> narrower;
    if (layout->specials == SPECIALS_IEEE)
        return halves;
    return halves | (layout->specials == SPECIALS_FNUZ ? halves == INT16_MIN : magnitude == 0x7f00);
}

/* Whole registers, through the host's f16 conversion. The top exponent of FNUZ bf8 has no place in an f16. */
ALWAYS_INLINE bool unpack_through_f16(SmallFloat format, const Lanes *restrict from, unsigned count,
                                      Lanes *restrict to) {
    const FloatLayout *layout = &float_layouts[format];
    const unsigned items = 32 / layout->bits;
    if ((format != FLOAT_F16 && layout->bits != 8) || format == FLOAT_BF8_FNUZ || count % items)
        return false;
    const float factor = 1 << (float_layouts[FLOAT_F16].bias - layout->bias);
    for (const Lanes *end = to + count; to < end; from++, to += items)
#pragma GCC unroll 8
        for (int lane = 0; lane < WAVE_LANES; lane += 8) {
            const __m256i packed = _mm256_load_si256((const __m256i *)&from->u32[lane]);
            if (format == FLOAT_F16) {
                widen_halves((Halves)packed, factor, &to[0].f32[lane], &to[1].f32[lane]);
                continue;
            }
            widen_halves(bytes_as_halves(layout, (Halves)_mm256_slli_epi16(packed, 8)), factor, &to[0].f32[lane],
                         &to[2].f32[lane]);
            widen_halves(bytes_as_halves(layout, (Halves)packed), factor, &to[1].f32[lane], &to[3].f32[lane]);
        }
    return true;
}

/* The eight magnitudes fit one of the host's registers. */
static void look_up_fp4(const Lanes *restrict from, unsigned count, Lanes *restrict to) {
    const __m256 magnitudes = {0, 0.5f, 1, 1.5f, 2, 3, 4, 6};
    for (unsigned item = 0; item < count; item++)
#pragma GCC unroll 8
        for (int lane = 0; lane < WAVE_LANES; lane += 8) {
            const __m256i packed = _mm256_load_si256((const __m256i *)&from[item / 8].u32[lane]);
            const __m256i codes = _mm256_srlv_epi32(packed, _mm256_set1_epi32(item % 8 * 4));
            const __m256 signs = _mm256_and_ps((__m256)_mm256_slli_epi32(codes, 28), _mm256_set1_ps(-0.0f));
            _mm256_store_ps(&to[item].f32[lane], _mm256_or_ps(_mm256_permutevar8x32_ps(magnitudes, codes), signs));
        }
}
#endif

ALWAYS_INLINE void unpack_as(SmallFloat format, const Lanes *restrict from, unsigned count, Lanes *restrict to) {
#ifdef __F16C__
    if (unpack_through_f16(format, from, count, to))
        return;
    if (format == FLOAT_FP4) {
        look_up_fp4(from, count, to);
        return;
    }
#endif
    const unsigned bits = float_layouts[format].bits;
    for (unsigned item = 0; item < count; item++) {
        const unsigned bit = item * bits, shift = bit % 32;
        const Lanes *low = &from[bit / 32], *high = &from[(bit + bits - 1) / 32];
        FOR_EACH_LANE (lane) {
            const uint32_t code = low->u32[lane] >> shift | (32 % bits ? high->u32[lane] << 1 << (31 - shift) : 0);
            to[item].f32[lane] = format == FLOAT_BF16 ? f32_from_bits(code << 16) : small_float_decode(format, code);
        }
    }
}

void PER_PATH(unpack)(SmallFloat format, const Lanes *restrict from, unsigned count,
                      Lanes *restrict to){WITH_FORMAT(format, unpack_as, from, count, to)}

/* To an 8-bit format, an infinity saturates too. */
ALWAYS_INLINE uint32_t encode(SmallFloat format, float value, Narrowing how) {
    const float limit = how.saturate && float_layouts[format].bits == 8 ? FLT_MAX : INFINITY;
    return small_float_encode(format, fabsf(value) > limit ? copysignf(limit, value) : value, how);
}

ALWAYS_INLINE void encode_nearest(SmallFloat format, const Lanes *restrict from, bool saturates,
                                  Lanes *restrict codes) {
    FOR_EACH_LANE (lane)
        codes->u32[lane] = encode(format, from->f32[lane], (Narrowing){ROUND_NEAREST_EVEN, saturates});
}

ALWAYS_INLINE void encode_stochastically(SmallFloat format, const Lanes *restrict from, bool saturates,
                                         Lanes *restrict random, Lanes *restrict codes) {
    FOR_EACH_LANE (lane) {
        codes->u32[lane] = encode(format, from->f32[lane], (Narrowing){ROUND_STOCHASTIC, saturates, random->u32[lane]});
        random->u32[lane] = prng_step(random->u32[lane]);
    }
}

void PER_PATH(pack)(SmallFloat format, const Lanes *restrict from, unsigned count, bool saturates, const Lanes *seeds,
                    Lanes *to) {
    const unsigned bits = float_layouts[format].bits;
    Lanes random, codes;
    if (seeds)
        random = *seeds;
    for (unsigned item = 0; item < count; item++) {
        if (seeds)
            WITH_FORMAT(format, encode_stochastically, &from[item], saturates, &random, &codes)
        else
            WITH_FORMAT(format, encode_nearest, &from[item], saturates, &codes)
        const unsigned bit = item * bits, shift = bit % 32;
        const uint32_t earlier_items = low_bits(shift);
        Lanes *low = &to[bit / 32];
        FOR_ALL_LANES (lane)
            low->u32[lane] = (low->u32[lane] & earlier_items) | codes.u32[lane] << shift;
        if (shift + bits > 32)
            FOR_EACH_LANE (lane)
                low[1].u32[lane] = codes.u32[lane] >> (32 - shift);
    }
}

void PER_PATH(flush_items)(const Lanes *from, unsigned count, float smallest, Lanes *to) {
    for (unsigned i = 0; i < count; i++)
        FOR_ALL_LANES (lane)
            to[i].f32[lane] = flush_under(from[i].f32[lane], smallest);
}
