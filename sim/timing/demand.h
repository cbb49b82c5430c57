/* What one instruction asks of the caches and the memory. */
#pragma once

#include "sim/timing/memory_paths.h"

typedef struct Demand {
    unsigned lines; /* of the first level */
    unsigned requests, misses;
    unsigned transfers;   /* lines read from memory, or dirtied and so to be written there */
    unsigned far_latency; /* of the slowest line that had to be read from beyond L2 */
} Demand;

typedef struct Lookups {
    unsigned lines, misses, dirty_hits;
} Lookups;

/* These two put the lines that they miss in `missed`. The first takes those from `first` to `last`, which have one
 * hash. */
ALWAYS_INLINE Lookups look_up_row(Cache *cache, CacheAccess access, uint64_t first, uint64_t last, uint64_t *missed) {
    CacheVisit visit = {*cache};
    const uint64_t hash = cache_hash(cache, first);
    uint64_t line = first;
    do {
        missed[visit.misses] = line;
        cache_look_up(&visit, access, line, hash);
    } while (line++ != last);
    cache_end_visit(cache, &visit);
    return (Lookups){last - first + 1, visit.misses, visit.dirty_hits};
}

/* This takes the lines that hold `parts`, of which there are 1 << `shift` to a line. `missed` may be `parts`. */
ALWAYS_INLINE Lookups look_up_list(Cache *cache, CacheAccess access, const uint64_t *parts, size_t count,
                                   unsigned shift, uint64_t *missed) {
    CacheVisit visit = {*cache};
    unsigned lines = count;
    uint64_t previous = UINT64_MAX;
    for (const uint64_t *part = parts; part < parts + count; part++) {
        const uint64_t line = *part >> shift;
        if (access == CACHE_NEVER_WRITTEN && UNLIKELY(line == previous)) {
            lines--;
            continue;
        }
        missed[visit.misses] = previous = line;
        cache_look_up(&visit, access, line, cache_hash(&visit.cache, line));
    }
    cache_end_visit(cache, &visit);
    return (Lookups){lines, visit.misses, visit.dirty_hits};
}

/* The last level can hold nothing that L2 does not until L2 has overflowed, so it is used only from then on. */
static inline bool last_level_in_use(MemoryPaths *paths) {
    if (paths->l2.clock - paths->l2_start <= paths->l2.lifetime || !paths->last_level_lines)
        return false;
    if (!paths->last_level.entries)
        cache_init(&paths->last_level, paths->last_level_lines);
    return true;
}

/* How many of the lines that hold `parts` the cache lacked. */
ALWAYS_INLINE unsigned count_misses(Cache *cache, const uint64_t *parts, size_t count, unsigned shift) {
    CacheVisit visit = {*cache};
    for (size_t i = 0; i < count; i++)
        cache_look_up(&visit, CACHE_NEVER_WRITTEN, parts[i] >> shift, cache_hash(&visit.cache, parts[i] >> shift));
    cache_end_visit(cache, &visit);
    return visit.misses;
}

/* Reads the lines that L2 has missed. If they are `close`, they are all in one page. */
ALWAYS_INLINE void fetch_far(MemoryPaths *paths, const uint64_t *lines, bool close, Demand *demand) {
    const Machine *machine = paths->machine;
    const unsigned count = demand->misses, page_shift = TLB_PAGE_SHIFT - SECTOR_SHIFT - paths->l2_shift;
    uint64_t spread = 0;
    for (unsigned i = 1; !close && i < count; i++)
        spread |= lines[i] ^ lines[0];
    const bool untranslated = count_misses(&paths->tlb, lines, spread >> page_shift ? count : 1, page_shift);
    demand->transfers = last_level_in_use(paths) ? count_misses(&paths->last_level, lines, count, 0) : count;
    demand->far_latency = (demand->transfers ? machine->memory_latency : machine->last_level_latency) +
                          untranslated * machine->tlb_miss_cycles;
}

