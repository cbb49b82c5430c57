/* Exports and images: the ends of a shader at which gcnsim has no hardware. */
#include <string.h>

#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/pixel/pixel.h"
#include "sim/memory/transfer.h"
#include "sim/numbers/small_float.h"

void run_export(Wave *wave, const Op *op) {
    const Inst *inst = op->inst;
    const LaneMask exec = wave_exec(wave);
    footprint_clear(wave->memory.footprint);
    if (!exec && !inst->export.done && !inst->export.valid_mask) /* the hardware drops it */
        return;
    Export *export = observe_export(wave, inst);
    export->target = inst->export.target;
    export->enable = inst->export.enable;
    export->done = inst->export.done;
    export->valid_mask = inst->export.valid_mask;
    export->compressed = inst->export.compressed;
    export->lanes = exec;
    LaneMask unset = 0;
    for (unsigned channel = 0; channel < 4; channel++) {
        const Operand *source = inst_operand(inst, ROLE_SRC0 + channel);
        if (!source)
            continue;
        const unsigned index = source->reg - REG_V0;
        unset |= wave->vector_unset[index] & exec;
        FOR_EACH_ACTIVE_LANE (lane, exec)
            export->values[channel][lane] = wave->vector[index].u32[lane];
    }
    if (unset)
        observe_unset(wave, inst, unset, "an export");
}

/* A gather gives one channel four times. Returns the number of components. */
static unsigned fill_with_texel(const Wave *wave, const Inst *inst, Staging *components) {
    const unsigned dmask = inst->image.dmask ?: 1;
    const bool gathers = inst_info(inst)->traits & GATHERS;
    unsigned count = 0;
    for (unsigned channel = 0; channel < 4; channel++) {
        if (!gathers && !(dmask >> channel & 1))
            continue;
        const uint32_t value = wave->group->dispatch->texel[gathers ? first_lane(dmask) : channel];
        components->unset[count] = 0;
        lanes_add(&components->values[count++], &zero_lanes,
                  inst->image.d16 ? small_float_encode(FLOAT_F16, f32_from_bits(value), NEAREST_EVEN) : value);
    }
    return count;
}

/* Coordinates are not looked at, so unset ones are no finding: compilers leave the padding among them unset. */
void run_image(Wave *wave, const Op *op) {
    enum { TEXEL_BYTES = 4 };
    const Transfer *transfer = op->memory.transfer;
    const Inst *inst = op->inst;
    const LaneMask exec = wave_exec(wave);
    footprint_clear(wave->memory.footprint);
    if (exec) /* for timing, the wave reads the start of the image */
        footprint_add_bytes(wave->memory.footprint, (uint64_t)wave->scalar[transfer->base.index] << 8,
                            WAVE_LANES * TEXEL_BYTES);
    if (transfer->motion != MOTION_LOAD && wave->group->dispatch->pixel)
        pixel_check_store(wave, inst, exec);
    if (transfer->result.count) {
        Staging components;
        const unsigned count = fill_with_texel(wave, inst, &components);
        transfer_write_components(wave, transfer, staging_registers(&components),
                                  transfer->motion == MOTION_ATOMIC ? MIN(count, transfer->result.count) : count,
                                  inst->image.d16 && transfer->motion == MOTION_LOAD, exec);
    }
    observe_approximation(wave, inst,
                          transfer->motion == MOTION_LOAD ? "every image reads as the launch file's constant texel"
                                                          : "what is written to an image is dropped");
}
