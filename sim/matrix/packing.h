/* Between f32 and small floats packed in registers. A lane's items are one little-endian string of bits.
 * For *_lanes.c files. */
#pragma once

#include "sim/exec/wave.h"
#include "sim/numbers/small_float.h"

#define F16_SMALLEST_NORMAL 0x1p-14f

enum { MODE_KEEP_F32_INPUTS = 1 << MODE_DENORM_SHIFT, MODE_KEEP_F32_RESULTS = 2 << MODE_DENORM_SHIFT };

/* Widens the first `count` items of each lane. A NaN stays one, with bits that may differ between the paths. */
void PER_PATH(unpack)(SmallFloat format, const Lanes *restrict from, unsigned count, Lanes *restrict to);

/* Rounds to nearest even or, given `seeds`, stochastically. The rest of the last register becomes zero. */
void PER_PATH(pack)(SmallFloat format, const Lanes *restrict from, unsigned count, bool saturates, const Lanes *seeds,
                    Lanes *to);

/* `to` may be `from`. */
void PER_PATH(flush_items)(const Lanes *from, unsigned count, float smallest, Lanes *to);

static inline float flush_under(float value, float smallest) {
    return fabsf(value) < smallest ? copysignf(0, value) : value;
}

/* Hosts differ in which NaN an operation passes on, and so may two vector paths. */
static inline float settle_nan(float value) {
    return isunordered(value, value) ? f32_from_bits(F32_QUIET_NAN) : value;
}

static inline void settle_nans(Lanes *items, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        FOR_EACH_LANE (lane)
            items[i].f32[lane] = settle_nan(items[i].f32[lane]);
}
