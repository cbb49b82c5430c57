/* A machine instruction from its MIR spelling and operands. */
#pragma once

#include "isa/mir/line.h"
#include "isa/mir/spelling.h"

/* Makes what the decoder would, but for `address`. A branch's `target` is its block's number, and a symbol is a literal
 * of 0. Stack slots must have become numbers. Implicit operands play no part: what the hardware reads and writes
 * follows from the opcode, and the rest are notes on liveness. */
bool mir_instruction(const Target *target, const Spelling *spelling, const MirOperands *operands, Inst *inst, Span at,
                     Diag *diag);

/* Fails, saying why the operand cannot stand where a register must. */
bool mir_fail_on(const MirOperand *operand, Span at, Diag *diag);
