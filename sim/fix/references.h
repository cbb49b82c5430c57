/* Every place where the code measures its own length. */
#pragma once

#include "isa/flow/flow.h"
#include "sim/fix/pins.h"

/* The instruction at `from` reaches `to`, by a distance from `base`. */
typedef struct Reference {
    uint64_t from, to, base;
    const char *reason; /* as in a Pin */
} Reference;

typedef ARRAY(Reference) ReferenceList;

/* Of a flow over the whole program, sorted by reference_order. Pins the code whose references cannot all be found. */
ReferenceList references_find(const Flow *flow, PinList *pins);

int reference_order(const void *left, const void *right);

/* The code whose length a reference depends on. */
Pin reference_pin(const Program *program, const Reference *reference);
