/* What a compute unit's memory operations pass through: its LDS, its caches, and its share of the memory. */
#pragma once

#include "sim/timing/cache.h"
#include "sim/timing/calendar.h"
#include "sim/timing/steps.h"

enum { FINE = 256, TLB_PAGE_SHIFT = 21 };

/* What operations queue for, cycle by cycle. */
typedef enum Station {
    STATION_VMEM,
    STATION_L2,
    STATION_MEMORY,
    STATION_PORT, /* two of them: a pair of SIMDs shares one */
    STATION_BANKS = STATION_PORT + 2,
    STATION_IDEAL_BANKS, /* as they would be with no conflicts */
    STATION_COUNT
} Station;

typedef struct MemoryPaths {
    const Machine *machine;
    Cache l1, scalar, l2, last_level, tlb;
    unsigned l1_shift, l2_shift; /* from a sector to a line */
    uint32_t last_level_lines;
    uint64_t l2_start; /* the L2's clock when the unit started */

    /* In 256ths of a cycle: what a line costs a station, and what has been used of a station and not yet booked. */
    uint64_t l2_line_time, memory_line_time, owed[STATION_COUNT];
    Calendar stations[STATION_COUNT];
    bool has_had_conflicts; /* that were to be explained; until then STATION_IDEAL_BANKS is not kept */
} MemoryPaths;

/* What became of one operation. */
typedef struct Passage {
    uint64_t starts, returns; /* cycles: it leaves its queue; a wait for it may issue */
    uint32_t path_cycles;     /* for which it holds the VMEM path */
    uint32_t conflict_delay;  /* how much later it returns for bank conflicts, its own and those ahead of it */
    uint16_t lines, l1_hits;  /* the first level is the scalar cache for SMEM; stores do not count there */
    uint16_t l2_requests, l2_hits;
} Passage;

/* `sharers` compute units divide the memory's bandwidth. Borrows `machine`. */
void memory_paths_init(MemoryPaths *paths, const Machine *machine, unsigned sharers);
void memory_paths_clear(MemoryPaths *paths);

/* Makes them cold and idle. */
void memory_paths_restart(MemoryPaths *paths);
