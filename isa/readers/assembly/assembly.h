/* Assembly and llvm-objdump listings, read through the user's LLVM with their line numbers kept. */
#pragma once

#include "isa/readers/input.h"

/* The target that a directive or a `mcpu:` comment names, and on which line; or NULL. The caller frees it. */
char *assembly_target(const char *text, uint32_t *line);

/* Copies `text`. NULL on failure. */
Program *assembly_read(const char *path, const char *text, const Target *target, const ReadOptions *options,
                       Diag *diag);
