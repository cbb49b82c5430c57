/* Included by reals.h once for each width. */

#define FRACTION_BITS (LIMIT(MANT_DIG) - 1)
#define BIAS (LIMIT(MAX_EXP) - 1)
#define QUIET_BIT ((BITS)1 << (FRACTION_BITS - 1))

ALWAYS_INLINE BITS NAMED(bits)(REAL value) {
    return (union { REAL real; BITS bits; }){value}.bits;
}

ALWAYS_INLINE REAL NAMED(from_bits)(BITS bits) {
    return (union { BITS bits; REAL real; }){bits}.real;
}

/* Biased. */
ALWAYS_INLINE SIGNED_BITS NAMED(exponent_field)(REAL value) {
    return NAMED(bits)(fabs(value)) >> FRACTION_BITS;
}

ALWAYS_INLINE REAL NAMED(quiet)(REAL nan) {
    return NAMED(from_bits)(NAMED(bits)(nan) | QUIET_BIT);
}

/* `source` made quiet if it is a NaN, and else `result`. */
ALWAYS_INLINE REAL NAMED(nan_or)(REAL source, REAL result) {
    return source != source ? NAMED(quiet)(source) : result;
}

/* The first NaN among the sources is the result. The compiler may exchange the host's operands, so later NaNs are
 * kept from them. */
ALWAYS_INLINE REAL NAMED(add)(REAL a, REAL b) {
    return a + (a != a ? 0 : b);
}

ALWAYS_INLINE REAL NAMED(multiply)(REAL a, REAL b) {
    return a * (a != a ? 0 : b);
}

ALWAYS_INLINE REAL NAMED(fused)(REAL a, REAL b, REAL c) {
    return fma(a, a != a ? 0 : b, isunordered(a, b) ? 0 : c);
}

/* Of two numbers. Minus zero is below plus zero. */
ALWAYS_INLINE REAL NAMED(lesser)(REAL a, REAL b) {
    return NAMED(from_bits)(NAMED(bits)(a < b ? a : b) | NAMED(bits)(b < a ? b : a));
}

ALWAYS_INLINE REAL NAMED(greater)(REAL a, REAL b) {
    return NAMED(from_bits)(NAMED(bits)(a > b ? a : b) & NAMED(bits)(b > a ? b : a));
}

/* In a minimum or a maximum a NaN loses to a number, unless it signals and MODE's IEEE bit is set. */
ALWAYS_INLINE REAL NAMED(settle_nans)(REAL a, REAL b, REAL of_numbers, uint32_t mode) {
    const BITS signals = mode & MODE_IEEE ? QUIET_BIT : 0;
    if (a != a && ~NAMED(bits)(a) & signals)
        return NAMED(quiet)(a);
    if (b != b && ~NAMED(bits)(b) & signals)
        return NAMED(quiet)(b);
    return a != a ? b : b != b ? a : of_numbers;
}

ALWAYS_INLINE REAL NAMED(min)(REAL a, REAL b, uint32_t mode) {
    return NAMED(settle_nans)(a, b, NAMED(lesser)(a, b), mode);
}

ALWAYS_INLINE REAL NAMED(max)(REAL a, REAL b, uint32_t mode) {
    return NAMED(settle_nans)(a, b, NAMED(greater)(a, b), mode);
}

/* A NaN gives 0. */
ALWAYS_INLINE REAL NAMED(bounded)(REAL value, REAL lowest, REAL highest) {
    const REAL number = value == value ? value : 0, not_below = number > lowest ? number : lowest;
    return not_below < highest ? not_below : highest;
}

ALWAYS_INLINE REAL NAMED(finite)(REAL value) {
    return fabs(value) == INFINITY ? copysign(LIMIT(MAX), value) : value;
}

/* Stays below 1. */
ALWAYS_INLINE REAL NAMED(fraction)(REAL value) {
    const REAL fraction = value - NAMED(nan_or)(value, floor(value));
    return fraction >= 1 ? 1 - LIMIT(EPSILON) / 2 : fraction == 0 ? 0 : fraction;
}

ALWAYS_INLINE bool NAMED(is_ordinary)(REAL value) {
    return (value != 0) & (fabs(value) < INFINITY);
}

ALWAYS_INLINE REAL NAMED(normalised)(REAL value) {
    return value * (fabs(value) < LIMIT(MIN) ? (REAL)0x1p64 : 1);
}

ALWAYS_INLINE REAL NAMED(mantissa)(REAL value) {
    const BITS exponent = NAMED(bits)(INFINITY), normal = NAMED(bits)(NAMED(normalised)(value));
    const REAL mantissa = NAMED(from_bits)((normal & ~exponent) | NAMED(bits)(0.5));
    return NAMED(is_ordinary)(value) ? mantissa : NAMED(nan_or)(value, value);
}

ALWAYS_INLINE SIGNED_BITS NAMED(exponent)(REAL value) {
    const SIGNED_BITS field = NAMED(exponent_field)(NAMED(normalised)(value));
    return NAMED(is_ordinary)(value) ? field - (fabs(value) < LIMIT(MIN) ? BIAS + 63 : BIAS - 1) : 0;
}

/* The shortcuts look at a number's top dword, and at `rest`, which is the low one of an f64. */
ALWAYS_INLINE int32_t NAMED(top_exponent)(uint32_t top) {
    return top << 1 >> (FRACTION_BITS % 32 + 1);
}

