/* What --stale keeps for a wave. */
#pragma once

#include "sim/exec/code.h"
#include "sim/stale/stale.h"

/* The wave's instructions are numbered from 1 as they are executed. */
typedef struct Past {
    uint64_t writer, writer_before;
    uint64_t late_reader;        /* the one that sees what was written after it */
    uint32_t values[WAVE_LANES]; /* what `writer` overwrote */
} Past;

/* A register that has another value for a moment. */
typedef struct Loan {
    Reg reg;
    LaneMask kept_lanes;  /* those in which the borrower's own result stands */
    uint64_t late_writer; /* if its own value is a result that lands after the borrower's; else 0 */
    uint32_t owned[WAVE_LANES], lent[WAVE_LANES];
} Loan;

/* What a load to LDS overwrote. */
typedef struct LdsPast {
    uint64_t ticket;
    uint32_t address, size;
    uint8_t *bytes;
    uint8_t *owned; /* while LDS has those again, what it had; else NULL */
} LdsPast;

typedef struct Stale {
    const Code *code;
    const Op *op; /* whose handler is running, or NULL */
    uint64_t count;
    uint64_t *latest; /* for each operation, its number when it was last executed */
    Past *pasts;      /* for each scalar register, and then for each of Wave.vector */

    ARRAY(const Inst *) causes; /* for the instruction that is being issued */
    ARRAY(Loan) loans;
    ARRAY(const Op *) repeats;

    ARRAY(LdsPast) lds_pasts; /* oldest first */
    bool keeps_log;
    SubstitutionList log;
} Stale;

static inline bool has_register(const Stale *stale, Reg reg) {
    return context_has_register(&stale->code->context, reg);
}

static inline Past *past_of(const Stale *stale, Reg reg) {
    return &stale->pasts[reg < REG_V0 ? reg : SCALAR_REG_COUNT + vector_index(reg, stale->code->context.vgpr_count)];
}

static inline uint32_t *values_of(Wave *wave, Reg reg) {
    return reg < REG_V0 ? &wave->scalar[reg]
                        : wave->vector[vector_index(reg, wave->stale->code->context.vgpr_count)].u32;
}

static inline size_t index_of(const Stale *stale, const Inst *inst) {
    return inst - stale->code->insts.items;
}

static inline bool inst_writes(const Inst *inst, Reg reg) {
    return inst_writing(inst, reg) ||
           (reg == REG_MODE && (inst->opcode == OP_S_SETVSKIP || inst_sets_mode(inst, UINT32_MAX)));
}

/* Gives the register these values for the next instruction. Afterwards it has its own again. */
Loan *stale_lend(Wave *wave, Reg reg, const uint32_t *values);

/* Lists the instruction under the report's approximations. */
void stale_admit_failure(Wave *wave, const Inst *consumer);

void stale_record(Stale *stale, SubstitutionKind kind, bool after, uint64_t number, const void *bytes, size_t size);
void stale_record_cause(Stale *stale, const Inst *producer);

/* Runs the handler of a load to LDS, and keeps what it overwrites. */
void stale_run_lds_load(Wave *wave, const Op *op, Handler *handler);

/* After the handler: the loads land. */
void stale_return_lds(Wave *wave);
void stale_forget_lds(Stale *stale, uint64_t proved);
