#include "traces/replay/scene.h"

#include <string.h>

#include "sim/exec/observe.h"
#include "sim/memory/scratch.h"
#include "sim/memory/storage.h"

#define SCRATCH_SECTOR (UINT64_C(1) << 41) /* far from every buffer */

static void retire(Scene *scene, LiveGroup *live) {
    if (live->group)
        g_ptr_array_add(scene->spare_groups, live->group);
    g_bytes_unref(live->saved);
    g_free(live);
}

static gboolean retire_entry(G_GNUC_UNUSED void *key, void *live, void *scene) {
    retire(scene, live);
    return TRUE;
}

void scene_clear(Scene *scene) {
    if (!scene->job)
        return;
    g_hash_table_foreach_remove(scene->groups, retire_entry, scene);
    g_hash_table_destroy(scene->groups);
    g_ptr_array_unref(scene->spare_groups);
    observations_destroy(scene->observations);
    report_clear(&scene->report);
    code_destroy(scene->code);
    g_free(scene->ops);
    scene->job = NULL;
}

void scene_set(Scene *scene, const TraceJob *job, const Launch *memory) {
    scene_clear(scene);
    *scene = (Scene){.job = job, .dispatch = *job->dispatch, .ops = g_new(const Op *, job->op_count)};
    scene->dispatch.launch = memory;
    scene->dispatch.space = memory->space;
    scene->code = code_create(&scene->dispatch, vector_path_best(), false);
    for (uint32_t i = 0; i < job->op_count; i++)
        scene->ops[i] = code_op_at(scene->code, job->ops[i].inst->address);
    scene->groups = g_hash_table_new(NULL, NULL);
    scene->spare_groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_destroy);
    scene->observations = observations_create(&scene->report);
}

/* Moves values to `saving`, or else from `restoring`, so that one list of them serves both ways. */
typedef struct Copier {
    GByteArray *saving;
    const uint8_t *restoring;
} Copier;

static void copy(Copier *copier, void *values, size_t size) {
    if (size == 0)
        return;
    if (copier->saving) {
        g_byte_array_append(copier->saving, values, size);
        return;
    }
    memcpy(values, copier->restoring, size);
    copier->restoring += size;
}

#define COPY(copier, value) copy(copier, &(value), sizeof(value))

static void copy_scratch(Copier *copier, Wave *wave) {
    uint32_t rows = wave->memory.storage->scratch_rows;
    COPY(copier, rows);
    if (rows) /* reading the last row makes room for all */
        scratch_copy_raw(wave, SCRATCH_ADDRESS + (rows - 1) * sizeof(Lanes), &(uint8_t){0}, 1, false);
    copy(copier, wave->memory.storage->scratch, rows * sizeof(Lanes));
}

static void copy_wave(Copier *copier, Wave *wave, const Code *code) {
    size_t next = wave->next - code->ops;
    COPY(copier, next);
    wave->next = &code->ops[next];
    COPY(copier, wave->scalar);
    COPY(copier, wave->state);
    COPY(copier, wave->priority);
    COPY(copier, wave->trap_status);
    copy(copier, wave->vector, wave->vector_count * sizeof *wave->vector);
    copy_scratch(copier, wave);
}

static void copy_group(Copier *copier, Workgroup *group, const Code *code) {
    copy(copier, group->memory.lds, group->memory.lds_size);
    for (unsigned i = 0; i < group->wave_count; i++)
        copy_wave(copier, group->waves[i], code);
}

static void materialise(Scene *scene, LiveGroup *live, uint64_t linear_id) {
    GPtrArray *spare = scene->spare_groups;
    Workgroup *group = live->group =
        spare->len ? g_ptr_array_steal_index(spare, spare->len - 1) : group_create(scene->code, &scene->footprint);
    group_start(group, scene->code, linear_id, scene->observations);
    for (unsigned i = 0; i < group->wave_count; i++)
        group->waves[i]->memory.scratch_sector = SCRATCH_SECTOR;
    if (live->saved)
        copy_group(&(Copier){.restoring = g_bytes_get_data(live->saved, NULL)}, group, scene->code);
}

static LiveGroup *add_group(Scene *scene, LiveGroup live) {
    LiveGroup *added = g_memdup2(&live, sizeof live);
    g_hash_table_insert(scene->groups, GUINT_TO_POINTER(live.first_wave), added);
    return added;
}

LiveGroup *scene_group(Scene *scene, const Trace *trace, uint32_t wave) {
    const uint32_t first_wave = wave - trace->waves.items[wave].index;
    const TraceWave *waves = &trace->waves.items[first_wave];
    LiveGroup *live = g_hash_table_lookup(scene->groups, GUINT_TO_POINTER(first_wave));
    if (!live) {
        live = add_group(scene, (LiveGroup){first_wave});
        for (unsigned i = dispatch_group_waves(&scene->dispatch, waves->workgroup); i-- > 0;)
            live->issues_left += waves[i].issue_count;
    }
    if (!live->group)
        materialise(scene, live, waves->group);
    return live;
}

void scene_finish_group(Scene *scene, LiveGroup *live) {
    g_hash_table_remove(scene->groups, GUINT_TO_POINTER(live->first_wave));
    retire(scene, live);
    observations_forget_exports(scene->observations);
}

size_t scene_save(Scene *scene, SavedGroups *saved) {
    size_t size = 0;
    GHashTableIter groups;
    g_hash_table_iter_init(&groups, scene->groups);
    for (LiveGroup *live; g_hash_table_iter_next(&groups, NULL, (void **)&live);) {
        if (!live->saved) {
            Copier copier = {g_byte_array_new()};
            copy_group(&copier, live->group, scene->code);
            live->saved = g_byte_array_free_to_bytes(copier.saving);
            size += g_bytes_get_size(live->saved);
        }
        *ARRAY_PUSH(saved) = (LiveGroup){live->first_wave, live->issues_left, g_bytes_ref(live->saved)};
    }
    return size;
}

void scene_restore(Scene *scene, const SavedGroups *saved) {
    g_hash_table_foreach_remove(scene->groups, retire_entry, scene);
    for (size_t i = 0; i < saved->count; i++)
        g_bytes_ref(add_group(scene, saved->items[i])->saved);
}

void saved_groups_clear(SavedGroups *saved) {
    for (size_t i = 0; i < saved->count; i++)
        g_bytes_unref(saved->items[i].saved);
    ARRAY_FREE(saved);
}
