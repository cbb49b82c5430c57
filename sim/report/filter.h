/* Leaving out the findings that the user has asked not to see. */
#pragma once

#include "sim/report/report.h"

/* The findings of an earlier report, without their addresses and lines. Threads may share it. */
typedef struct Baseline Baseline;

Baseline *baseline_new(const Report *earlier);
void baseline_free(Baseline *baseline); /* NULL is allowed */

/* What a finding is known by when the code around it moves. The caller frees it. */
char *finding_fingerprint(const Finding *finding);

enum { ALL_KINDS = (1 << KIND_COUNT) - 1 };

typedef struct Filter {
    unsigned kinds;     /* a bit for each FindingKind to keep */
    char **ignored;     /* rules or kinds to silence; NULL, or ending in NULL */
    Baseline *baseline; /* or NULL */
} Filter;

/* Settles the report and filters it. A finding in the baseline silences one like it, so one more is still news. */
void report_filter(Report *report, const Filter *filter);
