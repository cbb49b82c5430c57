/* When a compute unit's memory operations return: its LDS, its caches, and its share of the memory.
 * Each stage serves requests in the order of issue, so an operation's return is known when it issues. */
#pragma once

#include "sim/timing/cache.h"
#include "sim/timing/steps.h"

typedef struct MemoryPaths {
    const Machine *machine;
    Cache l1, scalar, l2, last_level, tlb;
    unsigned l1_shift, l2_shift; /* from a sector to a line */
    uint32_t l2_start;           /* the L2's clock when the unit started */

    /* In 256ths of a cycle: what a line costs a stage, and when the stage is next free. */
    uint64_t l2_line_time, memory_line_time;
    uint64_t vmem_free, l2_free, memory_free;

    uint64_t port_free[2], banks_free, banks_free_without_conflicts;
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

void pass_vmem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle, Passage *passage);
void pass_smem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle, Passage *passage);
void pass_lds(MemoryPaths *paths, unsigned port_cycles, const Footprint *footprint, uint64_t cycle, Passage *passage);
void pass_fixed(MemoryPaths *paths, const Step *step, uint64_t cycle, Passage *passage);
