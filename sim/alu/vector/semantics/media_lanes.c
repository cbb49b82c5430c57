#include "sim/alu/vector/semantics/distances.h"
#include "sim/numbers/small_float.h"

ALU_INLINE uint32_t count_ones(uint32_t value) {
    const uint32_t twos = value - (value >> 1 & 0x55555555), fours = (twos & 0x33333333) + (twos >> 2 & 0x33333333);
    const uint32_t eights = (fours + (fours >> 4)) & 0x0f0f0f0f, sixteens = eights + (eights >> 8);
    return (sixteens + (sixteens >> 16)) & 63;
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

ALU_INLINE uint32_t byte_of(uint32_t high, uint32_t low, uint32_t index) {
    return choose_bits(-(index >> 2 & 1), high, low) >> 8 * (index & 3) & 0xff;
}

/* Selectors 0 to 7 pick a byte of high:low, 8 to 11 the sign of one of its halves, 12 zero, and the rest 0xff. */
ALU_INLINE uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const uint32_t selector = selectors >> shift & 0xff, sign = (byte_of(high, low, 2 * selector + 1) >> 7) * 0xff;
        result |= (selector < 8     ? byte_of(high, low, selector)
                   : selector < 12  ? sign
                   : selector == 12 ? 0
                                    : 0xff)
                  << shift;
    }
    return result;
}

ALU_INLINE uint32_t special_selectors(uint32_t selectors) {
    const uint32_t eights = selectors >> 3 & 0x01010101;
    return (eights << 8) - eights;
}

ALU_INLINE bool picks_bytes_or_zeros(uint32_t selectors) {
    return !((selectors & 0xf0f0f0f0) | ((selectors ^ 0x0c0c0c0c) & special_selectors(selectors)));
}

ALU_INLINE uint32_t bytes_or_zeros(uint32_t high, uint32_t low, uint32_t selectors) {
    return ~special_selectors(selectors) &
           (byte_of(high, low, selectors) | byte_of(high, low, selectors >> 8) << 8 |
            byte_of(high, low, selectors >> 16) << 16 | byte_of(high, low, selectors >> 24) << 24);
}

/* The low bit of each byte of `round_up` says which way a half goes. */
ALU_INLINE uint32_t average_bytes(uint32_t a, uint32_t b, uint32_t round_up) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

ALU_INLINE float by_major_axis(float x, float y, float z, float if_x, float if_y, float if_z) {
    return fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? if_z : fabsf(y) >= fabsf(x) ? if_y : if_x;
}

/* A bit for each shader engine that owns a tile of the rectangle. Tiles repeat every four, so only two bits count. */
static uint32_t engines_covered(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom) {
    uint32_t engines = 0;
    for (uint32_t x = left; x <= left + ((right - left) & 3); x++)
        for (uint32_t y = top; y <= top + ((bottom - top) & 3); y++)
            engines |= 1u << (((x ^ y >> 1) & 1) << 1 | ((y ^ x >> 1) & 1));
    return engines;
}

#define TABLE "sim/alu/vector/semantics/media.def"
#define FINDER media_semantic
#define ROW_LOOP FOR_ALL_LANES_COMPACTLY
#include "sim/alu/vector/semantics/rows.h"
