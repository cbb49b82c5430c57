/* Gives each cycle that a wave did not issue its cause. Only observed runs pay for this. */
#pragma once

#include "sim/engine/unit.h"

void stalls_explain_dependency(const ComputeUnit *unit, const Seat *seat, uint64_t ready, Issue *issue);
void stalls_remember_scalar_producer(Seat *seat, const Issue *issue);

/* Fills `issue`, but for its passage, for the seat that is about to issue. Field by field, which is quicker. */
static inline void stalls_explain(const ComputeUnit *unit, const Seat *seat, uint64_t cycle, Issue *issue) {
    const uint64_t ready = seat->simd->bids[seat->rank & BID_SEAT_MASK] >> BID_SHIFT;
    issue->wave = seat->wave;
    issue->unit = unit->index;
    issue->simd = seat->simd->index;
    issue->op = seat->wave->next;
    issue->step = seat->step;
    issue->cycle = cycle;
    issue->stalls[STALL_LINGER] = (Stall){seat->linger_cause, seat->resumes - seat->finished};
    issue->stalls[STALL_DEPENDENCY] = (Stall){CAUSE_SCALAR_RESULT, 0};
    issue->stalls[STALL_CONFLICT] = (Stall){CAUSE_BANK_CONFLICT, 0};
    issue->stalls[STALL_UNIT] = (Stall){seat->simd->pipe_cause[seat->step->pipe], cycle - ready};
    issue->previous = seat->previous;
    issue->awaited = NULL;
    if (ready > seat->resumes)
        stalls_explain_dependency(unit, seat, ready, issue);
}

/* Notes what later stalls will be blamed on. */
static inline void stalls_remember(Seat *seat, const Issue *issue) {
    const Step *step = issue->step;
    const Passage *passage = issue->passage;
    seat->previous = issue->op + step->length - 1;
    if (step->scalar_result)
        stalls_remember_scalar_producer(seat, issue);

    /* A pipe that could take an instruction each turn was lost to another wave; any other was busy. */
    Cause *cause = seat->simd->pipe_cause;
    cause[step->pipe] = step->streak_cycles > TURN * step->length ? CAUSE_UNIT_BUSY : CAUSE_ARBITRATION;
    if (passage && passage->starts > issue->cycle) {
        const bool for_conflicts = 2 * (uint64_t)passage->conflict_delay > passage->starts - issue->cycle;
        cause[step->pipe] = for_conflicts ? CAUSE_BANK_CONFLICT : CAUSE_UNIT_BUSY;
    } else if (step->kind == STEP_MATRIX) {
        cause[PIPE_MATRIX] = cause[PIPE_VALU] = CAUSE_UNIT_BUSY;
    }
    const bool holds_both =
        (step->pipe == PIPE_VALU) & (seat->simd->pipe_free[PIPE_MATRIX] == seat->simd->pipe_free[PIPE_VALU]);
    cause[PIPE_MATRIX] = cause[holds_both ? PIPE_VALU : PIPE_MATRIX];
}
