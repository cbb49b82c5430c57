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

typedef struct Scene {
    const TraceJob *job; /* NULL before the first */
    Dispatch dispatch;
    Code *code;
    const Op **ops;     /* for each of the job's; NULL where this release has none */
    GHashTable *groups; /* LiveGroup, by first wave */
    GPtrArray *spare_groups;
    Footprint footprint;
    Observations *observations; /* which nobody reads: the trace has the findings */
    Report report;
} Scene;

/* Starts with no workgroup. Borrows the launch. */
void scene_set(Scene *scene, const TraceJob *job, const Launch *memory);
void scene_clear(Scene *scene);

/* The group of this wave of the job, with its `group` there. It starts if it had not. */
LiveGroup *scene_group(Scene *scene, const Trace *trace, uint32_t wave);
void scene_finish_group(Scene *scene, LiveGroup *live);

/* Returns the bytes that this took, beyond those shared with earlier saves. */
size_t scene_save(Scene *scene, SavedGroups *saved);
void scene_restore(Scene *scene, const SavedGroups *saved);
void saved_groups_clear(SavedGroups *saved);
