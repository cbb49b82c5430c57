/* libgcnsim: check and run AMD GCN and CDNA kernels from your own program.
 *
 * It prints nothing, never exits, and may be called from several threads at once. Structs that the library hands out
 * may gain members at their ends, so do not copy them or step from one to the next. */
#ifndef GCNSIM_H
#define GCNSIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Why a call returned NULL: "FILE:LINE: error: cause". Pass NULL if you do not need it. */
typedef struct GcnsimError {
    char text[2048];
} GcnsimError;

/* The command line's options of the same names. All zero, or a NULL pointer, gives the defaults. They are copied. */
typedef struct GcnsimOptions {
    const char *mcpu;
    const char *function;
    const char *llvm;
    const char *const *include_folders; /* ending in NULL */
    const char *const *symbols;         /* "NAME=VALUE", ending in NULL */
    const char *machine;
    uint64_t max_cycles;
    unsigned threads; /* the default is 1 */
    bool needless;
} GcnsimOptions;

/* Assembly, a code object, a host library or MIR. */
typedef struct GcnsimCode GcnsimCode;

GcnsimCode *gcnsim_load_file(const char *path, const GcnsimOptions *options, GcnsimError *error);

/* Copies the bytes. `name` stands for them in findings, and its folder is searched for .include files. */
GcnsimCode *gcnsim_load_memory(const char *name, const void *bytes, size_t size, const GcnsimOptions *options,
                               GcnsimError *error);

void gcnsim_code_free(GcnsimCode *code); /* NULL is allowed */

/* It may outlive the code. All that is read from it lasts until it is freed. */
typedef struct GcnsimReport GcnsimReport;

/* Every path of every function. NULL if the code cannot be assembled or read. */
GcnsimReport *gcnsim_check(const GcnsimCode *code, GcnsimError *error);

/* One wave, with every lane on and every register zero. */
GcnsimReport *gcnsim_run(const GcnsimCode *code, GcnsimError *error);

/* A launch file: a kernel over its grid, with buffers and arguments. */
GcnsimReport *gcnsim_run_launch(const char *path, const GcnsimOptions *options, GcnsimError *error);

void gcnsim_report_free(GcnsimReport *report); /* NULL is allowed */

/* The program's exit status. */
typedef enum GcnsimStatus {
    GCNSIM_CLEAN,
    GCNSIM_FAILED,    /* an error or a wrong buffer; if `strict`, a warning too */
    GCNSIM_INCOMPLETE /* some code was not analysed: see gcnsim_skipped */
} GcnsimStatus;

GcnsimStatus gcnsim_status(const GcnsimReport *report, bool strict);

typedef struct GcnsimPlace {
    const char *text; /* NULL where a finding has no producer */
    uint64_t address;
    uint32_t line; /* 0 for a binary */
} GcnsimPlace;

/* The members mean what they do in the JSON report. */
typedef struct GcnsimFinding {
    const char *kind, *rule, *severity, *message;
    const char *file, *function, *mcpu;
    GcnsimPlace producer, consumer;
    int required, elapsed;
    const char *fix;       /* lines of assembly, or NULL */
    uint64_t cycle, count; /* 0 for a check */
    uint64_t cycles_lost;  /* what a needless nop or wait cost in a run */
} GcnsimFinding;

typedef struct GcnsimSkipped {
    const char *function, *mcpu; /* either may be NULL */
    const char *reason;
} GcnsimSkipped;

typedef struct GcnsimBuffer {
    const char *name;
    bool ok;
} GcnsimBuffer;

/* Each gives NULL past the last one. */
const GcnsimFinding *gcnsim_finding(const GcnsimReport *report, size_t index);
const GcnsimSkipped *gcnsim_skipped(const GcnsimReport *report, size_t index);
const GcnsimBuffer *gcnsim_buffer(const GcnsimReport *report, size_t index);

uint64_t gcnsim_instructions(const GcnsimReport *report); /* read by a check, or issued in a run */
uint64_t gcnsim_cycles(const GcnsimReport *report);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
