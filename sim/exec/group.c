#include "sim/exec/group.h"

#include <string.h>

#include "base/bits.h"
#include "sim/stale/stale.h"

static Wave *wave_create(const Code *code) {
    const unsigned count = code->context.vgpr_count + code->context.agpr_count;
    const size_t header = DIVIDE_UP(sizeof(Wave) + count * sizeof(LaneMask), sizeof(Lanes));
    Lanes *storage = g_aligned_alloc0(header + count, sizeof(Lanes), _Alignof(Lanes));
    Wave *wave = (Wave *)storage;
    wave->vector_unset = (LaneMask *)(wave + 1);
    wave->vector = storage + header;
    wave->vector_count = count;
    return wave;
}

Workgroup *group_create(const Code *code, Footprint *footprint) {
    Workgroup *group = g_new0(Workgroup, 1);
    group->dispatch = code->dispatch;
    for (unsigned i = 0; i < dispatch_most_waves(code->dispatch); i++) {
        Wave *wave = group->waves[i] = wave_create(code);
        wave->group = group;
        wave->index = i;
        wave->memory.footprint = footprint;
    }
    return group;
}

void group_destroy(Workgroup *group) {
    if (!group)
        return;
    for (unsigned i = 0; i < MAX_GROUP_WAVES && group->waves[i]; i++) {
        watch_clear(group->waves[i]);
        stale_clear(group->waves[i]);
        wave_memory_clear(group->waves[i]);
        g_aligned_free(group->waves[i]);
    }
    group_memory_clear(group);
    g_free(group);
}

static void wave_start(Wave *wave, const Code *code) {
    const int unset = code->dispatch->bare ? 0 : 0xff;
    memset(wave->scalar, 0, sizeof wave->scalar);
    memset(wave->scalar_unset, unset, sizeof wave->scalar_unset);
    memset(wave->vector, 0, wave->vector_count * sizeof *wave->vector);
    memset(wave->vector_unset, unset, wave->vector_count * sizeof *wave->vector_unset);
    wave->scalar_unset[REG_SCC] &= 1;
    wave->next = code->entry;
    wave->state = WAVE_RUNNING;
    wave->clock_bias = -(uint64_t)code->entry->position;
    wave->priority = 0;
    wave->trap_status = 0;
    watch_start(wave, code->plan);
    if (code->plain_handlers)
        stale_start(wave, code);
    wave_memory_start(wave);
    dispatch_start_wave(code->dispatch, wave, code->context.vgpr_count);
}

void group_start(Workgroup *group, const Code *code, uint64_t linear_id, Observations *observations) {
    const Dispatch *dispatch = code->dispatch;
    dispatch_axis_ids(dispatch, linear_id, group->id);
    group->wave_count = dispatch_group_waves(dispatch, group->id);
    group_memory_start(group);
    dispatch_start_group(dispatch, group);
    for (unsigned i = 0; i < group->wave_count; i++) {
        group->waves[i]->observations = observations;
        wave_start(group->waves[i], code);
    }
}

bool group_release_barrier(Workgroup *group) {
    bool waiting = false;
    for (unsigned i = 0; i < group->wave_count; i++) {
        const WaveState state = group->waves[i]->state;
        if (state == WAVE_RUNNING || state == WAVE_HALTED)
            return false;
        waiting |= state == WAVE_AT_BARRIER;
    }
    if (!waiting)
        return false;
    group_memory_pass_barrier(group);
    for (unsigned i = 0; i < group->wave_count; i++)
        if (group->waves[i]->state == WAVE_AT_BARRIER)
            group->waves[i]->state = WAVE_RUNNING;
    return true;
}
