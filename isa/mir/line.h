/* One instruction of a function's body, taken apart with no regard to what it means. */
#pragma once

#include "base/array.h"
#include "isa/mir/slice.h"
#include "isa/registers.h"

typedef enum MirKind {
    MIR_REGISTER,
    MIR_NUMBER,
    MIR_BLOCK, /* %bb.N */
    MIR_STACK, /* %stack.N */
    MIR_FIXED_STACK,
    MIR_SYMBOL,  /* @name + N, or &"text" */
    MIR_VIRTUAL, /* %N or %name */
    MIR_NO_REGISTER,
    MIR_UNKNOWN,
} MirKind;

typedef enum MirPart { PART_WHOLE, PART_LOW, PART_HIGH } MirPart;

typedef struct MirOperand {
    Slice text;    /* without its flags; of a symbol, the bare name */
    int64_t value; /* the N above */
    MirKind kind;
    MirPart part; /* _lo16 and _hi16; .sub0 and .sub1; the half of a symbol's distance that a relocation takes */
    Reg reg;
    uint8_t count;
    bool defines;
} MirOperand;

typedef ARRAY(MirOperand) MirOperands;

typedef struct MirLine {
    Slice opcode;
    MirOperands operands; /* results first */
    size_t listed;        /* how many of them are not implicit */
    Slice rest;           /* from the first implicit operand on */
} MirLine;

/* Reuses `line`. Register masks, memory operands and debug information are left out. False if there is no opcode. */
bool mir_line_parse(Slice text, MirLine *line);

/* Appends the implicit operands, which are a third of most lines and seldom wanted. */
void mir_line_add_implicit(MirLine *line);

void mir_line_clear(MirLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MirLine, mir_line_clear)

/* Appends "$vgpr2_vgpr3". Only for numbered registers. */
void mir_register_print(GString *out, Reg first, unsigned count);
