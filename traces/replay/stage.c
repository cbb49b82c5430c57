#include "traces/replay/stage.h"

#include <string.h>

#include "sim/exec/observe.h"
#include "sim/memory/scratch.h"
#include "sim/memory/storage.h"

#define SCRATCH_SECTOR (UINT64_C(1) << 41) /* far from every buffer */

static void retire(Stage *stage, LiveGroup *live) {
    if (live->group)
        g_ptr_array_add(stage->spare_groups, live->group);
    g_bytes_unref(live->saved);
    g_free(live);
}

static gboolean retire_entry(G_GNUC_UNUSED void *key, void *live, void *stage) {
    retire(stage, live);
    return TRUE;
}

void stage_clear(Stage *stage) {
    if (!stage->job)
        return;
    g_hash_table_foreach_remove(stage->groups, retire_entry, stage);
    g_hash_table_destroy(stage->groups);
    g_ptr_array_unref(stage->spare_groups);
    observations_destroy(stage->observations);
    report_clear(&stage->report);
    code_destroy(stage->code);
    g_free(stage->ops);
    stage->job = NULL;
}

void stage_set(Stage *stage, const TraceJob *job, const Launch *memory) {
    stage_clear(stage);
    *stage = (Stage){.job = job, .dispatch = *job->dispatch, .ops = g_new(const Op *, job->op_count)};
    stage->dispatch.launch = memory;
    stage->dispatch.space = memory->space;
    stage->code = code_create(&stage->dispatch, vector_path_best(), false);
    for (uint32_t i = 0; i < job->op_count; i++)
        stage->ops[i] = code_op_at(stage->code, job->ops[i].inst->address);
    stage->groups = g_hash_table_new(NULL, NULL);
    stage->spare_groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_destroy);
    stage->observations = observations_create(&stage->report);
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

static void bring_on(Stage *stage, LiveGroup *live, uint64_t linear_id) {
    GPtrArray *spare = stage->spare_groups;
    Workgroup *group = live->group =
        spare->len ? g_ptr_array_steal_index(spare, spare->len - 1) : group_create(stage->code, &stage->footprint);
    group_start(group, stage->code, linear_id, stage->observations);
    for (unsigned i = 0; i < group->wave_count; i++)
        group->waves[i]->memory.scratch_sector = SCRATCH_SECTOR;
    if (live->saved)
        copy_group(&(Copier){.restoring = g_bytes_get_data(live->saved, NULL)}, group, stage->code);
}

static LiveGroup *add_group(Stage *stage, LiveGroup live) {
    LiveGroup *added = g_memdup2(&live, sizeof live);
    g_hash_table_insert(stage->groups, GUINT_TO_POINTER(live.first_wave), added);
    return added;
}

LiveGroup *stage_group(Stage *stage, const Trace *trace, uint32_t wave) {
    const uint32_t first_wave = wave - trace->waves.items[wave].index;
    const TraceWave *waves = &trace->waves.items[first_wave];
    LiveGroup *live = g_hash_table_lookup(stage->groups, GUINT_TO_POINTER(first_wave));
    if (!live) {
        live = add_group(stage, (LiveGroup){first_wave});
        for (unsigned i = dispatch_group_waves(&stage->dispatch, waves->workgroup); i-- > 0;)
            live->issues_left += waves[i].issue_count;
    }
    if (!live->group)
        bring_on(stage, live, waves->group);
    return live;
}

void stage_finish_group(Stage *stage, LiveGroup *live) {
    g_hash_table_remove(stage->groups, GUINT_TO_POINTER(live->first_wave));
    retire(stage, live);
    observations_forget_exports(stage->observations);
}

size_t stage_save(Stage *stage, SavedGroups *saved) {
    size_t size = 0;
    GHashTableIter groups;
    g_hash_table_iter_init(&groups, stage->groups);
    for (LiveGroup *live; g_hash_table_iter_next(&groups, NULL, (void **)&live);) {
        if (!live->saved) {
            Copier copier = {g_byte_array_new()};
            copy_group(&copier, live->group, stage->code);
            live->saved = g_byte_array_free_to_bytes(copier.saving);
            size += g_bytes_get_size(live->saved);
        }
        *ARRAY_PUSH(saved) = (LiveGroup){live->first_wave, live->issues_left, g_bytes_ref(live->saved)};
    }
    return size;
}

void stage_restore(Stage *stage, const SavedGroups *saved) {
    g_hash_table_foreach_remove(stage->groups, retire_entry, stage);
    for (size_t i = 0; i < saved->count; i++)
        g_bytes_ref(add_group(stage, saved->items[i])->saved);
}

void saved_groups_clear(SavedGroups *saved) {
    for (size_t i = 0; i < saved->count; i++)
        g_bytes_unref(saved->items[i].saved);
    ARRAY_FREE(saved);
}
