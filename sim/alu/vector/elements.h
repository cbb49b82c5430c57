/* One lane of an operand, by type. A 64-bit operand is two registers, the low dwords first. */
#pragma once

#include "sim/alu/vector/loops.h"

typedef uint32_t Element_U32;
typedef int32_t Element_I32;
typedef float Element_F32, Element_FLUSHED;
typedef uint64_t Element_U64;
typedef int64_t Element_I64;
typedef double Element_F64;

/* 64 bits as they lie in the registers. Integer arithmetic on the halves is quicker than joining them. */
typedef struct DwordPair {
    uint32_t low, high;
} DwordPair, Element_PAIR;

typedef struct Quad {
    uint32_t dwords[4];
} Quad, Element_QUAD;

typedef union Wide {
    uint64_t u64;
    int64_t i64;
    double f64;
} Wide;

#define NARROW_ELEMENT(Type, member)                                                                                   \
    ALWAYS_INLINE Element_##Type load_##Type(const Lanes *from, int lane) {                                            \
        return from->member[lane];                                                                                     \
    }                                                                                                                  \
    ALWAYS_INLINE void store_##Type(Lanes *to, int lane, Element_##Type value) {                                       \
        to->member[lane] = value;                                                                                      \
    }

#define WIDE_ELEMENT(Type, member)                                                                                     \
    ALWAYS_INLINE Element_##Type load_##Type(const Lanes *from, int lane) {                                            \
        return (Wide){(uint64_t)from[1].u32[lane] << 32 | from[0].u32[lane]}.member;                                   \
    }                                                                                                                  \
    ALWAYS_INLINE void store_##Type(Lanes *to, int lane, Element_##Type value) {                                       \
        to[0].u32[lane] = (Wide){.member = value}.u64;                                                                 \
        to[1].u32[lane] = (Wide){.member = value}.u64 >> 32;                                                           \
    }

/* A source of which only part counts. */
#define PARTIAL_ELEMENT(Type, type, value)                                                                             \
    typedef type Element_##Type;                                                                                       \
    ALWAYS_INLINE type load_##Type(G_GNUC_UNUSED const Lanes *from, G_GNUC_UNUSED int lane) {                          \
        return value;                                                                                                  \
    }

ALWAYS_INLINE DwordPair load_PAIR(const Lanes *from, int lane) {
    return (DwordPair){from[0].u32[lane], from[1].u32[lane]};
}

ALWAYS_INLINE void store_PAIR(Lanes *to, int lane, DwordPair value) {
    to[0].u32[lane] = value.low;
    to[1].u32[lane] = value.high;
}

ALWAYS_INLINE Quad load_QUAD(const Lanes *from, int lane) {
    return (Quad){{from[0].u32[lane], from[1].u32[lane], from[2].u32[lane], from[3].u32[lane]}};
}

ALWAYS_INLINE void store_QUAD(Lanes *to, int lane, Quad value) {
    for (int dword = 0; dword < 4; dword++)
        to[dword].u32[lane] = value.dwords[dword];
}

/* An f32 whose denormals count as zero, as a source and as a result. */
ALWAYS_INLINE float without_denormal(float value) {
    const uint32_t bits = (union {
                              float f32;
                              uint32_t u32;
                          }){value}
                              .u32,
                   is_tiny = bits & 0x7f800000 ? 0 : UINT32_MAX;
    return (union {
               uint32_t u32;
               float f32;
           }){bits & ~(is_tiny >> 1)}
        .f32;
}

ALWAYS_INLINE float load_FLUSHED(const Lanes *from, int lane) {
    return without_denormal(from->f32[lane]);
}

ALWAYS_INLINE void store_FLUSHED(Lanes *to, int lane, float value) {
    to->f32[lane] = without_denormal(value);
}

