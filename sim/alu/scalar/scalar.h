#pragma once

#include "sim/exec/op.h"

/* The operations of semantics.def. False for any other. */
bool scalar_prepare(Op *op);

/* s_movrel*, s_set_gpr_idx_* and s_setvskip. False for any other. */
bool scalar_control_prepare(Op *op);
