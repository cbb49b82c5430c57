/* The way of one memory operation through a compute unit's paths. Its return is known when it issues. */
#pragma once

#include "base/inline.h"
#include "sim/timing/demand.h"

/* A published latency is a load and its wait together, and is rounded here to the nearest turn. */
static inline uint64_t wait_may_issue(uint64_t start, unsigned latency) {
    return start + latency - TURN - (TURN / 2 - 1);
}

/* Books `time`, in 256ths of a cycle, from `cycle` on. Returns when that ends. Fractions are carried forward. */
ALWAYS_INLINE uint64_t book_station(MemoryPaths *paths, Station station, uint64_t cycle, uint64_t time) {
    time += paths->owed[station];
    paths->owed[station] = time % FINE;
    return time < FINE ? cycle : calendar_book(&paths->stations[station], cycle, time / FINE);
}

/* Queues `count` lines at a station, and gives the cycle at which the last of them starts. */
ALWAYS_INLINE uint64_t queue_lines(MemoryPaths *paths, Station station, uint64_t cycle, unsigned count,
                                   uint64_t line_time) {
    const uint64_t end = book_station(paths, station, cycle, count * line_time);
    return MAX(end, cycle + line_time / FINE) - line_time / FINE;
}

/* `l2_latency` is what a hit there takes for this kind of access. */
ALWAYS_INLINE void serve(MemoryPaths *paths, const Demand *demand, unsigned l2_latency, Passage *passage) {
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

G_GNUC_NO_INLINE static void pass_smem_slowly(MemoryPaths *paths, const Step *step, const Footprint *footprint,
                                              Passage *passage) {
    const Demand demand = ask_for_list(paths, &paths->scalar, 0, step, footprint->sectors, footprint->sector_count);
    serve(paths, &demand, paths->machine->scalar_latency + paths->machine->scalar_miss_cycles, passage);
}

/* Nearly every scalar load reads one line, which its cache holds. */
ALWAYS_INLINE void pass_smem(MemoryPaths *paths, const Step *step, const Footprint *footprint, uint64_t cycle,
                             Passage *passage) {
    *passage = (Passage){cycle, wait_may_issue(cycle, paths->machine->scalar_latency), .lines = 1, .l1_hits = 1};
    if (UNLIKELY(footprint->sector_count != 1 || step->flags & (STEP_WRITES | STEP_BYPASSES_L1) ||
                 !cache_renew(&paths->scalar, footprint->sectors[0])))
        pass_smem_slowly(paths, step, footprint, passage);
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
    if (explained && footprint->conflict_cycles && !paths->has_had_conflicts) {
        paths->has_had_conflicts = true;
        paths->stations[STATION_IDEAL_BANKS] = paths->stations[STATION_BANKS];
    }
    const uint64_t banks_end = book_banks(paths, STATION_BANKS, start, footprint->bank_cycles),
                   end = MAX(port_end, banks_end);
    *passage = (Passage){
        .starts = banks_end - footprint->bank_cycles,
        .returns = wait_may_issue(end - TURN, paths->machine->lds_latency),
    };
    if (paths->has_had_conflicts) {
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
