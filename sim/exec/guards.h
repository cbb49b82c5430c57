/* Checks that few programs need, put in front of only the operations that need them. */
#pragma once

#include "sim/exec/code.h"

/* VSKIP, and registers beyond those that the kernel declares. */
void guards_install(Code *code);

/* The operation whose handler runs just after the rules have seen `op`: itself, or the one behind its VSKIP check. */
Op *op_as_watched(Op *op);

typedef struct RegisterFile {
    Reg first;
    unsigned declared; /* without a descriptor, all of it */
    char letter;
} RegisterFile;

/* The file of an SGPR, VGPR or AGPR. `kernel` may be NULL. */
static inline RegisterFile register_file_of(const Kernel *kernel, Reg reg) {
    if (reg >= REG_A0)
        return (RegisterFile){REG_A0, kernel ? kernel->agpr_count : REG_COUNT - REG_A0, 'a'};
    if (reg >= REG_V0)
        return (RegisterFile){REG_V0, kernel ? kernel->vgpr_count : REG_A0 - REG_V0, 'v'};
    return (RegisterFile){REG_S0, kernel ? MIN(kernel->sgpr_count, SGPR_LIMIT) : SGPR_LIMIT, 's'};
}
