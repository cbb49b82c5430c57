/* SOP1, SOP2, SOPC, SOPK and SOPP. */
#include "isa/encoding/decoder.h"

static void take_immediate(uint32_t word, Inst *inst) {
    const ImmediateKind kind = inst_info(inst)->immediate;
    inst->immediate = kind == IMMEDIATE_SIGNED || kind == IMMEDIATE_BRANCH ? (int16_t)word : (uint16_t)word;
    if (kind == IMMEDIATE_BRANCH)
        inst->target = inst->address + 4 + 4 * (int64_t)inst->immediate;
}

static Encoding scalar_encoding(uint32_t word) {
    if (bits(word, 29, 28) != 3)
        return (Encoding){FORMAT_SOP2, bits(word, 29, 23)};
    switch (bits(word, 27, 23)) {
    case 29: return (Encoding){FORMAT_SOP1, bits(word, 15, 8)};
    case 30: return (Encoding){FORMAT_SOPC, bits(word, 22, 16)};
    case 31: return (Encoding){FORMAT_SOPP, bits(word, 22, 16)};
    default: return (Encoding){FORMAT_SOPK, bits(word, 27, 23)};
    }
}

bool decode_scalar(const Decoder *decoder, const Words words, Inst *inst) {
    const uint32_t word = words[0];
    const Encoding encoding = scalar_encoding(word);
    if (!start_inst(inst, decoder->opcodes[encoding.format][encoding.number], encoding.format, 4))
        return false;
    Codes codes = {[ROLE_DST] = bits(word, 22, 16), [ROLE_SRC0] = bits(word, 7, 0), [ROLE_SRC1] = bits(word, 15, 8)};
    if (encoding.format == FORMAT_SOPK || encoding.format == FORMAT_SOPP) {
        take_immediate(word, inst);
        codes[ROLE_SRC0] = inst_info(inst)->traits & LITERAL_SRC0 ? CONSTANT_LITERAL : codes[ROLE_DST];
    } else if (inst->opcode == OP_S_SET_GPR_IDX_ON) {
        inst->immediate = codes[ROLE_SRC1];
    }
    use_template(decoder, inst);
    return bind_operands(decoder, words, codes, inst);
}
