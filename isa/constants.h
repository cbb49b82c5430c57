/* The constants that a source field can name without a literal. */
#pragma once

#include "isa/inst.h"

/* After CONSTANT_ZERO come 1 to 64, then -1 to -16. */
enum { CONSTANT_64 = 192, CONSTANT_MINUS_16 = 208, CONSTANT_FIRST_FLOAT = 240, FLOAT_CONSTANT_COUNT = 9 };

typedef struct FloatConstant {
    const char *text;
    uint16_t f16, bf16;
    uint32_t f32;
    uint64_t f64;
} FloatConstant;

/* The last one is new in gfx8. */
extern const FloatConstant float_constants[FLOAT_CONSTANT_COUNT];

/* The constant that stands for a value, which is given both as an integer and as the bits of a `type`; or else
 * CONSTANT_LITERAL. */
Reg inline_constant_for(const Target *target, DataType type, int64_t integer, uint64_t bits);

static inline bool type_is_64_bit(DataType type) {
    return type == TYPE_U64 || type == TYPE_I64 || type == TYPE_F64;
}
