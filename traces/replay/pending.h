/* What a wave has started and must still wait for, by today's hazard rules. */
#pragma once

#include "sim/hazards/rule.h"
#include "traces/trace.h"

/* A memory operation that no wait has proved complete, whether or not it has returned. */
typedef struct Unproved {
    TraceIssue issue;
    WaitCounts wait; /* the weakest that would prove it */
} Unproved;

/* Wait states that must still pass before a consumer of `rule` may issue. */
typedef struct Debt {
    uint32_t op; /* the producer */
    const Rule *rule;
    unsigned wait_states;
    bool is_contested;
} Debt;

typedef struct Pending {
    ARRAY(Unproved) operations; /* oldest first */
    ARRAY(Debt) debts;
} Pending;

enum { PENDING_REACH = 1 << 14 }; /* how many of the wave's earlier issues are looked at */

/* Just before this issue. */
Pending pending_at(const Trace *trace, TraceSpot spot);
void pending_clear(Pending *pending);
