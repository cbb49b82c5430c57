/* How many address registers an image instruction reads. The encoding names only the first: the rest follow from the
 * opcode, `da`, `a16`, and the kind of image that the descriptor gives at run time. */
#pragma once

#include "isa/inst.h"

/* The number that llvm-objdump prints, which may be fewer than any image takes. */
unsigned image_listed_addresses(const Inst *inst);

/* Sets the count of ADDRESS, which has its register, and `unsure_addresses`. `stated` is the width in the assembly
 * text, or 0 if there is none. */
void image_size_address(Inst *inst, unsigned stated);
