/* The command line. Each command accepts only the options that mean something to it. */
#pragma once

#include "isa/readers/input.h"
#include "sim/report/filter.h"
#include "traces/timeline/excerpt.h"

typedef enum ExitStatus { EXIT_CLEAN, EXIT_FOUND, EXIT_UNREADABLE } ExitStatus;
typedef enum ReportFormat { REPORT_TEXT, REPORT_JSON, REPORT_SARIF } ReportFormat;

/* A string or list that was not given is NULL; a list ends in NULL. */
typedef struct Options {
    const char *command;
    char **files;
    ReadOptions read;
    ReportFormat format;
    Filter filter; /* --only, --ignore, --baseline */
    const char *function, *trace, *output;
    unsigned threads;            /* at least 1 */
    unsigned shard, shard_count; /* from 0; 0 of 1 without --shard */
    bool sharded;
    gboolean strict, needless;

    gboolean profile, stale; /* run */
    const char *machine, *trace_workgroups;
    uint64_t max_cycles;

    const char *llc, *base_llc; /* crosscheck, fuzz */
    uint64_t seed, count, timeout;

    gboolean trim, diff; /* fix */

    char **commands; /* replay: -ex */
    gboolean batch;

    const char *png; /* view */
    gboolean text, overview;
    int size[2];     /* width and height; 0 where it is not given */
    Excerpt excerpt; /* view, export: --waves, --cycles */

    gboolean plain, list; /* disasm */
    gboolean markdown;    /* rules */

    gboolean help, version;
} Options;

/* Whether piece `index` of the work is this process's. Every shard must number the pieces alike. */
static inline bool shard_takes(const Options *options, uint64_t index) {
    return index % options->shard_count == options->shard;
}

/* Prints the error and returns EXIT_UNREADABLE. */
ExitStatus fail_with(const Diag *diag);

/* The same for an error that has yet to be described. */
ExitStatus fail_saying(Span at, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Settles the report, applies --only, --ignore and --baseline, prints it as --format says, and gives the status. */
ExitStatus finish_with(Report *report, const Options *options);

/* The same for a report whose parts have each been through report_filter. */
ExitStatus finish_filtered(Report *report, const Options *options);
