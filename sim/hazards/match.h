/* Holds one producer and one consumer against the rows. */
#pragma once

#include "sim/hazards/tracker.h"

typedef struct RegisterRange {
    unsigned first, end;
    bool is_guess;
} RegisterRange;

/* The registers that the operand reaches in this issue. */
static inline RegisterRange range_of(const Event *event, const Operand *operand) {
    const unsigned reg = operand->reg;
    if (LIKELY(!(event->indexed >> operand->role & 1)))
        return (RegisterRange){reg, reg + operand->count};
    const bool is_scalar = event->profile->classes & IS(SALU);
    if (is_scalar ? reg >= SGPR_LIMIT : reg < REG_V0 || reg >= REG_A0)
        return (RegisterRange){reg, reg + operand->count};
    const unsigned limit = is_scalar ? SGPR_LIMIT : REG_A0;
    if (event->index == INDEX_UNKNOWN)
        return (RegisterRange){reg, limit, true};
    return (RegisterRange){MIN(reg + event->index, limit), MIN(reg + event->index + operand->count, limit)};
}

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
