/* Holds a static recognizer against the engine: LLVM's for MIR and IR, and gcnsim's own for launches. */
#pragma once

#include "isa/readers/input.h"
#include "sim/crosscheck/judge.h"

/* Lists a file as skipped in a way that, like an unsupported target, leaves the exit status alone. Takes `reason`. */
void crosscheck_pass_over(Report *report, const char *file, const char *mcpu, char *reason);

/* The ways to compile `text` that its RUN lines and `mcpu` (or NULL) ask for, and that gcnsim can judge.
 * What is left out is listed in `report`. The caller frees the result. */
RunLines crosscheck_plan(const char *file, const char *text, bool is_ir, const char *mcpu, Report *report);

/* Judges llc on `subject`. With a base llc, only the functions on which the two differ are kept. */
void crosscheck_subject(const LlcSubject *subject, const JudgeOptions *options, Report *report);

/* Runs a launch file or a bare program, checks it, and gives a result for each finding of either. */
void crosscheck_launch(const char *file, const ReadOptions *read, const JudgeOptions *options, unsigned threads,
                       Report *report);
