/* The opcode table: a row for each instruction, whatever its encodings and its names on other targets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "isa/target.h"

/* OP_ and the mnemonic in upper case. Where targets differ, the name is the newest target's. */
typedef enum Opcode {
    OP_INVALID, /* bytes that are no instruction of the target */

    /* What MIR has and machine code does not. */
    OP_META,            /* emits nothing: KILL, IMPLICIT_DEF, debug values, WAVE_BARRIER, empty inline assembly */
    OP_PSEUDO,          /* will emit something that has no effect here: ATOMIC_FENCE */
    OP_INLINE_ASM,      /* an unknown VALU with the listed operands, and no wait state */
    OP_EDGE,            /* emits nothing; control may go on, or to `target` */
    OP_UNREACHABLE,     /* emits nothing; control does not go on */
    OP_UNEXPANDED_FLOW, /* emits nothing; marks an SI_IF or the like that is left in lowered code */

#define OP(name, ...) OP_##name,
#include "isa/opcodes/table/all.def"
#undef OP

    OPCODE_COUNT
} Opcode;

typedef enum Format {
    FORMAT_NONE, /* MIR only */
    FORMAT_SOP1,
    FORMAT_SOP2,
    FORMAT_SOPK,
    FORMAT_SOPC,
    FORMAT_SOPP,
    FORMAT_SMEM, /* SMRD too */
    FORMAT_VOP1,
    FORMAT_VOP2,
    FORMAT_VOPC,
    FORMAT_VOP3,
    FORMAT_VOP3P,
    FORMAT_VINTRP,
    FORMAT_DS,
    FORMAT_MUBUF,
    FORMAT_MTBUF,
    FORMAT_MIMG,
    FORMAT_FLAT,
    FORMAT_GLOBAL,
    FORMAT_SCRATCH,
    FORMAT_EXP,
} Format;

typedef enum Unit {
    UNIT_NONE,     /* emits no code */
    UNIT_SALU,     /* SOP1, SOP2, SOPK and SOPC, less the jumps */
    UNIT_BRANCH,   /* branches, calls, jumps, s_endpgm */
    UNIT_INTERNAL, /* the rest of SOPP: s_nop, s_waitcnt, s_barrier, s_sendmsg */
    UNIT_SMEM,
    UNIT_VALU, /* every v_*: matrix, interpolation and lane operations too */
    UNIT_VMEM,
    UNIT_LDS,
    UNIT_EXPORT,
    UNIT_COUNT
} Unit;

typedef enum OpFlag {
    /* Control flow. */
    OPF_BRANCH = 1 << 0,      /* goes to `target` */
    OPF_CONDITIONAL = 1 << 1, /* or goes on */
    OPF_CALL = 1 << 2,        /* s_swappc_b64, s_call_b64 */
    OPF_INDIRECT = 1 << 3,    /* the address is in registers: s_setpc_b64, s_swappc_b64, s_rfe_b64 */
    OPF_END = 1 << 4,         /* s_endpgm and its kin */
    /* Memory. One of the first three where there is an Access: not for cache operations, ds_append or ds_permute. */
    OPF_LOAD = 1 << 5,
    OPF_STORE = 1 << 6,
    OPF_ATOMIC = 1 << 7,
    OPF_SAMPLER = 1 << 8,
    OPF_GWS = 1 << 9, /* ds_gws_*, ds_ordered_count */
    /* Classes of VALU operation. */
    OPF_TRANS = 1 << 10,
    OPF_DOT = 1 << 11,
    OPF_MATRIX = 1 << 12, /* MFMA and SMFMAC: see matrix_shape */
    OPF_INTERP = 1 << 13,
    OPF_CMPX = 1 << 14,
    OPF_PACKED = 1 << 15, /* v_pk_* */
} OpFlag;

/* VALU operations that take the same time as each other on every machine. */
typedef enum Rate {
    RATE_FULL,
    RATE_FMA32,
    RATE_CONVERT32,
    RATE_TRANS32,  /* f16 too */
    RATE_MUL32,    /* v_mul_lo, v_mul_hi, v_mad_u64_u32 */
    RATE_DIVIDE32, /* v_div_scale, v_div_fmas, v_div_fixup, v_qsad, v_mqsad */
    RATE_SWAP,
    RATE_INT64, /* shifts and compares */
    RATE_ADD64, /* f64 add, min, max, convert, round, ldexp */
    RATE_FMA64, /* f64 mul, fma, div_fmas */
    RATE_TRANS64,
    RATE_ACCVGPR_WRITE,
    RATE_COUNT
} Rate;

typedef enum AtomicKind {
    ATOMIC_NONE,
    ATOMIC_SWAP,
    ATOMIC_CMPSWAP,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_RSUB,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MSKOR,
    ATOMIC_INC,
    ATOMIC_DEC,
    ATOMIC_WRAP,
    ATOMIC_CONDXCHG,
} AtomicKind;

typedef enum DataType {
    TYPE_NONE,
    TYPE_U8,
    TYPE_I8,
    TYPE_U16,
    TYPE_I16,
    TYPE_F16,
    TYPE_BF16,
    TYPE_U32, /* untyped bits too */
    TYPE_I32,
    TYPE_F32,
    TYPE_U64,
    TYPE_I64,
    TYPE_F64,
    TYPE_V2I16,
    TYPE_V2F16,
    TYPE_V2BF16,
    TYPE_V2F32,
    TYPE_XF32,
    TYPE_FP8,
    TYPE_BF8,
    TYPE_FP6,
    TYPE_BF6,
    TYPE_FP4,
} DataType;

