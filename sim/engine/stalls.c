#include "sim/engine/stalls.h"

static void explain_dependency(const ComputeUnit *unit, const Seat *seat, uint64_t ready, Issue *issue) {
    const Step *step = seat->step;
    const uint64_t cycles = ready - seat->resumes;
    for (Counter counter = 0; step->flags & STEP_WAITS && counter < COUNTER_COUNT; counter++) {
        const Return *awaited = in_flight_awaited(&seat->counters[counter], step->limits.count[counter]);
        if (awaited->cycle != ready)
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

void stalls_explain(const ComputeUnit *unit, const Seat *seat, uint64_t cycle, Issue *issue) {
    const uint64_t ready = seat->simd->bids[seat->rank & BID_SEAT_MASK] >> BID_SHIFT;
    *issue = (Issue){
        .wave = seat->wave,
        .unit = unit->index,
        .simd = seat->simd->index,
        .op = seat->wave->next,
        .step = seat->step,
        .cycle = cycle,
        .stalls = {[STALL_LINGER] = {seat->linger_cause, seat->resumes - seat->finished},
                   [STALL_CONFLICT] = {CAUSE_BANK_CONFLICT, 0},
                   [STALL_UNIT] = {seat->simd->pipe_cause[seat->step->pipe], cycle - ready}},
        .previous = seat->previous,
    };
    if (ready > seat->resumes)
        explain_dependency(unit, seat, ready, issue);
}

void stalls_remember(Seat *seat, const Issue *issue) {
    const Step *step = issue->step;
    const Passage *passage = issue->passage;
    seat->previous = issue->op + step->length - 1;
    for (unsigned i = 0; step->scalar_result && i < step->length; i++)
        if (valu_has_scalar_result(issue->op[i].inst))
            seat->scalar_producer = &issue->op[i];

    /* A pipe that could take an instruction each turn was lost to another wave; any other was busy. */
    Cause *cause = seat->simd->pipe_cause;
    const bool queued = passage && passage->starts > issue->cycle;
    if (queued && 2 * (uint64_t)passage->conflict_delay > passage->starts - issue->cycle)
        cause[step->pipe] = CAUSE_BANK_CONFLICT;
    else if (step->kind == STEP_MATRIX)
        cause[PIPE_MATRIX] = cause[PIPE_VALU] = CAUSE_UNIT_BUSY;
    else
        cause[step->pipe] = queued || step->streak_cycles > TURN * step->length ? CAUSE_UNIT_BUSY : CAUSE_ARBITRATION;
    if (step->pipe == PIPE_VALU && seat->simd->pipe_free[PIPE_MATRIX] == seat->simd->pipe_free[PIPE_VALU])
        cause[PIPE_MATRIX] = cause[PIPE_VALU];
}
