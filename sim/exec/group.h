/* The life of a workgroup and its waves, apart from timing. */
#pragma once

#include "sim/exec/code.h"

/* Storage for any one of the dispatch's workgroups, to be started as often as needed. Its waves share `footprint`. */
Workgroup *group_create(const Code *code, Footprint *footprint);
void group_destroy(Workgroup *group); /* NULL is allowed */

/* Makes it the workgroup with this linear id, with every wave about to execute the first instruction. */
void group_start(Workgroup *group, const Code *code, uint64_t linear_id, Observations *observations);

/* Call when a wave has stopped running. If that completes a barrier, sets its waves running and returns true. */
bool group_release_barrier(Workgroup *group);
