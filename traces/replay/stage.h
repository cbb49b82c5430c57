/* The code of the job that is being replayed, and its workgroups that have started and not finished. */
#pragma once

#include "sim/exec/group.h"
#include "traces/trace.h"

typedef struct LiveGroup {
    uint32_t first_wave;
    uint64_t issues_left;
    GBytes *saved;    /* its values, if they have not changed since they were saved or restored */
    Workgroup *group; /* NULL until it is needed */
} LiveGroup;

typedef ARRAY(LiveGroup) SavedGroups;

typedef struct Stage {
    const TraceJob *job; /* NULL before the first */
    Dispatch dispatch;
    Code *code;
    const Op **ops;     /* for each of the job's; NULL where this release has none */
    GHashTable *groups; /* LiveGroup, by first wave */
    GPtrArray *spare_groups;
    Footprint footprint;
    Observations *observations; /* which nobody reads: the trace has the findings */
    Report report;
} Stage;

/* Starts with no workgroup. Borrows the launch. */
void stage_set(Stage *stage, const TraceJob *job, const Launch *memory);
void stage_clear(Stage *stage);

/* The group of this wave of the job, with its `group` there. It starts if it had not. */
LiveGroup *stage_group(Stage *stage, const Trace *trace, uint32_t wave);
void stage_finish_group(Stage *stage, LiveGroup *live);

/* Returns the bytes that this took, beyond those shared with earlier saves. */
size_t stage_save(Stage *stage, SavedGroups *saved);
void stage_restore(Stage *stage, const SavedGroups *saved);
void saved_groups_clear(SavedGroups *saved);
