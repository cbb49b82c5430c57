/* The floating-point formats narrower than f32.
 *
 * The converters are inline and take no branch on the value, so a lane loop with a constant format vectorises. They
 * work on bits and do not depend on the host's rounding mode. Subnormals are kept; flushing is the caller's. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/bits.h"
#include "base/inline.h"
#include "isa/opcodes/opcode.h"

typedef enum SmallFloat {
    FLOAT_F16,
    FLOAT_BF16,
    FLOAT_FP8, /* OCP E4M3 and E5M2, as on gfx950 */
    FLOAT_BF8,
    FLOAT_FP8_FNUZ, /* as on gfx942 */
    FLOAT_BF8_FNUZ,
    FLOAT_FP6,
    FLOAT_BF6,
    FLOAT_FP4,
    FLOAT_E8M0, /* a scale: a power of two, with no sign and no zero */
    SMALL_FLOAT_COUNT
} SmallFloat;

typedef enum Specials {
    SPECIALS_IEEE, /* the top exponent holds infinity and the NaNs */
    SPECIALS_NAN,  /* the top magnitude is NaN; no infinity */
    SPECIALS_FNUZ, /* minus zero is NaN; no infinity */
    SPECIALS_NONE,
} Specials;

typedef struct FloatLayout {
    uint8_t bits, exponent_bits, mantissa_bits, bias;
    uint8_t specials; /* Specials */
    uint16_t largest; /* the code of the largest finite value */
    uint16_t nan;     /* what a NaN becomes, before its sign and payload */
} FloatLayout;

static const FloatLayout float_layouts[SMALL_FLOAT_COUNT] = {
    [FLOAT_F16] = {16, 5, 10, 15, SPECIALS_IEEE, 0x7bff, 0x7e00},
    [FLOAT_BF16] = {16, 8, 7, 127, SPECIALS_IEEE, 0x7f7f, 0x7fc0},
    [FLOAT_FP8] = {8, 4, 3, 7, SPECIALS_NAN, 0x7e, 0x7f},
    [FLOAT_BF8] = {8, 5, 2, 15, SPECIALS_IEEE, 0x7b, 0x7e},
    [FLOAT_FP8_FNUZ] = {8, 4, 3, 8, SPECIALS_FNUZ, 0x7f, 0x80},
    [FLOAT_BF8_FNUZ] = {8, 5, 2, 16, SPECIALS_FNUZ, 0x7f, 0x80},
    [FLOAT_FP6] = {6, 2, 3, 1, SPECIALS_NONE, 0x1f, 0x1f},
    [FLOAT_BF6] = {6, 3, 2, 3, SPECIALS_NONE, 0x1f, 0x1f},
    [FLOAT_FP4] = {4, 2, 1, 1, SPECIALS_NONE, 0x7, 0x7},
    [FLOAT_E8M0] = {8, 8, 0, 127, SPECIALS_NAN, 0xfe, 0xff},
};

/* The first four are numbered as in the MODE register. */
typedef enum Rounding { ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO, ROUND_STOCHASTIC } Rounding;

typedef struct Narrowing {
    Rounding rounding;
    bool saturate;   /* a finite value that is too large gives the largest, not infinity or NaN */
    uint32_t random; /* for ROUND_STOCHASTIC: a fraction of the last place, added to the magnitude before cutting */
} Narrowing;

#define NEAREST_EVEN ((Narrowing){.rounding = ROUND_NEAREST_EVEN})

enum { F32_MANTISSA_BITS = 23, F32_BIAS = 127, F32_INFINITY = 0x7f800000, F32_QUIET_NAN = 0x7fc00000 };

static inline uint32_t f32_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float f32_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The format of TYPE_F16, TYPE_BF16 and TYPE_FP8 to TYPE_FP4 on this target. */
static inline SmallFloat small_float_of(DataType type, const Target *target) {
    const bool fnuz = target->processor->family == GFX942;
    switch (type) {
    case TYPE_BF16: return FLOAT_BF16;
    case TYPE_FP8: return fnuz ? FLOAT_FP8_FNUZ : FLOAT_FP8;
    case TYPE_BF8: return fnuz ? FLOAT_BF8_FNUZ : FLOAT_BF8;
    case TYPE_FP6: return FLOAT_FP6;
    case TYPE_BF6: return FLOAT_BF6;
    case TYPE_FP4: return FLOAT_FP4;
    default: return FLOAT_F16;
    }
}

