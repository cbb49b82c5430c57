/* The memory that a workgroup and a wave own, and what a memory instruction tells the timing model. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sim/exec/lanes.h"

/* At worst each of a lane's four dwords straddles two sectors of its own. The rest is room to write ahead. */
enum { SECTOR_SHIFT = 6, SECTOR_BYTES = 1 << SECTOR_SHIFT, MAX_SECTORS = 9 * WAVE_LANES };

/* What a memory instruction touched. Its handler sets all of it. */
typedef struct Footprint {
    uint16_t bank_cycles;          /* clocks of the LDS banks, conflicts included; 0 if it did not reach LDS */
    uint16_t conflict_cycles;      /* how many of those are for conflicts */
    uint16_t sector_count;         /* 0 if it did not reach global or scratch memory */
    uint64_t sectors[MAX_SECTORS]; /* address >> SECTOR_SHIFT, once each unless the lanes scatter far */
} Footprint;

typedef struct GroupMemory {
    uint8_t *lds;
    uint32_t lds_size;
    uint8_t lds_banks;
    struct GroupStorage *storage;
} GroupMemory;

typedef struct Claims Claims;

typedef struct WaveMemory {
    Claims *claims;            /* its thread's; NULL where there is only one thread */
    Footprint *footprint;      /* shared by the waves of one compute unit */
    uint64_t scratch_sector;   /* added to the sectors of its scratch, which no other resident wave shares */
    const struct Space *space; /* the dispatch's, nearer at hand */
    struct WaveStorage *storage;
} WaveMemory;

typedef struct Workgroup Workgroup;
typedef struct Wave Wave;
typedef struct Inst Inst;

/* A workgroup or wave starts as all zero, is started once for each use, keeping its storage, and is cleared once.
 * The engine sets `lds_banks`, `claims`, `footprint` and `scratch_sector`. */
void group_memory_start(Workgroup *group);
void group_memory_clear(Workgroup *group);
void wave_memory_start(Wave *wave);
void wave_memory_clear(Wave *wave);

/* Gives a started group's LDS these contents, which count as written. False if they do not fit. */
bool group_memory_preset(Workgroup *group, uint32_t address, const void *bytes, size_t size);

/* The wave has issued s_barrier; all of the group's waves have, or have ended; the wave has issued s_endpgm. */
void wave_memory_arrive(Wave *wave, const Inst *barrier);
void group_memory_pass_barrier(Workgroup *group);
void wave_memory_end(Wave *wave);
