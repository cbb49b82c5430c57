/* Reading packed items from registers as f32. For *_lanes.c files. */
#pragma once

#include "sim/exec/lanes.h"
#include "sim/numbers/small_float.h"

/* Calls `action(FORMAT, ...)` with the format as a constant, so that each gets a loop of its own. */
#define WITH_FORMAT(format, action, ...)                                                                               \
    switch (format) {                                                                                                  \
    case FLOAT_F16: action(FLOAT_F16, __VA_ARGS__); break;                                                             \
    case FLOAT_BF16: action(FLOAT_BF16, __VA_ARGS__); break;                                                           \
    case FLOAT_FP8: action(FLOAT_FP8, __VA_ARGS__); break;                                                             \
    case FLOAT_BF8: action(FLOAT_BF8, __VA_ARGS__); break;                                                             \
    case FLOAT_FP8_FNUZ: action(FLOAT_FP8_FNUZ, __VA_ARGS__); break;                                                   \
    case FLOAT_BF8_FNUZ: action(FLOAT_BF8_FNUZ, __VA_ARGS__); break;                                                   \
    case FLOAT_FP6: action(FLOAT_FP6, __VA_ARGS__); break;                                                             \
    case FLOAT_BF6: action(FLOAT_BF6, __VA_ARGS__); break;                                                             \
    default: action(FLOAT_FP4, __VA_ARGS__); break;                                                                    \
    }

CONVERTER void unpack_as(SmallFloat format, const Lanes *restrict from, unsigned first, unsigned count,
                         Lanes *restrict to) {
    const unsigned bits = float_layouts[format].bits;
    for (unsigned item = 0; item < count; item++) {
        const unsigned bit = (first + item) * bits, shift = bit % 32;
        const Lanes *low = &from[bit / 32], *high = &from[(bit + bits - 1) / 32];
        FOR_EACH_LANE (lane) {
            const uint32_t spill = 32 % bits ? high->u32[lane] << 1 << (31 - shift) : 0;
            to[item].f32[lane] = small_float_decode(format, low->u32[lane] >> shift | spill);
        }
    }
}

/* Items `first` to `first + count - 1` of each lane. */
static inline void unpack(SmallFloat format, const Lanes *from, unsigned first, unsigned count, Lanes *to) {
    WITH_FORMAT(format, unpack_as, from, first, count, to)
}

static inline float flush_below(float value, float smallest) {
    return fabsf(value) < smallest ? copysignf(0, value) : value;
}

/* Hosts differ in which NaN an operation passes on, and so may two vector paths. */
static inline float settle_nan(float value) {
    return isunordered(value, value) ? f32_from_bits(F32_QUIET_NAN) : value;
}
