/* Running the user's LLVM on assembly. */
#pragma once

#include "isa/readers/assembly/source.h"

/* A relocatable code object, from the newest assembler that takes the text. NULL on failure. */
GBytes *assemble(const char *path, const Source *source, const Target *target, const ReadOptions *options, Diag *diag);

/* `text` after the C preprocessor, with line markers. The caller frees it. NULL on failure. */
char *preprocess(const char *path, const char *text, const Target *target, const ReadOptions *options, Diag *diag);
