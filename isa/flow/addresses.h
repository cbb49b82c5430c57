/* The code addresses that SGPRs hold on one path. They tell where a computed jump with several targets goes. */
#pragma once

#include "isa/flow/flow.h"

enum { HELD_ADDRESSES = 4 };

/* The low halves of the latest few. All zero knows none, and equal knowledge has equal bytes. */
typedef struct Addresses {
    uint32_t count;
    struct HeldAddress {
        uint32_t reg, value;
    } items[HELD_ADDRESSES];
} Addresses;

/* Whether some computed jump has more than one target. */
bool flow_has_choices(const Flow *flow);

/* The one way that the instruction can jump, or NULL if that is not known. Ask before addresses_step. */
const Jump *addresses_jump(const Addresses *held, const Flow *flow, uint32_t index);

void addresses_step(Addresses *held, const Inst *inst);

/* What the straight code that leads to an instruction leaves. */
Addresses addresses_before(const Flow *flow, uint32_t index);
