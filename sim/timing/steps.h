/* What each instruction costs on a machine, worked out before the run. */
#pragma once

#include "sim/exec/code.h"
#include "sim/timing/machine.h"

enum { TURN = 4 }; /* a SIMD's turn to issue comes every four cycles */
enum { LONGEST_STREAK = 64 };

/* Time as a SIMD has it: the number of its turns so far. */
typedef uint64_t Turn;

/* What a SIMD issues to: at most one instruction for each in a turn, but several for PIPE_NONE. */
typedef enum Pipe {
    PIPE_NONE,
    PIPE_VALU,
    PIPE_MATRIX, /* needs the VALU too */
    PIPE_SCALAR, /* SALU and SMEM */
    PIPE_VMEM,
    PIPE_LDS,
    PIPE_BRANCH,
    PIPE_EXPORT,
    PIPE_COUNT
} Pipe;

/* Why a wave is not issuing. */
typedef enum Cause {
    /* The instruction before is still at work. */
    CAUSE_NOP,
    CAUSE_SLEEP,
    CAUSE_BARRIER,
    CAUSE_BRANCH,
    CAUSE_INTERLOCK, /* the hardware holds the next instruction back for this one's result */
    /* The instruction needs something that is not there yet. */
    CAUSE_VMCNT, /* these three are in the order of Counter */
    CAUSE_EXPCNT,
    CAUSE_LGKMCNT,
    CAUSE_COUNTER_FULL,
    CAUSE_SCALAR_RESULT,
    /* It is ready, and its unit is not. */
    CAUSE_UNIT_BUSY,
    CAUSE_BANK_CONFLICT,
    CAUSE_ARBITRATION,
    CAUSE_COUNT
} Cause;

const char *pipe_name(Pipe pipe);
const char *cause_name(Cause cause);

typedef enum StepKind {
    STEP_VALU, /* these two start a streak in which all is private and unwatched */
    STEP_SALU,
    STEP_WATCHED,  /* any other streak */
    STEP_INTERNAL, /* it uses no pipe, and at most waits */
    STEP_MATRIX,
    STEP_BRANCH,
    STEP_SMEM,
    STEP_VMEM,
    STEP_LDS,
    /* The rest are rare. */
    STEP_FIXED_LATENCY, /* exports, messages, GDS, timers, cache operations */
    STEP_PROBE,         /* s_getreg */
    STEP_META,          /* an instruction of MIR that takes no time */
    STEP_EDGE,          /* and a branch that takes none */
    STEP_PRIORITY,
    STEP_WAKEUP,
} StepKind;

typedef enum StepFlag {
    STEP_SLOW = 1 << 0,         /* its streak holds the pipe for more than a turn an instruction */
    STEP_PROBES = 1 << 1,       /* see Wave.probes */
    STEP_NEEDS_SCALAR = 1 << 2, /* it waits for the scalar result of a VALU operation */
    STEP_WRITES = 1 << 3,       /* a store or an atomic */
    STEP_BYPASSES_L1 = 1 << 4,
    STEP_INVALIDATES = 1 << 5, /* its unit's first-level cache */
    STEP_SETS_EXEC = 1 << 6,
    STEP_STREAK_SETS_EXEC = 1 << 7,
} StepFlag;

/* A streak is a row of instructions for one pipe, booked together. Any may start one. */
typedef struct Step {
    _Alignas(8) uint8_t kind;
    uint8_t pipe, flags;
    uint8_t length;          /* of the streak from here */
    uint16_t cycles;         /* for which this one instruction holds the wave */
    uint16_t turns;          /* and the streak does */
    uint16_t delay;          /* turns after the streak, before the wave goes on; for a branch, only if it is taken */
    uint8_t delay_cause;     /* Cause */
    uint8_t scalar_lag;      /* turns from the streak's end until its last scalar result is there */
    uint8_t scalar_producer; /* which of its instructions gives that */
    uint8_t counters;        /* a bit for each that it waits for or raises */
    WaitCounts limits;       /* what each counter must have fallen to */
    WaitCounts raises;
    uint8_t queue;      /* Queue */
    uint8_t valu_turns; /* for which a matrix operation blocks the VALU */
    uint32_t service;   /* cycles of the matrix pipe or LDS port; 256ths of the VMEM path; or the fixed latency */
    uint32_t index;     /* its own */
} Step;

static inline bool kind_is_streak(StepKind kind) {
    return kind <= STEP_WATCHED;
}

static inline bool kind_branches(StepKind kind) {
    return kind == STEP_BRANCH || kind == STEP_EDGE;
}

/* Whether an instruction of this kind returns later. */
static inline bool kind_has_passage(StepKind kind) {
    return kind == STEP_SMEM || kind == STEP_VMEM || kind == STEP_LDS || kind == STEP_FIXED_LATENCY;
}

/* The cycles for which a wave may run ahead of younger ones: a power of two. `unit_waves` is the most that a
 * compute unit will hold at once. */
unsigned window_of(const Code *code, const Machine *machine, unsigned unit_waves);

/* Whether a VALU instruction has a result for the scalar unit, which takes longer to arrive. */
bool valu_has_scalar_result(const Inst *inst);

/* Whether the instruction empties a cache. */
bool inst_invalidates(const Inst *inst);

/* One for each of the code's operations, and one for where they end. The caller frees them. */
Step *steps_create(const Code *code, const Machine *machine, unsigned window);
