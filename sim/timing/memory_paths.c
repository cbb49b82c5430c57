#include "sim/timing/memory_paths.h"

enum { FINE = 256, SECTOR_BYTES = 1 << SECTOR_SHIFT, PAGE_SHIFT = 21, KIB = 1 << 10, MIB = 1 << 20 };

void memory_paths_init(MemoryPaths *paths, const Machine *machine, unsigned sharers) {
    *paths = (MemoryPaths){
        .machine = machine,
        .l1_shift = g_bit_storage(machine->l1_line_bytes / SECTOR_BYTES) - 1,
        .l2_shift = g_bit_storage(machine->l2_line_bytes / SECTOR_BYTES) - 1,
        .l2_line_time = FINE * machine->l1_line_bytes / machine->l2_bytes_per_clock,
        .memory_line_time = (uint64_t)FINE * machine->l2_line_bytes * sharers * machine->clock_mhz /
                            (machine->memory_gb_per_second * UINT64_C(1000)),
    };
    cache_init(&paths->l1, machine->l1_kib * KIB / machine->l1_line_bytes);
    cache_init(&paths->scalar, machine->scalar_cache_kib * KIB / SECTOR_BYTES);
    cache_init(&paths->l2, machine->l2_kib * KIB / machine->l2_line_bytes);
    cache_init(&paths->tlb, (uint64_t)machine->tlb_mib * MIB >> PAGE_SHIFT);
}

void memory_paths_clear(MemoryPaths *paths) {
    Cache *caches[] = {&paths->l1, &paths->scalar, &paths->l2, &paths->last_level, &paths->tlb};
    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
        cache_clear(caches[i]);
}

void memory_paths_restart(MemoryPaths *paths) {
    Cache *caches[] = {&paths->l1, &paths->scalar, &paths->l2, &paths->tlb};
    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
        cache_invalidate(caches[i]);
    cache_clear(&paths->last_level);
    paths->l2_start = paths->l2.clock;
    paths->vmem_free = paths->l2_free = paths->memory_free = 0;
    paths->port_free[0] = paths->port_free[1] = paths->banks_free = paths->banks_free_without_conflicts = 0;
}

/* A published latency is a load and its wait together, and is rounded here to the nearest turn. */
static uint64_t wait_may_issue(uint64_t start, unsigned latency) {
    return start + latency - TURN - (TURN / 2 - 1);
}

/* The last level can hold nothing that L2 does not until L2 has overflowed, so it is made only then. */
static bool in_last_level(MemoryPaths *paths, uint64_t line) {
    const Machine *machine = paths->machine;
    if (paths->l2.clock - paths->l2_start <= paths->l2.lifetime || !machine->last_level_mib)
        return false;
    if (!paths->last_level.entries)
        cache_init(&paths->last_level, (uint64_t)machine->last_level_mib * MIB / machine->l2_line_bytes);
    return cache_use(&paths->last_level, line, false) != CACHE_ABSENT;
}

/* What the lines of one instruction asked of L2 and what lies behind it. */
typedef struct Demand {
    unsigned requests, misses;
    unsigned transfers;   /* lines read from memory, or dirtied and so to be written there */
    unsigned far_latency; /* of the slowest line that had to be read from beyond L2 */
    uint64_t last_page;
} Demand;

static inline void ask_l2(MemoryPaths *paths, uint64_t sector, bool write, Demand *demand) {
    const uint64_t line = sector >> paths->l2_shift;
    const CacheState state = cache_use(&paths->l2, line, write);
    demand->requests++;
    demand->misses += state == CACHE_ABSENT;
    if (write) {
        demand->transfers += state != CACHE_DIRTY;
    } else if (state == CACHE_ABSENT) {
        const bool near = in_last_level(paths, line);
        unsigned latency = near ? paths->machine->last_level_latency : paths->machine->memory_latency;
        const uint64_t page = (sector >> (PAGE_SHIFT - SECTOR_SHIFT)) + 1;
        if (page != demand->last_page && cache_use(&paths->tlb, page, false) == CACHE_ABSENT)
            latency += paths->machine->tlb_miss_cycles;
        demand->last_page = page;
        demand->transfers += !near;
        demand->far_latency = MAX(demand->far_latency, latency);
    }
}

/* Queues `count` lines at a stage, and gives the cycle at which the last of them starts. */
static uint64_t queue_lines(uint64_t *free, uint64_t cycle, unsigned count, uint64_t line_time) {
    *free = MAX(*free, cycle * FINE) + count * line_time;
    return (*free - line_time) / FINE;
}

