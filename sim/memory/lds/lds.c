#include "sim/memory/lds/lds.h"

#include "sim/memory/storage.h"

void lds_carry_marks_by_lane(uint64_t *unset, const Payload *payload, Placement place) {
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

/* Tensile's kernels give lanes one address far beyond any LDS, to read zeros or to drop a write. */
static bool is_sent_away(const Payload *payload, const Lanes *addresses, LaneMask lanes) {
    enum { FAR_AWAY = 8 << 20 };
    const int32_t address = addresses->i32[first_lane(lanes)];
    return address >= FAR_AWAY && !(lanes & ~payload->transfer->mover->stepping(addresses, address, 0));
}

void lds_move_partly_outside(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses,
                             LaneMask lanes) {
    const uint32_t limit = lds_limit(wave, payload->transfer);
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
