/* What the decoders of the formats share: a target's look-up arrays, and the step from fields to operands. */
#pragma once

#include <string.h>

#include "isa/opcodes/names.h"
#include "isa/opcodes/operands.h"

/* A register field, widened to name any register: 0 to 255 as in a scalar source, then the VGPRs, then the AGPRs. */
enum {
    CODE_VCC = 106,
    CODE_SDWA = 249,
    CODE_DPP = 250,
    CODE_LDS_DIRECT = 254,
    CODE_V0 = REG_V0,
    CODE_A0 = REG_A0,
    CODE_COUNT = REG_COUNT
};

typedef uint16_t Codes[ROLE_IMPLICIT]; /* by Role */

typedef struct CodeMeaning {
    Reg reg;
    uint8_t room; /* how many registers an operand that starts here can have; 0 for what is not plain registers */
    uint8_t kind; /* CodeKind */
} CodeMeaning;

typedef enum CodeKind { CODE_IS_NOTHING, CODE_IS_REGISTER, CODE_IS_CONSTANT, CODE_IS_DERIVED } CodeKind;

/* An opcode's operands when it has no flags or modifiers. */
typedef struct OperandTemplate {
    Operand operands[MAX_OPERANDS];
    uint8_t count;
} OperandTemplate;

/* All VALU instructions are looked up by their VOP3 number, where these formats start. */
enum { VOP3_NUMBERS = 1024, VOP3P_IN_VOP3 = 896, VINTRP_IN_VOP3 = 624, NUMBERS = 256 };

typedef struct Decoder {
    Target target;
    bool is_old;        /* gfx6 or gfx7, whose encodings differ from all later ones */
    bool has_agpr_data; /* memory instructions can name AGPRs */
    unsigned vop1_in_vop3;
    uint16_t valu_opcodes[VOP3_NUMBERS];
    uint16_t opcodes[FORMAT_EXP + 1][NUMBERS]; /* of the other formats */
    CodeMeaning codes[CODE_COUNT];
    OperandTemplate templates[OPCODE_COUNT];
} Decoder;

/* Built on first use and kept. Safe from any thread. */
const Decoder *decoder_for(const Target *target);

/* The words of an instruction. Past the end of the code they are 0. */
enum { MAX_WORDS = 4 };
typedef uint32_t Words[MAX_WORDS];

/* Each gets an instruction that is zero but for its address, and returns false for what is none. */
bool decode_scalar(const Decoder *decoder, const Words words, Inst *inst);
bool decode_short_vector(const Decoder *decoder, const Words words, Inst *inst);
bool decode_long_vector(const Decoder *decoder, const Words words, Inst *inst);
bool decode_interpolation(const Decoder *decoder, const Words words, Inst *inst);
bool decode_export(const Decoder *decoder, const Words words, Inst *inst);
bool decode_smrd(const Decoder *decoder, const Words words, Inst *inst);
bool decode_smem(const Decoder *decoder, const Words words, Inst *inst);
bool decode_data_share(const Decoder *decoder, const Words words, Inst *inst);
bool decode_buffer(const Decoder *decoder, const Words words, Inst *inst);
bool decode_typed_buffer(const Decoder *decoder, const Words words, Inst *inst);
bool decode_image(const Decoder *decoder, const Words words, Inst *inst);
bool decode_flat(const Decoder *decoder, const Words words, Inst *inst);

/* Bits `high` down to `low`, as the manuals write fields. */
static inline unsigned bits(uint32_t word, unsigned high, unsigned low) {
    return word >> low & ((2u << (high - low)) - 1);
}

static inline unsigned bit(uint32_t word, unsigned index) {
    return word >> index & 1;
}

static inline bool start_inst(Inst *inst, Opcode opcode, Format format, unsigned size) {
    inst->opcode = opcode;
    inst->format = format;
    inst->size = size;
    return opcode != OP_INVALID;
}

static inline void use_template(const Decoder *decoder, Inst *inst) {
    const OperandTemplate *template = &decoder->templates[inst->opcode];
    memcpy(inst->operands, template->operands, sizeof inst->operands);
    inst->operand_count = template->count;
}

/* The rest of bind_operands: an operand that is not plain registers. */
bool bind_unusual(const Decoder *decoder, const Words words, unsigned code, Operand *operand, Inst *inst);

/* Gives the laid-out operands their registers, and takes the literal if one of them is that. */
static inline bool bind_operands(const Decoder *decoder, const Words words, const Codes codes, Inst *inst) {
    Operand *const end = inst->operands + inst->operand_count;
    for (Operand *operand = inst->operands; operand < end && operand->role != ROLE_IMPLICIT; operand++) {
        const unsigned code = codes[operand->role], count = operand->count;
        const CodeMeaning meaning = decoder->codes[code];
        operand->reg = meaning.reg;
        if (count > meaning.room && !bind_unusual(decoder, words, code, operand, inst))
            return false;
    }
    return true;
}
