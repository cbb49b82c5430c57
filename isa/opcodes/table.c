/* Builds op_table from the rows in table/, and defines the words that they use. */
#include "isa/opcodes/opcode.h"

#define SPAN(first, last) ISA_SPAN(ISA_GFX##first, ISA_GFX##last)
#define ALL SPAN(6, 950)
#define FROM(first) SPAN(first, 950)
#define UNTIL(last) SPAN(6, last)
#define JUST(only) SPAN(only, only)

#define REGS(type, count) SHAPE(TYPE_##type, count)
enum {
    NONE = 0,
    U16 = REGS(U16, 1),
    I16 = REGS(I16, 1),
    F16 = REGS(F16, 1),
    BF16 = REGS(BF16, 1),
    U32 = REGS(U32, 1),
    I32 = REGS(I32, 1),
    F32 = REGS(F32, 1),
    U64 = REGS(U64, 2),
    I64 = REGS(I64, 2),
    F64 = REGS(F64, 2),
    V2I16 = REGS(V2I16, 1),
    V2F16 = REGS(V2F16, 1),
    V2BF16 = REGS(V2BF16, 1),
    V2F32 = REGS(V2F32, 2),
    MASK = U64 | SHAPE_MASK,
};

enum { BITS_U8 = 8, BITS_I8 = 8, BITS_FP8 = 8, BITS_BF8 = 8 };
enum { BITS_U16 = 16, BITS_I16 = 16, BITS_F16 = 16, BITS_BF16 = 16 };
enum { BITS_U32 = 32, BITS_I32 = 32, BITS_F32 = 32, BITS_XF32 = 32, BITS_U64 = 64, BITS_F64 = 64 };

enum { NO = 0 }; /* the number in a generation that lacks the instruction */
enum { D16_HI = ACCESS_D16 | ACCESS_HIGH_HALF, PAIR_ST64 = ACCESS_PAIR | ACCESS_STRIDE64 };

#define SIGNATURE(...) .shapes = {__VA_ARGS__}
#define OP(symbol, unit_, format_, old, new, where, signature, ...)                                                    \
    [OP_##symbol] = {.name = #symbol,                                                                                  \
                     .unit = UNIT_##unit_,                                                                             \
                     .format = FORMAT_##format_,                                                                       \
                     .numbers = {old, new},                                                                            \
                     .isas = where,                                                                                    \
                     SIGNATURE signature,                                                                              \
                     __VA_ARGS__},

const OpInfo op_table[OPCODE_COUNT] = {
    [OP_INVALID] = {"INVALID"},
    [OP_META] = {"META"},
    [OP_PSEUDO] = {"PSEUDO", .unit = UNIT_INTERNAL},
    [OP_INLINE_ASM] = {"INLINE_ASM", .unit = UNIT_VALU},
    [OP_EDGE] = {"EDGE", .flags = OPF_BRANCH | OPF_CONDITIONAL},
    [OP_UNREACHABLE] = {"UNREACHABLE"},
    [OP_UNEXPANDED_FLOW] = {"UNEXPANDED_FLOW"},
#include "isa/opcodes/table/all.def"
};
