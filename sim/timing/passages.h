/* The way of one memory operation through a compute unit's paths. Its return is known when it issues. */
#pragma once

#include "sim/timing/memory_paths.h"

/* A published latency is a load and its wait together, and is rounded here to the nearest turn. */
static inline uint64_t wait_may_issue(uint64_t start, unsigned latency) {
    return start + latency - TURN - (TURN / 2 - 1);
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
        const uint64_t page = (sector >> (TLB_PAGE_SHIFT - SECTOR_SHIFT)) + 1;
        if (page != demand->last_page && cache_use(&paths->tlb, page, false) == CACHE_ABSENT)
            latency += paths->machine->tlb_miss_cycles;
        demand->last_page = page;
        demand->transfers += !near;
        demand->far_latency = MAX(demand->far_latency, latency);
    }
}

/* Books `time`, in 256ths of a cycle, from `cycle` on. Returns when that ends. Fractions are carried forward. */
static inline uint64_t book_station(MemoryPaths *paths, Station station, uint64_t cycle, uint64_t time) {
    time += paths->owed[station];
    paths->owed[station] = time % FINE;
    return time < FINE ? cycle : calendar_book(&paths->stations[station], cycle, time / FINE);
}

/* Queues `count` lines at a station, and gives the cycle at which the last of them starts. */
static inline uint64_t queue_lines(MemoryPaths *paths, Station station, uint64_t cycle, unsigned count,
                                   uint64_t line_time) {
    const uint64_t end = book_station(paths, station, cycle, count * line_time);
    return MAX(end, cycle + line_time / FINE) - line_time / FINE;
}

/* `l2_latency` is what a hit there takes for this kind of access. */
static inline void serve(MemoryPaths *paths, const Demand *demand, unsigned l2_latency, Passage *passage) {
    passage->l2_requests = demand->requests;
    passage->l2_hits = demand->requests - demand->misses;
    if (!demand->requests)
        return;
    uint64_t start = queue_lines(paths, STATION_L2, passage->starts, demand->requests, paths->l2_line_time);
    if (demand->transfers) {
        const uint64_t at_memory =
            queue_lines(paths, STATION_MEMORY, passage->starts, demand->transfers, paths->memory_line_time);
        start = MAX(start, at_memory);
    }
    const uint64_t returns = wait_may_issue(start, MAX(demand->far_latency, l2_latency));
    passage->returns = MAX(passage->returns, returns);
}

static inline void pass_vmem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle,
                             Passage *passage) {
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
    const uint64_t busy = MAX(step->service, lines * FINE), cycles = (paths->owed[STATION_VMEM] + busy) / FINE;
    const uint64_t end = book_station(paths, STATION_VMEM, cycle, busy);
    *passage = (Passage){
        .starts = end - cycles,
        .returns = wait_may_issue(end - step->service / FINE, paths->machine->l1_latency),
        .path_cycles = cycles,
        .lines = lines,
        .l1_hits = lines - demand.requests,
    };
    const unsigned bypass = step->flags & STEP_BYPASSES_L1 ? paths->machine->l1_bypass_cycles : 0;
    serve(paths, &demand, paths->machine->l2_latency + bypass, passage);
}

static inline void pass_smem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle,
                             Passage *passage) {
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

/* Returns when `cycles` of the banks, or of what they would be without conflicts, end. */
static inline uint64_t book_banks(MemoryPaths *paths, Station station, uint64_t start, unsigned cycles) {
    return cycles ? calendar_book(&paths->stations[station], start, cycles) : start;
}

/* `conflict_delay` is worked out only if it is to be `explained`. */
static inline void pass_lds(MemoryPaths *paths, unsigned port_cycles, const Footprint *footprint, uint64_t cycle,
                            bool explained, Passage *passage) {
    Calendar *port = &paths->stations[STATION_PORT + cycle % TURN / 2];
    const uint64_t port_end = calendar_book(port, cycle, port_cycles), start = port_end - port_cycles;
    const uint64_t banks_end = book_banks(paths, STATION_BANKS, start, footprint->bank_cycles),
                   end = MAX(port_end, banks_end);
    *passage = (Passage){
        .starts = banks_end - footprint->bank_cycles,
        .returns = wait_may_issue(end - TURN, paths->machine->lds_latency),
    };
    if (explained) {
        const uint64_t ideal =
            book_banks(paths, STATION_IDEAL_BANKS, start, footprint->bank_cycles - footprint->conflict_cycles);
        passage->conflict_delay = end - CLAMP(ideal, port_end, end);
    }
}

static inline void pass_fixed(MemoryPaths *paths, const Step *step, uint64_t cycle, Passage *passage) {
    if (step->flags & STEP_INVALIDATES)
        cache_invalidate(step->queue == QUEUE_SMEM ? &paths->scalar : &paths->l1);
    *passage = (Passage){.starts = cycle, .returns = wait_may_issue(cycle, step->service)};
}
