/* The static recognizer: every path of every function, with no inputs. */
#pragma once

#include "sim/report/report.h"

typedef struct CheckOptions {
    const char *function; /* a glob, or NULL for all */
    bool needless;
    unsigned threads;  /* for the functions of one program; 0 is 1 */
    unsigned left_out; /* a bit for each FindingKind that nobody will read */
} CheckOptions;

/* Adds findings, what it skipped, and the totals to `report`. Threads may check different programs at once. */
void check_program(const Program *program, const CheckOptions *options, Report *report);
