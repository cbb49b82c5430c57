/* The global data share, and the semaphores and barriers that live beside it. */
#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/ops/ops.h"
#include "sim/memory/space_layout.h"

/* M0 has the start in its high half and the size in its low half. */
void gds_move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes) {
    const bool is_ordered_count = payload->transfer->inst->opcode == OP_DS_ORDERED_COUNT;
    const uint32_t start = wave->scalar[REG_M0] >> 16;
    const uint32_t size = MIN(is_ordered_count ? GDS_BYTES : wave->scalar[REG_M0] & 0xffff, GDS_BYTES - start);
    Lanes sums;
    lanes_add(&sums, addresses, base);
    const LaneMask outside = lanes & ~payload_lanes_within(payload, &sums, size);
    FOR_EACH_ACTIVE_LANE (lane, lanes & ~outside)
        payload_move_lane(wave, payload, lane,
                          space_share(wave->group->dispatch->space)->bytes + start + sums.u32[lane], true);
    payload_mark_set(payload, lanes);
    if (!outside)
        return;
    const uint32_t stray = sums.u32[first_lane(outside)];
    payload_miss(payload, outside);
    report_bounds(wave, payload, (Overrun){"gds-bounds", outside, stray}, "at offset %d of GDS, and M0 allows %u bytes",
                  (int32_t)stray, size);
}

static uint32_t first_active_value(const Wave *wave, Slot slot) {
    const LaneMask exec = wave_exec(wave);
    return slot.count ? wave->vector[slot.index].u32[exec ? first_lane(exec) : 0] : 0;
}

/* Compute units run apart from each other, so no wave can be held for one on another unit. */
void run_gws(Wave *wave, const Op *op) {
    const uint32_t value = first_active_value(wave, op->memory.transfer->data);
    uint32_t *counter = &space_share(wave->group->dispatch->space)
                             ->counters[((wave->scalar[REG_M0] >> 16) + op->inst->immediate) % GWS_COUNTERS];
    footprint_clear(wave->memory.footprint);
    if ((op->inst->opcode == OP_DS_GWS_SEMA_P && !*counter) || (op->inst->opcode == OP_DS_GWS_BARRIER && *counter)) {
        observe_failure(wave, op->inst, "must wait for another wave, and gcnsim cannot hold a wave on GWS");
        return;
    }
    switch (op->inst->opcode) {
    case OP_DS_GWS_INIT:
    case OP_DS_GWS_BARRIER: *counter = value; break;
    case OP_DS_GWS_SEMA_V: ++*counter; break;
    case OP_DS_GWS_SEMA_BR: *counter += value; break;
    case OP_DS_GWS_SEMA_P: --*counter; break;
    default: *counter = 0; break; /* ds_gws_sema_release_all, with no wave waiting */
    }
}

void run_ordered_count(Wave *wave, const Op *op) {
    enum { COUNTER_OFFSET = 0xfc };
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    transfer_add_once(wave, transfer, op->inst->immediate & COUNTER_OFFSET, first_active_value(wave, transfer->address),
                      exec);
    observe_approximation(wave, op->inst, "waves add to an ordered count in the order that they reach it");
}
