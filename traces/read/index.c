/* One pass over the schedule, which checks it and notes where each wave's issues are. */
#include <string.h>

#include "base/order.h"
#include "sim/exec/group.h"
#include "traces/read/store.h"

/* What a track says of its wave. */
typedef struct Sighting {
    uint64_t group, start, end;
    uint32_t job, track;
    uint16_t unit;
    uint8_t index, simd;
    bool ends;
} Sighting;

typedef ARRAY(Sighting) SightingList;

static int execution_order(const void *left, const void *right) {
    const Block *a = &((const Stretch *)left)->block, *b = &((const Stretch *)right)->block;
    return ORDER(a->key.job, b->key.job) ?: ORDER(a->key.place, b->key.place) ?: ORDER(a->packed, b->packed);
}

static int wave_order(const Sighting *a, const Sighting *b) {
    return ORDER(a->job, b->job) ?: ORDER(a->group, b->group) ?: ORDER(a->index, b->index);
}

static int sighting_order(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return wave_order(a, b) ?: ORDER(a->track, b->track);
}

static bool stretch_decode(const Trace *trace, const Stretch *stretch, Schedule *schedule) {
    ARRAY_RESERVE(&schedule->bytes, stretch->block.size);
    schedule->kind = stretch->block.key.kind;
    schedule->bytes.count = stretch->block.size;
    return block_unpack(trace->store->unpacker, &stretch->block, schedule->bytes.items) &&
           schedule_decode(schedule, &trace->jobs.items[stretch->block.key.job]);
}

void stretch_reread(const Trace *trace, const Stretch *stretch, Schedule *schedule) {
    if (!stretch_decode(trace, stretch, schedule))
        g_error("%s has changed since it was opened", trace->store->path);
}

static void note_ops(Stretch *stretch, const Schedule *schedule) {
    const Streak *first = schedule->streaks.items;
    uint32_t least = UINT32_MAX, end = 0;
    for (size_t i = 0; i < schedule->streaks.count; i++) {
        least = MIN(least, first[i].op);
        end = MAX(end, first[i].op + first[i].length);
    }
    stretch->first_op = MIN(least, end);
    stretch->op_count = end - stretch->first_op;
    stretch->issued = g_malloc0(stretch->op_count / 8 + 1);
    for (size_t i = 0; i < schedule->streaks.count; i++)
        for (uint32_t bit = first[i].op - least, left = first[i].length; left; left--, bit++)
            stretch->issued[bit / 8] |= 1 << bit % 8;
}

static void add_tracks(TraceStore *store, Stretch *stretch, SightingList *sightings) {
    const Schedule *schedule = &store->schedule;
    stretch->first_track = store->tracks.count;
    stretch->track_count = schedule->tracks.count;
    for (size_t i = 0; i < schedule->tracks.count; i++) {
        const TrackHead *head = &schedule->tracks.items[i];
        *ARRAY_PUSH(sightings) =
            (Sighting){head->group, head->start, head->end, stretch->block.key.job, store->tracks.count, head->unit,
                       head->index, head->simd,  head->ends};
        *ARRAY_PUSH(&store->tracks) = (Track){.stretch = stretch - store->stretches.items, .start = head->start};
    }
    for (size_t i = 0; i < schedule->streaks.count; i++) {
        const Streak *streak = &schedule->streaks.items[i];
        store->tracks.items[stretch->first_track + streak->track].issue_count += streak->length;
    }
    for (size_t i = stretch->first_track; i < store->tracks.count; i++) {
        store->tracks.items[i].offset = stretch->issue_count;
        stretch->issue_count += store->tracks.items[i].issue_count;
    }
}

static bool read_stretches(Trace *trace, SightingList *sightings) {
    TraceStore *store = trace->store;
    for (size_t i = 0; i < store->blocks.count; i++)
        if (store->blocks.items[i].key.kind == BLOCK_STINTS || store->blocks.items[i].key.kind == BLOCK_STREAKS)
            *ARRAY_PUSH(&store->stretches) = (Stretch){store->blocks.items[i]};
    ARRAY_SORT(&store->stretches, execution_order);
    for (size_t i = 0; i < store->stretches.count; i++) {
        Stretch *stretch = &store->stretches.items[i];
        if (stretch->block.key.job >= trace->jobs.count || !stretch_decode(trace, stretch, &store->schedule))
            return false;
        add_tracks(store, stretch, sightings);
        note_ops(stretch, &store->schedule);
        stretch->position = trace->issue_count;
        trace->issue_count += stretch->issue_count;
    }
    return true;
}

static bool add_wave(Trace *trace, const Sighting *sighting) {
    TraceJob *job = &trace->jobs.items[sighting->job];
    const uint32_t *counts = job->dispatch->group_counts;
    TraceWave wave = {sighting->job,
                      sighting->unit,
                      sighting->simd,
                      .index = sighting->index,
                      .group = sighting->group,
                      .start = sighting->start,
                      .end = sighting->start};
    dispatch_axis_ids(job->dispatch, wave.group, wave.workgroup);
    if (job->wave_count++ == 0)
        job->first_wave = trace->waves.count;
    *ARRAY_PUSH(&trace->waves) = wave;
    *ARRAY_PUSH(&trace->store->first_tracks) = trace->store->wave_tracks.count;
    return wave.group < (uint64_t)counts[0] * counts[1] * counts[2];
}

static bool extend_wave(Trace *trace, const Sighting *sighting) {
    TraceWave *wave = &trace->waves.items[trace->waves.count - 1];
    Track *track = &trace->store->tracks.items[sighting->track];
    const bool goes_on = wave->end == sighting->start && !wave->ended;
    track->wave = trace->waves.count - 1;
    track->first_index = wave->issue_count;
    wave->issue_count += track->issue_count;
    wave->end = sighting->end;
    wave->ended = sighting->ends;
    trace->cycles = MAX(trace->cycles, wave->end);
    if (track->issue_count)
        *ARRAY_PUSH(&trace->store->wave_tracks) = sighting->track;
    return goes_on;
}

static bool groups_are_whole(const Trace *trace) {
    for (size_t first = 0, count; first < trace->waves.count; first += count) {
        const TraceWave *waves = &trace->waves.items[first];
        count = dispatch_group_waves(trace->jobs.items[waves->job].dispatch, waves->workgroup);
        for (size_t i = 0; i < count; i++)
            if (first + i == trace->waves.count || waves[i].index != i || waves[i].group != waves->group ||
                waves[i].job != waves->job)
                return false;
    }
    return true;
}

/* Positions rise with a wave's issues only if it has one track in a block. */
static bool follows_track(const TraceStore *store, const Sighting *before, const Sighting *sighting) {
    return store->tracks.items[before->track].stretch != store->tracks.items[sighting->track].stretch;
}

bool trace_index(Trace *trace) {
    SightingList sightings = {0};
    bool sound = read_stretches(trace, &sightings);
    ARRAY_SORT(&sightings, sighting_order);
    for (size_t i = 0; sound && i < sightings.count; i++) {
        const Sighting *sighting = &sightings.items[i];
        const bool is_new = i == 0 || wave_order(sighting - 1, sighting) != 0;
        sound = (is_new ? add_wave(trace, sighting) : follows_track(trace->store, sighting - 1, sighting)) &&
                extend_wave(trace, sighting);
    }
    *ARRAY_PUSH(&trace->store->first_tracks) = trace->store->wave_tracks.count;
    ARRAY_FREE(&sightings);
    return sound && groups_are_whole(trace);
}
