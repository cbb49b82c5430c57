/* What there is to say about one issued instruction: its place, its timing and its registers. */
#pragma once

#include "traces/replay/replay.h"

typedef enum FactKind { FACT_TIMING, FACT_BEFORE, FACT_AFTER, FACT_DOUBT } FactKind;

typedef struct Fact {
    FactKind kind;
    char *name, *text;
} Fact;

typedef struct Inspection {
    TraceSpot spot;
    char *text; /* the instruction; NULL in an empty inspection */
    bool has_exec;
    LaneMask exec; /* before it */
    ARRAY(Fact) facts;
} Inspection;

/* Moves `replay`. If that is NULL there are no registers. */
Inspection inspect(const Trace *trace, Replay *replay, TraceSpot spot);
void inspection_clear(Inspection *inspection);
