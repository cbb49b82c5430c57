/* The rows of a trace's tables, besides the journal's own. All of their layouts stand in the file. Times are turns. */
#pragma once

#include "sim/engine/journal.h"

enum { MOST_TRACKS = 1024, MOST_BLOCK_ISSUES = 1 << 15 };

/* Where a wave stands when its track begins. */
typedef struct TrackRow {
    uint64_t group;                        /* linear id */
    uint64_t finished;                     /* its last instruction ended, or it started */
    uint32_t op;                           /* its next */
    uint32_t scalar_wait, scalar_producer; /* from `finished` until a VALU's scalar result is there, and whose it is */
    uint32_t unit;
    uint8_t index, simd, lanes;
    uint8_t owed_count;   /* its rows in the next table */
    uint32_t long_linger; /* the high half of its first stint's linger, which a wait at a barrier can need */
} TrackRow;

/* An operation that is on a counter when its wave's track begins. */
typedef struct OwedRow {
    uint32_t wait; /* from `finished` */
    uint32_t op, conflict_delay, counter;
} OwedRow;

enum {
    STEP_ROW_NEEDS_SCALAR = 1 << 0,
    STEP_ROW_SETS_EXEC = 1 << 1,
    STEP_ROW_RETURNS = 1 << 2,
    STEP_ROW_SLOW = 1 << 3,
    STEP_ROW_NO_LIMIT = 63,
};

/* What explaining the stalls needs of a Step, beyond the listing. */
typedef struct StepRow {
    uint16_t delay, scalar_lag;
    uint8_t length, flags, scalar_producer, delay_cause;
    uint8_t limits[COUNTER_COUNT];
    uint8_t zero[5];
} StepRow;

_Static_assert(sizeof(TrackRow) == 40 && sizeof(OwedRow) == 16 && sizeof(Stint) == 32 && sizeof(StepRow) == 16 &&
                   sizeof(TakenBranch) == 8 && sizeof(Trip) == 16,
               "another layout needs another version");
_Static_assert(COUNTER_VM == 0 && COUNTER_EXP == 1 && COUNTER_LGKM == 2, "counters stand in the file by these numbers");
_Static_assert(PIPE_NONE == 0 && PIPE_VALU == 1 && PIPE_MATRIX == 2 && PIPE_SCALAR == 3 && PIPE_VMEM == 4 &&
                   PIPE_LDS == 5 && PIPE_BRANCH == 6 && PIPE_EXPORT == 7,
               "so do pipes, in Holdups");
_Static_assert(CAUSE_NOP == 0 && CAUSE_SLEEP == 1 && CAUSE_BARRIER == 2 && CAUSE_BRANCH == 3 && CAUSE_INTERLOCK == 4,
               "so do the causes of lingering");

/* `finished` is when the wave's last instruction before the stint ended. */
static inline Turn stint_linger(const Stint *stint, const TrackRow *track, Turn finished) {
    return (Turn)(finished == track->finished ? track->long_linger : 0) << 32 | stint->linger;
}

static inline Cause linger_cause_of(uint8_t stored) {
    return MIN(stored, CAUSE_INTERLOCK);
}
