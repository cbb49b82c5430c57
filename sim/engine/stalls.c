#include "sim/engine/stalls.h"

void stalls_explain_dependency(const ComputeUnit *unit, const Seat *seat, uint64_t ready, Issue *issue) {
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

void stalls_remember_scalar_producer(Seat *seat, const Issue *issue) {
    unsigned last = issue->step->length - 1;
    while (!valu_has_scalar_result(issue->op[last].inst))
        last--;
    seat->scalar_producer = &issue->op[last];
}
