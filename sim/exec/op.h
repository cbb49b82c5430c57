/* An instruction made ready to run: a handler, and operands resolved once. */
#pragma once

#include "sim/alu/alu_op.h"
#include "sim/exec/wave.h"
#include "sim/memory/memory_op.h"

typedef struct Code Code;
typedef struct WatchStep WatchStep;

typedef void Handler(Wave *wave, const Op *op);

/* Read-only while it runs, so that threads share it. All the operations of a dispatch lie in one array. */
struct Op {
    Handler *run;
    const Inst *inst;
    const WatchStep *watched; /* NULL if no hazard rule can touch it */
    uint32_t position;        /* the wait states of all the operations before it in the array */
    bool is_private;          /* it touches only the wave's registers, and observes nothing */
    bool follows_pixels;      /* it is in a pixel shader */
    union {
        AluOp alu;
        MemoryOp memory;
        struct {
            const Op *target; /* of a direct jump; NULL where there is no code */
            const Code *code;
        } flow;
        const Op *guarded; /* the operation proper, behind a check that few programs need */
    };
};

/* What preparing an operation may depend on. */
typedef struct OpContext {
    const Target *target;
    VectorPath path;
    unsigned vgpr_count, agpr_count; /* what Wave.vector has room for; no operand lies beyond */
    bool indexes_registers;          /* GPR indexing may be on */
    bool pixel;
    Code *code;
} OpContext;

static inline bool context_has_register(const OpContext *context, Reg reg) {
    return reg < SCALAR_REG_COUNT || (reg >= REG_V0 && reg < REG_V0 + context->vgpr_count) ||
           (reg >= REG_A0 && reg < REG_A0 + context->agpr_count);
}

/* Zeroed memory, aligned as Lanes, that lasts as long as the operations. */
void *op_allocate(const OpContext *context, size_t size);

/* Each takes an operation that is zero but for `inst`, and sets `run`, `is_private` and its own part of the union.
 * False if the opcode has no semantic there.
 *
 * alu_prepare: UNIT_SALU and UNIT_VALU with s_set_gpr_idx_* and s_setvskip; not s_getreg, s_setreg and s_getpc.
 * matrix_prepare: OPF_MATRIX, OPF_DOT, and conversions to or from 8-, 6- and 4-bit floats or with a scale.
 * memory_prepare: UNIT_SMEM (not s_memtime and s_memrealtime), UNIT_VMEM, UNIT_LDS, UNIT_EXPORT and OPF_INTERP.
 * control_prepare: the rest. */
bool alu_prepare(Op *op, const OpContext *context);
bool matrix_prepare(Op *op, const OpContext *context);
bool memory_prepare(Op *op, const OpContext *context);
bool control_prepare(Op *op, const OpContext *context);
