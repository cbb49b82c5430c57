/* The names of functions. A MIR file spells each both in YAML and in LLVM IR, which quote differently. */
#pragma once

#include "isa/mir/slice.h"

/* What a YAML scalar says, be it plain or quoted, on one line or several. What is no scalar is taken as it
 * stands. The caller frees it. */
char *name_from_yaml(Slice value);

/* What an IR name says, given without its @ and its quotes. The caller frees it. */
char *name_from_ir(Slice spelt);
