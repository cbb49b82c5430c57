/* Functions of an f32. They sum Taylor series in f64, far enough to come within 0.51 ulp. Unlike calls to the C
 * library they vectorise, and give the same bits on every host. */
#pragma once

#include "sim/alu/vector/semantics/reals.h"

/* Adding this leaves the nearest integer in the low bits. */
#define INTEGER_MAGNET 0x1.8p23f

/* Sums the even and the odd terms apart, which halves the chain of steps that wait on each other. `count` is even. */
ALWAYS_INLINE double polynomial(double x, const double *coefficients, int count) {
    double even = coefficients[count - 2], odd = coefficients[count - 1];
#pragma GCC unroll 4
    for (int i = count - 4; i >= 0; i -= 2) {
        even = fma(even, x * x, coefficients[i]);
        odd = fma(odd, x * x, coefficients[i + 1]);
    }
    return fma(odd, x, even);
}

/* One Newton step undoes the estimate's two roundings. `x` is no denormal. */
ALWAYS_INLINE float reciprocal_root(float x) {
    const float estimate = 1 / sqrtf(x), root = x * estimate;
    const float shortfall = fmaf(-root, estimate, 1) - fmaf(x, estimate, -root) * estimate;
    return is_ordinary_f32(estimate) ? fmaf(shortfall / 2, estimate, estimate) : estimate;
}

/* A result below the normal range is some denormal, for the caller to flush. */
ALWAYS_INLINE float binary_exponential(float x) {
    static const double series[] = {1,        1,        1. / 2,    1. / 6,     1. / 24,
                                    1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880};
    const float not_below = x > -127 ? x : -127, bounded = not_below < 128 ? not_below : 128;
    const float whole = bounded + INTEGER_MAGNET, rest = bounded - (whole - INTEGER_MAGNET);
    const float near_one = polynomial(rest * M_LN2, series, G_N_ELEMENTS(series));
    return nan_or_f32(x, from_bits_f32(bits_f32(near_one) + (bits_f32(whole) << 23)));
}

/* `x` is no denormal. */
ALWAYS_INLINE float binary_logarithm(float x) {
    static const double series[] = {2, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11};
    const int32_t exponent = (int32_t)(bits_f32(x) - bits_f32(M_SQRT1_2)) >> 23;
    const double near_one = from_bits_f32(bits_f32(x) - ((uint32_t)exponent << 23)),
                 s = (near_one - 1) / (near_one + 1);
    const float result = exponent + s * M_LOG2E * polynomial(s * s, series, G_N_ELEMENTS(series));
    return nan_or_f32(x, x == 0 ? -INFINITY : x < 0 ? -NAN : x == INFINITY ? x : result);
}

/* From -0.5 to 0.5. */
ALWAYS_INLINE float part_turn(float turns) {
    return turns == 0 ? turns : turns - rintf(turns);
}

ALWAYS_INLINE float sine_within_quarter(double turns) {
    static const double series[] = {1,           -1. / 6,        1. / 120,        -1. / 5040,
                                    1. / 362880, -1. / 39916800, 1. / 6227020800, -1. / 1307674368000};
    const double angle = turns * (2 * M_PI);
    return angle * polynomial(angle * angle, series, G_N_ELEMENTS(series));
}

ALWAYS_INLINE float if_finite(float turns, float result) {
    return nan_or_f32(turns, fabsf(turns) == INFINITY ? -NAN : result);
}

ALWAYS_INLINE float sine_of_turns(float turns) {
    const float part = part_turn(turns);
    return if_finite(turns, sine_within_quarter(fabsf(part) > 0.25f ? copysignf(0.5f, part) - part : part));
}

ALWAYS_INLINE float cosine_of_turns(float turns) {
    return if_finite(turns, sine_within_quarter(0.25 - fabsf(part_turn(turns))));
}

/* The 53 bits of 2/pi that reducing an f64 with this biased exponent needs in step `segment`. */
double two_over_pi_segment(unsigned exponent, unsigned segment);
