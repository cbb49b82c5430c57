/* The VALU's formats, and exports. */
#include "isa/encoding/decoder.h"
#include "isa/encoding/dpp.h"

enum { SCALE_PREFIX = 44 }; /* the VOP3P number of the word pair that gives an MFMA its scales */

/* Each mask has bit N for source N. */
static void flag_sources(Inst *inst, unsigned mask, OperandFlag flag) {
    for (unsigned i = 0; mask && i < inst->operand_count; i++) {
        Operand *operand = &inst->operands[i];
        const unsigned source = operand->role - ROLE_SRC0;
        if (source < 3 && bit(mask, source) && !(operand->flags & OPERAND_MASK))
            operand->flags |= flag;
    }
}

static unsigned two_bits(uint32_t word, unsigned low, unsigned high) {
    return bit(word, low) | bit(word, high) << 1;
}

/* Moves the result and sources to the files where the opcode has them. */
static inline void place_operands(uint32_t traits, Codes codes) {
    if (!(traits & SCALAR_DST))
        codes[ROLE_DST] += traits & AGPR_DST ? CODE_A0 : CODE_V0;
    if (traits & AGPR_SRC && codes[ROLE_SRC0] >= CODE_V0)
        codes[ROLE_SRC0] += CODE_A0 - CODE_V0;
    if (traits & ACCUMULATES)
        codes[ROLE_SRC2] = codes[ROLE_DST];
}

static bool decode_sdwa(const Decoder *decoder, uint32_t word, Codes codes, Inst *inst) {
    const bool takes_scalars = target_in(&decoder->target, SINCE(GFX9));
    inst->flags = INST_SDWA;
    inst->sdwa.dst_sel = SEL_DWORD;
    inst->sdwa.src_sel[0] = bits(word, 18, 16);
    inst->sdwa.src_sel[1] = inst->format == FORMAT_VOP1 ? SEL_DWORD : bits(word, 26, 24);
    codes[ROLE_SRC0] = bits(word, 7, 0) + (takes_scalars && bit(word, 23) ? 0 : CODE_V0);
    if (takes_scalars && bit(word, 31))
        codes[ROLE_SRC1] -= CODE_V0;
    if (inst->format != FORMAT_VOPC) {
        inst->sdwa.dst_sel = bits(word, 10, 8);
        inst->sdwa.dst_unused = bits(word, 12, 11);
        inst->omod = takes_scalars ? bits(word, 15, 14) : 0;
    }
    if (inst->format != FORMAT_VOPC || !takes_scalars)
        inst->flags |= bit(word, 13) * INST_CLAMP;
    else if (bit(word, 15))
        codes[ROLE_DST] = bits(word, 14, 8);
    inst_lay_out(&decoder->target, inst);
    flag_sources(inst, two_bits(word, 19, 27), OPERAND_SEXT);
    flag_sources(inst, two_bits(word, 20, 28), OPERAND_NEG);
    flag_sources(inst, two_bits(word, 21, 29), OPERAND_ABS);
    return inst->sdwa.dst_sel <= SEL_DWORD && inst->sdwa.dst_unused <= UNUSED_PRESERVE &&
           inst->sdwa.src_sel[0] <= SEL_DWORD && inst->sdwa.src_sel[1] <= SEL_DWORD;
}

static bool decode_dpp(const Decoder *decoder, uint32_t word, Codes codes, Inst *inst) {
    inst->flags = INST_DPP;
    inst->dpp.control = bits(word, 16, 8);
    inst->dpp.bound_ctrl = bit(word, 19);
    inst->dpp.bank_mask = bits(word, 27, 24);
    inst->dpp.row_mask = bits(word, 31, 28);
    codes[ROLE_SRC0] = CODE_V0 + bits(word, 7, 0);
    inst_lay_out(&decoder->target, inst);
    flag_sources(inst, two_bits(word, 20, 22), OPERAND_NEG);
    flag_sources(inst, two_bits(word, 21, 23), OPERAND_ABS);
    return dpp_control_find(&decoder->target, inst->dpp.control) != NULL;
}

/* SDWA and DPP pick bytes and lanes of plain 32-bit operands; gfx90a brought DPP to 64-bit ones. */
static bool takes_extension(const Decoder *decoder, const OpInfo *info, bool is_sdwa) {
    const bool is_wide = shape_count(info->shapes[1]) > 1 ||
                         (shape_count(info->shapes[0]) > 1 && !(info->traits & (WHOLE_DST | SCALAR_DST)));
    const bool is_special = info->traits & (NO_VOP3 | SWAPS | LITERAL_SRC1 | LITERAL_SRC2);
    return !decoder->is_old && !is_special && (!is_wide || (!is_sdwa && target_in(&decoder->target, SINCE(GFX90A))));
}

