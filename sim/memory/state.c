#include "sim/memory/state.h"

#include <string.h>

#include "sim/launch/launch.h"
#include "sim/memory/lds/races.h"
#include "sim/memory/storage.h"
#include "sim/stale/stale.h"

enum { KIB = 1024, MAPS = 1 + MOTION_COUNT };

static uint32_t lds_size(const Dispatch *dispatch) {
    const uint32_t whole = target_in(&dispatch->program->target, ONLY(GFX950)) ? 160 * KIB : 64 * KIB;
    return dispatch->bare ? MAX(whole, dispatch->lds_bytes) : dispatch->lds_bytes;
}

static void allocate_lds(GroupMemory *memory, uint32_t size) {
    GroupStorage *storage = memory->storage = g_new0(GroupStorage, 1);
    memory->lds_size = size;
    memory->lds = g_aligned_alloc0(1, size + MAX_LANE_BYTES, _Alignof(Lanes));
    storage->map_words = map_words(size);
    storage->unset = g_new0(uint64_t, MAPS * storage->map_words);
    for (Motion motion = 0; motion < MOTION_COUNT; motion++)
        storage->touched[motion] = storage->unset + (1 + motion) * storage->map_words;
}

void group_memory_start(Workgroup *group) {
    GroupMemory *memory = &group->memory;
    if (!memory->storage)
        allocate_lds(memory, lds_size(group->dispatch));
    GroupStorage *storage = memory->storage;
    storage->ended_waves = 0;
    memset(memory->lds, 0, memory->lds_size);
    memset(storage->unset, group->dispatch->bare ? 0 : 0xff, storage->map_words * sizeof *storage->unset);
}

void group_memory_clear(Workgroup *group) {
    GroupStorage *storage = group->memory.storage;
    if (!storage)
        return;
    pattern_cache_clear(&storage->patterns);
    g_free(storage->unset);
    g_free(storage);
    g_aligned_free(group->memory.lds);
}

bool group_memory_preset(Workgroup *group, uint32_t address, const void *bytes, size_t size) {
    GroupMemory *memory = &group->memory;
    if (address > memory->lds_size || size > memory->lds_size - address)
        return false;
    memcpy(memory->lds + address, bytes, size);
    for (size_t byte = address; byte < address + size; byte++)
        map_put(memory->storage->unset, byte / 4, false);
    return true;
}

void wave_memory_start(Wave *wave) {
    if (!wave->memory.storage)
        wave->memory.storage = g_new0(WaveStorage, 1);
    WaveStorage *storage = wave->memory.storage;
    wave->memory.space = wave->group->dispatch->space;
    history_forget(wave);
    for (unsigned i = 0; i < SCALAR_LOAD_LIMIT; i++)
        storage->scalar_loads[i].ticket = 0;
    storage->scratch_rows = 0;
    if (wave->group->dispatch->pixel)
        storage->pixels = (Pixels){0};
}

void wave_memory_clear(Wave *wave) {
    WaveStorage *storage = wave->memory.storage;
    if (!storage)
        return;
    history_clear(wave);
    g_aligned_free(storage->scratch);
    g_free(storage->scratch_unset);
    g_free(storage);
}

void wave_memory_arrive(Wave *wave, const Inst *barrier) {
    wave->memory.storage->history.barrier = barrier;
}

void group_memory_pass_barrier(Workgroup *group) {
    races_judge(group);
    if (group->waves[0]->stale)
        stale_pass_barrier(group);
    for (unsigned i = 0; i < group->wave_count; i++)
        history_pass_barrier(group->waves[i]);
}

void wave_memory_end(Wave *wave) {
    if (++wave->group->memory.storage->ended_waves == wave->group->wave_count)
        races_judge(wave->group);
}
