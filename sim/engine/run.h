/* Runs a launch cycle by cycle. No globals and no clock: equal inputs give equal runs, on any number of threads. */
#pragma once

#include "sim/launch/launch.h"

typedef struct Observer Observer;

/* Decides a conditional branch in place of its condition. */
typedef bool BranchChooser(const Inst *branch, void *context);

typedef struct RunOptions {
    const char *machine;          /* a name or a path; NULL for the launch file's, else the target's own */
    unsigned threads;             /* 0 is 1 */
    uint64_t max_cycles;          /* 0 for the default */
    bool exhaustive;              /* apply every rule to every instruction, without ruling any out at load time */
    bool stale;                   /* see sim/stale/stale.h */
    BranchChooser *choose_branch; /* or NULL */
    void *chooser_context;
    const Observer *observer; /* or NULL */
} RunOptions;

/* Adds findings and totals to `report`, and leaves the results in the launch's memory for launch_finish.
 * False only if it could not start. */
bool run_launch(Launch *launch, const RunOptions *options, Report *report, Diag *diag);
