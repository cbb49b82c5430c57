#include "sim/alu/vector/plan.h"
#include "sim/alu/vector/semantics/reals.h"

/* The product of two f16 is exact. The sum is rounded to odd, so that narrowing it to the nearest f16 rounds just once.
 * The other roundings may be repeated without harm. */
ALU_INLINE float fused_f16(float a, float b, float c, uint32_t mode) {
    const float product = multiply_f32(a, b), sum = add_f32(product, c), from_c = sum - product;
    const float error = (product - (sum - from_c)) + (c - from_c);
    const uint32_t inexact = (fabsf(error) > 0) & !(mode & rounding_bits(NUMBER_F16));
    const uint32_t too_far = (bits_f32(error) ^ bits_f32(sum)) >> 31;
    return from_bits_f32((bits_f32(sum) - (inexact & too_far)) | inexact);
}

/* Rounding twice can go wrong only halfway between two f16, and those points lie elsewhere among the denormals. */
ALU_INLINE bool narrows_as_if_exact(float rounded) {
    return ((bits_f32(rounded) & 0x1fff) != 0x1000) & ((fabsf(rounded) >= 0x1p-14f) | (rounded == 0));
}

#define TABLE "sim/alu/vector/semantics/float.def"
#define FINDER float_semantic
#include "sim/alu/vector/semantics/rows.h"
