#include "sim/memory/scratch.h"

#include <string.h>

#include "sim/launch/launch.h"
#include "sim/memory/storage.h"

enum { SECTOR_LANES = WAVE_LANES / ROW_SECTORS };

static uint32_t scratch_size(const Wave *wave) {
    const Dispatch *dispatch = wave->group->dispatch;
    return dispatch->bare ? SCRATCH_LIMIT : (MIN(dispatch->scratch_bytes, SCRATCH_LIMIT) + 3) / 4 * 4;
}

static void add_rows(Wave *wave, uint32_t rows) {
    WaveStorage *storage = wave->memory.storage;
    const uint32_t old = storage->scratch_rows;
    if (rows > storage->scratch_capacity) {
        storage->scratch_capacity = MAX(rows, 2 * storage->scratch_capacity);
        Lanes *larger = g_aligned_alloc(storage->scratch_capacity, sizeof(Lanes), _Alignof(Lanes));
        if (old)
            memcpy(larger, storage->scratch, old * sizeof(Lanes));
        g_aligned_free(storage->scratch);
        storage->scratch = larger;
        storage->scratch_unset = g_renew(LaneMask, storage->scratch_unset, storage->scratch_capacity);
    }
    memset(storage->scratch + old, 0, (rows - old) * sizeof(Lanes));
    memset(storage->scratch_unset + old, wave->group->dispatch->bare ? 0 : 0xff, (rows - old) * sizeof(LaneMask));
    storage->scratch_rows = rows;
}

/* Makes room for a work-item's bytes below `end`. */
static inline WaveStorage *grow_to(Wave *wave, uint32_t end) {
    if ((end + 3) / 4 > wave->memory.storage->scratch_rows)
        add_rows(wave, (end + 3) / 4);
    return wave->memory.storage;
}

/* Whole dwords at one offset, as a spill has, are a copy of registers. */
static void move_rows(Wave *wave, const Payload *payload, uint32_t offset, LaneMask lanes) {
    const WaveStorage *storage = grow_to(wave, offset + payload->size);
    const Registers rows = {storage->scratch + offset / 4, storage->scratch_unset + offset / 4};
    const Registers to = payload->motion == MOTION_LOAD ? payload->result : rows;
    const Registers from = payload->motion == MOTION_LOAD ? rows : payload->data;
    const unsigned first = first_lane(lanes) / SECTOR_LANES;
    const unsigned sectors = (WAVE_LANES - 1 - __builtin_clzll(lanes)) / SECTOR_LANES + 1 - first;
    for (unsigned i = 0; i < payload_dwords(payload); i++) {
        payload->transfer->mover->merge(&to.values[i], &from.values[i], lanes);
        set_marks(&to.unset[i], lanes, from.unset[i]);
        const uint64_t sector = wave->memory.scratch_sector + (offset / 4 + i) * ROW_SECTORS + first;
        footprint_add_bytes(wave->memory.footprint, sector << SECTOR_SHIFT, sectors << SECTOR_SHIFT);
    }
}

static uint8_t *lane_byte(const WaveStorage *storage, unsigned lane, uint32_t offset) {
    return (uint8_t *)&storage->scratch[offset / 4].u32[lane] + offset % 4;
}

static void move_bytes(Wave *wave, const Payload *payload, unsigned lane, uint32_t offset) {
    const WaveStorage *storage = wave->memory.storage;
    _Alignas(MAX_LANE_BYTES) uint8_t bytes[MAX_LANE_BYTES];
    for (unsigned i = 0; i < payload->size; i++)
        bytes[i] = *lane_byte(storage, lane, offset + i);
    payload_move_lane(wave, payload, lane, bytes, false);
    for (unsigned i = 0; payload->motion != MOTION_LOAD && i < payload->size; i++)
        *lane_byte(storage, lane, offset + i) = bytes[i];
    for (unsigned i = 0; i < payload_dwords(payload); i++) {
        const uint32_t first = offset / 4 + i, last = (offset + MIN(payload->size, 4) - 1) / 4 + i;
        bool marks[] = {storage->scratch_unset[first] >> lane & 1, storage->scratch_unset[last] >> lane & 1};
        payload_carry_marks(payload, lane, i, first == last && payload->size >= 4, marks);
        set_marks(&storage->scratch_unset[first], lane_bit(lane), -(LaneMask)marks[0]);
        set_marks(&storage->scratch_unset[last], lane_bit(lane), -(LaneMask)marks[1]);
        footprint_add_sector(wave->memory.footprint,
                             wave->memory.scratch_sector + first * ROW_SECTORS + lane / SECTOR_LANES);
    }
}

static bool moves_whole_dwords(const Payload *payload, uint32_t offset_bits) {
    return payload->size >= 4 && offset_bits % 4 == 0 && payload->motion != MOTION_ATOMIC;
}

static void move_inside(Wave *wave, const Payload *payload, const Lanes *offsets, LaneMask lanes) {
    Lanes distances;
    const Bounds bounds = payload->transfer->mover->measure(&distances, offsets, lanes);
    grow_to(wave, bounds.high + payload->size);
    uint32_t bits = bounds.low;
    FOR_EACH_LANE (lane)
        bits |= distances.u32[lane];
    if (moves_whole_dwords(payload, bits))
        payload->transfer->mover->move_scratch_dwords(wave, payload, bounds, &distances, lanes);
    else
        FOR_EACH_ACTIVE_LANE (lane, lanes)
            move_bytes(wave, payload, lane, offsets->u32[lane]);
}

void scratch_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *offsets, LaneMask lanes) {
    if (!lanes)
        return;
    const uint32_t size = scratch_size(wave), own = offsets ? offsets->u32[first_lane(lanes)] : 0, first = base + own;
    if (moves_whole_dwords(payload, first) && (uint64_t)first + payload->size <= size &&
        (!offsets || !(lanes & ~payload->transfer->mover->stepping(offsets, own, 0)))) {
        move_rows(wave, payload, first, lanes);
        return;
    }
    Lanes sums;
    lanes_add(&sums, offsets ?: &zero_lanes, base);
    const LaneMask inside = payload_lanes_within(payload, &sums, size) & lanes, outside = lanes & ~inside;
    if (inside)
        move_inside(wave, payload, &sums, inside);
    if (!outside)
        return;
    const uint32_t stray = sums.u32[first_lane(outside)];
    payload_miss(payload, outside);
    report_bounds(wave, payload, (Overrun){"scratch-bounds", outside, stray},
                  "at offset %d of scratch, and a work-item has %u bytes", (int32_t)stray, size);
}

bool scratch_copy_raw(Wave *wave, uint64_t address, uint8_t *bytes, unsigned size, bool write) {
    const uint64_t offset = address - SCRATCH_ADDRESS;
    if (address < SCRATCH_ADDRESS || offset + size > (uint64_t)scratch_size(wave) * WAVE_LANES)
        return false;
    const WaveStorage *storage = grow_to(wave, (offset + size - 1) / sizeof(Lanes) * 4 + 4);
    uint8_t *place = (uint8_t *)storage->scratch + offset;
    memcpy(write ? place : bytes, write ? bytes : place, size);
    for (uint64_t byte = offset; write && byte < offset + size; byte++)
        storage->scratch_unset[byte / sizeof(Lanes)] &= ~lane_bit(byte / 4 % WAVE_LANES);
    return true;
}
