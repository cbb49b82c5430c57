#include "sim/alu/vector/elements.h"

/* A bit of the truth table, in every bit. */
ALWAYS_INLINE uint32_t table_entry(uint32_t table, int index) {
    return -(table >> index & 1);
}

ALWAYS_INLINE uint32_t look_up_two(uint32_t table, uint32_t b, uint32_t c) {
    return choose_bits(b, choose_bits(c, table_entry(table, 3), table_entry(table, 2)),
                       choose_bits(c, table_entry(table, 1), table_entry(table, 0)));
}

ALWAYS_INLINE uint32_t look_up_bits(uint32_t table, uint32_t a, uint32_t b, uint32_t c) {
    return choose_bits(a, look_up_two(table >> 4, b, c), look_up_two(table, b, c));
}

/* The low dword of high:low, shifted by less than 32. */
ALWAYS_INLINE uint32_t funnel_right(uint32_t high, uint32_t low, uint32_t count) {
    return low >> count | high << 1 << (count ^ 31);
}

ALWAYS_INLINE DwordPair pair_shift_left(DwordPair value, uint32_t count) {
    const uint32_t within = count & 31, crosses = -(count >> 5);
    const uint32_t low = value.low << within, high = value.high << within | value.low >> 1 >> (within ^ 31);
    return (DwordPair){low & ~crosses, choose_bits(crosses, low, high)};
}

ALWAYS_INLINE DwordPair pair_shift_right(DwordPair value, uint32_t count, bool is_signed) {
    const uint32_t within = count & 31, crosses = -(count >> 5), fill = is_signed ? -(value.high >> 31) : 0;
    const uint32_t high = is_signed ? (uint32_t)((int32_t)value.high >> within) : value.high >> within;
    return (DwordPair){choose_bits(crosses, high, funnel_right(value.high, value.low, within)),
                       choose_bits(crosses, fill, high)};
}

ALWAYS_INLINE DwordPair pair_add(DwordPair a, DwordPair b) {
    return (DwordPair){a.low + b.low, a.high + b.high - (a.low + b.low < a.low ? -1 : 0)};
}

#define TABLE "sim/alu/vector/semantics/integer.def"
#define FINDER integer_semantic
#include "sim/alu/vector/semantics/rows.h"
