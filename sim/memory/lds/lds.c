#include "sim/memory/lds/lds.h"

#include "sim/memory/storage.h"

static void carry_marks_by_lane(uint64_t *unset, const Payload *payload, Placement place) {
    FOR_EACH_ACTIVE_LANE (lane, place.pattern->lanes)
        for (unsigned i = 0; i < payload_dwords(payload); i++) {
            const uint32_t address = place.origin + place.pattern->offsets.u32[lane] + 4 * i;
            const uint32_t first = address / 4, last = (address + MIN(payload->size, 4) - 1) / 4;
            bool marks[] = {map_get(unset, first), map_get(unset, last)};
            payload_carry_marks(payload, lane, i, first == last && payload->size >= 4, marks);
            map_put(unset, first, marks[0]);
            map_put(unset, last, marks[1]);
        }
}

static void carry_marks(uint64_t *unset, const Payload *payload, Placement place) {
    const LaneMask lanes = place.pattern->lanes;
    if ((payload->motion != MOTION_LOAD && payload_unset_data(payload) & lanes) ||
        (payload->motion != MOTION_STORE && map_meets(unset, place)))
        carry_marks_by_lane(unset, payload, place);
    else if (payload->motion == MOTION_STORE)
        map_remove(unset, place);
    else
        payload_mark_set(payload, lanes);
}

/* Before gfx9, M0 bounds DS instructions too. */
static uint32_t limit_of(const Wave *wave, const Transfer *transfer) {
    const bool bounded = transfer->family < GFX9 && transfer->queue == QUEUE_LDS && transfer->address.count;
    return MIN(wave->group->memory.lds_size, bounded ? wave->scalar[REG_M0] : UINT32_MAX);
}

/* Tensile's kernels give lanes one address far beyond any LDS, to read zeros or to drop a write. */
static bool is_sent_away(const Payload *payload, const Lanes *addresses, LaneMask lanes) {
    enum { FAR_AWAY = 8 << 20 };
    const int32_t address = addresses->i32[first_lane(lanes)];
    return address >= FAR_AWAY && !(lanes & ~payload->transfer->mover->stepping(addresses, address, 0));
}

__attribute__((noinline)) static void move_partly_outside(Wave *wave, const Payload *payload, uint32_t base,
                                                          const Lanes *addresses, LaneMask lanes) {
    const uint32_t limit = limit_of(wave, payload->transfer);
    Lanes sums;
    lanes_add(&sums, addresses, base);
    const LaneMask outside = lanes & ~payload_lanes_within(payload, &sums, limit);
    const uint32_t stray = sums.u32[first_lane(outside)];
    const Overrun overrun = {"lds-bounds", outside, stray, is_sent_away(payload, &sums, outside)};
    report_bounds(wave, payload, overrun, "at offset %d of LDS, and %s %u bytes", (int32_t)stray,
                  limit < wave->group->memory.lds_size ? "M0 allows" : "the workgroup has", limit);
    payload_miss(payload, outside);
    lds_move(wave, payload, 0, &sums, lanes & ~outside);
    wave->memory.footprint->bank_cycles = MAX(wave->memory.footprint->bank_cycles, 1);
}

void lds_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes) {
    if (!lanes)
        return;
    GroupMemory *memory = &wave->group->memory;
    const Placement place = pattern_place(memory, payload, base, addresses, lanes, limit_of(wave, payload->transfer));
    const Pattern *pattern = place.pattern;
    if (G_UNLIKELY(!pattern)) {
        move_partly_outside(wave, payload, base, addresses, lanes);
        return;
    }
    wave->memory.footprint->bank_cycles += pattern->bank_cycles;
    wave->memory.footprint->conflict_cycles += pattern->conflict_cycles;
    history_add(wave, payload, place);
    carry_marks(memory->storage->unset, payload, place);
    payload_move(wave, payload, &(Reach){memory->lds + place.origin, &pattern->offsets, lanes, pattern->spread}, true);
}

void lds_move_direct(Wave *wave, const Payload *payload) {
    const Transfer *transfer = payload->transfer;
    const LaneMask exec = wave_exec(wave);
    const uint32_t start = wave->scalar[REG_M0] & (transfer->family == GFX950 ? 0x3fffc : 0xfffc);
    const uint32_t step = payload->size > 4 ? MAX_LANE_BYTES : 4;
    if (wave->scalar_unset[REG_M0] && exec)
        report_unset_address(wave, transfer->inst, exec);
    Lanes addresses;
    FOR_EACH_LANE (lane)
        addresses.u32[lane] = lane * step;
    lds_move(wave, payload, start + transfer->inst->immediate, &addresses, exec);
}
