/* Checks that few programs need, put in front of only the operations that need them. */
#pragma once

#include "sim/exec/code.h"

/* VSKIP, and registers beyond those that the kernel declares. */
void guards_install(Code *code);

/* Whether the instruction is an s_setreg that may set any of these bits of MODE. */
bool inst_sets_mode(const Inst *inst, uint32_t bits);

/* Whether it may turn GPR indexing on. */
bool inst_may_index_registers(const Inst *inst);
