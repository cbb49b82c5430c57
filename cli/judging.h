/* What crosscheck and fuzz share. */
#pragma once

#include "cli/options.h"
#include "sim/crosscheck/judge.h"

/* Fails if an llc that was named cannot be run. With `needs_llc`, one that was not named is looked for. */
bool judge_options_from(const Options *options, bool needs_llc, JudgeOptions *judge, Diag *diag);

/* The files named, each once, with a folder standing for the files under it whose names end in one of `suffixes`.
 * Both lists end in NULL. Free the result with g_strfreev. NULL if a folder cannot be read or has none. */
char **files_within(char **names, const char *const *suffixes, Diag *diag);
