/* A schedule block: what some waves issued in one stretch of the run. It can be read without any other.
 *
 * Decoding gives the order of execution, which is all that replay needs. Unrolling then gives each issue's times. */
#pragma once

#include "traces/format/blocks.h"
#include "traces/format/extra.h"
#include "traces/format/rows.h"
#include "traces/trace.h"

#define LAST_CYCLE (UINT64_C(1) << 62)

/* One wave's share of a block. */
typedef struct TrackHead {
    uint64_t group, index, unit, simd;
    uint64_t start, end; /* cycles at which its last instruction ended: before the block, and in it */
    uint64_t op;         /* its next, after what has been decoded */
    bool ends;
} TrackHead;

/* Instructions that follow each other both in the listing and in the order of execution. */
typedef struct Streak {
    uint64_t cycle; /* from its first issue to its last */
    uint32_t op;
    uint16_t track, length;
    uint32_t first_moment;               /* as its extras count */
    uint32_t extras_offset, extras_size; /* in the block */
    bool ends_stint;
} Streak;

typedef struct Schedule {
    BlockKind kind;
    Bytes bytes; /* the caller sets these two */
    ARRAY(TrackHead) tracks;
    ARRAY(Streak) streaks; /* in the order of execution */

    /* What unrolling needs: for BLOCK_STREAKS the first, and for BLOCK_STINTS the rest. */
    ARRAY(struct StreakTiming) timings;
    ARRAY(TrackRow) track_rows;
    ARRAY(OwedRow) owed;
    ARRAY(Stint) stints;
    ARRAY(TakenBranch) jumps;
    Cursor turns, lanes, trips;
} Schedule;

/* False if the bytes are no schedule of this job. */
bool schedule_decode(Schedule *schedule, const TraceJob *job);
void schedule_clear(Schedule *schedule);

/* Where a track's next issue goes. */
typedef struct Outlet {
    TraceIssue *next;
    uint32_t wave;
    uint64_t index;
} Outlet;

/* `outlets` has one for each track, and `position` is that of the block's first issue. */
void schedule_unroll(const Schedule *schedule, const TraceJob *job, Outlet *outlets, uint64_t position);

/* The same two for each kind of block. Stints have a bitmap each, so they gain by the host's bit instructions. */
typedef bool ScheduleDecode(Schedule *schedule, const TraceJob *job);
typedef void ScheduleUnroll(const Schedule *schedule, const TraceJob *job, Outlet *outlets, uint64_t position);
ScheduleDecode EVERY_PATH(stints_decode), streaks_decode;
ScheduleUnroll EVERY_PATH(stints_unroll), streaks_unroll;

/* The track's next issue, with no stall. Field by field and in place, since copying takes three times as long. */
static inline TraceIssue *outlet_take(Outlet *outlet, uint64_t position, uint32_t op, uint64_t cycle, uint8_t lanes) {
    TraceIssue *issue = outlet->next++;
    issue->index = outlet->index++;
    issue->position = position;
    issue->cycle = cycle;
    issue->returns = 0;
    issue->wave = outlet->wave;
    issue->op = op;
    issue->awaited = TRACE_NONE;
    memset(issue->stall_cycles, 0, sizeof issue->stall_cycles);
    memset(issue->stall_causes, 0, sizeof issue->stall_causes);
    issue->lanes = lanes;
    return issue;
}

/* For which these instructions, which are in the job and at least one, hold their wave. */
static inline uint64_t cycles_of_ops(const TraceJob *job, uint32_t op, uint32_t length) {
    const TraceOp *first = &job->ops[op], *last = first + length - 1;
    return last->cycles_before - first->cycles_before + last->cycles;
}

static inline Cursor streak_extras(const Schedule *schedule, const Streak *streak) {
    const uint8_t *first = schedule->bytes.items + streak->extras_offset;
    return (Cursor){first, first + streak->extras_size};
}
