/* The command line. Each command accepts only the options that mean something to it. */
#pragma once

#include "isa/readers/input.h"
#include "sim/report/report.h"

typedef enum ExitStatus { EXIT_CLEAN, EXIT_FOUND, EXIT_UNREADABLE } ExitStatus;
typedef enum ReportFormat { REPORT_TEXT, REPORT_JSON, REPORT_SARIF } ReportFormat;

/* A string or list that was not given is NULL; a list ends in NULL. */
typedef struct Options {
    char **files;
    ReadOptions read;
    ReportFormat format;
    unsigned only; /* a bit for each FindingKind to report */
    char **ignore;
    const char *baseline, *function, *trace, *output;
    unsigned threads;
    unsigned shard, shard_count; /* from 0; 0 of 1 without --shard */
    gboolean strict, needless;

    gboolean profile, stale; /* run */
    const char *machine, *trace_workgroups;
    uint64_t max_cycles;

    const char *llc, *base_llc; /* crosscheck, fuzz */
    uint64_t seed, count;

    gboolean trim, diff; /* fix */

    char **commands; /* replay: -ex */
    gboolean batch;

    const char *png; /* view */
    gboolean text;

    gboolean plain, list; /* disasm */
} Options;

/* Prints the error and returns EXIT_UNREADABLE. */
ExitStatus fail_with(const Diag *diag);

/* Settles the report, applies --only, --ignore and --baseline, prints it as --format says, and gives the status. */
ExitStatus finish_with(Report *report, const Options *options);
