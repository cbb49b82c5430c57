/* Which operands an instruction has. The decoder and the MIR reader both start from here, and only add registers. */
#pragma once

#include "isa/inst.h"

/* Sets the operands of `inst` from its opcode, flags and modifiers, whether or not the target has that opcode: roles,
 * types, counts and flags, and the registers of those that are ROLE_IMPLICIT. Every other `reg` is left 0. */
void inst_lay_out(const Target *target, Inst *inst);

/* Whether `lwe` alone gives an image's result the last register that `tfe` would. LLVM's compiler allots it. */
bool lwe_adds_status(const Inst *inst);

/* What cbsz or blgp makes of an f8f6f4 source. */
Shape chosen_shape(unsigned choice);

enum { OPERAND_MERGED = OPERAND_READ | OPERAND_WRITE | OPERAND_MERGE };
