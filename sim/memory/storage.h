/* What is kept for each wave and workgroup, out of the engine's sight. */
#pragma once

#include "sim/memory/lds/history.h"
#include "sim/memory/pixel/pixel.h"

/* A scalar load that no wait may have covered yet. */
typedef struct ScalarLoad {
    const Inst *inst;
    uint64_t ticket; /* its number in QUEUE_SMEM */
    uint64_t address, size;
} ScalarLoad;

enum { SCALAR_LOAD_LIMIT = 16 }; /* lgkmcnt holds no more */

typedef struct WaveStorage {
    History history;
    ScalarLoad scalar_loads[SCALAR_LOAD_LIMIT]; /* by ticket, modulo the limit */

    /* A row for each dword of a work-item's scratch, which is how the hardware swizzles it. Grown as it is used. */
    Lanes *scratch;
    LaneMask *scratch_unset;
    uint32_t scratch_rows, scratch_capacity;

    Pixels pixels;
} WaveStorage;

/* Where on the host an instruction goes in global memory, for prefetching. */
typedef struct Trail {
    uint32_t place, wave;           /* the last, by the low bits of its address, and the wave that went there */
    int32_t steps[MAX_GROUP_WAVES]; /* from each wave's place to the one that came next */
} Trail;

typedef struct GroupStorage {
    unsigned ended_waves;
    size_t map_words;                /* in each of these maps of LDS, which have a bit for each dword */
    uint64_t *unset;                 /* dwords that nobody wrote */
    uint64_t *touched[MOTION_COUNT]; /* working room for finding races */
    PatternCache patterns;
    Trail trails[SITES];
} GroupStorage;
