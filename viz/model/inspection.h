/* What there is to say about one issued instruction: its place, its timing and its registers. */
#pragma once

#include "traces/replay/replay.h"

typedef enum DetailKind {
    DETAIL_TIMING,
    DETAIL_BEFORE,
    DETAIL_AFTER,
    DETAIL_DOUBT,    /* a stale register, or a warning about them all */
    DETAIL_ENCOUNTER /* why a register is stale */
} DetailKind;

typedef struct Detail {
    DetailKind kind;
    char *name, *text;
} Detail;

typedef struct Inspection {
    TraceSpot spot;
    char *text; /* the instruction; NULL in an empty inspection */
    bool awaits_registers, has_exec;
    LaneMask exec; /* before it */
    ARRAY(Detail) details;
} Inspection;

/* With no registers yet. */
Inspection inspect(const Trace *trace, TraceSpot spot);

/* Adds them, and moves `replay`. If that is NULL, it says that they cannot be had. */
void inspect_registers(Inspection *inspection, const Trace *trace, Replay *replay);

void inspection_clear(Inspection *inspection);
