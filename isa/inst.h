/* The one instruction form. Every reader makes it, and nothing after the readers knows where it came from. */
#pragma once

#include "base/array.h"
#include "isa/opcodes/opcode.h"
#include "isa/registers.h"

/* An instruction has at most one operand in each role, ROLE_IMPLICIT apart. Operands come in the order of their roles.
 *
 * - Sources are in the order of the assembly text, so the K of madmk and madak is a literal source of a * b + c.
 * - Where a short encoding fixes a result, carry or mask to VCC, it has the role that it has in VOP3.
 * - SOPK's register is DST where it is written and SRC0 where it is only read. s_setreg_imm32's SRC0 is the literal.
 * - An atomic that returns has both DATA and DST. A transfer between memory and LDS has neither.
 * - A global or scratch saddr is BASE. The VGPR of ds_swizzle is ADDRESS, and that of ds_gws_* is DATA.
 * - An image's ADDRESS is the registers that it surely reads. operand_unsure_count gives those that it may read too.
 * - An interpolation's I or J is SRC0. An export has SRCn for each enabled channel n; a compressed one names the
 *   register that holds that half.
 * - A source that is worked out from other state, such as src_shared_base, counts as one register whatever its type.
 * - A v_mad_mix or v_fma_mix source is TYPE_F32 or TYPE_F16, as op_sel_hi says, and its neg_hi is OPERAND_ABS. */
typedef enum Role {
    ROLE_DST,  /* the result, in whichever file: a compare's mask, v_readlane's SGPR, loaded data, an atomic's return */
    ROLE_SDST, /* a second, scalar result: a carry, v_div_scale's flag */
    ROLE_SRC0, /* matrix A; an export's first value */
    ROLE_SRC1, /* matrix B; a lane select */
    ROLE_SRC2, /* matrix C; a carry-in; v_cndmask's mask. v_mac, v_fmac, v_dot2c and SMFMAC repeat their DST here */
    ROLE_SRC3, /* an export's last value; the scale of A; SMFMAC's index */
    ROLE_SRC4, /* the scale of B */
    ROLE_ADDRESS, /* the address VGPRs of a memory instruction */
    ROLE_DATA,    /* stored data, or an atomic's operands */
    ROLE_DATA1,   /* a DS instruction's second data */
    ROLE_BASE,    /* scalar base address, or buffer or image descriptor */
    ROLE_SAMPLER,
    ROLE_OFFSET,   /* soffset */
    ROLE_IMPLICIT, /* a register that the opcode fixes and no other role names: EXEC, SCC, M0, VCC, FLAT_SCRATCH */
} Role;

typedef enum OperandFlag {
    OPERAND_READ = 1 << 0, /* with OPERAND_WRITE where the old value matters: s_addk, v_writelane, v_swap, d16 loads */
    OPERAND_WRITE = 1 << 1,
    OPERAND_NEG = 1 << 2, /* neg_lo of a packed operand */
    OPERAND_ABS = 1 << 3,
    OPERAND_SEXT = 1 << 4,
    OPERAND_NEG_HI = 1 << 5,
    OPERAND_MASK = 1 << 6, /* read as one bit a lane: a carry-in, v_cndmask's mask */
    /* With READ and WRITE: the old value is no input, and is read only in that some of it may stay. d16 loads,
     * UNUSED_PRESERVE, DPP that may skip lanes, op_sel into the high half, v_writelane, s_cmov. */
    OPERAND_MERGE = 1 << 7,
} OperandFlag;

/* The encoding's numbers for constants. Those from 128 to 248 are inline constants. */
enum { CONSTANT_ZERO = 128, CONSTANT_LITERAL = 255 };

typedef struct Operand {
    Reg reg;       /* the first register, or the constant's number */
    uint8_t count; /* registers; 0 for a constant */
    uint8_t role;  /* Role */
    uint8_t type;  /* DataType */
    uint8_t flags; /* OperandFlag */
} Operand;

typedef enum InstFlag {
    INST_SDWA = 1 << 0,
    INST_DPP = 1 << 1,
    INST_CLAMP = 1 << 2,
    INST_GLC = 1 << 3,   /* sc0 from gfx942 on */
    INST_SLC = 1 << 4,   /* nt */
    INST_SCC = 1 << 5,   /* sc1 */
    INST_OFFEN = 1 << 6, /* a buffer or scratch instruction has an offset in a VGPR */
    INST_IDXEN = 1 << 7,
    INST_ADDR64 = 1 << 8,
    INST_LDS = 1 << 9, /* data moves between memory and LDS, by the `lds` bit or by the opcode */
    INST_TFE = 1 << 10,
    INST_GDS = 1 << 11,
    INST_RETURN = 1 << 12,           /* MIR says that this jump is a return or a tail call */
    INST_INLINE_ASSEMBLY = 1 << 13,  /* between ;;#ASMSTART and ;;#ASMEND */
    INST_KILL = 1 << 14,             /* made from an SI_KILL pseudo */
    INST_SCALAR_ADDRESS = 1 << 15,   /* SMEM has an soffset; GLOBAL or SCRATCH has an saddr */
    INST_IMMEDIATE_OFFSET = 1 << 16, /* SMEM has an immediate offset, even one of 0 */
    INST_FOLLOW_ON = 1 << 17,        /* a later part of one MIR pseudo: it has no wait state of its own */
} InstFlag;

