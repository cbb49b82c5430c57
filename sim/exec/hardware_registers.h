/* s_getreg, s_setreg and the timers. */
#pragma once

#include "sim/exec/op.h"

/* Whether the instruction reads Wave.probes. */
bool inst_probes(const Inst *inst);

Handler run_getreg, run_setreg, run_memtime, run_memrealtime;

/* Writes a scalar result of one or two registers, as set. */
void scalar_result(Wave *wave, const Inst *inst, uint64_t value);