/* `l2_latency` is what a hit there takes for this kind of access. */
static void serve(MemoryPaths *paths, const Demand *demand, unsigned l2_latency, Passage *passage) {
    passage->l2_requests = demand->requests;
    passage->l2_hits = demand->requests - demand->misses;
    if (!demand->requests)
        return;
    uint64_t start = queue_lines(&paths->l2_free, passage->starts, demand->requests, paths->l2_line_time);
    if (demand->transfers) {
        const uint64_t at_memory =
            queue_lines(&paths->memory_free, passage->starts, demand->transfers, paths->memory_line_time);
        start = MAX(start, at_memory);
    }
    const uint64_t returns = wait_may_issue(start, MAX(demand->far_latency, l2_latency));
    passage->returns = MAX(passage->returns, returns);
}

void pass_vmem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle, Passage *passage) {
    const bool write = step->flags & STEP_WRITES, cached = !(step->flags & (STEP_WRITES | STEP_BYPASSES_L1));
    Demand demand = {0};
    Cache l1 = paths->l1; /* a copy stays in registers */
    unsigned lines = 0;
    uint64_t previous = UINT64_MAX;
    for (const uint64_t *sector = footprint->sectors; sector < footprint->sectors + footprint->sector_count; sector++) {
        const uint64_t line = *sector >> paths->l1_shift;
        if (line == previous)
            continue;
        previous = line;
        lines++;
        if (!cached || cache_use(&l1, line, false) == CACHE_ABSENT)
            ask_l2(paths, *sector, write, &demand);
    }
    paths->l1.clock = l1.clock;

    /* L1 looks up one line a cycle, so an access that scatters holds the path for longer. */
    const uint64_t busy = MAX(step->service, lines * FINE), start = MAX(paths->vmem_free, cycle * FINE);
    paths->vmem_free = start + busy;
    *passage = (Passage){
        .starts = start / FINE,
        .returns = wait_may_issue((paths->vmem_free - step->service) / FINE, paths->machine->l1_latency),
        .path_cycles = (paths->vmem_free / FINE) - (start / FINE),
        .lines = lines,
        .l1_hits = lines - demand.requests,
    };
    const unsigned bypass = step->flags & STEP_BYPASSES_L1 ? paths->machine->l1_bypass_cycles : 0;
    serve(paths, &demand, paths->machine->l2_latency + bypass, passage);
}

void pass_smem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle, Passage *passage) {
    const Machine *machine = paths->machine;
    Demand demand = {0};
    for (unsigned i = 0; i < footprint->sector_count; i++)
        if (step->flags & (STEP_WRITES | STEP_BYPASSES_L1) ||
            cache_use(&paths->scalar, footprint->sectors[i], false) == CACHE_ABSENT)
            ask_l2(paths, footprint->sectors[i], step->flags & STEP_WRITES, &demand);
    *passage = (Passage){
        .starts = cycle,
        .returns = wait_may_issue(cycle, machine->scalar_latency),
        .lines = footprint->sector_count,
        .l1_hits = footprint->sector_count - demand.requests,
    };
    serve(paths, &demand, machine->scalar_latency + machine->scalar_miss_cycles, passage);
}

void pass_lds(MemoryPaths *paths, unsigned port_cycles, const Footprint *footprint, uint64_t cycle, Passage *passage) {
    uint64_t *port_free = &paths->port_free[cycle % TURN / 2]; /* a pair of SIMDs shares a port */
    const uint64_t start = MAX(cycle, *port_free);
    *port_free = start + port_cycles;
    const uint64_t banks_start = MAX(start, paths->banks_free);
    paths->banks_free = banks_start + footprint->bank_cycles;
    paths->banks_free_without_conflicts =
        MAX(start, paths->banks_free_without_conflicts) + footprint->bank_cycles - footprint->conflict_cycles;

    const uint64_t end = MAX(*port_free, paths->banks_free);
    *passage = (Passage){
        .starts = banks_start,
        .returns = wait_may_issue(end - TURN, paths->machine->lds_latency),
        .conflict_delay = end - MAX(*port_free, paths->banks_free_without_conflicts),
    };
}

void pass_fixed(MemoryPaths *paths, const Step *step, uint64_t cycle, Passage *passage) {
    if (step->flags & STEP_INVALIDATES)
        cache_invalidate(step->queue == QUEUE_SMEM ? &paths->scalar : &paths->l1);
    *passage = (Passage){.starts = cycle, .returns = wait_may_issue(cycle, step->service)};
}
