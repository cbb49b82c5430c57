/* DS instructions that move data between lanes and touch no memory. */
#include "sim/memory/ops/ops.h"

enum { PASSAGE_CYCLES = 2, HALF_WAVE = WAVE_LANES / 2 };

static void pass_through_banks(Wave *wave) {
    footprint_clear(wave->memory.footprint);
    wave->memory.footprint->bank_cycles = PASSAGE_CYCLES;
}

/* Each lane takes the value of the lane that `sources` names, or 0 if that one is off. */
static void pull(Wave *wave, const Transfer *transfer, Slot data, const Lanes *sources, LaneMask sources_unset) {
    const LaneMask exec = wave_exec(wave), data_unset = wave->vector_unset[data.index] & exec;
    Lanes offered = wave->vector[data.index], offsets, taken;
    if (exec != ALL_LANES)
        transfer->mover->merge(&offered, &zero_lanes, ~exec);
    FOR_EACH_LANE (lane)
        offsets.u32[lane] = sources->u32[lane] % WAVE_LANES * 4;
    transfer->mover->load(&taken, &(Reach){(uint8_t *)&offered, &offsets, ALL_LANES}, 4);
    LaneMask unset = sources_unset;
    FOR_EACH_ACTIVE_LANE (lane, data_unset ? exec : 0)
        unset |= (data_unset >> offsets.u32[lane] / 4 & 1) << lane;
    transfer_write(wave, transfer, 0, &taken, unset, exec);
    pass_through_banks(wave);
}

/* Within half a wave. The first two modes are new in gfx9. */
static unsigned swizzle_source(unsigned control, unsigned lane, Family family) {
    const unsigned mask = control % HALF_WAVE, middle = control >> 5 & (HALF_WAVE - 1);
    if (control >= 0xe000 && family >= GFX9) {
        const unsigned reversed = (lane & 1) << 4 | (lane & 2) << 2 | (lane & 4) | (lane & 8) >> 2 | lane >> 4;
        return reversed >> __builtin_popcount(mask) | (lane & mask);
    }
    if (control >= 0xc000 && family >= GFX9)
        return (lane & mask) | ((control >> 10 & 1 ? lane - middle : lane + middle) & ~mask & (HALF_WAVE - 1));
    if (control >= 0x8000)
        return lane / 4 * 4 + (control >> 2 * (lane % 4) & 3);
    return ((lane & mask) | middle) ^ control >> 10;
}

const Lanes *swizzle_sources(const Inst *inst, const OpContext *context) {
    Lanes *sources = op_allocate(context, sizeof *sources);
    FOR_EACH_LANE (lane)
        sources->u32[lane] = (lane & HALF_WAVE) | swizzle_source((uint16_t)inst->immediate, lane % HALF_WAVE,
                                                                 context->target->processor->family);
    return sources;
}

void run_swizzle(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    pull(wave, transfer, transfer->address, op->memory.swizzle, 0);
}

static void named_lanes(const Wave *wave, const Transfer *transfer, Lanes *restrict named) {
    const Lanes *addresses = &wave->vector[transfer->address.index];
    const uint32_t offset = transfer->inst->immediate;
    FOR_EACH_LANE (lane)
        named->u32[lane] = (addresses->u32[lane] + offset) / 4 % WAVE_LANES;
}

void run_backward_permute(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    Lanes sources;
    named_lanes(wave, transfer, &sources);
    pull(wave, transfer, transfer->data, &sources, wave->vector_unset[transfer->address.index]);
}

/* Where several lanes name one, the highest wins. */
void run_permute(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = wave_exec(wave);
    const LaneMask sent_unset = wave->vector_unset[transfer->data.index] | wave->vector_unset[transfer->address.index];
    Lanes targets, received = {0};
    named_lanes(wave, transfer, &targets);
    FOR_EACH_ACTIVE_LANE (lane, exec)
        received.u32[targets.u32[lane]] = wave->vector[transfer->data.index].u32[lane];
    LaneMask unset = 0;
    FOR_EACH_ACTIVE_LANE (lane, sent_unset & exec ? exec : 0)
        set_marks(&unset, lane_bit(targets.u32[lane]), -(sent_unset >> lane & 1));
    transfer_write(wave, transfer, 0, &received, unset, exec);
    pass_through_banks(wave);
}
