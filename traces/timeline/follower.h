/* What a timeline shows and a trace only implies: a wave's counters, and which instruction waits for which. */
#pragma once

#include "traces/trace.h"

/* The counters, by Counter, and then the lanes that are on. */
enum { TRACK_LANES = COUNTER_COUNT, TRACK_COUNT };

const char *track_name(unsigned track);

typedef struct Listener {
    void *context;
    /* A track starts at 0, and has `level` from `cycle` on. Cycles never fall. */
    void (*level)(void *context, unsigned track, uint64_t cycle, unsigned level);
    /* A memory operation and the wait that retires it, or a VALU instruction and the one that stalls for its scalar
     * result. They come in the order of their consumers. */
    void (*link)(void *context, const TraceIssue *producer, const TraceIssue *consumer);
} Listener;

typedef struct Follower Follower;

/* For one wave. Borrows `trace`, and calls nothing on it but trace_op. */
Follower *follower_create(const Trace *trace, Listener listener);

/* Takes the wave's issues in order. */
void follower_take(Follower *follower, const TraceIssue *issue);

/* Brings the tracks back to 0, and frees the follower. */
void follower_finish(Follower *follower);

/* The cycle at which one part of the stall before an issue starts. */
static inline uint64_t issue_stall_start(const TraceIssue *issue, unsigned part) {
    uint64_t cycle = issue->cycle;
    for (; part < STALL_PARTS; part++)
        cycle -= issue->stall_cycles[part];
    return cycle;
}

static inline uint64_t issue_end(const Trace *trace, const TraceIssue *issue) {
    return issue->cycle + trace_op(trace, issue)->cycles;
}
