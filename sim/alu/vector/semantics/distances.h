/* Sums of absolute differences. */
#pragma once

#include "sim/alu/vector/elements.h"

ALWAYS_INLINE uint32_t distance(uint32_t a, uint32_t b) {
    return MAX(a, b) - MIN(a, b);
}

ALWAYS_INLINE uint32_t half_distance(uint32_t a, uint32_t b) {
    return distance(a & 0xffff, b & 0xffff) + distance(a >> 16, b >> 16);
}

ALWAYS_INLINE uint32_t byte_distance(uint32_t a, uint32_t b) {
    return half_distance(a & 0xff00ff, b & 0xff00ff) + half_distance(a >> 8 & 0xff00ff, b >> 8 & 0xff00ff);
}

/* Bytes of `b` that are zero do not count. */
ALWAYS_INLINE uint32_t masked_byte_distance(uint32_t a, uint32_t b) {
    const uint32_t nonzero = (((b & 0x7f7f7f7f) + 0x7f7f7f7f) | b) >> 7 & 0x01010101;
    return byte_distance(a & nonzero * 0xff, b);
}

enum { SKIPS_ZEROS = 1, SATURATES = 2 };

/* Between `b` and the four bytes of `a` from `start` on. */
ALWAYS_INLINE uint32_t window_distance(uint64_t a, uint32_t b, int start, unsigned how) {
    return how & SKIPS_ZEROS ? masked_byte_distance(a >> 8 * start, b) : byte_distance(a >> 8 * start, b);
}

static inline uint64_t sliding_distances_u16(uint64_t a, uint32_t b, uint64_t sums, unsigned how) {
    uint64_t result = 0;
    for (int start = 0; start < 4; start++) {
        const uint32_t sum = window_distance(a, b, start, how) + (uint16_t)(sums >> 16 * start);
        result |= (uint64_t)(how & SATURATES ? MIN(sum, UINT16_MAX) : sum & UINT16_MAX) << 16 * start;
    }
    return result;
}

static inline Quad sliding_distances_u32(uint64_t a, uint32_t b, Quad sums, unsigned how) {
    for (int start = 0; start < 4; start++) {
        const uint32_t addend = window_distance(a, b, start, how), old = sums.dwords[start];
        sums.dwords[start] = how & SATURATES ? add_saturating(addend, old) : addend + old;
    }
    return sums;
}
