/* The way that a wave must go to meet a static finding. */
#pragma once

#include "sim/engine/run.h"

typedef struct Route Route;

/* From the function's entry, or else from the producer. NULL if there is no such way within the function. */
Route *route_plan(const Program *program, const Function *function, const Finding *finding, bool from_entry);
void route_free(Route *route); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, route_free)

/* Makes a bare launch of the function start where the route does, and gives the options that force its branches. */
RunOptions route_steer(Route *route, Launch *launch);

/* Whether the run has passed every branch of the route. */
bool route_is_decided(const Route *route);
