/* The part of a trace that is to be shown or exported. */
#pragma once

#include "base/ranges.h"
#include "traces/trace.h"

/* All zero is the whole trace. */
typedef struct Excerpt {
    RangeList waves; /* by their numbers in the trace; empty for all */
    bool has_cycles;
    Range cycles;
} Excerpt;

/* Whether any cycle from `first` to `last` is in it. */
static inline bool excerpt_meets(const Excerpt *excerpt, uint64_t first, uint64_t last) {
    return !excerpt->has_cycles || (first <= excerpt->cycles.last && last >= excerpt->cycles.first);
}

/* A wave that issued nothing is never in it. */
bool excerpt_has_wave(const Excerpt *excerpt, const Trace *trace, uint32_t wave);

/* A finding with the issues that it is about. */
typedef struct PlacedFinding {
    const Finding *finding;
    TraceIssue producer, consumer; /* the same one, where the trace holds no producer */
} PlacedFinding;

typedef ARRAY(PlacedFinding) PlacedFindings;

/* Those whose consumer is in the excerpt, by its cycle. The caller frees the array. */
PlacedFindings excerpt_findings(const Excerpt *excerpt, const Trace *trace);

/* Fails, saying what the trace at `path` does hold, if no wave is in it. */
bool excerpt_require_wave(const Excerpt *excerpt, const Trace *trace, const char *path, Diag *diag);
