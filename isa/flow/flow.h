/* Where control can go from each instruction of a stretch of code. */
#pragma once

#include "isa/program.h"

typedef enum JumpKind { JUMP_BRANCH, JUMP_CALL, JUMP_RETURN } JumpKind;

/* Between two instructions, by index. A return goes to the instruction after one of its calls. */
typedef struct Jump {
    uint32_t from, to;
    JumpKind kind;
} Jump;

typedef ARRAY(Jump) JumpList;
typedef ARRAY(uint32_t) IndexList;

typedef enum FlowMark {
    FLOW_STOPS = 1 << 0, /* control does not go straight on; after a call it comes back by a JUMP_RETURN */
    FLOW_JUMPS = 1 << 1,
    FLOW_JOINS = 1 << 2, /* a jump lands here */
    FLOW_ENTRY = 1 << 3, /* a function starts here */
    FLOW_REACHED = 1 << 4,
    FLOW_CALLS_UNKNOWN = 1 << 5,                   /* the calling convention stands for the callee */
    FLOW_LEAVES = 1 << 6,                          /* a return to an unknown caller, or a tail call */
    FLOW_LOST = 1 << 7,                            /* a jump that could not be followed */
    FLOW_EXITS = FLOW_CALLS_UNKNOWN | FLOW_LEAVES, /* control goes to code that is not in the program */
} FlowMark;

/* All zero before its first use. Building it again reuses its memory. */
typedef struct Flow {
    const Program *program;
    const Inst *insts;
    uint32_t count;
    ARRAY(uint8_t) marks;    /* FlowMark, for each instruction */
    unsigned all_marks;      /* of the instructions that are reached */
    JumpList jumps;          /* sorted by `from`, then by `to` */
    ARRAY(uint64_t) outside; /* addresses in functions left out of `insts` that control goes to */
} Flow;

/* `insts` holds whole functions in address order, and is borrowed. */
void flow_build(Flow *flow, const Program *program, const Inst *insts, size_t count);
void flow_clear(Flow *flow);

/* The first of the jumps from the instruction; the others follow it. Past the last jump if there is none from here on.
 */
const Jump *flow_first_jump(const Flow *flow, uint32_t from);

/* NULL if there is none. */
const Jump *flow_jump(const Flow *flow, uint32_t from, uint32_t to);

#define FOR_EACH_JUMP(jump, flow, index)                                                                               \
    for (const Jump *jump = flow_first_jump(flow, index);                                                              \
         jump != (flow)->jumps.items + (flow)->jumps.count && jump->from == (index); jump++)

/* Whether the instruction jumps to where the calling convention keeps the return address. */
bool inst_returns(const Inst *inst);

/* Whether control can go from the instruction to code that is not in the program: by FLOW_EXITS, or by running off the
 * end, as a fragment does, and a shader that returns to its epilog. */
bool flow_goes_on_unseen(const Flow *flow, uint32_t index);

/* Whether it writes the scalar register, or may through an index or the stack of forks. */
bool inst_may_write(const Inst *inst, Reg reg);
