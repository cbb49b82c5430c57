#include "sim/alu/vector/semantics/distances.h"
#include "sim/numbers/small_float.h"

ALU_INLINE uint32_t count_ones(uint32_t value) {
    const uint32_t twos = value - (value >> 1 & 0x55555555), fours = (twos & 0x33333333) + (twos >> 2 & 0x33333333);
    return ((fours + (fours >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* -1 for zero. Read from a float's exponent, since AVX2 cannot count them. */
ALU_INLINE int32_t leading_zeros(uint32_t value) {
    const int32_t unrounded = value & ~(value >> 1);
    const int32_t zeros = F32_BIAS + 31 - (f32_to_bits(unrounded) >> F32_MANTISSA_BITS);
    return unrounded < 0 ? 0 : value ? zeros : -1;
}

ALU_INLINE uint32_t lanes_below(int lane) {
    return lane > 31 ? UINT32_MAX : low_bits(MAX(lane, 0) & 31);
}

/* 0 to 7 pick a byte of high:low, 8 to 11 the sign of one of its halves, 12 zero, and the rest 0xff. */
ALU_INLINE uint32_t pick_byte(uint32_t high, uint32_t low, uint32_t selector) {
    const uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3);
    const uint32_t sign = (int32_t)((selector & 2 ? high : low) << 16 * (~selector & 1)) >> 31;
    return (selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : 0xff) & 0xff;
}

ALU_INLINE uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
    return pick_byte(high, low, selectors & 0xff) | pick_byte(high, low, selectors >> 8 & 0xff) << 8 |
           pick_byte(high, low, selectors >> 16 & 0xff) << 16 | pick_byte(high, low, selectors >> 24) << 24;
}

/* The low bit of each byte of `round_up` says which way a half goes. */
ALU_INLINE uint32_t average_bytes(uint32_t a, uint32_t b, uint32_t round_up) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

ALU_INLINE float by_major_axis(float x, float y, float z, float if_x, float if_y, float if_z) {
    return fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? if_z : fabsf(y) >= fabsf(x) ? if_y : if_x;
}

#define TABLE "sim/alu/vector/semantics/media.def"
#define FINDER media_semantic
#define ROW_LOOP FOR_ALL_LANES_COMPACTLY
#include "sim/alu/vector/semantics/rows.h"
