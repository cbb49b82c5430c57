/* Telling the user's inline assembly from llc's own code, which a code object does not do. */
#pragma once

#include "sim/crosscheck/llc.h"

/* Flags the inline assembly in `output`, which is what llc made of `subject`. Where there is some and `output` is a
 * code object, this runs llc once more, and llvm-mc. On failure nothing is flagged. */
bool inline_assembly_flag(const Llc *llc, const LlcSubject *subject, Program *output, Diag *diag);
