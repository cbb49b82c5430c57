#include "isa/encoding/decoder.h"

#include "isa/constants.h"

enum { WIDEST_OPERAND = 32 };

/* What the scalar source codes mean. Of two rows for a code, the later one holds. */
static const struct {
    uint8_t code, count;
    Reg reg;
    CodeKind kind;
    FamilySet families;
} code_ranges[] = {
    {0, 104, REG_S0, CODE_IS_REGISTER, ALL_FAMILIES},
    {104, 2, REG_FLAT_SCRATCH, CODE_IS_REGISTER, ONLY(GFX7)},
    {102, 2, REG_FLAT_SCRATCH, CODE_IS_REGISTER, SINCE(GFX8)},
    {104, 2, REG_XNACK_MASK, CODE_IS_REGISTER, SINCE(GFX8)},
    {CODE_VCC, 2, REG_VCC, CODE_IS_REGISTER, ALL_FAMILIES},
    {108, 2, REG_TBA, CODE_IS_REGISTER, BETWEEN(GFX6, GFX8)},
    {110, 2, REG_TMA, CODE_IS_REGISTER, BETWEEN(GFX6, GFX8)},
    {112, 12, REG_TTMP0, CODE_IS_REGISTER, BETWEEN(GFX6, GFX8)},
    {108, 16, REG_TTMP0, CODE_IS_REGISTER, SINCE(GFX9)},
    {124, 1, REG_M0, CODE_IS_REGISTER, ALL_FAMILIES},
    {126, 2, REG_EXEC, CODE_IS_REGISTER, ALL_FAMILIES},
    {CONSTANT_ZERO, CONSTANT_MINUS_16 - CONSTANT_ZERO + 1, CONSTANT_ZERO, CODE_IS_CONSTANT, ALL_FAMILIES},
    {235, 5, REG_SHARED_BASE, CODE_IS_DERIVED, SINCE(GFX9)},
    {CONSTANT_FIRST_FLOAT, FLOAT_CONSTANT_COUNT - 1, CONSTANT_FIRST_FLOAT, CODE_IS_CONSTANT, ALL_FAMILIES},
    {CONSTANT_FIRST_FLOAT, FLOAT_CONSTANT_COUNT, CONSTANT_FIRST_FLOAT, CODE_IS_CONSTANT, SINCE(GFX8)},
    {251, 2, REG_VCCZ, CODE_IS_DERIVED, ALL_FAMILIES},
    {253, 1, REG_SCC, CODE_IS_DERIVED, ALL_FAMILIES},
    {CODE_LDS_DIRECT, 1, REG_LDS_DIRECT, CODE_IS_DERIVED, BETWEEN(GFX6, GFX908)},
    {CONSTANT_LITERAL, 1, CONSTANT_LITERAL, CODE_IS_CONSTANT, ALL_FAMILIES},
};

/* A scalar pair starts on an even register, and anything wider on a multiple of four. */
static unsigned scalar_room(unsigned index, unsigned count) {
    return MIN(count - index, index % 2 ? 1 : index % 4 ? 2 : WIDEST_OPERAND);
}

static void fill_codes(Decoder *decoder) {
    for (size_t row = 0; row < G_N_ELEMENTS(code_ranges); row++) {
        const unsigned count = code_ranges[row].count;
        const CodeKind kind = code_ranges[row].kind;
        for (unsigned i = 0; target_in(&decoder->target, code_ranges[row].families) && i < count; i++)
            decoder->codes[code_ranges[row].code + i] =
                (CodeMeaning){code_ranges[row].reg + i, kind == CODE_IS_REGISTER ? scalar_room(i, count) : 0, kind};
    }
    for (unsigned code = CODE_V0; code < CODE_COUNT; code++)
        decoder->codes[code] = (CodeMeaning){code, MIN(256 - code % 256, WIDEST_OPERAND), CODE_IS_REGISTER};
}

