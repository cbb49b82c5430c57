/* Trying many samples on llc at once, since starting it costs as much as a hundred of them. */
#pragma once

#include "sim/crosscheck/fuzz/sample.h"
#include "sim/crosscheck/judge.h"

#define CRASH_RULE "llc-crash"
#define HANG_RULE "llc-hang"

/* What went wrong with a sample. With a base llc, only what went wrong with just one of the two counts. */
typedef struct Symptom {
    const char *rule; /* interned */
    bool contested;
    bool is_fixed; /* it is the base llc's */
} Symptom;

enum { MOST_SYMPTOMS = 6 };

typedef struct Trial {
    Sample sample;
    Symptom symptoms[MOST_SYMPTOMS];
    unsigned symptom_count;
    unsigned instructions; /* that llc made; 0 if it took the sample for invalid */
} Trial;

/* Fills in all but `sample`. The outcome of one trial does not depend on the others. After Ctrl-C it means nothing. */
void trials_run(Trial *trials, size_t count, const RunLine *line, const JudgeOptions *options);

/* The same with no llc: the symptoms are the hazards that the samples have to begin with. */
void trials_screen(Trial *trials, size_t count, const RunLine *line);

bool trial_shows(const Trial *trial, Symptom symptom);

/* The findings in llc's `output` that it answers for, and that the filter keeps. */
void misses_find(const Program *output, const RunLine *line, const Filter *filter, Report *misses);
