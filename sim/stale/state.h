/* What --stale keeps for a wave. Its instructions are numbered from 1 as they are executed. */
#pragma once

#include "sim/exec/code.h"
#include "sim/exec/results.h"
#include "sim/stale/stale.h"

enum { RESULT_QUEUE_COUNT = QUEUE_SMEM + 1 }; /* the queues that bring a result come first */

#define ALL_BITS UINT32_MAX

/* One instruction's result in one register. */
typedef struct Write {
    const Inst *inst;
    uint64_t number;                      /* of that instruction */
    uint64_t arrival;                     /* the same, unless it landed after a later one */
    uint64_t clock;                       /* the wave's wait states, up to its end */
    uint64_t tickets[RESULT_QUEUE_COUNT]; /* 0 where it is not in the queue */
    uint64_t missed_by;                   /* the last instruction that read the register without it */
    bool is_suspect;                      /* an instruction may come too early for it */
    LaneMask lanes;
    uint32_t before[WAVE_LANES]; /* what it overwrote */

    /* What the instruction that is being issued does to it. */
    uint32_t missed_bits;
    bool is_overtaken;
    uint8_t required; /* wait states, if it is overtaken */
} Write;

/* The writes of a register that may still matter, and at least the last. */
typedef struct Past {
    ARRAY(Write *) writes; /* oldest first */
    uint64_t forgotten;    /* the latest arrival of those that are no longer there */
    uint64_t late_reader;  /* the instruction that sees what was written after it */
} Past;

/* A result that was overtaken, and has yet to land. */
typedef struct Landing {
    Reg reg;
    Write write;      /* with the lanes that were overtaken */
    uint64_t beneath; /* the later instruction whose result is to stand over it, or 0 */
    uint32_t values[WAVE_LANES];
} Landing;

/* A register that has another value for a moment. */
typedef struct Loan {
    Reg reg;
    LaneMask kept_lanes; /* those in which the borrower's own result stands */
    uint32_t owned[WAVE_LANES], lent[WAVE_LANES];
} Loan;

typedef struct LdsWrite LdsWrite;

typedef struct Stale {
    const Code *code;
    const Op *op;          /* whose handler is running, or NULL */
    uint64_t count, clock; /* its number, and the wave's wait states up to its end */
    uint64_t *latest;      /* for each operation, its number when it was last executed; 0 if VSKIP passed over it */
    Past *pasts;           /* for each scalar register, and then for each of Wave.vector */
    ARRAY(Write *) spare_writes;
    ARRAY(Landing) landings; /* in the order in which they land, if they are due together */

    ARRAY(Reg) faulty; /* for the instruction that is being issued: the registers with a write that it is early for */
    ARRAY(Write *) fresh_writes;
    ARRAY(Loan) loans;
    ARRAY(const Inst *) repeats;
    bool touches_lds_writes;

    /* These are for the whole workgroup, and are kept by its first wave. */
    ARRAY(LdsWrite *) lds_writes; /* oldest first */
    bool has_late_lds, has_lost_lds;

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

static inline size_t size_of(Reg reg) {
    return reg < REG_V0 ? sizeof(uint32_t) : sizeof(Lanes);
}

static inline void copy_lanes(uint32_t *to, const uint32_t *from, LaneMask lanes) {
    FOR_EACH_ACTIVE_LANE (lane, lanes)
        to[lane] = from[lane];
}

static inline size_t index_of(const Stale *stale, const Inst *inst) {
    return inst - stale->code->insts.items;
}

static inline const Op *op_of(const Stale *stale, const Inst *inst) {
    return &stale->code->ops[index_of(stale, inst)];
}

static inline uint64_t latest_of(const Stale *stale, const Inst *inst) {
    return stale->latest[index_of(stale, inst)];
}

/* The wave's wait states up to this instruction, which it is issuing. */
static inline uint64_t clock_at(const Wave *wave, const Op *op) {
    return wave->clock_bias + op->position;
}

#define FOR_EACH_WRITE(write, past)                                                                                    \
    for (Write **write##_at = (past)->writes.items, *write;                                                            \
         (past)->writes.count && write##_at < (past)->writes.items + (past)->writes.count && (write = *write##_at);    \
         write##_at++)

/* stale.c */

void stale_record(Stale *stale, SubstitutionKind kind, bool after, uint64_t number, const void *bytes, size_t size);

/* `earlier` is the instruction with this number in `earlier_wave`. */
void stale_record_cause(Stale *stale, StaleEffect effect, const Wave *earlier_wave, const Inst *earlier,
                        uint64_t number, Reg reg, LaneMask lanes);

void stale_set_register(Wave *wave, Reg reg, const uint32_t *values, bool after);

/* Gives the register, for one execution, what it would hold without the writes that are missed. */
Loan *stale_lend(Wave *wave, Reg reg);
void stale_open_loans(Wave *wave, bool after);
void stale_close_loans(Wave *wave);

/* needs.c */

typedef enum Need {
    NEEDS_ALL,
    NEEDS_NO_PAST, /* it writes no register whose past may be asked for */
    NEEDS_NUMBER,  /* nor can it be at fault, so it only has to be counted */
} Need;

/* One for each operation. The caller frees them. */
Need *find_needs(Code *code);

/* note.c */

/* Lists the instruction under the report's approximations. */
void stale_admit_failure(Wave *wave, const Inst *consumer);

/* past.c */

/* Whether it is a load that no wait has proved complete. */
bool write_is_in_flight(const Wave *wave, const Write *write);

/* Adds a copy of the write, less its `before`, which is left to the caller. */
Write *past_add(Wave *wave, Reg reg, const Write *write);

/* Takes the writes that are missed out of `values`, which are the register's. */
void past_undo_missed(const Past *past, Reg reg, uint32_t *values);

void past_unmark(Past *past);
void past_forget(Stale *stale, Past *past);

/* landing.c */

/* `write` is about to be made, and is the register's last. The results that it overtakes are to land on top of it, and
 * any that it does not overtake come before it. */
void landings_plan(Wave *wave, Reg reg, Write *write);

/* After the running instruction, those that are due land. */
void landings_complete(Wave *wave);

/* repeat.c */

/* Executes an earlier instruction again, with what has been written too early in place of its own sources. */
void stale_repeat(Wave *wave, const Inst *inst);

/* lds.c */

/* After the handler, if `touches_lds_writes`. */
void stale_finish_lds(Wave *wave);
void stale_forget_lds(Wave *wave);
