/* Vector operations. A kernel works out one lane's expression on 64 lanes; everything around it is shared.
 *
 * The operands' types say what a kernel sees. A 16-bit integer arrives extended to 32 bits and an f16 as an f32, with
 * every modifier applied, and the result goes back the same way. A packed operation runs its kernel once for each
 * half, unless that takes BOTH_HALVES. So most 16-bit and packed operations use the kernel of their 32-bit kin. */
#pragma once

#include "sim/exec/op.h"

typedef enum SemanticTrait {
    ROUNDS = 1 << 0,       /* as MODE says; the rest run with the host's rounding at nearest */
    RAW = 1 << 1,          /* floats come and go as bits: not widened, flushed, scaled or clamped */
    FLUSHES = 1 << 2,      /* denormals count as zero whatever MODE says; for f32 the kernel sees to that */
    KEEPS_INPUTS = 1 << 3, /* denormal sources are never flushed */
    CHOOSES = 1 << 4,      /* min, max and med3: they tell signalling NaNs apart, and before gfx9 flush nothing */
    HIGH_HALF = 1 << 5,    /* the result goes there */
    TRUTH_TABLE = 1 << 6,  /* `flags` is Inst.truth_table */
    INDEXED_FROM = 1 << 7, /* M0 is added to the source's register number */
    INDEXED_TO = 1 << 8,   /* and to the result's */
    BOTH_HALVES = 1 << 9,  /* a packed operation's kernel takes and gives both at once */

    /* A result lane is unset where a source's is, a low dword going by the low dwords alone. These narrow that. */
    BY_BIT = 1 << 10,    /* only if flipping the unset bits changes it */
    BY_HALVES = 1 << 11, /* only if that changes both of its halves */
    ADDS_C = 1 << 12,    /* with BY_BIT: the last source counts whatever the others are */
    SELECTS = 1 << 13,   /* by the source that `flags` picks */
    COPIES = 1 << 14,    /* each dword by its own source */
    PACKS_A = 1 << 15,   /* these sources fill separate parts of it: only if all of them are unset */
    PACKS_B = 1 << 16,
    PACKS_C = 1 << 17,
    PACKS_AB = PACKS_A | PACKS_B,
    PACKS_AC = PACKS_A | PACKS_C,
} SemanticTrait;

typedef struct Semantic {
    LaneKernel *kernel;
    unsigned traits; /* SemanticTrait */
    uint32_t flags;  /* what the kernel is given where no lane mask comes in */
} Semantic;

/* The kernel is NULL where semantics/ has no row for the instruction. */
Semantic semantic_find(const Inst *inst, VectorPath path);

/* Prepares a VALU operation of up to three sources, none wider than four dwords, to run `semantic`. */
void vector_prepare(Op *op, const OpContext *context, Semantic semantic);

/* Lane reads and writes, swaps, and v_nop. False for any other. */
bool cross_lane_prepare(Op *op, const OpContext *context);
