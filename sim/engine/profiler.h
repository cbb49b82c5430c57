/* The observer behind `run --profile`. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/report/profile.h"

typedef struct OpTally OpTally;

typedef struct Profiler {
    Observer observer;
    Report *report;
    const Job *job;
    OpTally *tallies; /* for each operation */
    RunProfile profile;
    uint64_t busy[PIPE_COUNT];
} Profiler;

/* Makes `profiler->observer` add a RunProfile to `report` at the end of each dispatch. It needs no clearing. */
void profiler_init(Profiler *profiler, Report *report, const Observer *next);
