#include "sim/timing/memory_paths.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

void memory_paths_init(MemoryPaths *paths, const Machine *machine, unsigned sharers) {
    const unsigned l2_line_bytes = MAX(machine->l2_line_bytes, machine->l1_line_bytes);
    *paths = (MemoryPaths){
        .machine = machine,
        .l1_shift = g_bit_storage(machine->l1_line_bytes / SECTOR_BYTES) - 1,
        .l2_shift = g_bit_storage(l2_line_bytes / SECTOR_BYTES) - 1,
        .last_level_lines = (uint64_t)machine->last_level_mib * MIB / l2_line_bytes,
        .l2_line_time = FINE * machine->l1_line_bytes / machine->l2_bytes_per_clock,
        .memory_line_time = (uint64_t)FINE * l2_line_bytes * sharers * machine->clock_mhz /
                            (machine->memory_gb_per_second * UINT64_C(1000)),
    };
    cache_init(&paths->l1, machine->l1_kib * KIB / machine->l1_line_bytes);
    cache_init(&paths->scalar, machine->scalar_cache_kib * KIB / SECTOR_BYTES);
    cache_init(&paths->l2, machine->l2_kib * KIB / l2_line_bytes);
    cache_init(&paths->tlb, (uint64_t)machine->tlb_mib * MIB >> TLB_PAGE_SHIFT);
}

static void for_each_cache(MemoryPaths *paths, void (*act)(Cache *)) {
    Cache *caches[] = {&paths->l1, &paths->scalar, &paths->l2, &paths->last_level, &paths->tlb};
    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
        act(caches[i]);
}

void memory_paths_clear(MemoryPaths *paths) {
    for_each_cache(paths, cache_clear);
}

void memory_paths_restart(MemoryPaths *paths) {
    for_each_cache(paths, cache_invalidate);
    paths->has_had_conflicts = false;
    paths->l2_start = paths->l2.clock;
    for (Station station = 0; station < STATION_COUNT; station++) {
        calendar_empty(&paths->stations[station]);
        paths->owed[station] = 0;
    }
}
