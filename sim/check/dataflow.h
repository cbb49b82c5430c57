/* Takes the tracker's step along every path of a stretch of code. */
#pragma once

#include "isa/flow/flow.h"
#include "sim/hazards/tracker.h"

/* The facts that reach an instruction where a jump lands. */
typedef struct Join {
    uint32_t index;
    bool is_waiting, is_saved;
    ARRAY(struct Arrival) arrivals; /* sorted by producer */
} Join;

/* One link of a chain that runs backwards to 0: of jumps taken, or of calls not yet returned from. */
typedef struct Link {
    uint32_t before, jump;
} Link;

/* All zero before its first use. Using it again reuses its memory. */
typedef struct Dataflow {
    Flow flow;
    ARRAY(Profile) profiles; /* one for each instruction */
    Classes present;

    Tracker tracker;
    Ledger ledger;
    ARRAY(uint32_t) join_of; /* for each instruction with FLOW_JOINS, its place in `joins` */
    ARRAY(Join) joins;       /* those past `join_count` only keep their memory */
    uint32_t join_count, first_waiting;
    ARRAY(Link) trails, calls;
    size_t budget;

    size_t steps_left; /* for facts that are only being carried on */
    bool is_trying;
    bool judges_exits; /* in a trial: what is in flight or owed where code goes on unseen is a violation */
    ARRAY(Join) saved; /* what the joins that a trial has reached held before it */
} Dataflow;

/* Profiles the instructions of `dataflow->flow`, which flow_build has filled. */
void dataflow_prepare(Dataflow *dataflow, Rulebook *book);

/* Before gfx9, compilers reach global memory through FLAT and wait on vmcnt alone. */
typedef enum FlatModel { FLAT_AS_COMPILED, FLAT_GOES_ANYWHERE } FlatModel;

/* Calls `found` for each violation on any path, for some of them more than once. The profiles may have been altered
 * since dataflow_prepare, to try a repair. False if it gave up, since too many operations are in flight at once. */
bool dataflow_solve(Dataflow *dataflow, FlatModel model, void (*found)(const Violation *, void *), void *context);

/* Replaces the contents of `taken` with the jumps that the fact of a violation has come along, in order. */
void dataflow_path(const Dataflow *dataflow, const Fact *fact, JumpList *taken);

static inline Event event_at(const Dataflow *dataflow, uint32_t index) {
    const Profile *profile = &dataflow->profiles.items[index];
    return (Event){profile, UINT64_MAX, INDEX_UNKNOWN, profile->indexed};
}

/* After a solve: makes the tracker hold all that reaches the start of a block. */
void dataflow_enter(Dataflow *dataflow, uint32_t index);

/* After a solve: adds the tracker's facts to those that leave an instruction which does not jump, and follows them to
 * their ends. If `steps_left` runs out, or `found` sets it to 0, all is as it was and the result is false. */
bool dataflow_try(Dataflow *dataflow, uint32_t index);

void dataflow_clear(Dataflow *dataflow);
