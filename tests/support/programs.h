/* Programs for tests, from assembly or MIR written in the test. */
#pragma once

#include "isa/readers/input.h"

/* The text's only program, as a file called "test.s". `mcpu` may be NULL if the text names its target. The test fails,
 * with the reader's message, if it cannot be read. The caller frees the result. */
Program *program_from_text(const char *text, const char *mcpu);

/* The instructions of all its functions, in order. The caller frees the list. */
InstList program_insts(const Program *program);
