/* Bit fields, sets of bits, and rounding. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

/* The numbers of the bits that are set, lowest first. `set` has at most 32. */
#define FOR_EACH_BIT(bit, set)                                                                                         \
    for (unsigned bit##_rest = (set), bit; bit##_rest && (bit = __builtin_ctz(bit##_rest), true);                      \
         bit##_rest &= bit##_rest - 1)

/* How many `unit`s it takes to hold `amount`, and how much they hold. */
#define DIVIDE_UP(amount, unit) (((amount) + (unit)-1) / (unit))
#define ROUND_UP(amount, unit) (DIVIDE_UP(amount, unit) * (unit))
