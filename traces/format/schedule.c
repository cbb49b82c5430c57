#include "traces/format/schedule.h"

static bool track_is_sound(const TrackHead *track) {
    return track->index < MAX_GROUP_WAVES && track->unit <= UINT16_MAX && track->simd < SIMD_COUNT &&
           track->start <= track->end && track->end < LAST_CYCLE;
}

bool schedule_decode(Schedule *schedule, const TraceJob *job) {
    schedule->tracks.count = schedule->streaks.count = 0;
    ScheduleDecode *decode =
        schedule->kind == BLOCK_STINTS ? FOR_PATH(vector_path_best(), stints_decode) : streaks_decode;
    bool sound = schedule->bytes.count && decode(schedule, job);
    for (size_t i = 0; sound && i < schedule->tracks.count; i++)
        sound = track_is_sound(&schedule->tracks.items[i]);
    return sound;
}

void schedule_unroll(const Schedule *schedule, const TraceJob *job, Outlet *outlets, uint64_t position) {
    ScheduleUnroll *unroll =
        schedule->kind == BLOCK_STINTS ? FOR_PATH(vector_path_best(), stints_unroll) : streaks_unroll;
    unroll(schedule, job, outlets, position);
}

void schedule_clear(Schedule *schedule) {
    ARRAY_FREE(&schedule->bytes);
    ARRAY_FREE(&schedule->tracks);
    ARRAY_FREE(&schedule->streaks);
    ARRAY_FREE(&schedule->timings);
    ARRAY_FREE(&schedule->track_rows);
    ARRAY_FREE(&schedule->owed);
    ARRAY_FREE(&schedule->stints);
    ARRAY_FREE(&schedule->jumps);
}
