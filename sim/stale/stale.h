/* `run --stale`: an instruction that comes too early gets the worst that the rule allows.
 *
 * - It reads a result that is not there yet: it sees what the register, or LDS, held before.
 * - It overwrites a result that is still to come: that lands on top.
 * - It overwrites what an earlier instruction has yet to read: that one is executed again, and sees the new value. */
#pragma once

#include "sim/exec/code.h"

typedef struct Violation Violation;

/* Makes every operation keep what it overwrites, and act on what is noted of it. Without this, nothing here runs. */
void stale_install(Code *code);

/* Makes `wave->stale` (or reuses it) that of a new wave. */
void stale_start(Wave *wave, const Code *code);
void stale_clear(Wave *wave); /* whether or not it has one */

/* Each says that the instruction being issued has made an error. The first comes before its handler runs; the others
 * come from within that, before data moves: it overwrites memory that `reader` has yet to read, or it touches LDS
 * that the load with this ticket in QUEUE_VMEM has yet to write. */
void stale_note_violation(Wave *wave, const Violation *violation);
void stale_note_late_read(Wave *wave, const Inst *reader);
void stale_note_late_lds(Wave *wave, const Inst *load, uint64_t ticket);

typedef enum SubstitutionKind {
    SUBSTITUTE_CAUSE,    /* what follows is because of the operation with the index `number` */
    SUBSTITUTE_REGISTER, /* the register `number` was given `bytes` */
    SUBSTITUTE_LDS,      /* likewise LDS, from that address */
    SUBSTITUTE_REPEAT,   /* that operation was executed again; `bytes` are the sectors that it touched */
} SubstitutionKind;

/* One step of what was done around an instruction. Doing the same steps gives the same values. */
typedef struct Substitution {
    SubstitutionKind kind;
    const Op *op;
    bool after;
    uint64_t number;
    size_t size;
    void *bytes;
} Substitution;

typedef ARRAY(Substitution) SubstitutionList;

/* Whoever asks for the log must empty it after each issue, and free the bytes. */
void stale_keep_log(Wave *wave);
SubstitutionList *stale_log(const Wave *wave);
