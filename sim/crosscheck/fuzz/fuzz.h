/* Looks for what llc misses in new functions made from the instructions of given ones. */
#pragma once

#include "sim/crosscheck/judge.h"

typedef struct FuzzOptions {
    JudgeOptions judge;
    const char *mcpu;   /* or NULL */
    const char *folder; /* for the tests; made when there is one to write */
    uint64_t seed, count;
    unsigned threads;
} FuzzOptions;

typedef struct Fuzzer Fuzzer;

/* Reads the seed `files`, which end in NULL, and lists in `report` those that are of no use. Borrows `options`.
 * NULL if none has an instruction to start from. */
Fuzzer *fuzzer_create(char **files, const FuzzOptions *options, Report *report);
void fuzzer_free(Fuzzer *fuzzer); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fuzzer, fuzzer_free)

/* The work comes in batches. They may run in any order and on any threads, or in different processes whose reports
 * are then merged, and the report is the same. */
uint64_t fuzzer_batch_count(const Fuzzer *fuzzer);
void fuzzer_run_batch(Fuzzer *fuzzer, uint64_t batch);

/* Writes the shortest miss of each group as a test, and adds it to `report` with its cross-check. */
void fuzzer_finish(const Fuzzer *fuzzer, Report *report);
