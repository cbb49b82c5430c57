#include "sim/alu/vector/plan.h"
#include "sim/alu/vector/semantics/transcendental.h"

ALWAYS_INLINE float first_nan_or(float a, float b, float c, float result) {
    return nan_or_f32(a, nan_or_f32(b, nan_or_f32(c, result)));
}

ALWAYS_INLINE float min3(float a, float b, float c, uint32_t mode) {
    return min_f32(min_f32(a, b, mode), c, mode);
}

ALWAYS_INLINE float max3(float a, float b, float c, uint32_t mode) {
    return max_f32(max_f32(a, b, mode), c, mode);
}

/* Of three numbers. */
ALWAYS_INLINE float median(float a, float b, float c) {
    return greater_f32(lesser_f32(a, b), lesser_f32(greater_f32(a, b), c));
}

/* Zero times anything is zero. */
ALWAYS_INLINE float legacy_product(float a, float b) {
    return a == 0 || b == 0 ? 0 : multiply_f32(a, b);
}

ALWAYS_INLINE float product_f16(float a, float b, uint32_t mode) {
    const uint32_t half = small_float_encode(FLOAT_F16, multiply_f32(a, b), narrowing_of(mode));
    return small_float_decode(FLOAT_F16, half & 0x7c00 ? half : half & 0x8000);
}

/* Only the last product can round, unless the result is far out of range. */
ALWAYS_INLINE double times_power_of_two(double value, int32_t count) {
    const int32_t exponent = CLAMP((int32_t)exponent_f64(value) + CLAMP(count, -4000, 4000), -2000, 2000);
    return mantissa_f64(value) * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

/* Of a division that divides_plainly. */
ALWAYS_INLINE uint32_t fixed_top(uint32_t quotient, uint32_t denominator, uint32_t numerator) {
    return choose_bits(INT32_MAX, numerator << 1 ? quotient : 0, denominator ^ numerator);
}

#define TABLE "sim/alu/vector/semantics/function.def"
#define FINDER function_semantic
#define ROW_LOOP FOR_ALL_LANES_COMPACTLY
#include "sim/alu/vector/semantics/rows.h"