/* Whether the number is zero, or normal both before and after `count` is added to its exponent. */
ALWAYS_INLINE bool NAMED(scales_plainly)(uint32_t top, uint32_t rest, uint32_t count) {
    const int32_t exponent = NAMED(top_exponent)(top);
    return ((top << 1 | rest) == 0) | (is_between(exponent, 1, 2 * BIAS) & is_between(exponent + count, 1, 2 * BIAS));
}

ALWAYS_INLINE uint32_t NAMED(scaled_top)(uint32_t top, uint32_t count) {
    return top << 1 ? top + (count << FRACTION_BITS % 32) : top;
}

/* Whether an ordinary denominator divides zero, or `value` is finite and the division needs no scaling or fixing. */
ALWAYS_INLINE bool NAMED(divides_plainly)(uint32_t value, uint32_t denominator, uint32_t numerator, uint32_t rest) {
    const int32_t below = NAMED(top_exponent)(denominator), above = NAMED(top_exponent)(numerator);
    const bool is_plain = is_between(above, TINY_NUMERATOR + 1, 2 * BIAS) &
                          is_between(above - below, 2 - BIAS, DIVISION_HEADROOM - 1) &
                          (NAMED(top_exponent)(value) <= 2 * BIAS);
    return is_between(below, 1, 2 * BIAS - 2) & (is_plain | !(numerator << 1 | rest));
}

ALWAYS_INLINE bool NAMED(quotient_is_huge)(REAL denominator, REAL numerator) {
    return NAMED(exponent_field)(numerator) - NAMED(exponent_field)(denominator) >= DIVISION_HEADROOM;
}

ALWAYS_INLINE bool NAMED(quotient_is_tiny)(REAL denominator, REAL numerator) {
    return fabs(numerator) * (1 / LIMIT(MIN)) < fabs(denominator);
}

/* Whether v_div_scale scales just one of the two, which v_div_fmas must then undo. */
ALWAYS_INLINE bool NAMED(scales_quotient)(REAL denominator, REAL numerator) {
    return (denominator != 0) & (numerator != 0) &
           (NAMED(quotient_is_huge)(denominator, numerator) | NAMED(quotient_is_tiny)(denominator, numerator));
}

/* `value` is one of the other two. Scales it so that no step of the division meets a denormal or overflows. */
ALWAYS_INLINE REAL NAMED(division_scale)(REAL value, REAL denominator, REAL numerator) {
    const REAL up = DIVISION_SCALE, down = 1 / DIVISION_SCALE;
    const bool tiny = NAMED(quotient_is_tiny)(denominator, numerator);
    REAL factor = NAMED(exponent_field)(numerator) <= TINY_NUMERATOR ? up : 1;
    factor = tiny ? (value == numerator ? up : 1) : factor;
    factor = fabs(denominator) > 1 / LIMIT(MIN) ? ((tiny & (value != denominator)) ? 1 : down) : factor;
    factor = fabs(denominator) < LIMIT(MIN) ? up : factor;
    factor = NAMED(quotient_is_huge)(denominator, numerator) ? (value == denominator ? up : 1) : factor;
    return (denominator == 0) | (numerator == 0) ? -NAN : value * factor;
}

/* a * b + c, scaled back if `rescales`. A sum that lands halfway between two denormals is settled by its own
 * rounding error, so that the result is rounded once. */
ALWAYS_INLINE REAL NAMED(division_step)(REAL a, REAL b, REAL c, bool rescales) {
    const REAL up = DIVISION_SCALE, down = 1 / DIVISION_SCALE;
    const REAL sum = NAMED(fused)(a, b, c), error = fma(a, b, c - sum);
    const REAL result = sum * (rescales ? (fabs(c) >= 2 ? up : down) : 1), lost = sum - result * up;
    const bool was_no_tie = rescales & (fabs(lost) == LIMIT(TRUE_MIN) * (DIVISION_SCALE / 2)) &
                            (((lost > 0) & (error > 0)) | ((lost < 0) & (error < 0)));
    return was_no_tie ? result + copysign(LIMIT(TRUE_MIN), lost) : result;
}

ALWAYS_INLINE REAL NAMED(with_quotient_sign)(REAL size, REAL denominator, REAL numerator) {
    return copysign(size, NAMED(from_bits)(NAMED(bits)(numerator) ^ NAMED(bits)(denominator)));
}

/* Gives the quotient its sign, and replaces it in the cases that the iteration cannot reach. */
ALWAYS_INLINE REAL NAMED(division_fixup)(REAL quotient, REAL denominator, REAL numerator) {
    const SIGNED_BITS spread = NAMED(exponent_field)(numerator) - NAMED(exponent_field)(denominator);
    const bool is_infinite = (denominator == 0) | (fabs(numerator) == INFINITY);
    const bool is_zero = (numerator == 0) | (fabs(denominator) == INFINITY);
    REAL size = fabs(quotient) < INFINITY ? fabs(quotient) : INFINITY;
    size = is_zero | (spread < -BIAS - FRACTION_BITS) ? 0 : size;
    size = is_infinite ? INFINITY : size;
    const REAL result = NAMED(with_quotient_sign)(size, denominator, numerator);
    return NAMED(nan_or)(numerator, NAMED(nan_or)(denominator, is_infinite & is_zero ? -NAN : result));
}

#undef FRACTION_BITS
#undef BIAS
#undef QUIET_BIT
#undef REAL
#undef BITS
#undef SIGNED_BITS
#undef NAMED
#undef LIMIT
#undef DIVISION_SCALE
#undef DIVISION_HEADROOM
#undef TINY_NUMERATOR
