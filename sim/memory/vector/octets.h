/* Moving the data of one lane, or of an octet: eight lanes in a row. For *_lanes.c files. */
#pragma once

#include "sim/memory/vector/blocks.h"

/* Makes `size` a constant in `call`. A copy for each size is quick to run, but slow to compile with sanitizers. */
#ifdef __SANITIZE_ADDRESS__
#define FOR_SIZE(size, call, ...) call(__VA_ARGS__, size)
#else
#define FOR_SIZE(size, call, ...)                                                                                      \
    do {                                                                                                               \
        switch (size) {                                                                                                \
        case 1: call(__VA_ARGS__, 1); break;                                                                           \
        case 2: call(__VA_ARGS__, 2); break;                                                                           \
        case 4: call(__VA_ARGS__, 4); break;                                                                           \
        case 8: call(__VA_ARGS__, 8); break;                                                                           \
        case 12: call(__VA_ARGS__, 12); break;                                                                         \
        default: call(__VA_ARGS__, 16); break;                                                                         \
        }                                                                                                              \
    } while (0)
#endif

#define FOR_EACH_DWORD(dword, size) _Pragma("GCC unroll 4") for (unsigned dword = 0; 4 * dword < (size); dword++)
#define FOR_EACH_MEMBER(member) _Pragma("GCC unroll 8") for (size_t member = 0; member < OCTET; member++)

ALWAYS_INLINE uint32_t read_dword(const uint8_t *bytes, unsigned size) {
    uint16_t half;
    uint32_t whole;
    if (size == 1)
        return *bytes;
    if (size == 2)
        return memcpy(&half, bytes, sizeof half), half;
    return memcpy(&whole, bytes, sizeof whole), whole;
}

ALWAYS_INLINE void load_lane(Lanes *values, size_t lane, const uint8_t *bytes, unsigned size) {
    FOR_EACH_DWORD (dword, size)
        values[dword].u32[lane] = read_dword(bytes + 4 * dword, size);
}

ALWAYS_INLINE void store_lane(const Lanes *values, size_t lane, uint8_t *bytes, unsigned size) {
    FOR_EACH_DWORD (dword, size)
        memcpy(bytes + 4 * dword, &values[dword].u32[lane], MIN(size, 4));
}

/* Below, an octet's members are at their `offsets` from `host`, or side by side there if it is a `run`. */
ALWAYS_INLINE size_t place(const uint32_t *offsets, bool run, size_t member, unsigned size) {
    return run ? member * size : offsets[member];
}

#ifdef __AVX2__
/* Two 4 by 4 matrices side by side. */
ALWAYS_INLINE void transpose(__m256i rows[4]) {
    const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]), high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]), high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    rows[0] = _mm256_unpacklo_epi64(low01, low23);
    rows[1] = _mm256_unpackhi_epi64(low01, low23);
    rows[2] = _mm256_unpacklo_epi64(high01, high23);
    rows[3] = _mm256_unpackhi_epi64(high01, high23);
}

/* Two members of 8 bytes each, side by side. */
ALWAYS_INLINE __m128i load_couple(const uint8_t *host, const uint32_t *offsets, bool run, size_t member) {
    if (run)
        return _mm_loadu_si128((const void *)(host + 8 * member));
    return (__m128i)_mm_loadh_pi((__m128)_mm_loadl_epi64((const void *)(host + offsets[member])),
                                 (const void *)(host + offsets[member + 1]));
}

ALWAYS_INLINE __m256i load_narrow_run(const void *bytes, unsigned size) {
    return size == 1   ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes))
           : size == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(bytes))
                       : _mm256_loadu_si256(bytes);
}

ALWAYS_INLINE void store_narrow_run(uint8_t *bytes, Block values, unsigned size) {
    const __m256i low = (__m256i)(values & UINT32_MAX >> (32 - 8 * size));
    const __m128i halves = _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
    if (size == 1)
        _mm_storel_epi64((void *)bytes, _mm_packus_epi16(halves, halves));
    else if (size == 2)
        _mm_storeu_si128((void *)bytes, halves);
    else
        block_put(bytes, values);
}
#endif

ALWAYS_INLINE void load_octet(Lanes *values, size_t lane, const uint8_t *host, const uint32_t *offsets, bool run,
                              unsigned size) {
#ifdef __AVX2__
    if (size > 4 || run) {
        __m256i rows[4];
        if (size <= 4) {
            rows[0] = load_narrow_run(host, size);
        } else if (size == 8) {
            const __m256 near =
                (__m256)_mm256_setr_m128i(load_couple(host, offsets, run, 0), load_couple(host, offsets, run, 4));
            const __m256 far =
                (__m256)_mm256_setr_m128i(load_couple(host, offsets, run, 2), load_couple(host, offsets, run, 6));
            rows[0] = (__m256i)_mm256_shuffle_ps(near, far, _MM_SHUFFLE(2, 0, 2, 0));
            rows[1] = (__m256i)_mm256_shuffle_ps(near, far, _MM_SHUFFLE(3, 1, 3, 1));
        } else {
            FOR_EACH_DWORD (row, MAX_LANE_BYTES)
                rows[row] = _mm256_loadu2_m128i((const void *)(host + place(offsets, run, row + 4, size)),
                                                (const void *)(host + place(offsets, run, row, size)));
            transpose(rows);
        }
        FOR_EACH_DWORD (dword, size)
            block_put(&values[dword].u32[lane], (Block)rows[dword]);
        return;
    }
    Block gathered = {0}; /* stored whole, since it will be loaded whole */
    FOR_EACH_MEMBER (member)
        gathered[member] = read_dword(host + offsets[member], size);
    block_put(&values->u32[lane], gathered);
#else
    FOR_EACH_MEMBER (member)
        load_lane(values, lane + member, host + place(offsets, run, member, size), size);
#endif
}

ALWAYS_INLINE void store_octet(const Lanes *values, size_t lane, uint8_t *host, const uint32_t *offsets, bool run,
                               unsigned size) {
#ifdef __AVX2__
    if (size <= 4 && run) {
        store_narrow_run(host, block_at(&values->u32[lane]), size);
        return;
    }
    if (size == 8 || size == 16) {
        __m256i rows[4] = {0};
        FOR_EACH_DWORD (dword, size)
            rows[dword] = (__m256i)block_at(&values[dword].u32[lane]);
        transpose(rows);
        FOR_EACH_MEMBER (member) {
            const __m128i bytes =
                member < 4 ? _mm256_castsi256_si128(rows[member]) : _mm256_extracti128_si256(rows[member - 4], 1);
            memcpy(host + place(offsets, run, member, size), &bytes, size);
        }
        return;
    }
#endif
    FOR_EACH_MEMBER (member)
        store_lane(values, lane + member, host + place(offsets, run, member, size), size);
}
