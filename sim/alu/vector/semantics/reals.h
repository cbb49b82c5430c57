/* Floating-point arithmetic as the GPU does it: each function of reals.inc, with _f32 and with _f64 after its name. */
#pragma once

#include <float.h>
#include <tgmath.h>

#include "sim/alu/bits.h"
#include "sim/exec/wave.h"

#define REAL float
#define BITS uint32_t
#define SIGNED_BITS int32_t
#define NAMED(name) name##_f32
#define LIMIT(name) FLT_##name
#define DIVISION_SCALE 0x1p64f
#define DIVISION_HEADROOM 96
#define TINY_NUMERATOR 23
#include "sim/alu/vector/semantics/reals.inc"

#define REAL double
#define BITS uint64_t
#define SIGNED_BITS int64_t
#define NAMED(name) name##_f64
#define LIMIT(name) DBL_##name
#define DIVISION_SCALE 0x1p128
#define DIVISION_HEADROOM 768
#define TINY_NUMERATOR 53
#include "sim/alu/vector/semantics/reals.inc"

/* `exponent` is that of a normal number. */
ALWAYS_INLINE double power_of_two(int32_t exponent) {
    return from_bits_f64((uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1));
}