typedef enum AccessFlag {
    ACCESS_D16 = 1 << 0,       /* the data is half a register, or 16-bit components */
    ACCESS_HIGH_HALF = 1 << 1, /* _d16_hi */
    ACCESS_FORMAT = 1 << 2,    /* converted through a buffer format */
    ACCESS_PAIR = 1 << 3,      /* ds_read2, ds_write2, ds_wrxchg2 */
    ACCESS_STRIDE64 = 1 << 4,
    ACCESS_ADDTID = 1 << 5,
    ACCESS_SRC2 = 1 << 6,       /* ds_*_src2_*: the operand is in LDS too */
    ACCESS_TRANSPOSE = 1 << 7,  /* ds_read_*_tr_* */
    ACCESS_DESCRIPTOR = 1 << 8, /* s_buffer_* */
    ACCESS_SCRATCH = 1 << 9,    /* s_scratch_* */
} AccessFlag;

/* What a load, store or atomic moves for each lane and address. */
typedef struct Access {
    uint8_t type;   /* DataType of one element; signed where a load extends the sign or an atomic compares so */
    uint8_t count;  /* elements, or format components */
    uint8_t atomic; /* AtomicKind */
    uint16_t flags; /* AccessFlag */
} Access;

/* What an instruction does with its operands beyond reading the sources and writing the result. */
typedef enum Trait {
    READS_SCC = 1 << 0,
    WRITES_SCC = 1 << 1,
    READS_VCC = 1 << 2,
    READS_EXEC = 1 << 3, /* a vector instruction does so without saying */
    UPDATES_EXEC = 1 << 4,
    IGNORES_EXEC = 1 << 5,
    READS_M0 = 1 << 6,
    UPDATES_M0 = 1 << 7,
    READS_DST = 1 << 8,
    MERGES_DST = 1 << 9,   /* some of the old result stays */
    ACCUMULATES = 1 << 10, /* the third source is the result */
    SWAPS = 1 << 11,
    CARRY_OUT = 1 << 12,
    SCALAR_DST = 1 << 13,
    AGPR_DST = 1 << 14,
    AGPR_SRC = 1 << 15,
    LITERAL_SRC0 = 1 << 16, /* this source is always the word after the instruction */
    LITERAL_SRC1 = 1 << 17,
    LITERAL_SRC2 = 1 << 18,
    NO_VOP3 = 1 << 19,
    HAS_OP_SEL = 1 << 20,
    MIXED = 1 << 21, /* op_sel_hi chooses between f32 and f16, and neg_hi means abs */
    SPARSE = 1 << 22,
    CHOSEN_TYPES = 1 << 23,
    SCALED = 1 << 24,
    MOVES_LDS = 1 << 25,
    GATHERS = 1 << 26,     /* four results whatever dmask says */
    PLACES_BYTE = 1 << 27, /* bits 3:2 of op_sel choose a byte of the result */
    WHOLE_DST = 1 << 28,   /* SDWA selects only from the source */
    HAS_TRUTH_TABLE = 1 << 29,
} Trait;

/* What an image instruction's address registers hold besides its coordinates. */
typedef enum AddressPart {
    WITH_OFFSET = 1 << 0,
    WITH_BIAS = 1 << 1,
    WITH_COMPARE = 1 << 2,
    WITH_SLOPES = 1 << 3,
    WITH_LEVEL = 1 << 4, /* a mip level, a level of detail, or a clamp on it */
    NO_COORDINATES = 1 << 5,
} AddressPart;

/* What a 16-bit immediate means. */
typedef enum ImmediateKind {
    IMMEDIATE_NONE,
    IMMEDIATE_SIGNED,
    IMMEDIATE_UNSIGNED,
    IMMEDIATE_NUMBER,
    IMMEDIATE_OPTIONAL, /* a number that is not shown when it is 0 */
    IMMEDIATE_BRANCH,
    IMMEDIATE_HWREG,
    IMMEDIATE_WAITCNT,
    IMMEDIATE_MESSAGE,
    IMMEDIATE_GPR_INDEX,
    IMMEDIATE_SWIZZLE,
} ImmediateKind;

/* An operand's DataType in the low byte, and above it its number of registers. 0 where there is no operand. */
typedef uint16_t Shape;
enum { SHAPE_MASK = 1 << 15 }; /* one bit a lane */
#define SHAPE(type, count) ((count) << 8 | (type))

static inline DataType shape_type(Shape shape) {
    return shape & 0xff;
}

static inline unsigned shape_count(Shape shape) {
    return (shape & ~SHAPE_MASK) >> 8;
}

/* Every VOP2 instruction has a VOP3 number too, this much higher. */
enum { VOP2_IN_VOP3 = 256 };

typedef struct OpInfo {
    const char *name; /* in upper case, as in the Opcode; opcode_name gives the mnemonic */
    uint32_t flags;   /* OpFlag */
    uint8_t unit;     /* Unit */
    uint8_t rate;     /* Rate */
    Access access;
    uint32_t traits;     /* Trait */
    uint8_t format;      /* Format: the shortest, from gfx8 on */
    uint8_t immediate;   /* ImmediateKind */
    IsaSet isas;         /* where it exists */
    uint16_t numbers[2]; /* on gfx6 and gfx7, and from gfx8 on */
    Shape shapes[4];     /* the result, then the sources */
    struct {
        uint8_t m, k, blocks, passes;
    } matrix;
    uint8_t address_parts; /* AddressPart */
} OpInfo;

extern const OpInfo op_table[OPCODE_COUNT];
