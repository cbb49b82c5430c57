/* LLVM takes mnemonics in any case, but registers and modifiers only in lower case: to it, V1 is a symbol. */
#pragma once

#include "isa/readers/assembly/statement.h"

/* Adds to `names`, which owns its keys, each word of `text` that looks like a register or modifier in upper case and
 * that the text may define as a symbol of its own. */
void note_own_names(const char *text, GHashTable *names);

/* Puts the registers and modifiers among an instruction's operands in lower case, unless they are in `own_names`. */
void fold_operands(char *operands, GHashTable *own_names);
