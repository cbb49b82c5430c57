/* FLAT, GLOBAL and SCRATCH. */
#include "sim/memory/global.h"
#include "sim/memory/lds/lds.h"
#include "sim/memory/ops/ops.h"
#include "sim/memory/scratch.h"

static void move_in_scratch(Wave *wave, const Payload *payload, uint32_t base, const Lanes *offsets, LaneMask lanes) {
    if (UNLIKELY(scalars_unset(wave, (Slot){REG_FLAT_SCRATCH, 2}) && lanes))
        report_unset_address(wave, payload->transfer->inst, lanes);
    scratch_move(wave, payload, base, offsets, lanes);
}

void move_by_pointers(Wave *wave, const Payload *payload, uint64_t base, const Lanes pointers[2], LaneMask lanes) {
    const bool has_apertures = payload->transfer->queue == QUEUE_FLAT;
    while (lanes) {
        const uint32_t high = pointers[1].u32[first_lane(lanes)];
        const LaneMask together = lanes & payload->transfer->mover->stepping(&pointers[1], high, 0);
        if (has_apertures && high == SHARED_APERTURE)
            lds_move(wave, payload, base, &pointers[0], together);
        else if (has_apertures && high == PRIVATE_APERTURE)
            move_in_scratch(wave, payload, base, &pointers[0], together);
        else
            global_move(wave, payload, ((uint64_t)high << 32) + base, &pointers[0], together);
        lanes &= ~together;
    }
}

void run_flat(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    const Lanes *address = &wave->vector[transfer->address.index];
    const int64_t immediate = op->inst->immediate;
    Staging staging;
    Payload payload;
    payload_open(wave, transfer, &payload, &staging);
    if (transfer->base.count)
        global_move(wave, &payload, wave_pair(wave, transfer->base.index) + immediate, address, exec);
    else
        move_by_pointers(wave, &payload, immediate, address, exec);
    payload_close(wave, &payload, exec);
}

void run_scratch(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    const uint32_t base = transfer->base.count ? wave->scalar[transfer->base.index] : 0;
    Staging staging;
    Payload payload;
    payload_open(wave, transfer, &payload, &staging);
    move_in_scratch(wave, &payload, base + op->inst->immediate, slot_registers(wave, transfer->address).values, exec);
    payload_close(wave, &payload, exec);
}
