/* What a scalar register may hold, where that follows from constants and s_getpc. */
#pragma once

#include "isa/flow/flow.h"

enum { MAX_VALUES = 32 };

/* Only the low halves of addresses are followed: no program spans 4 GiB. */
typedef struct ValueSet {
    bool unknown;    /* on some path it holds something else */
    bool is_address; /* made from s_getpc */
    unsigned count;
    uint32_t items[MAX_VALUES];
} ValueSet;

typedef struct Tracer {
    const Flow *flow;
    JumpList arrivals; /* the flow's jumps, sorted by `to` */
    size_t steps_left; /* so that many jumps in a long function cannot take quadratic time */
} Tracer;

/* Traces along the jumps that `flow` has now. */
Tracer tracer_make(const Flow *flow);
void tracer_clear(Tracer *tracer);

/* What the instruction finds in the first register of this operand. */
ValueSet tracer_operand(Tracer *tracer, uint32_t index, Role role);

/* What it writes to the first register of its result. */
ValueSet tracer_result(Tracer *tracer, uint32_t index);

/* Whether one of its words needs a symbol that nothing defines. */
bool inst_lacks_symbol(const Program *program, const Inst *inst);
