/* Conversions to and from the 8-, 6- and 4-bit floats. */
#pragma once

#include "sim/matrix/source.h"
#include "sim/numbers/small_float.h"

enum { MOST_CONVERTED = 32, FLOAT_F32 = SMALL_FLOAT_COUNT };

/* After the values come the seed and then the scale, where it has them. */
typedef enum ConversionTrait {
    TWO_SOURCES = 1 << 0, /* their values alternate in the result */
    WITH_SEED = 1 << 1,
    WITH_SCALE = 1 << 2,
} ConversionTrait;

typedef union Conversion {
    struct {
        uint8_t from, to; /* SmallFloat, or FLOAT_F32 */
        uint8_t count;    /* values in a lane */
        uint8_t traits;   /* ConversionTrait */
    };
    uint32_t flags; /* as the kernel is given it */
} Conversion;

/* One of MOST_CONVERTED values, too wide for the plan of a vector operation. */
typedef struct WideConversion {
    Conversion conversion;
    WideSource sources[MAX_SOURCES], result;
} WideConversion;

static inline unsigned value_bits(unsigned format) {
    return format == FLOAT_F32 ? 32 : float_layouts[format].bits;
}

static inline unsigned value_sources(Conversion conversion) {
    return conversion.traits & TWO_SOURCES ? 2 : 1;
}

/* False if the instruction is no such conversion. */
bool conversion_prepare(Op *op, const OpContext *context);

LaneKernel EVERY_PATH(convert_values);
Handler EVERY_PATH(convert_wide);
