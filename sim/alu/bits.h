/* Integer arithmetic that scalar and vector operations share. Defined for every input, and free of branches. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/bits.h"
#include "base/inline.h"

ALWAYS_INLINE uint32_t multiply_high(uint32_t a, uint32_t b) {
    return (uint64_t)a * b >> 32;
}

ALWAYS_INLINE int32_t multiply_high_signed(int32_t a, int32_t b) {
    return (int64_t)a * b >> 32;
}

/* Exchanges the bits of `mask` with those `distance` above them. */
ALWAYS_INLINE uint32_t exchange_bits(uint32_t value, uint32_t mask, int distance) {
    return (value >> distance & mask) | (value & mask) << distance;
}

ALWAYS_INLINE uint32_t reverse_bits(uint32_t value) {
    return __builtin_bswap32(
        exchange_bits(exchange_bits(exchange_bits(value, 0x55555555, 1), 0x33333333, 2), 0x0f0f0f0f, 4));
}

/* The shift register of v_prng_b32 and of stochastic rounding. */
ALWAYS_INLINE uint32_t prng_step(uint32_t value) {
    return value << 1 ^ (value >> 31 ? 197 : 0);
}

ALWAYS_INLINE bool add_overflows(uint32_t a, uint32_t b) {
    return (int32_t)(~(a ^ b) & (a ^ (a + b))) < 0;
}

ALWAYS_INLINE bool subtract_overflows(uint32_t a, uint32_t b) {
    return (int32_t)((a ^ b) & (a ^ (a - b))) < 0;
}

/* Whether a + b, with or without a carry in, carried out in making `sum`. */
ALWAYS_INLINE bool carries(uint32_t a, uint32_t b, uint32_t sum) {
    return (int32_t)((a & b) | ((a | b) & ~sum)) < 0;
}

/* Both ends count. It takes one signed comparison. */
ALWAYS_INLINE bool is_between(uint32_t value, int32_t lowest, int32_t highest) {
    return (int32_t)(value - lowest + INT32_MIN) <= INT32_MIN + (highest - lowest);
}

ALWAYS_INLINE uint32_t add_saturating(uint32_t a, uint32_t b) {
    return MIN(a, ~b) + b;
}

ALWAYS_INLINE int32_t saturate_i16(int32_t value) {
    return CLAMP(value, INT16_MIN, INT16_MAX);
}

ALWAYS_INLINE uint32_t choose_bits(uint32_t mask, uint32_t if_set, uint32_t if_clear) {
    return (mask & if_set) | (~mask & if_clear);
}
