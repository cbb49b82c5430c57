/* The operations that one counter of a wave has counted, in the order in which they return. */
#pragma once

#include "sim/timing/steps.h"

enum { IN_FLIGHT_LIMIT = 64 }; /* above what any counter holds */

typedef struct Return {
    Turn turn;
    uint32_t op; /* index into the code; this and the next are kept only for observers */
    uint32_t conflict_delay;
} Return;

/* Entries are never removed: one that has returned is merely in the past. All zero is empty. */
typedef struct InFlight {
    unsigned last;
    Return returns[IN_FLIGHT_LIMIT];
} InFlight;

/* The return that brings the counter down to `count`. */
static inline const Return *in_flight_awaited(const InFlight *flight, unsigned count) {
    return &flight->returns[(flight->last - count) % IN_FLIGHT_LIMIT];
}

/* There is always an entry in the past to stop at, since a full counter stalls issue. */
static inline void in_flight_add(InFlight *flight, Return entry) {
    unsigned place = ++flight->last;
    for (; flight->returns[(place - 1) % IN_FLIGHT_LIMIT].turn > entry.turn; place--)
        flight->returns[place % IN_FLIGHT_LIMIT] = flight->returns[(place - 1) % IN_FLIGHT_LIMIT];
    flight->returns[place % IN_FLIGHT_LIMIT] = entry;
}

static inline unsigned in_flight_count(const InFlight *flight, Turn turn) {
    unsigned count = 0;
    while (count < IN_FLIGHT_LIMIT - 1 && in_flight_awaited(flight, count)->turn > turn)
        count++;
    return count;
}