static uint16_t *opcode_slot(Decoder *decoder, Encoding encoding) {
    switch (encoding.format) {
    case FORMAT_VOPC:
    case FORMAT_VOP3: return &decoder->valu_opcodes[encoding.number];
    case FORMAT_VOP1: return &decoder->valu_opcodes[decoder->vop1_in_vop3 + encoding.number];
    case FORMAT_VOP2: return &decoder->valu_opcodes[VOP2_IN_VOP3 + encoding.number];
    case FORMAT_VOP3P: return &decoder->valu_opcodes[VOP3P_IN_VOP3 + encoding.number];
    case FORMAT_VINTRP: return &decoder->valu_opcodes[VINTRP_IN_VOP3 + encoding.number];
    default: return &decoder->opcodes[encoding.format][encoding.number];
    }
}

static void add_opcode(Decoder *decoder, Opcode opcode) {
    Inst inst = {.opcode = opcode, .format = op_table[opcode].format};
    inst_lay_out(&decoder->target, &inst);
    memcpy(decoder->templates[opcode].operands, inst.operands, sizeof inst.operands);
    decoder->templates[opcode].count = inst.operand_count;

    const Encoding encoding = opcode_encoding(&decoder->target, opcode);
    if (op_table[opcode].traits & SCALED) /* it shares its number, so it is kept under the format that has no array */
        decoder->opcodes[FORMAT_VOP3P][encoding.number] = opcode;
    else
        *opcode_slot(decoder, encoding) = opcode;
}

static Decoder *decoder_new(const Target *target) {
    Decoder *decoder = g_new0(Decoder, 1);
    decoder->target = *target;
    decoder->is_old = target_in(target, BETWEEN(GFX6, GFX7));
    decoder->has_agpr_data = target_in(target, SINCE(GFX90A));
    decoder->vop1_in_vop3 = decoder->is_old ? 384 : 320;
    fill_codes(decoder);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (opcode_exists(target, opcode))
            add_opcode(decoder, opcode);
    return decoder;
}

const Decoder *decoder_for(const Target *target) {
    static Decoder *decoders[ISA_COUNT][2];
    Decoder **slot = &decoders[target->processor->isa][target->processor->unpacked_d16];
    if (g_once_init_enter(slot))
        g_once_init_leave(slot, decoder_new(target));
    return *slot;
}

/* Only a one-word instruction has room for a literal. */
static bool take_literal(const Words words, Inst *inst) {
    const bool is_one_word =
        inst->format <= FORMAT_SOPP || (inst->format >= FORMAT_VOP1 && inst->format <= FORMAT_VOPC);
    inst->literal = words[1];
    inst->size = 8;
    return is_one_word && !(inst->flags & (INST_SDWA | INST_DPP));
}

/* Like the hardware, ignores the low bits of a scalar range that is not aligned. */
static bool bind_misaligned(const Decoder *decoder, unsigned code, Operand *operand) {
    const CodeMeaning aligned = decoder->codes[code & (operand->count == 2 ? ~1u : ~3u)];
    const bool is_numbered = operand->reg < SGPR_LIMIT || (operand->reg >= REG_TTMP0 && operand->reg < REG_M0);
    operand->reg = aligned.reg;
    return is_numbered && operand->count <= aligned.room;
}

bool bind_unusual(const Decoder *decoder, const Words words, unsigned code, Operand *operand, Inst *inst) {
    const CodeKind kind = decoder->codes[code].kind;
    if (kind == CODE_IS_REGISTER)
        return bind_misaligned(decoder, code, operand);
    if (kind == CODE_IS_NOTHING || operand->flags & OPERAND_WRITE)
        return false;
    operand->count = kind == CODE_IS_DERIVED;
    if (code != CODE_LDS_DIRECT)
        return code != CONSTANT_LITERAL || take_literal(words, inst);
    if (operand->role != ROLE_SRC0 || inst_info(inst)->unit != UNIT_VALU)
        return false;
    inst->operands[inst->operand_count++] = (Operand){REG_M0, 1, ROLE_IMPLICIT, TYPE_U32, OPERAND_READ};
    return true;
}
