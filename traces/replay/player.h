/* The inside of a Replay, shared by the files that execute it and search it. */
#pragma once

#include "traces/read/store.h"
#include "traces/replay/location.h"
#include "traces/replay/pages.h"
#include "traces/replay/scene.h"

typedef struct Checkpoint {
    uint64_t position; /* where a streak starts */
    SavedGroups groups;
} Checkpoint;

struct Replay {
    const Trace *trace;
    Launch *memory, *initial_memory;
    PageHistory *pages;
    Scene scene;

    uint64_t position;
    const Stretch *stretch; /* which holds the position, unless that is the end */
    Schedule schedule;
    size_t streak;
    unsigned done; /* instructions of that streak */
    LiveGroup *track_groups[MOST_TRACKS];

    ARRAY(Checkpoint) checkpoints;
    size_t base;                   /* the last one that was passed */
    int64_t spacing, unsaved_time; /* microseconds of execution: between checkpoints; since the last */
    size_t saved_bytes;            /* since the spacing last grew */

    uint64_t *agreed_until; /* for each wave, the cycle of the last hash that matched */
    uint64_t diverged_at;   /* a cycle, or UINT64_MAX */
};

/* The steps of one instruction: the trace's extras act between the first two, and between the last two. */
typedef enum Phase { PHASE_BEFORE, PHASE_READY, PHASE_EXECUTED, PHASE_AFTER } Phase;

typedef struct Moment {
    uint64_t position, marks;
    uint32_t wave_number;
    Wave *wave;
    const Op *op;
    Cursor extras;     /* the instruction's own; known only at PHASE_AFTER */
    uint32_t repeated; /* likewise: as in Trigger */
} Moment;

/* Watches some of the instructions that are executed. */
typedef struct Tap {
    const uint64_t *marks; /* for each operation of the job; one with none is not shown */
    void (*look)(struct Tap *tap, const Moment *moment, Phase phase);
    bool stop; /* set by `look`, to stop after this instruction */
} Tap;

/* Executes up to `end`. With a `tap`, that must not lie past the present stretch. */
void replay_run(Replay *replay, uint64_t end, Tap *tap);

/* The last one at or before `position`. */
size_t replay_checkpoint_at(const Replay *replay, uint64_t position);

/* Executes the present streak's instructions from `replay->done` until `end`, or until the tap stops it. */
void replay_execute(Replay *replay, const Streak *streak, unsigned end, Tap *tap);

Wave *replay_wave(Replay *replay, uint32_t wave);

/* Reads or writes a location that is not in registers. A write is no part of the run, so it must be undone. */
bool location_move(Replay *replay, const Location *location, Values *values, bool writes);

/* As for replay_register. */
uint32_t *scene_register(const Scene *scene, Wave *wave, Reg reg);
