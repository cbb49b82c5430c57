/* Gives each cycle that a wave did not issue its one cause: for a profile as it runs, and for a trace as it is read. */
#pragma once

#include "sim/engine/pace.h"

typedef struct Stall {
    Cause cause;
    uint64_t cycles;
} Stall;

enum { STALL_LINGER, STALL_DEPENDENCY, STALL_CONFLICT, STALL_UNIT, STALL_PARTS };

#define NOTHING_AWAITED UINT32_MAX

/* Why a wave would have to wait for a pipe, by what used it last. One that could take an instruction each turn would be
 * lost to another wave. */
typedef enum Holdup { HOLDUP_ARBITRATION, HOLDUP_BUSY, HOLDUP_CONFLICT } Holdup;

typedef struct Holdups {
    uint8_t of_pipe[PIPE_COUNT];
} Holdups;

/* What became of an operation that returns later. Times are turns from its issue. */
typedef struct Trip {
    uint32_t returns;
    uint32_t read_out;       /* EXPCNT falls; 0 if it does not raise that */
    uint32_t conflict_delay; /* cycles, as in Passage */
    uint32_t holdup;         /* of its pipe, afterwards */
} Trip;

/* `pipe` is the step's. For one that returns later, its Trip has the last word. */
ALWAYS_INLINE void holdups_after_step(Holdups *holdups, const Step *step, Pipe pipe) {
    holdups->of_pipe[pipe] = step->flags & STEP_SLOW ? HOLDUP_BUSY : HOLDUP_ARBITRATION;
    if (pipe == PIPE_MATRIX)
        holdups->of_pipe[PIPE_VALU] = HOLDUP_BUSY;
}

static inline Cause holdup_of(Holdups holdups, const Step *step) {
    const Holdup holdup = holdups.of_pipe[step->pipe];
    return holdup == HOLDUP_CONFLICT ? CAUSE_BANK_CONFLICT
           : holdup == HOLDUP_BUSY   ? CAUSE_UNIT_BUSY
                                     : CAUSE_ARBITRATION;
}

static inline uint32_t explain_dependency(Pace *pace, const Step *step, Turn ready, Stall *stalls) {
    const uint64_t cycles = TURN * (ready - pace->resumes);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const InFlightEntry *awaited = in_flight_awaited(&pace->counters[counter], step->limits.count[counter]);
        if (!awaited || awaited->turn != ready)
            continue;
        const uint64_t conflicts = MIN(cycles, awaited->conflict_delay);
        const Cause cause = step->raises.count[counter] ? CAUSE_COUNTER_FULL : (Cause)(CAUSE_VMCNT + counter);
        stalls[STALL_DEPENDENCY] = (Stall){cause, cycles - conflicts};
        stalls[STALL_CONFLICT].cycles = conflicts;
        return awaited->op;
    }
    stalls[STALL_DEPENDENCY] = (Stall){CAUSE_SCALAR_RESULT, cycles};
    return pace->scalar_producer;
}

/* Fills all STALL_PARTS of `stalls` for instructions that had all that they need at `ready`, and issue at `start`.
 * Returns the index of the one that they waited for, or NOTHING_AWAITED. */
static inline uint32_t stalls_explain(Pace *pace, Holdups holdups, const Step *step, Turn ready, Turn start,
                                      Stall *stalls) {
    ready = MAX(ready, pace->resumes);
    stalls[STALL_LINGER] = (Stall){pace->linger_cause, TURN * (pace->resumes - pace->finished)};
    stalls[STALL_DEPENDENCY] = (Stall){CAUSE_SCALAR_RESULT};
    stalls[STALL_CONFLICT] = (Stall){CAUSE_BANK_CONFLICT};
    stalls[STALL_UNIT] = (Stall){holdup_of(holdups, step), TURN * (start - ready)};
    return ready > pace->resumes ? explain_dependency(pace, step, ready, stalls) : NOTHING_AWAITED;
}
