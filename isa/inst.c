#include "isa/inst.h"

#include "isa/constants.h"
#include "isa/opcodes/operands.h"

const FloatConstant float_constants[FLOAT_CONSTANT_COUNT] = {
    {"0.5", 0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000},
    {"-0.5", 0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000},
    {"1.0", 0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000},
    {"-1.0", 0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000},
    {"2.0", 0x4000, 0x4000, 0x40000000, 0x4000000000000000},
    {"-2.0", 0xc000, 0xc000, 0xc0000000, 0xc000000000000000},
    {"4.0", 0x4400, 0x4080, 0x40800000, 0x4010000000000000},
    {"-4.0", 0xc400, 0xc080, 0xc0800000, 0xc010000000000000},
    {"0.15915494", 0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882}, /* 1 / 2 pi */
};

/* An integer type of 16 bits gets the single-precision value. */
static uint64_t float_constant_bits(const FloatConstant *constant, DataType type) {
    if (type == TYPE_F16 || type == TYPE_V2F16)
        return constant->f16;
    if (type == TYPE_BF16 || type == TYPE_V2BF16)
        return constant->bf16;
    return type_is_64_bit(type) ? constant->f64 : constant->f32;
}

Reg inline_constant_for(const Target *target, DataType type, int64_t integer, uint64_t bits) {
    if (integer >= CONSTANT_64 - CONSTANT_MINUS_16 && integer <= CONSTANT_64 - CONSTANT_ZERO)
        return integer < 0 ? CONSTANT_64 - integer : CONSTANT_ZERO + integer;
    const unsigned known = FLOAT_CONSTANT_COUNT - !target_in(target, SINCE(GFX8));
    for (unsigned i = 0; i < known; i++)
        if (bits == float_constant_bits(&float_constants[i], type))
            return CONSTANT_FIRST_FLOAT + i;
    return CONSTANT_LITERAL;
}

uint64_t constant_bits(const Inst *inst, const Operand *operand) {
    const DataType type = operand->type;
    if (operand->reg == CONSTANT_LITERAL)
        return type == TYPE_F64   ? (uint64_t)inst->literal << 32
               : type == TYPE_I64 ? (uint64_t)(int32_t)inst->literal
                                  : inst->literal;
    if (operand->reg >= CONSTANT_FIRST_FLOAT)
        return float_constant_bits(&float_constants[operand->reg - CONSTANT_FIRST_FLOAT], type);
    const int64_t value = operand->reg <= CONSTANT_64 ? operand->reg - CONSTANT_ZERO : CONSTANT_64 - operand->reg;
    return type_is_64_bit(type) ? (uint64_t)value : (uint32_t)value;
}

unsigned inst_wait_states(const Target *target, const Inst *inst) {
    if (inst->opcode == OP_S_NOP)
        return (inst->immediate & (longest_nop(target) - 1)) + 1;
    return inst_info(inst)->unit != UNIT_NONE && inst->opcode != OP_INLINE_ASM && !(inst->flags & INST_FOLLOW_ON);
}

static DataType source_type(const Inst *inst, Role role) {
    const OpInfo *info = inst_info(inst);
    if (info->traits & CHOSEN_TYPES)
        return shape_type(chosen_shape(role == ROLE_SRC0 ? inst->matrix.cbsz : inst->matrix.blgp));
    return shape_type(info->shapes[1 + role - ROLE_SRC0]);
}

static bool is_narrower_than_a_byte(DataType type) {
    return type == TYPE_FP6 || type == TYPE_BF6 || type == TYPE_FP4;
}

MatrixShape matrix_shape(const Target *target, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    MatrixShape shape = {.m = info->matrix.m,
                         .n = info->matrix.m,
                         .k = info->matrix.k,
                         .blocks = info->matrix.blocks,
                         .a_type = source_type(inst, ROLE_SRC0),
                         .b_type = source_type(inst, ROLE_SRC1),
                         .d_type = shape_type(info->shapes[0]),
                         .class = MATRIX_XDL,
                         .passes = info->matrix.passes,
                         .sparse = info->traits & SPARSE};
    if (shape.d_type == TYPE_F64) {
        shape.class = MATRIX_DGEMM;
        if (shape.m == 16 && target_in(target, ONLY(GFX950)))
            shape.passes *= 2;
    } else if (!target_in(target, SINCE(GFX942))) {
        shape.passes = shape.m / 2;
    } else if (shape.a_type == TYPE_F32) {
        shape.class = MATRIX_SGEMM;
    } else if (is_narrower_than_a_byte(shape.a_type) && is_narrower_than_a_byte(shape.b_type)) {
        shape.passes /= 2;
    }
    return shape;
}
