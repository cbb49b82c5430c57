/* One wave's go in the issue loop, and what observers are told of it. Where there is none, that folds away. */
#pragma once

#include "sim/engine/unit.h"

typedef struct Visit {
    ComputeUnit *unit;
    Berth *berth;
    Seat *seat;
    Wave *wave;
    Simd *simd;
    Turn horizon;
    Turn whole_words_end; /* the horizon, rounded down to a word of the calendars */
    Issue *issue;         /* NULL unless an observer wants issues, or branches are chosen */
    bool journaled;
    const Step *step;  /* of the wave's next instruction */
    Turn earliest;     /* at which that can issue, whatever it is */
    uint32_t origin;   /* the step's index, less the instructions that have issued */
    unsigned timeless; /* those of them that took no time */
} Visit;

ALWAYS_INLINE bool is_observed(const Visit *visit) {
    return visit->issue || visit->journaled;
}

ALWAYS_INLINE Journal *journal_of(const Visit *visit) {
    return visit->seat->bookmark.journal;
}

ALWAYS_INLINE uint64_t *receipt_of(const Visit *visit) {
    return visit->journaled ? visit->simd->receipt : NULL;
}

ALWAYS_INLINE void note_lanes(Visit *visit, const Step *step) {
    if (visit->journaled && step->flags & STEP_SETS_EXEC)
        *journal_of(visit)->lanes++ = __builtin_popcountll(wave_exec(visit->wave));
}

/* Call before a jump is counted. */
ALWAYS_INLINE void note_step(Visit *visit, const Step *step, StepKind kind) {
    if (!visit->journaled || LIKELY(!(journal_of(visit)->noted_kinds >> kind & 1)))
        return;
    const Scribe *scribe = visit->unit->scribe;
    scribe->note_step(scribe->context, journal_of(visit), visit->wave, step->index,
                      journal_of(visit)->issue_count + step->index - visit->origin);
}

ALWAYS_INLINE void note_trip(Visit *visit, const Step *step, const Passage *passage, Turn returns, Turn read_out) {
    const uint64_t cycle = visit->wave->cycle, queued = MAX(passage->starts, cycle) - cycle;
    const Holdup holdup = queued && 2 * (uint64_t)passage->conflict_delay > queued ? HOLDUP_CONFLICT
                          : queued || step->flags & STEP_SLOW                      ? HOLDUP_BUSY
                                                                                   : HOLDUP_ARBITRATION;
    visit->simd->holdups.of_pipe[step->pipe] = holdup;
    if (visit->journaled)
        *journal_of(visit)->trips++ =
            (Trip){returns - cycle / TURN, read_out ? read_out - cycle / TURN : 0, passage->conflict_delay, holdup};
}

/* Call before the instructions execute. */
ALWAYS_INLINE void begin_issue(Visit *visit, const Step *step, Turn ready, Turn start) {
    Issue *issue = visit->issue;
    if (!issue)
        return;
    const uint32_t awaited =
        stalls_explain(&visit->seat->pace, visit->simd->holdups, step, ready, start, issue->stalls);
    issue->op = visit->wave->next;
    issue->step = step;
    issue->cycle = cycle_of(visit->simd, start);
    issue->previous = visit->seat->previous;
    issue->awaited = awaited == NOTHING_AWAITED ? NULL : &visit->unit->job->code->ops[awaited];
    issue->passage = NULL;
}

ALWAYS_INLINE void tell_issue(Visit *visit, unsigned length) {
    if (!visit->issue)
        return;
    visit->issue->length = length;
    visit->seat->previous = visit->issue->op + length - 1;
    OBSERVERS_TELL(visit->unit->options->observer, issue, visit->issue);
}
