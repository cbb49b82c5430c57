#pragma once

#include "isa/inst.h"
#include "isa/opcodes/names.h"

/* Appends the instruction as llvm-objdump spells it. A branch shows `label`, or its offset where that is NULL. */
void inst_print(GString *out, const Target *target, const Inst *inst, const char *label);

/* Appends "v2", "s[4:5]", "vcc". */
void registers_print(GString *out, Reg first, unsigned count);

/* The reverse, in any case. */
bool registers_parse(const char *name, Reg *first, unsigned *count);
