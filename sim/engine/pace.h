/* What a wave's earlier instructions ask its next one to wait for. The engine and the reader of a trace both keep it.
 */
#pragma once

#include "base/inline.h"
#include "sim/engine/in_flight.h"

typedef struct Pace {
    Turn finished; /* its last instruction ended */
    Turn resumes;  /* and stops lingering */
    Turn scalar_ready;
    Cause linger_cause;
    uint32_t scalar_producer; /* index into the code */
    InFlight counters[COUNTER_COUNT];
} Pace;

static inline void pace_empty_counters(Pace *pace) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        pace->counters[counter].first = pace->counters[counter].count = 0;
}

/* Whether an instruction of this kind can have to do with the counter. It spares the common kinds the others. */
ALWAYS_INLINE bool concerns(StepKind kind, const Step *step, Counter counter) {
    if (kind == STEP_SMEM || kind == STEP_LDS)
        return counter == COUNTER_LGKM;
    return kind != STEP_MATRIX && (kind == STEP_VMEM && counter == COUNTER_VM ? true : step->counters >> counter & 1);
}

#define FOR_EACH_COUNTER(counter, kind, step)                                                                          \
    _Pragma("GCC unroll 3") for (Counter counter = 0; counter < COUNTER_COUNT;                                         \
                                 counter++) if (concerns(kind, step, counter))

/* When the counters have fallen as far as the instruction needs. */
ALWAYS_INLINE Turn pace_counters_ready(Pace *pace, const Step *step, StepKind kind) {
    Turn ready = 0;
    FOR_EACH_COUNTER (counter, kind, step) {
        const InFlightEntry *awaited = in_flight_awaited(&pace->counters[counter], step->limits.count[counter]);
        if (awaited)
            ready = MAX(ready, awaited->turn);
    }
    return ready;
}

ALWAYS_INLINE Turn pace_scalar_ready(const Pace *pace, const Step *step) {
    return pace->scalar_ready & -(Turn)(step->flags & STEP_NEEDS_SCALAR ? 1 : 0);
}

/* Forgets the operations that the instruction has waited for. */
ALWAYS_INLINE void pace_retire(Pace *pace, const Step *step, StepKind kind) {
    FOR_EACH_COUNTER (counter, kind, step)
        in_flight_keep(&pace->counters[counter], step->limits.count[counter]);
}

/* `lingers` is false only for a branch that is not taken. */
ALWAYS_INLINE void pace_finish(Pace *pace, const Step *step, Turn end, bool lingers) {
    pace->finished = end;
    pace->resumes = end + (lingers ? step->delay : 0);
    pace->linger_cause = step->delay_cause;
}

/* Call when the streak has finished. */
ALWAYS_INLINE void pace_expect_scalar(Pace *pace, const Step *streak) {
    if (!streak->scalar_lag)
        return;
    pace->scalar_ready = MAX(pace->scalar_ready, pace->finished + streak->scalar_lag);
    pace->scalar_producer = streak->index + streak->scalar_producer;
}

/* Puts an operation on its counters. EXPCNT falls as soon as its data has been read out. */
ALWAYS_INLINE void pace_raise(Pace *pace, const Step *step, StepKind kind, InFlightEntry entry, Turn read_out) {
    const Turn returns = entry.turn;
    FOR_EACH_COUNTER (counter, kind, step) {
        entry.turn = counter == COUNTER_EXP ? read_out : returns;
        for (unsigned i = 0; i < step->raises.count[counter]; i++)
            in_flight_add(&pace->counters[counter], entry);
    }
}
