/* Watching a run: how profiles and traces are made.
 *
 * An observed run uses one thread, unless every observer has `start_over`. Compute units are independent, so they are
 * simulated one after another, or in turns where their workgroups can communicate. Executing the issues in the order
 * given reproduces the run. That is the order of their cycles within a wave, and from one window to the next. */
#pragma once

#include "sim/engine/journal.h"
#include "sim/timing/memory_paths.h"
#include "sim/timing/occupancy.h"

/* How far one workgroup can tell what another does. */
typedef enum Coupling {
    INDEPENDENT,   /* unless they race, which only running them shows */
    COMMUTING,     /* they update memory, and the order makes no difference in the end */
    ORDERED,       /* the memory's last state depends on their order */
    COMMUNICATING, /* one may wait for another */
} Coupling;

/* A dispatch on a machine. */
typedef struct Job {
    const Code *code;
    const Step *steps;
    const Machine *machine;
    Occupancy occupancy;
    unsigned unit_count; /* the compute units that get work */
    unsigned window;     /* see window_of */
    uint64_t start;      /* cycle */
    Coupling coupling;
} Job;

/* Whether its units may run in any order, and so on several threads. */
static inline bool job_has_free_order(const Job *job) {
    return job->coupling <= COMMUTING;
}

/* The unit that keeps an observer's state for this one: units that cannot run at the same time share the first's. */
static inline unsigned job_keeper_of(const Job *job, unsigned unit) {
    return job_has_free_order(job) ? unit : 0;
}

/* A wave has issued `length` instructions from `op`, each straight after the one before, and has executed them.
 * If its state is WAVE_ENDED, its life ends with them. */
typedef struct Issue {
    const Wave *wave;
    unsigned unit, simd;
    const Op *op;
    const Step *step;
    unsigned length;
    uint64_t cycle;

    /* The time since its last instruction ended, or since it started, in order. Parts may have 0 cycles. */
    Stall stalls[STALL_PARTS];
    const Op *previous; /* which STALL_LINGER belongs to */
    const Op *awaited;  /* which STALL_DEPENDENCY, and the conflicts in it, waited for; or NULL */

    const Passage *passage; /* NULL unless it raises a counter */
} Issue;

/* Any callback may be NULL. Pointers in the arguments last until `end_job` returns, an Issue's only for the call. */
typedef struct Observer {
    void *context;
    void (*begin_job)(void *context, const Job *job);
    /* The wave has its starting registers, and first tries to issue at `cycle`. A group's waves start together. */
    void (*start_wave)(void *context, Wave *wave, unsigned unit, unsigned simd, uint64_t cycle);
    void (*issue)(void *context, const Issue *issue);
    /* One thread starts no unit after one that it gives up, so those that more threads have started do not count. */
    void (*end_job)(void *context, const Job *job, uint64_t end_cycle, unsigned counted_units);
    const struct Observer *next; /* or NULL */
    /* `report` has what the unit found, and may get more. */
    void (*end_unit)(void *context, unsigned unit, Report *report);
    /* Having this, it may be told of different units of a job with a free order from several threads at once. If they
     * race, it is called with the launch as it was at first: all so far is void, and the run is made on one thread. */
    void (*start_over)(void *context, const Launch *launch);
    const Scribe *scribe; /* or NULL; at most one observer has it */
} Observer;

static inline bool observers_want_issues(const Observer *first) {
    return first && (first->issue || observers_want_issues(first->next));
}

#define OBSERVERS_TELL(first, callback, ...)                                                                           \
    do {                                                                                                               \
        for (const Observer *observer = (first); observer; observer = observer->next)                                  \
            if (observer->callback)                                                                                    \
                observer->callback(observer->context, __VA_ARGS__);                                                    \
    } while (0)
