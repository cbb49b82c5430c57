/* Which instructions GPR indexing or VSKIP may act on. */
#pragma once

#include "isa/flow/flow.h"
#include "sim/hazards/profile.h"

/* Follows each mode from where it may be turned on to where it is surely turned off, and marks the profiles between. */
void mark_modes(const Flow *flow, Profile *profiles);
