/* What every wave did when, summed up once so that a frame need not read the trace. */
#pragma once

#include "traces/timeline/excerpt.h"
#include "viz/model/series.h"

/* What a wave does in a cycle: a Pipe, or ACTIVITY_STALL plus a Cause. */
enum { ACTIVITY_STALL = PIPE_COUNT, ACTIVITY_COUNT = ACTIVITY_STALL + CAUSE_COUNT };

const char *activity_name(unsigned activity);

typedef struct Tally {
    uint64_t cycles[ACTIVITY_COUNT];
} Tally;

typedef struct WaveRow {
    uint32_t wave;
    Series activity; /* a bin for each, and a piece for each instruction and stall */
} WaveRow;

typedef struct Timeline {
    const Trace *trace;
    ARRAY(WaveRow) rows; /* by compute unit, SIMD and starting cycle */
    uint32_t *row_of;    /* by wave; TRACE_NONE for one that is left out */
    uint32_t **runners;  /* by job and operation: one more than a wave that issues it, or 0 */
    PlacedFindings findings;
    uint64_t end;
    uint64_t instructions; /* in the whole trace, as a report counts them: without those that emit no code */
    int longest_text;      /* of an instruction that is issued, in characters */
    Tally total;
    ARRAY(Tally) overview; /* of all rows, for each stretch of 1 << overview_shift cycles */
    unsigned overview_shift;
} Timeline;

/* Has the waves of `excerpt`, each for all its life. Borrows `trace`. */
void timeline_init(Timeline *timeline, const Trace *trace, const Excerpt *excerpt);
void timeline_clear(Timeline *timeline);

/* The gravest finding that has this issue as its consumer, or else one that has it as its producer; or NULL. */
const PlacedFinding *timeline_finding_at(const Timeline *timeline, const TraceIssue *issue);

static inline const TraceWave *timeline_wave(const Timeline *timeline, int64_t row) {
    return &timeline->trace->waves.items[timeline->rows.items[row].wave];
}

/* Whether there are several to tell apart. */
static inline bool timeline_has_launches(const Timeline *timeline) {
    return timeline->trace->jobs.count > 1;
}

uint64_t tally_sum(const Tally *tally);
