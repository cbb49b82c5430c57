/* Moving about in a trace. Checkpoints are spaced by the time that execution takes, since that is what a move costs. */
#include <string.h>

#include "base/order.h"
#include "traces/replay/player.h"

enum {
    FIRST_SPACING = 12000, /* microseconds */
    ISSUES_BETWEEN_CLOCKS = 256,
    BYTES_FOR_EACH_SPACING = 512 << 20, /* then it doubles, so that memory grows only with the logarithm of the run */
};

static void enter_stretch(Replay *replay) {
    const Trace *trace = replay->trace;
    const Stretch *stretch = trace_stretch_at(trace, MIN(replay->position, trace->issue_count - 1));
    const TraceJob *job = &trace->jobs.items[stretch->block.key.job];
    if (replay->scene.job != job)
        scene_set(&replay->scene, job, replay->memory);
    if (replay->stretch != stretch)
        stretch_reread(trace, stretch, &replay->schedule);
    replay->stretch = stretch;
    replay->streak = replay->done = 0;
    for (uint64_t position = stretch->position; position < replay->position; replay->streak++)
        position += replay->schedule.streaks.items[replay->streak].length;
    memset(replay->track_groups, 0, sizeof replay->track_groups);
}

Replay *replay_create(const Trace *trace, Diag *diag) {
    g_autoptr(Replay) replay = g_new0(Replay, 1);
    replay->trace = trace;
    replay->memory = trace_load_memory(trace, diag);
    replay->initial_memory = replay->memory ? trace_load_memory(trace, diag) : NULL;
    if (!replay->initial_memory)
        return NULL;
    replay->pages = pages_create(replay->memory->space, replay->initial_memory->space);
    replay->spacing = FIRST_SPACING;
    replay->agreed_until = g_new0(uint64_t, trace->waves.count);
    replay->diverged_at = UINT64_MAX;
    *ARRAY_PUSH(&replay->checkpoints) = (Checkpoint){0};
    if (trace->issue_count)
        enter_stretch(replay);
    return g_steal_pointer(&replay);
}

void replay_destroy(Replay *replay) {
    if (!replay)
        return;
    for (size_t i = 0; i < replay->checkpoints.count; i++)
        saved_groups_clear(&replay->checkpoints.items[i].groups);
    ARRAY_FREE(&replay->checkpoints);
    schedule_clear(&replay->schedule);
    scene_clear(&replay->scene);
    pages_destroy(replay->pages);
    launch_free(replay->memory);
    launch_free(replay->initial_memory);
    g_free(replay->agreed_until);
    g_free(replay);
}

static void add_checkpoint(Replay *replay) {
    Checkpoint *checkpoint = ARRAY_PUSH(&replay->checkpoints);
    *checkpoint = (Checkpoint){replay->position};
    replay->saved_bytes += scene_save(&replay->scene, &checkpoint->groups) + pages_advance(replay->pages);
    replay->base++;
    replay->unsaved_time = 0;
    if (replay->saved_bytes > BYTES_FOR_EACH_SPACING) {
        replay->spacing *= 2;
        replay->saved_bytes = 0;
    }
}

/* Runs on for a moment, never past the end of the stretch. */
static void run_streaks(Replay *replay, uint64_t end, Tap *tap) {
    const uint64_t pause = MIN(end, replay->position + ISSUES_BETWEEN_CLOCKS);
    while (replay->streak < replay->schedule.streaks.count && replay->position < pause && !(tap && tap->stop)) {
        const Streak *streak = &replay->schedule.streaks.items[replay->streak];
        replay_execute(replay, streak,
                       replay->done + MIN((uint64_t)streak->length - replay->done, end - replay->position), tap);
        if (replay->done == streak->length) {
            replay->streak++;
            replay->done = 0;
        }
    }
    if (replay->streak == replay->schedule.streaks.count && replay->position < replay->trace->issue_count)
        enter_stretch(replay);
}

void replay_run(Replay *replay, uint64_t end, Tap *tap) {
    while (replay->position < end && !(tap && tap->stop)) {
        if (replay->base + 1 < replay->checkpoints.count) {
            const uint64_t next = replay->checkpoints.items[replay->base + 1].position;
            run_streaks(replay, MIN(end, next), tap);
            if (replay->position == next) {
                pages_advance(replay->pages);
                replay->base++;
            }
            continue;
        }
        const int64_t start = g_get_monotonic_time();
        run_streaks(replay, end, tap);
        replay->unsaved_time += g_get_monotonic_time() - start;
        if (replay->done == 0 &&
            (replay->unsaved_time >= replay->spacing || replay->position == replay->trace->issue_count))
            add_checkpoint(replay);
    }
}

size_t replay_checkpoint_at(const Replay *replay, uint64_t position) {
    size_t later;
    FIRST_WHERE(later, replay->checkpoints.count, replay->checkpoints.items[later].position > position);
    return later - 1;
}

void replay_seek(Replay *replay, uint64_t position) {
    const size_t nearest = replay_checkpoint_at(replay, position);
    if (position < replay->position || nearest != replay->base) {
        replay->base = nearest;
        replay->position = replay->checkpoints.items[nearest].position;
        replay->unsaved_time = 0;
        pages_restore(replay->pages, nearest);
        enter_stretch(replay);
        scene_restore(&replay->scene, &replay->checkpoints.items[nearest].groups);
    }
    replay_run(replay, position, NULL);
}

uint64_t replay_position(const Replay *replay) {
    return replay->position;
}

Wave *replay_wave(Replay *replay, uint32_t wave) {
    const TraceWave *recorded = &replay->trace->waves.items[wave];
    if (&replay->trace->jobs.items[recorded->job] != replay->scene.job)
        return NULL;
    return scene_group(&replay->scene, replay->trace, wave)->group->waves[recorded->index];
}

uint32_t *scene_register(const Scene *scene, Wave *wave, Reg reg) {
    const OpContext *context = &scene->code->context;
    if (reg < SCALAR_REG_COUNT)
        return &wave->scalar[reg];
    return context_has_register(context, reg) ? wave->vector[vector_index(reg, context->vgpr_count)].u32 : NULL;
}

const uint32_t *replay_register(Replay *replay, uint32_t wave, Reg reg) {
    Wave *live = replay_wave(replay, wave);
    return live ? scene_register(&replay->scene, live, reg) : NULL;
}

bool replay_diverged(const Replay *replay, uint64_t *cycle) {
    *cycle = replay->diverged_at;
    return replay->diverged_at != UINT64_MAX;
}
