/* Holds one producer and one consumer against the rows. */
#pragma once

#include "sim/hazards/tracker.h"

/* `fact->age` is as tracker_settle leaves it. */
void match_pair(const Tracker *tracker, const Fact *fact, const Event *consumer);

/* The wait states that would still have to pass before any consumer of the rule. */
unsigned match_owed(const Target *target, const Ruling *ruling, const Fact *fact);

/* Whether a consumer can be linked to the producer through this operand of it. EXEC has rules of its own. */
static inline bool rule_links_through(const Rule *rule, const Operand *source) {
    return part_takes(rule->first.part, source) && (source->reg & ~1) != REG_EXEC;
}

/* The rules that have no producer. */
void match_alone(const Tracker *tracker, const Event *event);