/* VOP1, VOP2 and VOPC. */
bool decode_short_vector(const Decoder *decoder, const Words words, Inst *inst) {
    const uint32_t word = words[0];
    Codes codes = {[ROLE_DST] = bits(word, 24, 17),
                   [ROLE_SDST] = CODE_VCC,
                   [ROLE_SRC0] = bits(word, 8, 0),
                   [ROLE_SRC1] = CODE_V0 + bits(word, 16, 9),
                   [ROLE_SRC2] = CODE_VCC};
    unsigned number = VOP2_IN_VOP3 + bits(word, 30, 25);
    Format format = FORMAT_VOP2;
    if (bits(word, 30, 25) == 0x3f) {
        format = FORMAT_VOP1;
        number = decoder->vop1_in_vop3 + bits(word, 15, 9);
        if (bit(word, 16)) /* no target has so many */
            return false;
    } else if (bits(word, 30, 25) == 0x3e) {
        format = FORMAT_VOPC;
        number = bits(word, 24, 17);
        codes[ROLE_DST] = CODE_VCC;
    }
    if (!start_inst(inst, decoder->valu_opcodes[number], format, 4))
        return false;

    const OpInfo *info = inst_info(inst);
    if (codes[ROLE_SRC0] == CODE_SDWA || codes[ROLE_SRC0] == CODE_DPP) {
        const bool is_sdwa = codes[ROLE_SRC0] == CODE_SDWA;
        inst->size = 8;
        if (!takes_extension(decoder, info, is_sdwa) ||
            !(is_sdwa ? decode_sdwa : decode_dpp)(decoder, words[1], codes, inst))
            return false;
    } else {
        use_template(decoder, inst);
    }
    if (info->traits & (LITERAL_SRC1 | LITERAL_SRC2 | IGNORES_EXEC)) {
        if (info->traits & IGNORES_EXEC) { /* the lane select of v_readlane and v_writelane is scalar */
            codes[ROLE_SRC1] -= CODE_V0;
        } else {
            codes[ROLE_SRC2] = codes[ROLE_SRC1];
            codes[info->traits & LITERAL_SRC1 ? ROLE_SRC1 : ROLE_SRC2] = CONSTANT_LITERAL;
        }
    }
    place_operands(info->traits, codes);
    return bind_operands(decoder, words, codes, inst);
}

static void take_sources(uint32_t word, Codes codes) {
    codes[ROLE_SRC0] = bits(word, 8, 0);
    codes[ROLE_SRC1] = bits(word, 17, 9);
    codes[ROLE_SRC2] = bits(word, 26, 18);
}

static unsigned accumulator_if(bool is_accumulator, unsigned code) {
    return is_accumulator && code >= CODE_V0 ? code + CODE_A0 - CODE_V0 : code;
}

/* Sets all but the scales. */
static bool decode_matrix(const Decoder *decoder, const uint32_t *words, Codes codes, Inst *inst) {
    const uint32_t traits = inst_info(inst)->traits;
    const bool in_agprs = bit(words[0], 15) || !decoder->has_agpr_data;
    inst->matrix.cbsz = bits(words[0], 10, 8);
    inst->matrix.abid = traits & CHOSEN_TYPES ? 0 : bits(words[0], 14, 11);
    inst->matrix.blgp = bits(words[1], 31, 29);
    take_sources(words[1], codes);
    codes[ROLE_DST] = accumulator_if(in_agprs, CODE_V0 + bits(words[0], 7, 0));
    codes[ROLE_SRC0] = accumulator_if(bit(words[1], 27), codes[ROLE_SRC0]);
    codes[ROLE_SRC1] = accumulator_if(bit(words[1], 28), codes[ROLE_SRC1]);
    codes[ROLE_SRC3] = codes[ROLE_SRC2];
    codes[ROLE_SRC2] = traits & SPARSE ? codes[ROLE_DST] : accumulator_if(in_agprs, codes[ROLE_SRC2]);
    inst_lay_out(&decoder->target, inst);
    return codes[ROLE_SRC0] >= CODE_V0 && codes[ROLE_SRC1] >= CODE_V0 && codes[ROLE_SRC2] >= CONSTANT_ZERO;
}

static bool decode_scaled_matrix(const Decoder *decoder, const Words words, Inst *inst) {
    Codes codes;
    const bool is_vop3p = bits(words[2], 31, 23) == bits(words[0], 31, 23);
    if (!is_vop3p || !start_inst(inst, decoder->opcodes[FORMAT_VOP3P][bits(words[2], 22, 16)], FORMAT_VOP3P, 16) ||
        !decode_matrix(decoder, words + 2, codes, inst))
        return false;
    inst->op_sel = bits(words[0], 12, 11);
    inst->op_sel_hi = bits(words[1], 28, 27);
    codes[ROLE_SRC3] = bits(words[1], 8, 0);
    codes[ROLE_SRC4] = bits(words[1], 17, 9);
    return bind_operands(decoder, words, codes, inst);
}

