/* The way that a wave must go to meet a static finding. */
#pragma once

#include "sim/engine/run.h"

typedef struct Route Route;

/* False for an instruction that is at fault alone, which may be named as its own producer. */
static inline bool finding_has_way(const Finding *finding) {
    return finding->producer.text && (finding->producer.address != finding->consumer.address || finding->path.count);
}

/* From a function's entry, or else from the producer. NULL if there is no such way. Borrows `program`. */
Route *route_plan(const Program *program, const Finding *finding, bool from_entry);
void route_free(Route *route); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Route, route_free)

/* One bare wave that starts where the route does. NULL on failure. */
Launch *route_launch(const Route *route, Diag *diag);

/* The options that force a run's branches, from the route's start. */
RunOptions route_steer(Route *route);

/* Whether the run has passed every branch of the route. */
bool route_is_decided(const Route *route);
