/* The nops and waits that could be shorter or absent. */
#pragma once

#include "sim/check/needless/loosen.h"
#include "sim/check/region.h"

/* Whether the instruction is what .p2align fills a gap with. */
bool is_alignment(const Flow *flow, uint32_t index);

/* The program's own nops and waits that only a rule could need, each free to go as far as memory ordering allows.
 * There are none in code that was not followed in full. `dataflow` must have been solved. */
SlackList needless_candidates(const Dataflow *dataflow, const char *function_glob);

/* Adds the notes for a region that has just been checked. Its instructions are left loosened. */
void needless_report(CodeRegion *region, Report *report);
