/* Where the cycles of one dispatch went. Cycles are summed over all waves unless it says otherwise. */
#pragma once

#include "sim/report/report.h"

typedef struct StallShare {
    const char *cause;
    uint64_t cycles;
    Place awaited; /* the load or carry waited for; no text if there is none */
} StallShare;

typedef ARRAY(StallShare) StallShares; /* largest first */

/* What memory instructions asked of the caches and the LDS banks. */
typedef struct Traffic {
    uint64_t lines, l1_hits; /* of the vector L1 or the scalar cache; a store is never a hit there */
    uint64_t l2_requests, l2_hits;
    uint64_t bank_cycles, conflict_cycles;
} Traffic;

typedef struct ProfileRow {
    Place place;
    char *label; /* or NULL */
    uint64_t issues, issue_cycles, stall_cycles;
    StallShares stalls;
    Traffic traffic;
} ProfileRow;

typedef struct Utilisation {
    const char *unit;
    uint64_t busy_cycles, available_cycles;
} Utilisation;

typedef struct CacheUse {
    const char *cache;
    uint64_t requests, hits;
} CacheUse;

struct RunProfile {
    const char *function, *machine, *limiter;
    uint32_t compute_units, groups_per_unit, waves_per_unit, wave_slots;
    uint32_t sgprs, vgprs, agprs, lds_bytes;
    uint64_t cycles, nanoseconds; /* from the start of the dispatch to its end */
    uint64_t waves, wave_cycles;  /* their lifetimes: issue_cycles plus all stalls */
    uint64_t issue_cycles, nop_cycles;
    uint64_t bank_cycles, conflict_cycles;
    StallShares stalls;
    Utilisation units[6];
    CacheUse caches[3];
    ARRAY(ProfileRow) rows; /* every instruction of the functions that ran */
};

void profile_clear(RunProfile *profile);
