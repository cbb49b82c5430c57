/* What there is to say about one issued instruction: its place, its timing and its registers. */
#pragma once

#include "traces/replay/replay.h"

typedef enum DetailKind { DETAIL_TIMING, DETAIL_BEFORE, DETAIL_AFTER, DETAIL_DOUBT } DetailKind;

typedef struct Detail {
    DetailKind kind;
    char *name, *text;
} Detail;

typedef struct Inspection {
    TraceSpot spot;
    char *text; /* the instruction; NULL in an empty inspection */
    bool has_exec;
    LaneMask exec; /* before it */
    ARRAY(Detail) details;
} Inspection;

/* Moves `replay`. If that is NULL there are no registers. */
Inspection inspect(const Trace *trace, Replay *replay, TraceSpot spot);
void inspection_clear(Inspection *inspection);
