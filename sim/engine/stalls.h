/* Gives each cycle that a wave did not issue its one cause. Only observed runs need this. */
#pragma once

#include "sim/engine/unit.h"

static inline void explain_dependency(const ComputeUnit *unit, Seat *seat, Turn ready, Issue *issue) {
    const Step *step = issue->step;
    const uint64_t cycles = TURN * (ready - seat->resumes);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const Return *awaited = in_flight_awaited(&seat->counters[counter], step->limits.count[counter]);
        if (!awaited || awaited->turn != ready)
            continue;
        const uint64_t conflicts = MIN(cycles, awaited->conflict_delay);
        const Cause cause = step->raises.count[counter] ? CAUSE_COUNTER_FULL : (Cause)(CAUSE_VMCNT + counter);
        issue->stalls[STALL_DEPENDENCY] = (Stall){cause, cycles - conflicts};
        issue->stalls[STALL_CONFLICT].cycles = conflicts;
        issue->awaited = &unit->job->code->ops[awaited->op];
        return;
    }
    issue->stalls[STALL_DEPENDENCY] = (Stall){CAUSE_SCALAR_RESULT, cycles};
    issue->awaited = seat->scalar_producer;
}

/* Call before the instructions execute. They had all that they need at `ready`, and issue at `start`. */
static inline void stalls_explain(const ComputeUnit *unit, Seat *seat, const Step *step, unsigned length, Turn ready,
                                  Turn start, Issue *issue) {
    ready = MAX(ready, seat->resumes);
    issue->op = seat->wave->next;
    issue->step = step;
    issue->length = length;
    issue->cycle = cycle_of(seat->simd, start);
    issue->stalls[STALL_LINGER] = (Stall){seat->linger_cause, TURN * (seat->resumes - seat->finished)};
    issue->stalls[STALL_DEPENDENCY].cycles = issue->stalls[STALL_CONFLICT].cycles = 0;
    issue->stalls[STALL_UNIT] = (Stall){seat->simd->pipe_cause[step->pipe], TURN * (start - ready)};
    issue->previous = seat->previous;
    issue->awaited = NULL;
    issue->passage = NULL;
    if (ready > seat->resumes)
        explain_dependency(unit, seat, ready, issue);
}

/* Call when they have executed, having held their pipe for `cycles`. A pipe that could take an instruction each turn
 * was lost to another wave; any other was busy. */
static inline void stalls_remember(Seat *seat, const Issue *issue, unsigned cycles) {
    const Step *step = issue->step;
    const Passage *passage = issue->passage;
    Cause *cause = seat->simd->pipe_cause;
    seat->previous = issue->op + issue->length - 1;
    const bool queued = passage && passage->starts > issue->cycle;
    if (queued && 2 * (uint64_t)passage->conflict_delay > passage->starts - issue->cycle)
        cause[step->pipe] = CAUSE_BANK_CONFLICT;
    else if (step->kind == STEP_MATRIX)
        cause[PIPE_MATRIX] = cause[PIPE_VALU] = CAUSE_UNIT_BUSY;
    else
        cause[step->pipe] = queued || cycles > TURN * issue->length ? CAUSE_UNIT_BUSY : CAUSE_ARBITRATION;
}
