/* Programs for tests, from assembly or MIR written in the test. */
#pragma once

#include "isa/readers/input.h"
#include "sim/report/report.h"

/* The text's only program, as a file called "test.s". `mcpu` may be NULL if the text names its target. The test fails,
 * with the reader's message, if it cannot be read. The caller frees the result. */
Program *program_from_text(const char *text, const char *mcpu);

/* The same from bytes, as a file called `path`. NULL on failure. */
Program *program_from_bytes(const char *path, GBytes *bytes, const ReadOptions *options, Diag *diag);

/* The same from a file. */
Program *program_from_file(const char *path, const ReadOptions *options, Diag *diag);

/* What an LLVM tool writes to standard output for `input`. `command` is split as a shell would split it. The test fails
 * if the tool does. The caller frees the result. */
GBytes *llvm_output(const char *command, const char *input);

/* The instructions of all its functions, in order. The caller frees the list. */
InstList program_insts(const Program *program);

/* Appends the lines that start a function of its own with this name. */
void start_function(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds what one wave of the function finds, as a bare program. `exhaustive` is as in RunOptions. */
void run_function(const Program *program, const Function *function, bool exhaustive, Report *report);
