/* A miss as a test for LLVM's lit, which fails until llc is repaired. */
#pragma once

#include "sim/crosscheck/fuzz/shrink.h"

/* `name` is for its function, and `release` says which llc has the fault. The caller frees the text. */
char *lit_test(const Miss *miss, const char *name, const RunLine *line, const JudgeOptions *options,
               const char *release);
