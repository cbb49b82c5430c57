/* Leaves out the violations that only an impossible path has. */
#pragma once

#include "sim/check/dataflow.h"

typedef ARRAY(Violation) ViolationList;

/* `violations` came from dataflow_solve. Follows their producers again, knowing what the branches and code
 * addresses on the way have shown, and drops what it no longer breaks. Where that takes too long, the rest stay. The
 * order is lost. */
void drop_infeasible(Dataflow *dataflow, ViolationList *violations);
