/* Pasted llvm-objdump output, turned back into assembly. */
#pragma once

#include "isa/target.h"

bool listing_recognize(const char *text);

/* Whether the line is an instruction with llvm-objdump's comment after it. */
bool listing_line_has_address(const char *line);

/* Assembly for the listing, with the preprocessor's line markers, to be laid out from `*base`. The caller frees it. */
char *listing_to_assembly(const char *text, const Target *target, uint64_t *base);
