/* Finding the function that a launch starts in. */
#pragma once

#include "isa/readers/input.h"

/* The one function that `glob` names; a NULL glob names any. Only kernels count where the program has some.
 * NULL on failure, which is described at `at`. */
const Function *entry_find(const Program *program, const char *glob, Span at, Diag *diag);

/* The program of `input` that has such a function. The caller frees it. NULL on failure. */
Program *entry_find_program(const Input *input, const char *glob, Span at, Diag *diag);
