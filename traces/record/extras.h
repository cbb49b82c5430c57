/* What a trace must hold of a step because executing it again would not tell. */
#pragma once

#include "sim/engine/observer.h"
#include "traces/record/inputs.h"
#include "traces/record/outsiders.h"

/* Where a step's extras go. */
typedef struct ExtraSink {
    Outsiders *outsiders; /* NULL where every wave is recorded */
    Bytes *extras;        /* NULL for a wave that is not */
    uint64_t moment;      /* before the step's first instruction */
    Backlog *backlog;
    uint32_t rank; /* see outsiders_reveal */
    const Inputs *inputs;
} ExtraSink;

/* A bit for each StepKind that can have any. */
unsigned extras_kinds(bool stale, bool has_outsiders);

/* The wave has just executed the step from the instruction with the index `op`. */
void extras_gather(const Job *job, const Wave *wave, uint32_t op, const ExtraSink *sink);