/* Whether the sectors rise one by one, and so close together that they have one hash and one page. */
ALWAYS_INLINE bool is_row(const uint64_t *sectors, size_t count) {
    const uint64_t first = sectors[0], last = sectors[count - 1];
    if (last - first != count - 1 || (first ^ last) >> CACHE_LEAST_INDEX_BITS)
        return false;
    for (size_t i = 1; i < count - 1; i++)
        if (sectors[i] != first + i)
            return false;
    return true;
}

/* `requests` are lines of the first level, 1 << `shift` sectors long. With `row` they adjoin, and only the first is
 * given. */
ALWAYS_INLINE void ask_l2(MemoryPaths *paths, CacheAccess access, uint64_t *requests, unsigned shift, bool row,
                          Demand *demand) {
    const unsigned widening = paths->l2_shift - shift;
    const Lookups found = row ? look_up_row(&paths->l2, access, requests[0] >> widening,
                                            (requests[0] + demand->requests - 1) >> widening, requests)
                              : look_up_list(&paths->l2, access, requests, demand->requests, widening, requests);
    demand->misses = found.misses;
    if (access == CACHE_WRITE)
        demand->transfers = found.lines - found.dirty_hits;
    else if (found.misses)
        fetch_far(paths, requests, row, demand);
}

/* `sectors` are a row. */
ALWAYS_INLINE Demand ask_for_row(MemoryPaths *paths, Cache *first_level, unsigned shift, const Step *step,
                                 const uint64_t *sectors, size_t count) {
    uint64_t requests[MAX_SECTORS];
    const uint64_t first = requests[0] = sectors[0] >> shift, last = sectors[count - 1] >> shift;
    Demand demand = {last - first + 1, last - first + 1};
    if (step->flags & STEP_WRITES) {
        ask_l2(paths, CACHE_WRITE, requests, shift, true, &demand);
        return demand;
    }
    if (!(step->flags & STEP_BYPASSES_L1))
        demand.requests = look_up_row(first_level, CACHE_NEVER_WRITTEN, first, last, requests).misses;
    if (demand.requests == demand.lines)
        ask_l2(paths, CACHE_READ, requests, shift, true, &demand);
    else if (demand.requests)
        ask_l2(paths, CACHE_READ, requests, shift, false, &demand);
    return demand;
}

G_GNUC_NO_INLINE static Demand ask_for_list(MemoryPaths *paths, Cache *first_level, unsigned shift, const Step *step,
                                            const uint64_t *sectors, size_t count) {
    uint64_t requests[MAX_SECTORS];
    Demand demand;
    if (step->flags & (STEP_WRITES | STEP_BYPASSES_L1)) {
        size_t lines = 0;
        uint64_t previous = UINT64_MAX;
        for (size_t i = 0; i < count; i++) {
            const uint64_t line = requests[lines] = sectors[i] >> shift;
            lines += line != previous;
            previous = line;
        }
        demand = (Demand){lines, lines};
    } else {
        const Lookups found = look_up_list(first_level, CACHE_NEVER_WRITTEN, sectors, count, shift, requests);
        demand = (Demand){found.lines, found.misses};
    }
    if (step->flags & STEP_WRITES)
        ask_l2(paths, CACHE_WRITE, requests, shift, false, &demand);
    else
        ask_l2(paths, CACHE_READ, requests, shift, false, &demand);
    return demand;
}

/* Takes the footprint through a first-level cache, whose lines are 1 << `shift` sectors, and on to L2. */
ALWAYS_INLINE Demand ask_caches(MemoryPaths *paths, Cache *first_level, unsigned shift, const Step *step,
                                const Footprint *footprint) {
    const size_t count = footprint->sector_count;
    return count && is_row(footprint->sectors, count)
               ? ask_for_row(paths, first_level, shift, step, footprint->sectors, count)
               : ask_for_list(paths, first_level, shift, step, footprint->sectors, count);
}
