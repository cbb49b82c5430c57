/* What one branch tells about another. Generated kernels test a loop counter again and again, so many of the paths
 * through them cannot happen. */
#pragma once

#include "isa/flow/flow.h"

/* What the most-tested SGPRs may hold: 16 bits each, one for every range of values that their tests tell apart. */
typedef uint64_t Possible;
#define ANYTHING_POSSIBLE UINT64_MAX

typedef struct Effect {
    Possible freed;            /* all the bits of the registers that the instruction writes */
    Possible taken, not_taken; /* what stays possible on each way out of it */
    Possible after;            /* on any path, once it has run */
} Effect;

#define NO_EFFECT ((Effect){.taken = ANYTHING_POSSIBLE, .not_taken = ANYTHING_POSSIBLE})

/* An Effect for each instruction, which the caller frees. NULL if no branch compares an SGPR with a constant. Every
 * jump of the flow must be known. */
Effect *correlate_branches(const Flow *flow);

/* Whether every register can still hold something. */
bool is_possible(Possible possible);
