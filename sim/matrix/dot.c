#include "sim/matrix/dot.h"

#include "sim/alu/vector/vector.h"

/* The later manuals say that every target flushes f16 denormals. LLVM's measurements find that only gfx90a does. */
static LaneKernel *kernel_of(Opcode opcode, const Target *target, VectorPath path) {
    switch (opcode) {
    case OP_V_DOT2_F32_F16:
    case OP_V_DOT2C_F32_F16:
        return target_in(target, ONLY(GFX90A)) ? FOR_PATH(path, dot_f16_flushed) : FOR_PATH(path, dot_f16);
    case OP_V_DOT2_F32_BF16:
    case OP_V_DOT2C_F32_BF16: return FOR_PATH(path, dot_bf16);
    case OP_V_DOT2_I32_I16:
    case OP_V_DOT2C_I32_I16: return FOR_PATH(path, dot_i16);
    case OP_V_DOT4_I32_I8:
    case OP_V_DOT4C_I32_I8: return FOR_PATH(path, dot_i8);
    case OP_V_DOT8_I32_I4:
    case OP_V_DOT8C_I32_I4: return FOR_PATH(path, dot_i4);
    case OP_V_DOT2_U32_U16: return FOR_PATH(path, dot_u16);
    case OP_V_DOT4_U32_U8: return FOR_PATH(path, dot_u8);
    case OP_V_DOT8_U32_U4: return FOR_PATH(path, dot_u4);
    default: return NULL;
    }
}

/* Outside VOP3P there is no op_sel, and `abs` stands for neg_hi. */
static unsigned modifiers_of(const Inst *inst, const Operand *source) {
    const unsigned slot = source->role - ROLE_SRC0;
    const bool is_float = source->type == TYPE_V2F16 || source->type == TYPE_V2BF16;
    unsigned modifiers = 0;
    if (inst->format == FORMAT_VOP3P && (is_float || source->type == TYPE_V2I16)) {
        modifiers |= inst->op_sel >> slot & 1 ? DOT_FIRST_FROM_HIGH : 0;
        modifiers |= inst->op_sel_hi >> slot & 1 ? 0 : DOT_SECOND_FROM_LOW;
    }
    if (is_float) {
        modifiers |= source->flags & OPERAND_NEG ? DOT_NEGATES_FIRST : 0;
        modifiers |= source->flags & (OPERAND_NEG_HI | OPERAND_ABS) ? DOT_NEGATES_SECOND : 0;
    }
    return modifiers << slot * DOT_SOURCE_BITS;
}

bool dot_prepare(Op *op, const OpContext *context) {
    const Inst *inst = op->inst;
    const bool is_float = inst_operand(inst, ROLE_DST)->type == TYPE_F32, clamps = inst->flags & INST_CLAMP;
    Semantic semantic = {kernel_of(inst->opcode, context->target, context->path), clamps || inst->omod ? 0 : RAW,
                         .flags = clamps && !is_float ? DOT_SATURATES : 0};
    if (!semantic.kernel)
        return false;

    Inst plain = *inst;
    for (Operand *operand = plain.operands; operand < plain.operands + plain.operand_count; operand++) {
        if (operand->role == ROLE_SRC0 || operand->role == ROLE_SRC1)
            semantic.flags |= modifiers_of(inst, operand);
        if (operand->role != ROLE_SRC2 || !is_float || inst->format != FORMAT_VOP3P)
            operand->flags &= ~(OPERAND_NEG | OPERAND_NEG_HI | OPERAND_ABS);
    }
    op->inst = &plain;
    vector_prepare(op, context, semantic);
    op->inst = inst;
    return true;
}
