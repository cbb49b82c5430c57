/* A first launch file for a kernel, for its user to complete. */
#pragma once

#include "isa/readers/input.h"

/* The text for the kernel that `function` (a glob, or NULL) picks in the program at `path`, written to be saved as
 * `output`, or in the working folder if that is NULL. The caller frees it. NULL on failure. */
char *launch_template(const char *path, const ReadOptions *options, const char *function, const char *output,
                      Diag *diag);
