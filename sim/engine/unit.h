/* One compute unit: four SIMDs, the waves that they hold, and the workgroups still to come.
 *
 * Time advances a window at a time. In a window each wave runs as far as it can, the oldest first, and books the turns
 * that it uses; younger waves get the turns that are left. That is oldest-first arbitration, with one wave at a time in
 * the host's caches and branch predictor. A window of one turn makes it exact. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/engine/run.h"

#define NEVER UINT64_MAX

typedef struct Simd {
    unsigned index;
    Holdups holdups;                   /* kept only for observers */
    uint8_t internal_room[PAGE_TURNS]; /* in each turn, for instructions that use no pipe */
    Calendar pipes[PIPE_COUNT];
    Receipt receipt;
} Simd;

static inline uint64_t cycle_of(const Simd *simd, Turn turn) {
    return turn * TURN + simd->index;
}

static inline Turn first_turn(const Simd *simd, uint64_t cycle) {
    return (cycle + TURN - 1 - simd->index) / TURN;
}

/* A wave's place in a SIMD, and its timing. */
typedef struct Seat {
    uint64_t due; /* the cycle at which it may next be able to issue; NEVER unless it is running */
    Wave *wave;
    Simd *simd;
    Turn queue_opens[PIPE_COUNT];    /* the work that it has queued for LDS or the VMEM path has room for more */
    Turn queue_returns[QUEUE_COUNT]; /* the latest in each, which later ones cannot overtake */
    const Op *previous;              /* kept only for observers */
    Bookmark bookmark;               /* kept only for a scribe */
    Pace pace;
} Seat;

/* The room for one workgroup. */
typedef struct Berth {
    Workgroup *group;
    Seat *seats;
    unsigned live_waves, running_waves;
    uint64_t last_stop; /* the latest cycle at which one of its waves stopped running */
} Berth;

typedef struct ComputeUnit ComputeUnit;

/* Issues the seat's instructions until its wave stops running or reaches the cycle `horizon`. */
typedef void IssueUntil(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon);
IssueUntil EVERY_PATH(issue_until), EVERY_PATH(issue_journaled_until), EVERY_PATH(issue_observed_until);

struct ComputeUnit {
    const Job *job;
    const RunOptions *options;
    IssueUntil *issue_until;
    const Scribe *scribe; /* or NULL */
    Claims *claims;       /* or NULL */
    unsigned index;
    uint64_t next_cycle; /* at which it may next issue; NEVER if it has finished or is stuck */
    uint64_t page_end;
    uint64_t next_group; /* its index in the dispatch */
    unsigned priorities; /* a bit for each that a wave has had */
    uint64_t instructions, last_cycle;
    uint64_t instructions_at_progress; /* when a workgroup last ended */
    Observations *observations;
    MemoryPaths paths;
    Calendar launches;
    Simd simds[SIMD_COUNT];
    Berth berths[UNIT_WAVES]; /* the oldest workgroup's first; empty ones last */
    Seat *seats;              /* by Wave.slot */
    unsigned seat_count;      /* of those that have had a wave */
    Footprint footprint;
};

/* Storage for any one of the job's units, to be started as often as needed. Borrows its arguments. */
ComputeUnit *unit_create(const Job *job, const RunOptions *options);
void unit_destroy(ComputeUnit *unit); /* NULL is allowed */

/* Makes it unit `index`, with its first workgroups in place. What they find reaches `report` at unit_stop. */
void unit_start(ComputeUnit *unit, unsigned index, Report *report);
void unit_stop(ComputeUnit *unit);

/* Issues all that can issue before `cycle`. */
void unit_run(ComputeUnit *unit, uint64_t cycle);

/* Reports where its unfinished waves are, if it has any. `reason` says why it is being given up. */
void unit_report_hang(ComputeUnit *unit, uint64_t cycle, const char *reason);

static inline void seat_open_track(const ComputeUnit *unit, Seat *seat) {
    const Scribe *scribe = unit->scribe;
    seat->bookmark = scribe->open_track(scribe->context, seat->wave, &seat->pace, unit->index, seat->simd->index);
}

/* Lets a wave go on at its first turn from `cycle`. */
static inline void seat_resume(Seat *seat, uint64_t cycle) {
    seat->pace.resumes = MAX(first_turn(seat->simd, cycle), seat->pace.finished);
    seat->due = cycle_of(seat->simd, seat->pace.resumes);
}
