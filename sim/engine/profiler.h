/* The observer behind `run --profile`. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/report/profile.h"

typedef struct Tallies Tallies;

typedef struct Profiler {
    Observer observer;
    Report *report;
    const Job *job;
    Tallies **of_unit; /* while it runs */
    GAsyncQueue *idle; /* the tallies of units that have ended, for others to go on with */
    Tallies *sum;
    RunProfile profile;
    uint64_t busy[PIPE_COUNT];
} Profiler;

/* Makes `profiler->observer` add a RunProfile to `report` at the end of each dispatch; that must have none yet. It
 * needs no clearing. */
void profiler_init(Profiler *profiler, Report *report, const Observer *next);