typedef enum Select { SEL_BYTE0, SEL_BYTE1, SEL_BYTE2, SEL_BYTE3, SEL_WORD0, SEL_WORD1, SEL_DWORD } Select;
typedef enum Unused { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE } Unused;

enum { MAX_OPERANDS = 8 };

typedef struct Inst {
    uint64_t address;
    uint64_t target;  /* where a direct branch or call goes */
    uint32_t literal; /* the value of CONSTANT_LITERAL, as encoded */
    /* simm16, sign-extended for IMMEDIATE_SIGNED and branches; s_set_gpr_idx_on's mode; a memory instruction's
     * offset in bytes, or offset1 << 8 | offset0 for a DS pair. */
    int32_t immediate;
    uint32_t flags;  /* InstFlag */
    uint16_t opcode; /* Opcode */
    uint8_t format;  /* Format, as encoded: FORMAT_VOP3 for an _e64 form */
    uint8_t size;    /* bytes to the next instruction */
    uint8_t omod;
    uint8_t op_sel, op_sel_hi; /* bit N for source N; bit 3 of op_sel for the result; bits 0 and 1 for scales */
    uint8_t operand_count;
    union {
        struct {
            uint8_t dst_sel, dst_unused, src_sel[2];
        } sdwa;
        struct {
            uint16_t control;
            uint8_t row_mask, bank_mask;
            bool bound_ctrl;
        } dpp;
        struct {
            uint8_t cbsz, abid, blgp; /* from gfx942 on, an f64 product's blgp negates A, B and C */
        } matrix;
        struct {
            uint8_t attribute, channel, parameter;
            bool high;
        } interp;
        struct {
            uint8_t data_format, number_format;
        } typed;
        struct {
            uint8_t dmask;
            bool unorm, da, r128, a16, lwe, d16;
            uint8_t unsure_addresses; /* registers after those of ADDRESS that only some kinds of image read */
        } image;
        struct {
            uint8_t target, enable;
            bool compressed, done, valid_mask;
        } export;
        uint8_t truth_table; /* v_bitop3 */
        uint8_t probe_mode;  /* s_atc_probe */
    };
    Operand operands[MAX_OPERANDS]; /* every register read or written, MODE apart; `off` is no operand */
} Inst;

typedef ARRAY(Inst) InstList;

#define FOR_EACH_OPERAND(operand, inst)                                                                                \
    for (const Operand *operand = (inst)->operands; operand < (inst)->operands + (inst)->operand_count; operand++)

static inline bool operands_overlap(const Operand *a, const Operand *b) {
    return a->reg < b->reg + b->count && b->reg < a->reg + a->count;
}

/* How many registers after the operand's own the instruction may read through it. */
static inline unsigned operand_unsure_count(const Inst *inst, const Operand *operand) {
    return inst->format == FORMAT_MIMG && operand->role == ROLE_ADDRESS ? inst->image.unsure_addresses : 0;
}

/* The operand that writes the register, or NULL. */
static inline const Operand *inst_writing(const Inst *inst, Reg reg) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->flags & OPERAND_WRITE && (unsigned)(reg - operand->reg) < operand->count)
            return operand;
    return NULL;
}

static inline bool inst_writes_exec(const Inst *inst) {
    return inst_writing(inst, REG_EXEC) || inst_writing(inst, REG_EXEC + 1);
}

static inline const OpInfo *inst_info(const Inst *inst) {
    return &op_table[inst->opcode];
}

/* NULL where the instruction has none. */
static inline const Operand *inst_operand(const Inst *inst, Role role) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->role == role)
            return operand;
    return NULL;
}

/* The bits that a constant operand gives as its type. A 16-bit or packed constant gives what the hardware puts in the
 * 32-bit source. */
uint64_t constant_bits(const Inst *inst, const Operand *operand);

/* How many wait states the instruction is worth to those around it. */
unsigned inst_wait_states(const Target *target, const Inst *inst);

typedef enum MatrixClass { MATRIX_XDL, MATRIX_SGEMM, MATRIX_DGEMM } MatrixClass;

typedef struct MatrixShape {
    uint8_t m, n, k, blocks;
    uint8_t a_type, b_type, d_type; /* DataType; for f8f6f4, as cbsz and blgp choose */
    uint8_t class;                  /* MatrixClass */
    uint8_t passes;
    bool sparse;
} MatrixShape;

/* Of an OPF_MATRIX instruction. */
MatrixShape matrix_shape(const Target *target, const Inst *inst);
