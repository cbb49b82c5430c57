/* The usual ways through global memory, in which one region holds all that the lanes reach. */
#include "sim/launch/launch.h"
#include "sim/memory/claims.h"
#include "sim/memory/global.h"
#include "sim/memory/ops/ops.h"
#include "sim/memory/space_layout.h"
#include "sim/memory/storage.h"
#include "sim/memory/vector/octets.h"
#include "sim/memory/vector/parts.h"

enum { MOST_RUNS = 8, HOST_LINE_BYTES = 64 };

/* Lanes in a row whose bytes follow one another. */
typedef struct Run {
    uint32_t offset;
    uint8_t lane, count;
} Run;

/* An access that is a few runs in rising order, as in a stream or a tile. */
typedef struct Runs {
    Run items[MOST_RUNS];
    unsigned count;
    Bounds bounds; /* of the lanes' offsets */
} Runs;

ALWAYS_INLINE bool is_one_run(const Lanes *offsets, uint32_t size) {
    const uint32_t first = offsets->u32[0], last = offsets->u32[WAVE_LANES - 1];
    return (uint64_t)last - first == (WAVE_LANES - 1) * size && stepping(offsets, first, size) == ALL_LANES;
}

/* A look at two pairs of lanes spares most gathers the search. */
ALWAYS_INLINE bool may_be_runs(const Lanes *offsets, LaneMask lanes, uint32_t size) {
    if (__builtin_popcountll(lanes) <= MOST_RUNS)
        return true;
    const uint32_t *first = &offsets->u32[first_lane(lanes)];
    return first[1] - first[0] == size || first[2] - first[1] == size;
}

ALWAYS_INLINE bool find_runs(Runs *runs, const Lanes *offsets, LaneMask lanes, uint32_t size) {
    if (!may_be_runs(offsets, lanes, size))
        return false;
    const LaneMask continuing = lanes_continuing(offsets, 1, size) & lanes & lanes << 1;
    if (__builtin_popcountll(lanes & ~continuing) > MOST_RUNS)
        return false;
    Run *run = runs->items;
    uint32_t high = 0;
    FOR_EACH_ACTIVE_LANE (lane, lanes & ~continuing) {
        const unsigned count = 1 + first_lane(~(continuing >> lane >> 1));
        const uint32_t first = offsets->u32[lane], last = offsets->u32[lane + count - 1];
        if (first < high || last < first)
            return false;
        *run++ = (Run){first, lane, count};
        high = last;
    }
    runs->count = run - runs->items;
    runs->bounds = (Bounds){offsets->u32[first_lane(lanes)], high};
    return true;
}

ALWAYS_INLINE void move_octet(Lanes *values, size_t lane, uint8_t *host, bool stores, unsigned size) {
    stores ? store_octet(values, lane, host, NULL, true, size) : load_octet(values, lane, host, NULL, true, size);
}

/* The last octet may overlap the one before it. */
ALWAYS_INLINE void move_run(Lanes *values, Run run, uint8_t *host, bool stores, unsigned size) {
    if (run.count < OCTET) {
        for (size_t i = 0; i < run.count; i++)
            stores ? store_lane(values, run.lane + i, host + i * size, size)
                   : load_lane(values, run.lane + i, host + i * size, size);
        return;
    }
    const size_t last = run.count - OCTET;
#pragma GCC unroll 8
    for (size_t i = 0; i < WAVE_LANES - OCTET && i < last; i += OCTET)
        move_octet(values, run.lane + i, host + i * size, stores, size);
    move_octet(values, run.lane + last, host + last * size, stores, size);
}

/* Waves jump about in a way that the host cannot foresee. But an instruction tends to move on from a wave's place by as
 * much as it did the last time. */
ALWAYS_INLINE intptr_t guess_stride(const Wave *wave, const Transfer *transfer, const uint8_t *host) {
    Trail *trail = &wave->group->memory.storage->trails[transfer->site];
    trail->steps[trail->wave] = (int32_t)((uintptr_t)host - trail->place);
    trail->place = (uintptr_t)host;
    trail->wave = wave->index;
    return trail->steps[wave->index];
}

ALWAYS_INLINE void prefetch(uintptr_t start, unsigned bytes) {
    for (uintptr_t line = start - start % HOST_LINE_BYTES; line < start + bytes; line += HOST_LINE_BYTES)
        __builtin_prefetch((const void *)line); /* NOLINT(performance-no-int-to-ptr): only a guess */
}

/* `host` stands for the lowest offset. */
ALWAYS_INLINE void move_each_run(Wave *wave, const Payload *payload, uint64_t base, const Runs *runs, uint8_t *host,
                                 unsigned size) {
    const intptr_t stride = guess_stride(wave, payload->transfer, host);
    const bool stores = payload->motion == MOTION_STORE;
    Lanes *values = stores ? payload->data.values : payload->result.values;
    Footprint *footprint = wave->memory.footprint;
    uint64_t last_sector = UINT64_MAX;
    for (const Run *next = runs->items, *end = next + runs->count; next < end; next++) {
        const Run run = *next;
        const uint64_t address = base + run.offset;
        uint8_t *bytes = host + (run.offset - runs->bounds.low);
        prefetch((uintptr_t)bytes + stride, run.count * size);
        if (stores)
            move_run(values, run, bytes, true, size);
        else
            move_run(values, run, bytes, false, size);
        footprint->sector_count -= address >> SECTOR_SHIFT == last_sector; /* it is added again */
        footprint_add_bytes(footprint, address, run.count * size);
        last_sector = (address + run.count * size - 1) >> SECTOR_SHIFT;
    }
    for (unsigned i = 0; wave->memory.claims && i < runs->count; i++)
        claim_stretch(wave->memory.claims, payload->motion, base + runs->items[i].offset, runs->items[i].count * size);
}

