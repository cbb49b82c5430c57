/* One compute unit: four SIMDs, the waves that they hold, and the workgroups still to come. */
#pragma once

#include "sim/engine/in_flight.h"
#include "sim/engine/observer.h"
#include "sim/engine/run.h"

#define NEVER (UINT64_MAX >> BID_SHIFT)

/* A wave's bid to issue, in one number so that the least wins: the cycle, then its priority, its age, and its seat. */
enum {
    BID_SEAT_MASK = 15,
    BID_AGE_SHIFT = 4,
    BID_PRIORITY_SHIFT = 8,
    BID_SHIFT = 10,
    BID_RANK_MASK = (1 << BID_SHIFT) - 1
};

typedef struct Berth Berth;
typedef struct Simd Simd;

/* A wave's place in a SIMD, and its timing. */
typedef struct Seat {
    Wave *wave; /* NULL if it is free */
    Simd *simd;
    Berth *berth;
    const Step *step; /* of wave->next */
    unsigned rank;    /* the low bits of its bid */
    Cause linger_cause;
    uint64_t finished; /* its last instruction ended */
    uint64_t resumes;  /* and stops lingering */
    uint64_t scalar_ready;
    const Op *previous, *scalar_producer; /* kept only for observers */
    uint64_t queue_returns[QUEUE_COUNT];  /* the latest in each, which later ones cannot overtake */
    InFlight counters[COUNTER_COUNT];
} Seat;

/* Cycles here are the SIMD's own turns, shifted as in a bid. */
struct Simd {
    uint64_t bids[MAX_SIMD_WAVES]; /* as if every pipe were free */
    uint8_t pipes[MAX_SIMD_WAVES];
    uint64_t pipe_free[PIPE_COUNT];
    uint64_t internal_turn; /* the cycle of the last instruction that used no pipe, and how many it had */
    unsigned internal_count;
    unsigned index, wave_count;
    unsigned seats_used;          /* none past these has had a wave */
    Cause pipe_cause[PIPE_COUNT]; /* why a wave would have to wait for it; kept only for observers */
    Seat seats[MAX_SIMD_WAVES];
};

/* The room for one workgroup. */
struct Berth {
    Workgroup *group;
    Seat *seats[MAX_GROUP_WAVES];
    unsigned live_waves;
};

typedef struct ComputeUnit {
    const Job *job;
    const RunOptions *options;
    Claims *claims; /* or NULL */
    unsigned index;
    uint64_t winners[SIMD_COUNT]; /* the least bid of each SIMD, pipes considered */
    uint64_t next_group;          /* its index in the dispatch */
    uint64_t next_launch;         /* cycle */
    unsigned next_simd;
    uint64_t instructions, last_cycle;
    uint64_t instructions_at_progress; /* when a workgroup last ended */
    Observations *observations;
    MemoryPaths paths;
    Simd simds[SIMD_COUNT];
    Berth berths[SIMD_COUNT * MAX_SIMD_WAVES];
    Footprint footprint;
} ComputeUnit;

/* Storage for any one of the job's units, to be started as often as needed. Borrows its arguments. */
ComputeUnit *unit_create(const Job *job, const RunOptions *options);
void unit_destroy(ComputeUnit *unit); /* NULL is allowed */

/* Makes it unit `index`, with its first workgroups in place. What they find reaches `report` at unit_stop. */
void unit_start(ComputeUnit *unit, unsigned index, Report *report);
void unit_stop(ComputeUnit *unit);

/* Issues all that can issue before `cycle`. */
void unit_run(ComputeUnit *unit, uint64_t cycle);

/* When it next issues; NEVER if it has finished or is stuck. */
static inline uint64_t unit_next_cycle(const ComputeUnit *unit) {
    return MIN(MIN(unit->winners[0], unit->winners[1]), MIN(unit->winners[2], unit->winners[3])) >> BID_SHIFT;
}

/* Reports where its unfinished waves are, if it has any. `reason` says why it is being given up. */
void unit_report_hang(ComputeUnit *unit, uint64_t cycle, const char *reason);

/* What follows is shared by the files that make up the unit. */

/* The seat's wave has stopped running at `cycle`: at a barrier, halted, or ended. */
void unit_wave_stopped(ComputeUnit *unit, Seat *seat, uint64_t cycle);

/* Lets a wave go on at its first turn from `cycle`. */
void unit_resume(ComputeUnit *unit, Seat *seat, uint64_t cycle);

static inline uint64_t first_turn(const Simd *simd, uint64_t cycle) {
    return cycle + (simd->index - cycle) % TURN;
}

/* When the counters and results that the seat's next instruction needs are there. */
static inline uint64_t seat_ready(const Seat *seat) {
    const Step *step = seat->step;
    uint64_t ready = seat->resumes;
    if (step->flags & STEP_WAITS) {
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
            ready = MAX(ready, in_flight_awaited(&seat->counters[counter], step->limits.count[counter])->cycle);
    }
    const uint64_t scalar_ready = step->flags & STEP_NEEDS_SCALAR ? seat->scalar_ready : 0;
    return MAX(ready, scalar_ready);
}

static inline void seat_bid(Seat *seat) {
    seat->simd->bids[seat->rank & BID_SEAT_MASK] = seat_ready(seat) << BID_SHIFT | seat->rank;
    seat->simd->pipes[seat->rank & BID_SEAT_MASK] = seat->step->pipe;
}

static inline uint64_t simd_bid(const Simd *simd, unsigned seat) {
    const uint64_t bid = simd->bids[seat], when_free = simd->pipe_free[simd->pipes[seat]] | (bid & BID_RANK_MASK);
    return MAX(bid, when_free);
}

static inline uint64_t simd_winner(const Simd *simd) {
    uint64_t least = UINT64_MAX;
    for (unsigned seat = 0; seat < simd->seats_used; seat++) {
        const uint64_t bid = simd_bid(simd, seat);
        least = MIN(least, bid);
    }
    return least;
}
