#include "sim/alu/vector/plan.h"
#include "sim/alu/vector/semantics/reals.h"

/* The product of two f16 is exact. The sum is rounded to odd, so that narrowing it to the nearest f16 rounds just once.
 * The other roundings may be repeated without harm. */
ALWAYS_INLINE float fused_f16(float a, float b, float c, uint32_t mode) {
    const float product = multiply_f32(a, b), sum = add_f32(product, c), from_c = sum - product;
    const float error = (product - (sum - from_c)) + (c - from_c);
    const uint32_t inexact = fabsf(error) > (mode & rounding_bits(NUMBER_F16) ? INFINITY : 0) ? UINT32_MAX : 0;
    const uint32_t too_far = (int32_t)(bits_f32(error) ^ bits_f32(sum)) >> 31;
    return from_bits_f32((bits_f32(sum) + (inexact & too_far)) | inexact >> 31);
}

/* x86 passes on the first NaN among a, b and c, as the GPU does, but only assembly keeps the operands in order. */
#define OF_TWO(mnemonic) __asm__(mnemonic " %2, %1, %0" : "=v"(d) : "v"(a), "vm"(b))
#define OF_THREE(mnemonic) __asm__(mnemonic " %2, %1, %0" : "=v"(d) : "v"(a), "vm"(b), "0"(c))

#define TABLE "sim/alu/vector/semantics/float.def"
#define FINDER float_semantic
#include "sim/alu/vector/semantics/rows.h"
