/* The operations on one counter of a wave that no wait has seen off yet, in the order in which they return. */
#pragma once

#include "sim/timing/steps.h"

enum { IN_FLIGHT_LIMIT = 64 }; /* above what any counter holds */

typedef struct InFlightEntry {
    Turn turn;
    uint32_t op; /* index into the code; this and the next are kept only for observers */
    uint32_t conflict_delay;
} InFlightEntry;

/* A ring. Some of its operations may have returned already. */
typedef struct InFlight {
    unsigned first, count;
    InFlightEntry returns[IN_FLIGHT_LIMIT];
} InFlight;

static inline InFlightEntry *in_flight_at(InFlight *flight, unsigned index) {
    return &flight->returns[(flight->first + index) % IN_FLIGHT_LIMIT];
}

/* The return that brings the counter down to `limit`; NULL if it is no higher. */
static inline const InFlightEntry *in_flight_awaited(InFlight *flight, unsigned limit) {
    return flight->count > limit ? in_flight_at(flight, flight->count - limit - 1) : NULL;
}

/* An empty ring starts again at its beginning, which the host has in its cache. */
static inline void in_flight_keep(InFlight *flight, unsigned limit) {
    if (flight->count <= limit)
        return;
    flight->first = limit ? flight->first + flight->count - limit : 0;
    flight->count = limit;
}

static inline void in_flight_add(InFlight *flight, InFlightEntry entry) {
    unsigned place = flight->count++;
    for (; place && in_flight_at(flight, place - 1)->turn > entry.turn; place--)
        *in_flight_at(flight, place) = *in_flight_at(flight, place - 1);
    *in_flight_at(flight, place) = entry;
}

/* What the counter reads at `turn`. */
static inline unsigned in_flight_count(InFlight *flight, Turn turn) {
    unsigned count = flight->count;
    while (count && in_flight_awaited(flight, count - 1)->turn <= turn)
        count--;
    return count;
}
