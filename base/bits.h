/* Bit fields, sets of bits, and rounding. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#ifdef __BMI2__
#include <immintrin.h>
#endif

#include "base/inline.h"

/* `width` is below 32. */
ALWAYS_INLINE uint32_t low_bits(uint32_t width) {
    return ~(UINT32_MAX << width);
}

/* In these two, `width` is from 1 to 32. */
ALWAYS_INLINE uint32_t field_mask(uint32_t width) {
    return UINT32_MAX >> (32 - width);
}

ALWAYS_INLINE int32_t sign_extend(uint32_t value, uint32_t width) {
    return (int32_t)(value << (-width & 31)) >> (-width & 31);
}

/* The bits of `value` that `mask` has, side by side. */
static inline uint64_t bits_gather(uint64_t value, uint64_t mask) {
#ifdef __BMI2__
    return _pext_u64(value, mask);
#else
    uint64_t gathered = 0;
    for (unsigned count = 0; mask;) {
        const uint64_t rest = mask & (mask + (mask & -mask)), run = mask ^ rest;
        gathered |= (value & run) >> __builtin_ctzll(run) << count;
        count += 64 - __builtin_clzll(run) - __builtin_ctzll(run);
        mask = rest;
    }
    return gathered;
#endif
}

/* The reverse: the low bits of `value`, in the places that `mask` has. */
static inline uint64_t bits_scatter(uint64_t value, uint64_t mask) {
#ifdef __BMI2__
    return _pdep_u64(value, mask);
#else
    uint64_t scattered = 0;
    for (; value && mask; value >>= 1, mask &= mask - 1)
        scattered |= mask & -mask & -(value & 1);
    return scattered;
#endif
}

/* The numbers of the bits that are set, lowest first. `set` has at most 32. */
#define FOR_EACH_BIT(bit, set)                                                                                         \
    for (unsigned bit##_rest = (set), bit; bit##_rest && (bit = __builtin_ctz(bit##_rest), true);                      \
         bit##_rest &= bit##_rest - 1)

/* How many `unit`s it takes to hold `amount`, and how much they hold. */
#define DIVIDE_UP(amount, unit) (((amount) + (unit)-1) / (unit))
#define ROUND_UP(amount, unit) (DIVIDE_UP(amount, unit) * (unit))
