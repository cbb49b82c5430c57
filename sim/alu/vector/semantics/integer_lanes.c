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

ALWAYS_INLINE HostDwords fold_bits(const Lanes *lanes) {
    HostDwords bits = {0};
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += HOST_LANES) {
        bits |= *(const HostDwords *)&lanes->u32[lane];
    }
    return bits;
}

/* No lane is above this. */
ALWAYS_INLINE uint32_t upper_bound(HostDwords bits) {
    uint32_t any = 0;
    for (int lane = 0; lane < HOST_LANES; lane++)
        any |= bits[lane];
    return any;
}

/* Whether every lane of both is below 2^31. */
ALWAYS_INLINE bool are_small(const Lanes *a, const Lanes *b) {
    const HostDwords bits = fold_bits(a) | fold_bits(b);
#if defined(__AVX2__) && !defined(__AVX512F__)
    return !_mm256_movemask_ps((__m256)bits);
#else
    return upper_bound(bits) <= INT32_MAX;
#endif
}

/* Whether a * b + c is sure to fit a dword in every lane. */
ALWAYS_INLINE bool sum_of_products_fits(const Lanes *a, const Lanes *b, const Lanes *c) {
    return are_small(c, c) && (uint64_t)upper_bound(fold_bits(a)) * upper_bound(fold_bits(b)) <= INT32_MAX;
}

#define TABLE "sim/alu/vector/semantics/integer.def"
#define FINDER integer_semantic
#include "sim/alu/vector/semantics/rows.h"
