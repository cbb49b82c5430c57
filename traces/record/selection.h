/* The workgroups that a trace is limited to. */
#pragma once

#include "sim/launch/launch.h"

typedef struct Selection Selection;

/* `list` has linear ids, ranges and ids with commas between: "0,8-11,(1,2,0)". NULL if it is malformed, or if one of
 * them names no workgroup that the launch runs. */
Selection *selection_parse(const char *list, const Launch *launch, Diag *diag);
void selection_free(Selection *selection); /* NULL is allowed */

bool selection_has(const Selection *selection, const Workgroup *group);
