/* Gives each cycle that a wave did not issue its cause. Only observed runs pay for this. */
#pragma once

#include "sim/engine/unit.h"

/* Fills `issue`, but for its passage, for the seat that is about to issue. */
void stalls_explain(const ComputeUnit *unit, const Seat *seat, uint64_t cycle, Issue *issue);

/* Notes what later stalls will be blamed on. */
void stalls_remember(Seat *seat, const Issue *issue);
