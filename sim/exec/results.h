/* Where an instruction's results go, for those who look on. Handlers work it out for themselves. */
#pragma once

#include "sim/exec/wave.h"

typedef struct Result {
    Reg reg; /* after indexing */
    unsigned count;
    LaneMask lanes; /* 1 for scalar registers; 0 if it leaves them alone */
} Result;

/* What the operand will be given if the wave now executes `inst`. All zero for one that is only read. */
Result operand_result(const Wave *wave, const Inst *inst, const Operand *operand);

/* No operand says so. */
static inline bool inst_writes_mode(const Inst *inst) {
    return inst_sets_mode(inst, UINT32_MAX) || inst->opcode == OP_S_SETVSKIP || inst->opcode == OP_S_SET_GPR_IDX_ON ||
           inst->opcode == OP_S_SET_GPR_IDX_OFF;
}

static inline bool vskip_applies(const Inst *inst) {
    const Unit unit = inst_info(inst)->unit;
    return unit == UNIT_VALU || unit == UNIT_VMEM || unit == UNIT_LDS || unit == UNIT_EXPORT;
}