PARTIAL_ELEMENT(NONE, int, 0)
PARTIAL_ELEMENT(I16, int32_t, sign_extend(from->u32[lane], 16))
PARTIAL_ELEMENT(I24, int32_t, sign_extend(from->u32[lane], 24))
PARTIAL_ELEMENT(U24, uint32_t, from->u32[lane] & 0xffffff)
NARROW_ELEMENT(U32, u32)
NARROW_ELEMENT(I32, i32)
NARROW_ELEMENT(F32, f32)
WIDE_ELEMENT(U64, u64)
WIDE_ELEMENT(I64, i64)
WIDE_ELEMENT(F64, f64)

enum { JOINED_LANES = 8 };

/* Some lanes of an f64 operand, in whichever order is quickest to make. */
typedef union Joined {
    double f64[JOINED_LANES];
    int64_t i64[JOINED_LANES];
#ifdef __AVX2__
    __m256 halves[2];
#endif
} Joined;

ALWAYS_INLINE Joined join(const Lanes *from, int first) {
    Joined joined;
#ifdef __AVX2__
    /* GCC would repeat an ordinary load for each of its two uses. */
    const __m256 low = _mm256_load_ps(&from[0].f32[first]);
    const __m256 high = _mm256_castsi256_ps(_mm256_lddqu_si256((const __m256i *)&from[1].u32[first]));
    joined.halves[0] = _mm256_unpacklo_ps(low, high);
    joined.halves[1] = _mm256_unpackhi_ps(low, high);
#else
    for (int i = 0; i < JOINED_LANES; i++)
        joined.f64[i] = load_F64(from, first + i);
#endif
    return joined;
}

ALWAYS_INLINE void split(Lanes *to, int first, Joined joined) {
#ifdef __AVX2__
    _mm256_store_ps(&to[0].f32[first], _mm256_shuffle_ps(joined.halves[0], joined.halves[1], 0x88));
    _mm256_store_ps(&to[1].f32[first], _mm256_shuffle_ps(joined.halves[0], joined.halves[1], 0xdd));
#else
    for (int i = 0; i < JOINED_LANES; i++)
        store_F64(to, first + i, joined.f64[i]);
#endif
}

/* Runs `statement` on eight lanes at a time, as `a`, `b` and `c`, to give `d`. */
#define FOR_ALL_DOUBLES(statement, ...)                                                                                \
    for (int first = 0; first < WAVE_LANES; first += JOINED_LANES) {                                                   \
        const Joined all_a = join(in_a, first), all_b = join(in_b, first), all_c = join(in_c, first);                  \
        G_GNUC_UNUSED Joined d;                                                                                        \
        UNROLLED_PAIR for (int i = 0; i < JOINED_LANES; i++) {                                                         \
            G_GNUC_UNUSED const double a = all_a.f64[i], b = all_b.f64[i], c = all_c.f64[i];                           \
            statement;                                                                                                 \
        }                                                                                                              \
        __VA_ARGS__;                                                                                                   \
    }

/* The 64-bit product of each lane. Compilers do not find these instructions by themselves. */
ALWAYS_INLINE void multiply_lanes(Lanes *restrict products, const Lanes *a, const Lanes *b, bool is_signed) {
#ifdef __AVX2__
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += 8) {
        const __m256i even_a = *(const __m256i *)&a->u32[lane], odd_a = _mm256_shuffle_epi32(even_a, 0xf5);
        const __m256i even_b = *(const __m256i *)&b->u32[lane], odd_b = _mm256_shuffle_epi32(even_b, 0xf5);
        const __m256i even = is_signed ? _mm256_mul_epi32(even_a, even_b) : _mm256_mul_epu32(even_a, even_b);
        const __m256i odd = is_signed ? _mm256_mul_epi32(odd_a, odd_b) : _mm256_mul_epu32(odd_a, odd_b);
        *(__m256i *)&products[0].u32[lane] = _mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xaa);
        *(__m256i *)&products[1].u32[lane] = _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa);
    }
#else
    FOR_EACH_LANE (lane)
        store_U64(products, lane,
                  is_signed ? (uint64_t)((int64_t)a->i32[lane] * b->i32[lane]) : (uint64_t)a->u32[lane] * b->u32[lane]);
#endif
}
