/* A violation in words, with its repair. */
#pragma once

#include "isa/flow/flow.h"
#include "sim/hazards/tracker.h"

/* For a rule with no producer, the instruction at fault. */
static inline const Inst *violation_producer(const Violation *violation) {
    return (violation->fact.event.profile ?: violation->consumer.profile)->inst;
}

/* Higher for an error than for any warning, and then for one that needs a stronger repair. */
int violation_gravity(const Violation *violation);

/* Fills in all of a finding but its path, given one from finding_between. */
void violation_describe(const Violation *violation, const Target *target, Finding *finding);

/* Adds the path from `producer` to `consumer`, which lie in `insts`, along the jumps taken. */
void finding_add_path(Finding *finding, const Program *program, const Inst *insts, uint32_t producer,
                      const JumpList *taken, uint32_t consumer);

/* Lines of assembly that give this many wait states. The caller frees them. */
char *nops_text(const Target *target, unsigned wait_states);

/* "s_waitcnt vmcnt(1)". Counts at their limits are left out. The caller frees it. */
char *waitcnt_text(const Target *target, WaitCounts counts);

/* The weakest s_waitcnt that repairs a violation by a pending operation. */
WaitCounts violation_wait(const Violation *violation, const Target *target);
