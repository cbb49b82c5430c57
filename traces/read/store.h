/* The inside of an open trace: its blocks, and where each wave's issues are in them. */
#pragma once

#include "traces/format/blocks.h"
#include "traces/format/description.h"
#include "traces/format/schedule.h"

/* A wave's part of one schedule block. */
typedef struct Track {
    uint32_t wave, stretch;
    uint32_t issue_count, offset; /* `offset` issues are in the block's earlier tracks */
    uint64_t first_index;
    uint64_t start; /* as in TrackHead */
} Track;

/* A schedule block. */
typedef struct Stretch {
    Block block;
    uint64_t position; /* of its first issue */
    uint32_t issue_count;
    uint32_t first_track, track_count;
    uint32_t first_op, op_count;
    uint8_t *issued; /* a bit for each operation from `first_op` */
} Stretch;

/* A stretch's issues, track after track. */
typedef struct Unrolled {
    const Stretch *stretch;
    uint64_t last_use;
    ARRAY(TraceIssue) issues;
} Unrolled;

enum { CACHED_STRETCHES = 32 };

typedef struct TraceStore {
    char *path;
    GBytes *file;
    BlockList blocks;
    ZSTD_DCtx *unpacker;
    Program *program;
    GVariant *regions, *gaps; /* the second may be NULL */
    Launch *launch;           /* for its dispatches; its memory is never filled */
    Listing *listings;        /* one for each job; empty if it shares another's */
    uint32_t *listing_of_job;

    ARRAY(Stretch) stretches; /* in the order of execution */
    ARRAY(Track) tracks;
    ARRAY(uint32_t) wave_tracks;  /* the tracks that have issues, wave after wave */
    ARRAY(uint32_t) first_tracks; /* where each wave's start in those, and then their count */

    Schedule schedule; /* scratch */
    uint64_t uses;
    Unrolled cache[CACHED_STRETCHES];
} TraceStore;

/* Reads every schedule block, and fills the stretches, tracks and waves. False if one is damaged. */
bool trace_index(Trace *trace);

/* Reads the findings and looks for their issues. */
void trace_place_findings(Trace *trace, GVariant *stored);

/* Decodes a stretch again, which cannot fail, since trace_index has checked it. */
void stretch_reread(const Trace *trace, const Stretch *stretch, Schedule *schedule);

/* The last one that starts at or before `position`. */
const Stretch *trace_stretch_at(const Trace *trace, uint64_t position);

static inline bool stretch_issues_op(const Stretch *stretch, uint32_t op) {
    const uint32_t bit = op - stretch->first_op;
    return bit < stretch->op_count && stretch->issued[bit / 8] >> bit % 8 & 1;
}

/* The run's memory as it started, with no dispatch. The caller frees it. NULL on failure. */
Launch *trace_load_memory(const Trace *trace, Diag *diag);
