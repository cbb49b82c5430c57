/* The instruction that turns killed lanes back on. A trace has only how many lanes are on, so this takes a replay. */
#pragma once

#include "traces/replay/replay.h"
#include "traces/timeline/excerpt.h"

bool finding_may_have_reviver(const PlacedFinding *placed);

/* The last issue between the kill and the consumer that turns the finding's first lane on, as the report names it. Its
 * wave is TRACE_NONE if that lane was never off. Moves `replay`. */
TraceSpot find_reviver(const Trace *trace, Replay *replay, const PlacedFinding *placed);