static void decode_packed(const Decoder *decoder, const Words words, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const unsigned sources = info->shapes[3] ? 7 : info->shapes[2] ? 3 : 0;
    inst->flags = bit(words[0], 15) * INST_CLAMP;
    inst->op_sel = bits(words[0], 13, 11) & sources;
    inst->op_sel_hi = (bits(words[1], 28, 27) | bit(words[0], 14) << 2) & sources;
    if (info->traits & MIXED)
        inst_lay_out(&decoder->target, inst);
    else
        use_template(decoder, inst);
    flag_sources(inst, bits(words[1], 31, 29), OPERAND_NEG);
    flag_sources(inst, bits(words[0], 10, 8), info->traits & MIXED ? OPERAND_ABS : OPERAND_NEG_HI);
}

static void decode_vop3(const Decoder *decoder, const Words words, Codes codes, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const bool has_carry = info->traits & CARRY_OUT;
    unsigned neg = bits(words[1], 31, 29), abs = has_carry ? 0 : bits(words[0], 10, 8);
    inst->omod = bits(words[1], 28, 27);
    inst->flags = (decoder->is_old ? !has_carry && bit(words[0], 11) : bit(words[0], 15)) * INST_CLAMP;
    if (!has_carry && target_in(&decoder->target, SINCE(GFX9)))
        inst->op_sel = bits(words[0], 14, 11);
    if (info->traits & HAS_TRUTH_TABLE) {
        inst->truth_table = inst->omod << 6 | abs << 3 | neg;
        inst->omod = neg = abs = 0;
    } else if (info->flags & OPF_INTERP) { /* the first source field holds the attribute, and the second I or J */
        inst->interp.attribute = bits(words[1], 5, 0);
        inst->interp.channel = bits(words[1], 7, 6);
        inst->interp.high = bit(words[1], 8);
        inst->interp.parameter = info->shapes[1] ? 0 : codes[ROLE_SRC1];
        codes[ROLE_SRC0] = codes[ROLE_SRC1];
        neg = (neg & 4) | bit(neg, 1);
        abs = (abs & 4) | bit(abs, 1);
    }
    codes[ROLE_SDST] = bits(words[0], 14, 8);
    if (inst->op_sel)
        inst_lay_out(&decoder->target, inst);
    else
        use_template(decoder, inst);
    flag_sources(inst, neg, OPERAND_NEG);
    flag_sources(inst, abs, OPERAND_ABS);
}

/* VOP3 and VOP3P. */
bool decode_long_vector(const Decoder *decoder, const Words words, Inst *inst) {
    const unsigned number = decoder->is_old ? bits(words[0], 25, 17) : bits(words[0], 25, 16);
    if (number == VOP3P_IN_VOP3 + SCALE_PREFIX)
        return decode_scaled_matrix(decoder, words, inst);
    if (!start_inst(inst, decoder->valu_opcodes[number], number >= VOP3P_IN_VOP3 ? FORMAT_VOP3P : FORMAT_VOP3, 8))
        return false;

    const OpInfo *info = inst_info(inst);
    Codes codes = {[ROLE_DST] = bits(words[0], 7, 0)};
    if (info->flags & OPF_MATRIX)
        return decode_matrix(decoder, words, codes, inst) && bind_operands(decoder, words, codes, inst);
    if (info->traits & (NO_VOP3 | LITERAL_SRC1 | LITERAL_SRC2))
        return false;
    take_sources(words[1], codes);
    if (inst->format == FORMAT_VOP3P)
        decode_packed(decoder, words, inst);
    else
        decode_vop3(decoder, words, codes, inst);
    place_operands(info->traits, codes);
    return bind_operands(decoder, words, codes, inst);
}

bool decode_interpolation(const Decoder *decoder, const Words words, Inst *inst) {
    const uint32_t word = words[0];
    if (!start_inst(inst, decoder->valu_opcodes[VINTRP_IN_VOP3 + bits(word, 17, 16)], FORMAT_VINTRP, 4))
        return false;
    inst->interp.attribute = bits(word, 15, 10);
    inst->interp.channel = bits(word, 9, 8);
    inst->interp.parameter = inst->opcode == OP_V_INTERP_MOV_F32 ? bits(word, 7, 0) : 0;
    const Codes codes = {[ROLE_DST] = CODE_V0 + bits(word, 25, 18), [ROLE_SRC0] = CODE_V0 + bits(word, 7, 0)};
    use_template(decoder, inst);
    return bind_operands(decoder, words, codes, inst);
}

bool decode_export(const Decoder *decoder, const Words words, Inst *inst) {
    if (!start_inst(inst, decoder->opcodes[FORMAT_EXP][0], FORMAT_EXP, 8))
        return false;
    inst->export.enable = bits(words[0], 3, 0);
    inst->export.target = bits(words[0], 9, 4);
    inst->export.compressed = bit(words[0], 10);
    inst->export.done = bit(words[0], 11);
    inst->export.valid_mask = bit(words[0], 12);
    Codes codes;
    for (unsigned channel = 0; channel < 4; channel++)
        codes[ROLE_SRC0 + channel] = CODE_V0 + (uint8_t)(words[1] >> 8 * (channel >> inst->export.compressed));
    inst_lay_out(&decoder->target, inst);
    return bind_operands(decoder, words, codes, inst);
}
