/* Checks that few programs need, put in front of only the operations that need them. */
#pragma once

#include "sim/exec/code.h"

/* VSKIP, and registers beyond those that the kernel declares. */
void guards_install(Code *code);

/* The operation whose handler runs just after the rules have seen `op`: itself, or the one behind its VSKIP check. */
Op *op_as_watched(Op *op);
