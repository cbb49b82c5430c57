/* Making samples as small as they can be while they still show their symptom. */
#pragma once

#include "sim/crosscheck/fuzz/trial.h"

typedef struct Miss {
    Sample sample;
    Symptom symptom;
    uint64_t number; /* of the sample that it started as */
} Miss;

/* Ends when no single edit keeps a symptom, or at Ctrl-C. What becomes of one miss does not depend on the others. */
void misses_shrink(Miss *misses, size_t count, const RunLine *line, const JudgeOptions *options);
