/* The waits that order memory for other waves. No rule can show that such a wait is needed: a fence leaves no trace in
 * machine code but the wait itself. */
#pragma once

#include "isa/flow/flow.h"

static inline bool is_filler(const Inst *inst) {
    return inst->opcode == OP_S_WAITCNT || inst->opcode == OP_S_NOP || inst->opcode == OP_META;
}

/* Whether a function that follows the calling convention starts at the instruction. */
bool enters_callable(const Flow *flow, uint32_t index);

/* For each instruction, a bit for each Counter whose count must stay as it is if that is an s_waitcnt. The caller frees
 * the result. */
uint8_t *ordering_counters(const Flow *flow);
