/* Dot products. They are ordinary vector operations, but for the modifiers of their packed sources. */
#pragma once

#include "sim/exec/op.h"

/* A kernel's `flags`: these for A, and DOT_SOURCE_BITS higher for B. No modifier at all is 0. */
typedef enum DotModifier {
    DOT_FIRST_FROM_HIGH = 1 << 0,
    DOT_SECOND_FROM_LOW = 1 << 1,
    DOT_NEGATES_FIRST = 1 << 2,
    DOT_NEGATES_SECOND = 1 << 3,
    DOT_SATURATES = 1 << 8,
} DotModifier;

enum { DOT_SOURCE_BITS = 4 };

LaneKernel EVERY_PATH(dot_f16), EVERY_PATH(dot_f16_flushed), EVERY_PATH(dot_bf16);
LaneKernel EVERY_PATH(dot_i16), EVERY_PATH(dot_i8), EVERY_PATH(dot_i4);
LaneKernel EVERY_PATH(dot_u16), EVERY_PATH(dot_u8), EVERY_PATH(dot_u4);

bool dot_prepare(Op *op, const OpContext *context);
