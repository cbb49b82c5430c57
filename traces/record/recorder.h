/* Writes a trace while a launch runs. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/report/filter.h"

typedef struct RecordOptions {
    const char *path;
    const char *workgroups; /* as selection_parse takes them, or NULL for all */
    unsigned threads;
    bool stale, steered; /* as in Trace */
} RecordOptions;

typedef struct Recorder Recorder;

/* Stores the program and its memory, so it must come before the run. Borrows `launch`. NULL on failure. */
Recorder *recorder_create(const Launch *launch, const RecordOptions *options, Diag *diag);

/* Unless it has been finished, this leaves no file. NULL is allowed. */
void recorder_destroy(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_destroy)

const Observer *recorder_observer(const Recorder *recorder);

/* Stores these findings, and puts the file in place. */
bool recorder_commit(Recorder *recorder, const Finding *findings, size_t count, Diag *diag);

/* Filters the run's report, and commits its findings. */
bool recorder_finish(Recorder *recorder, Report *report, const Filter *filter, Diag *diag);
