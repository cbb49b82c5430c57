/* LLVM's pseudo-instructions, as the machine instructions that they stand for. */
#pragma once

#include "isa/mir/slice.h"

typedef enum PseudoKind {
    PSEUDO_META,     /* emits nothing */
    PSEUDO_OPAQUE,   /* emits something with no effect that gcnsim models */
    PSEUDO_EXPANDED, /* see `expansion` */
    PSEUDO_FLOW,     /* the same, and it should be gone once control flow is lowered */
    PSEUDO_INDEXED,  /* as PSEUDO_EXPANDED, with %1 cut down to the subregister that the last operand numbers */
    PSEUDO_SET_INACTIVE,
    PSEUDO_COPY,
    PSEUDO_SPILL,
    PSEUDO_KILL_COMPARE,
    PSEUDO_INLINE_ASM,
} PseudoKind;

typedef struct Pseudo {
    const char *name; /* a glob */
    PseudoKind kind;
    /* Lines of MIR. %N is the pseudo's Nth operand, results first; %bb.0 is the last line; $tma is free. */
    const char *expansion;
    uint32_t flags; /* InstFlag */
} Pseudo;

/* NULL where it is none. Slow: keep the result. */
const Pseudo *pseudo_find(const char *name);