/* Exact. Bits of `code` above the format's are ignored. A NaN of an IEEE format keeps its payload and quiet bit. */
ALWAYS_INLINE float small_float_decode(SmallFloat format, uint32_t code) {
    const FloatLayout *layout = &float_layouts[format];
    const unsigned magnitude_bits = layout->exponent_bits + layout->mantissa_bits;
    const uint32_t magnitude = code & ((1u << magnitude_bits) - 1);
    const uint32_t sign = layout->bits > magnitude_bits ? code >> magnitude_bits << 31 : 0;
    const uint32_t aligned = magnitude << (F32_MANTISSA_BITS - layout->mantissa_bits);

    uint32_t bits = aligned + ((uint32_t)(F32_BIAS - layout->bias) << F32_MANTISSA_BITS);
    if (layout->bias != F32_BIAS) {
        const uint32_t step = (uint32_t)(F32_BIAS + 1 - layout->bias - layout->mantissa_bits) << F32_MANTISSA_BITS;
        const uint32_t subnormal = f32_to_bits((float)(int32_t)magnitude * f32_from_bits(step));
        bits = magnitude >> layout->mantissa_bits ? bits : subnormal;
    }
    if (format == FLOAT_E8M0)
        bits = magnitude ? bits : f32_to_bits(0x1p-127f);
    const uint32_t special = layout->specials == SPECIALS_IEEE ? aligned | F32_INFINITY : F32_QUIET_NAN;
    const bool is_special = layout->specials == SPECIALS_FNUZ ? sign && !magnitude : magnitude > layout->largest;
    return f32_from_bits(sign | (is_special ? special : bits));
}

/* The code of a finite f32 magnitude, rounded up if its dropped fraction and `addend` carry. May pass `largest`. */
ALWAYS_INLINE uint32_t small_float_round(SmallFloat format, uint32_t magnitude, uint32_t addend, Rounding rounding) {
    const FloatLayout *layout = &float_layouts[format];
    if (format == FLOAT_E8M0 && magnitude < 1u << F32_MANTISSA_BITS)
        magnitude = 2 * (uint32_t)MAX((int32_t)(magnitude - f32_to_bits(0x1p-127f)), 0);
    /* Moving the exponent field down to the format's leaves a subnormal result with just its significand. */
    const int32_t rebias = F32_BIAS - layout->bias, binade = MAX((int32_t)(magnitude >> F32_MANTISSA_BITS), 1) - 1;
    const int32_t moved = MIN(binade, rebias);
    const uint32_t unrounded = magnitude - ((uint32_t)moved << F32_MANTISSA_BITS);
    const int32_t wanted = F32_MANTISSA_BITS - layout->mantissa_bits + rebias - moved, dropped = MIN(wanted, 31);
    if (rounding == ROUND_STOCHASTIC && wanted > dropped) {
        const uint32_t fraction = unrounded >> MIN(wanted - 32, 31) | (unrounded != 0);
        return fraction + addend < fraction;
    }
    const uint32_t tie = rounding == ROUND_NEAREST_EVEN ? unrounded >> dropped & 1 : 0;
    return (unrounded + (addend >> (32 - dropped)) + tie) >> dropped;
}

/* Where the format has no infinity, an infinity becomes NaN; where it has no NaN either, both become the largest. */
ALWAYS_INLINE uint32_t small_float_encode(SmallFloat format, float value, Narrowing how) {
    const FloatLayout *layout = &float_layouts[format];
    const unsigned magnitude_bits = layout->exponent_bits + layout->mantissa_bits;
    const uint32_t negative = f32_to_bits(value) >> 31, magnitude = f32_to_bits(value) & INT32_MAX;
    const bool nearest = how.rounding == ROUND_NEAREST_EVEN, stochastic = how.rounding == ROUND_STOCHASTIC;
    const uint32_t outward = how.rounding == ROUND_UP ? negative - 1 : how.rounding == ROUND_DOWN ? -negative : 0;
    const uint32_t addend = nearest ? INT32_MAX : stochastic ? how.random : outward;

    const bool ieee = layout->specials == SPECIALS_IEEE;
    const uint32_t infinity = ieee ? layout->largest + 1u : layout->nan;
    const uint32_t overflow = how.saturate || !(nearest || stochastic || outward) ? layout->largest : infinity;
    const uint32_t payload =
        magnitude >> (F32_MANTISSA_BITS - layout->mantissa_bits) & ((1u << layout->mantissa_bits) - 1);

    uint32_t code = small_float_round(format, magnitude, addend, how.rounding);
    code = code > layout->largest ? overflow : code;
    code = magnitude == F32_INFINITY ? infinity : code;
    code = magnitude > F32_INFINITY ? layout->nan | (ieee ? payload : 0) : code;
    const bool is_signed = layout->bits > magnitude_bits && (code || layout->specials != SPECIALS_FNUZ);
    return code | (is_signed ? negative << magnitude_bits : 0);
}

/* Narrows with a sticky last bit, so that small_float_encode of the result rounds as if from `value` itself. */
static inline float f64_round_to_odd(double value) {
    const float near = (float)value;
    const bool inexact = (double)near < value || (double)near > value;
    return f32_from_bits((f32_to_bits(near) - (fabs((double)near) > fabs(value))) | inexact);
}