ALWAYS_INLINE uint8_t *find_host(const Wave *wave, uint64_t base, Bounds bounds, unsigned size) {
    return space_find(wave->memory.space, base + bounds.low, (uint64_t)bounds.high - bounds.low + size);
}

/* Where on the host the runs start, once a store has been checked. NULL, with nothing done, unless one region holds
 * them all. */
ALWAYS_INLINE uint8_t *open_runs(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets,
                                 LaneMask lanes, const Runs *runs) {
    uint8_t *host = find_host(wave, base, runs->bounds, payload->size);
    if (host && payload->motion == MOTION_STORE)
        global_check_write(wave, PAYLOAD_COPY(payload), base, offsets, lanes, runs->bounds);
    return host;
}

ALWAYS_INLINE void move_scattered(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets,
                                  LaneMask lanes) {
    Lanes distances;
    const Bounds bounds = measure(&distances, offsets, lanes);
    const uint64_t start = base + bounds.low;
    const bool same = bounds.low == bounds.high;
    const Reach reach = {find_host(wave, base, bounds, payload->size), &distances, lanes,
                         same ? SPREAD_SAME : SPREAD_ANY};
    if (payload->motion != MOTION_LOAD)
        global_check_write(wave, payload, base, offsets, lanes, bounds);
    if (same)
        footprint_add_few_bytes(wave->memory.footprint, start, payload->size);
    else
        PER_PATH(add_sectors)(wave->memory.footprint, start, &reach, payload->size, bounds.high - bounds.low);
    if (wave->memory.claims)
        claim_lanes(wave->memory.claims, payload, wave->memory.footprint, base, offsets, lanes);
    if (reach.host)
        payload_move(wave, payload, &reach, false);
    else
        global_move_lane_by_lane(wave, payload, start, &reach);
}

__attribute__((noinline)) static void move_in_pieces(Wave *wave, const Payload *payload, uint64_t base,
                                                     const Lanes *offsets, LaneMask lanes) {
    Runs runs;
    const bool is_runs = payload->motion != MOTION_ATOMIC && find_runs(&runs, offsets, lanes, payload->size);
    uint8_t *host = is_runs ? open_runs(wave, payload, base, offsets, lanes, &runs) : NULL;
    if (host)
        FOR_SIZE(payload->size, move_each_run, wave, payload, base, &runs, host);
    else
        move_scattered(wave, payload, base, offsets, lanes);
}

ALWAYS_INLINE void move_sized(Wave *wave, const Payload *given, uint64_t base, const Lanes *offsets, LaneMask lanes,
                              unsigned size) {
    const Payload payload = payload_sized(given, size);
    const Runs whole = {{{offsets->u32[0], 0, WAVE_LANES}}, 1, {offsets->u32[0], offsets->u32[WAVE_LANES - 1]}};
    const bool is_whole = lanes == ALL_LANES && payload.motion != MOTION_ATOMIC && is_one_run(offsets, size);
    uint8_t *host = LIKELY(is_whole) ? open_runs(wave, &payload, base, offsets, ALL_LANES, &whole) : NULL;
    if (LIKELY(host)) {
        move_each_run(wave, &payload, base, &whole, host, size);
        payload_mark_set(&payload, ALL_LANES);
    } else if (lanes) {
        move_in_pieces(wave, PAYLOAD_COPY(&payload), base, offsets, lanes);
        payload_mark_set(&payload, lanes);
    }
}

void PER_PATH(move_global)(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets, LaneMask lanes) {
    FOR_SIZE(payload->size, move_sized, wave, payload, base, offsets, lanes);
}

/* Nearly always, all is set and the lanes' pointers share their high dword. */
ALWAYS_INLINE void run_global(Wave *wave, const Op *op, Motion motion) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = wave_exec(wave), *marks = &wave->vector_unset[transfer->address.index];
    const Lanes *address = &wave->vector[transfer->address.index];
    uint64_t base;
    LaneMask odd = marks[0];
    if (transfer->base.count) {
        base = wave_pair(wave, transfer->base.index);
        odd |= pair_at(wave->scalar_unset, transfer->base.index) ? ALL_LANES : 0;
    } else {
        const uint32_t high = address[1].u32[exec ? first_lane(exec) : 0];
        base = (uint64_t)high << 32;
        odd |= marks[1] | ~stepping(&address[1], high, 0);
    }
    if (UNLIKELY((odd & exec) | wave_exec_unset(wave))) {
        run_flat(wave, op);
        return;
    }
    footprint_clear(wave->memory.footprint);
    const Payload payload = payload_plain(wave, transfer, motion, transfer->size);
    FOR_SIZE(transfer->size, move_sized, wave, &payload, base + transfer->immediate, address, exec);
}

void PER_PATH(run_global_load)(Wave *wave, const Op *op) {
    run_global(wave, op, MOTION_LOAD);
}

void PER_PATH(run_global_store)(Wave *wave, const Op *op) {
    run_global(wave, op, MOTION_STORE);
}
