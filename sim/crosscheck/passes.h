/* Which findings are the fault of which of LLVM's passes. */
#pragma once

#include "sim/report/report.h"

#define HAZARD_PASS "post-RA-hazard-rec"

/* `passes` is a list with commas, as in a RunLine. An empty one stands for the whole compiler. */
bool passes_are_judged(const char *passes);

/* For CheckOptions.left_out. */
unsigned passes_leave_out(const char *passes);

/* Whether the passes should have left no such finding. */
bool passes_answer_for(const char *passes, const Finding *finding);
