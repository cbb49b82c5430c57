/* That an edited program, as assembled, is the same program apart from its nops and waits. */
#pragma once

#include "sim/fix/manuscript.h"
#include "sim/fix/references.h"

typedef struct Proof {
    const Flow *flow; /* over the whole program */
    ReferenceList references;
    PinList pins; /* settled. They grow with each failure, so that edits which respect them come closer */
} Proof;

void proof_init(Proof *proof, const Flow *flow);
void proof_clear(Proof *proof);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proof, proof_clear)

/* Whether `revised` has the program's instructions in their order, each kernel as well aligned as it was, and each
 * branch and pc-relative address reaching what it did. */
bool proof_holds(Proof *proof, const Flow *revised, const Revision *revision);

/* For a revision that did not assemble: pins the branches that `growth` more bytes could put out of range. False if
 * there were none left to pin. */
bool proof_pin_long_branches(Proof *proof, uint64_t growth);

/* Leaves only operands to be changed. `line` and `reason` are as in a Pin. */
void proof_pin_all(Proof *proof, uint32_t line, const char *reason);
