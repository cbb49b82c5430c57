/* Starting a workgroup and its waves. */
#include <string.h>

#include "base/bits.h"
#include "sim/launch/launch.h"

enum { ITEM_ID_BITS = 10, FIRST_WAVE_SHIFT = 31 };

/* The work-items of a group in each dimension, and in all. */
static unsigned group_size(const Dispatch *dispatch, const uint32_t id[3], uint32_t size[3]) {
    for (int axis = 0; axis < 3; axis++)
        size[axis] = MIN(dispatch->workgroup[axis], dispatch->grid[axis] - id[axis] * dispatch->workgroup[axis]);
    return size[0] * size[1] * size[2];
}

static unsigned waves_for(unsigned items) {
    return DIVIDE_UP(items, WAVE_LANES);
}

unsigned dispatch_group_waves(const Dispatch *dispatch, const uint32_t id[3]) {
    return waves_for(group_size(dispatch, id, (uint32_t[3]){0}));
}

void dispatch_registers_needed(const Dispatch *dispatch, unsigned *vgpr_count, unsigned *agpr_count) {
    *vgpr_count = *agpr_count = 0;
    for (size_t i = 0; i < dispatch->presets.count; i++) {
        const unsigned reg = dispatch->presets.items[i].reg;
        if (reg >= REG_A0)
            *agpr_count = MAX(*agpr_count, reg - REG_A0 + 1);
        else if (reg >= REG_V0)
            *vgpr_count = MAX(*vgpr_count, reg - REG_V0 + 1);
    }
}

/* Four lanes, which every host has vectors for. */
typedef uint32_t Quad __attribute__((vector_size(16), aligned(4), may_alias));

enum { QUAD = 4 };

/* Each lane's three ids, packed, a row of the workgroup at a time. `ids` has room for a quad more. */
static void pack_item_ids(const uint32_t size[3], uint32_t first, uint32_t *ids) {
    uint32_t x = first % size[0], y = first / size[0] % size[1], z = first / size[0] / size[1];
    for (uint32_t lane = 0, count; lane < WAVE_LANES; lane += count, x = 0) {
        Quad quad = (x | y << ITEM_ID_BITS | z << 2 * ITEM_ID_BITS) + (Quad){0, 1, 2, 3};
        count = MIN(size[0] - x, WAVE_LANES - lane);
        for (uint32_t *next = ids + lane; next < ids + lane + count; next += QUAD, quad += QUAD)
            *(Quad *)next = quad;
        if (++y == size[1])
            y = 0, z++;
    }
}

static uint32_t uniform_value(const Preset *preset, const Wave *wave, unsigned items) {
    if (preset->source == PRESET_VALUE)
        return preset->value;
    if (preset->source == PRESET_GROUP_INFO)
        return (uint32_t)(wave->index == 0) << FIRST_WAVE_SHIFT | waves_for(items);
    return wave->group->id[preset->source - PRESET_GROUP_X];
}

static void select_item_ids(PresetSource source, const uint32_t *restrict ids, Lanes *restrict to) {
    const unsigned shift = source <= PRESET_ITEM_Z ? (source - PRESET_ITEM_X) * ITEM_ID_BITS : 0;
    const unsigned axes = source == PRESET_ITEM_XYZ ? 3 : source == PRESET_ITEM_XY ? 2 : 1;
#pragma GCC unroll 16
    FOR_EACH_LANE (lane)
        to->u32[lane] = ids[lane] >> shift & ((1u << axes * ITEM_ID_BITS) - 1);
}

void dispatch_start_wave(const Dispatch *dispatch, Wave *wave, unsigned vgpr_count) {
    uint32_t size[3];
    const unsigned items = group_size(dispatch, wave->group->id, size), first = wave->index * WAVE_LANES;
    uint32_t ids[WAVE_LANES + QUAD];
    pack_item_ids(size, first, ids);
    for (const Preset *preset = dispatch->presets.items, *end = preset + dispatch->presets.count; preset < end;
         preset++) {
        if (preset->reg < REG_V0) {
            wave->scalar[preset->reg] = uniform_value(preset, wave, items);
            wave->scalar_unset[preset->reg] = 0;
            continue;
        }
        const unsigned index = vector_index(preset->reg, vgpr_count);
        wave->vector_unset[index] = 0;
        if (preset->source == PRESET_LANES)
            memcpy(&wave->vector[index], &dispatch->lane_values.items[preset->value], sizeof(Lanes));
        else if (preset->source >= PRESET_ITEM_X)
            select_item_ids(preset->source, ids, &wave->vector[index]);
        else
            FOR_EACH_LANE (lane)
                wave->vector[index].u32[lane] = uniform_value(preset, wave, items);
    }
    const LaneMask live = items - first < WAVE_LANES ? ~(ALL_LANES << (items - first)) : ALL_LANES;
    wave->scalar[REG_EXEC] &= (uint32_t)live;
    wave->scalar[REG_EXEC + 1] &= (uint32_t)(live >> 32);
}

void dispatch_start_group(const Dispatch *dispatch, Workgroup *group) {
    if (dispatch->lds_init.count)
        group_memory_preset(group, 0, dispatch->lds_init.items, dispatch->lds_init.count);
}
