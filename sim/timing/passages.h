/* The way of one memory operation through a compute unit's paths. Its return is known when it issues. */
#pragma once

#include "base/inline.h"
#include "sim/timing/memory_paths.h"

/* A published latency is a load and its wait together, and is rounded here to the nearest turn. */
static inline uint64_t wait_may_issue(uint64_t start, unsigned latency) {
    return start + latency - TURN - (TURN / 2 - 1);
}

/* The last level can hold nothing that L2 does not until L2 has overflowed, so it is made only then. */
static inline bool last_level_in_use(MemoryPaths *paths) {
    if (!paths->last_level.entries && paths->l2.clock - paths->l2_start > paths->l2.lifetime && paths->last_level_lines)
        cache_init(&paths->last_level, paths->last_level_lines);
    return paths->last_level.entries;
}

/* What one instruction asked of the caches and the memory. */
typedef struct Demand {
    unsigned lines; /* of the first level */
    unsigned requests, misses;
    unsigned transfers;   /* lines read from memory, or dirtied and so to be written there */
    unsigned far_latency; /* of the slowest line that had to be read from beyond L2 */
} Demand;

/* The latency of the slowest of these lines, which L2 lacks. Counts those that come from memory. */
static inline unsigned fetch_far(MemoryPaths *paths, const uint64_t *lines, unsigned count, Demand *demand) {
    const Machine *machine = paths->machine;
    const unsigned page_shift = TLB_PAGE_SHIFT - SECTOR_SHIFT - paths->l2_shift;
    unsigned from_memory = count, untranslated = cache_misses(&paths->tlb, lines[0] >> page_shift);
    for (unsigned i = 1; i < count; i++)
        if (lines[i] >> page_shift != lines[0] >> page_shift)
            untranslated |= cache_misses(&paths->tlb, lines[i] >> page_shift);
    if (last_level_in_use(paths))
        for (unsigned i = 0; i < count; i++)
            from_memory -= !cache_misses(&paths->last_level, lines[i]);
    demand->transfers += from_memory;
    return (from_memory ? machine->memory_latency : machine->last_level_latency) +
           untranslated * machine->tlb_miss_cycles;
}

/* The loops here and below have no branch on a hit, so that the host can look up many lines at once. */
ALWAYS_INLINE Demand ask_l2(MemoryPaths *paths, uint64_t *sectors, unsigned count, bool write) {
    Demand demand = {.requests = count};
    Cache l2 = paths->l2; /* a copy stays in registers */
    const unsigned shift = paths->l2_shift;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t line = sectors[i] >> shift;
        const CacheLookup lookup = cache_access(&l2, line, true, write);
        sectors[demand.misses] = line;
        demand.misses += lookup.absent;
        demand.transfers += write & !lookup.was_dirty;
    }
    paths->l2.clock = l2.clock;
    if (!write && demand.misses)
        demand.far_latency = fetch_far(paths, sectors, demand.misses, &demand);
    return demand;
}

/* Takes the footprint through a first-level cache, whose lines are 1 << `shift` sectors, and on to L2. */
ALWAYS_INLINE Demand ask_caches(MemoryPaths *paths, Cache *first_level, unsigned shift, const Step *step,
                                const Footprint *footprint) {
    uint64_t missing[MAX_SECTORS], previous = UINT64_MAX;
    const uint64_t *sector = footprint->sectors, *end = sector + footprint->sector_count;
    unsigned lines = 0, count = 0;
    if (step->flags & (STEP_WRITES | STEP_BYPASSES_L1)) {
        for (; sector < end; previous = *sector++ >> shift) {
            missing[count] = *sector;
            count += *sector >> shift != previous;
        }
        lines = count;
    } else {
        Cache cache = *first_level;
        for (; sector < end; previous = *sector++ >> shift) {
            if (*sector >> shift == previous)
                continue;
            lines++;
            missing[count] = *sector;
            count += cache_misses(&cache, *sector >> shift);
        }
        first_level->clock = cache.clock;
    }
    Demand demand = !count                      ? (Demand){0}
                    : step->flags & STEP_WRITES ? ask_l2(paths, missing, count, true)
                                                : ask_l2(paths, missing, count, false);
    demand.lines = lines;
    return demand;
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
    passage->lines = demand->lines;
    passage->l1_hits = demand->lines - demand->requests;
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
    const Demand demand = ask_caches(paths, &paths->l1, paths->l1_shift, step, footprint);

    /* L1 looks up one line a cycle, so an access that scatters holds the path for longer. */
    const uint64_t busy = MAX(step->service, demand.lines * FINE), cycles = (paths->owed[STATION_VMEM] + busy) / FINE;
    const uint64_t end = book_station(paths, STATION_VMEM, cycle, busy);
    *passage = (Passage){
        .starts = end - cycles,
        .returns = wait_may_issue(end - step->service / FINE, paths->machine->l1_latency),
        .path_cycles = cycles,
    };
    const unsigned bypass = step->flags & STEP_BYPASSES_L1 ? paths->machine->l1_bypass_cycles : 0;
    serve(paths, &demand, paths->machine->l2_latency + bypass, passage);
}

static inline void pass_smem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle,
                             Passage *passage) {
    const Machine *machine = paths->machine;
    const Demand demand = ask_caches(paths, &paths->scalar, 0, step, footprint);
    *passage = (Passage){.starts = cycle, .returns = wait_may_issue(cycle, machine->scalar_latency)};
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
