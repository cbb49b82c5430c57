/* `run --stale`: an instruction that comes too early gets the worst that the rule allows.
 *
 * - It reads a result that is not there yet: it sees what the register, or LDS, held before.
 * - It overwrites a result that is still to come: that lands on top, as late as it can.
 * - It overwrites what an earlier instruction has yet to read: that one is executed again, and sees the new value. */
#pragma once

#include "sim/exec/code.h"

typedef struct Touch Touch;
typedef struct Violation Violation;

/* Makes operations keep what they overwrite, and act on what is noted of them. Without this, nothing here runs. */
void stale_install(Code *code);

/* Makes `wave->stale` (or reuses it) that of a new wave. */
void stale_start(Wave *wave, const Code *code);
void stale_clear(Wave *wave); /* whether or not it has one */

/* Each says that the instruction being issued has made an error. The first comes before its handler runs. The second
 * comes from within that, before data moves: it overwrites memory that `reader` has yet to read. */
void stale_note_violation(Wave *wave, const Violation *violation);
void stale_note_late_read(Wave *wave, const Inst *reader);

/* VSKIP passes over an operation that is not its own op_as_watched. */
void stale_note_skip(Wave *wave);

/* For each access to LDS, before data moves. */
void stale_note_lds(Wave *wave, Queue queue, const Touch *touch);

/* When a barrier lets its waves go. Before that, the first is called for each race that has been found since the last.
 */
void stale_note_race(Wave *consumer_wave, const Touch *producer, const Touch *consumer);
void stale_pass_barrier(Workgroup *group);

/* How an instruction meets an earlier one. */
typedef enum StaleEffect {
    STALE_MISSES,    /* it reads a place that the earlier one has yet to write */
    STALE_OVERTAKES, /* it writes such a place */
    STALE_REACHES,   /* it writes what the earlier one has yet to read */
    STALE_LANDS,     /* it is not at fault: the result of one that was overtaken lands just after it */
} StaleEffect;

enum { STALE_NO_REGISTER = REG_COUNT };

typedef struct StaleCause {
    StaleEffect effect;
    uint32_t op;    /* the earlier one: its operation's index, */
    unsigned wave;  /* its wave's index in the workgroup, */
    uint64_t issue; /* and how many instructions that had issued before it */
    Reg reg;        /* STALE_NO_REGISTER for LDS, and for STALE_REACHES */
    LaneMask lanes; /* of the register, which are 1 for a scalar one; or those in which the instruction reaches LDS */
} StaleCause;

typedef enum SubstitutionKind {
    SUBSTITUTE_CAUSE,    /* what follows is because of the StaleCause in `bytes` */
    SUBSTITUTE_REGISTER, /* the register `number` was given `bytes` */
    SUBSTITUTE_LDS,      /* likewise LDS, from that address */
    SUBSTITUTE_REPEAT,   /* the operation with that index was executed again; `bytes` are the sectors that it touched */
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
