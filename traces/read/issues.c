/* Single issues, unrolled a block at a time. */
#include "base/order.h"
#include "traces/read/store.h"

static void unroll(const Trace *trace, const Stretch *stretch, Unrolled *unrolled) {
    TraceStore *store = trace->store;
    stretch_reread(trace, stretch, &store->schedule);
    unrolled->stretch = stretch;
    ARRAY_RESERVE(&unrolled->issues, stretch->issue_count + 1);
    Outlet outlets[MOST_TRACKS];
    for (uint32_t i = 0; i < stretch->track_count; i++) {
        const Track *track = &store->tracks.items[stretch->first_track + i];
        outlets[i] = (Outlet){&unrolled->issues.items[track->offset], track->wave, track->first_index};
    }
    schedule_unroll(&store->schedule, &trace->jobs.items[stretch->block.key.job], outlets, stretch->position);
}

static const TraceIssue *issues_of_track(const Trace *trace, const Track *track) {
    TraceStore *store = trace->store;
    const Stretch *stretch = &store->stretches.items[track->stretch];
    Unrolled *chosen = store->cache;
    for (Unrolled *entry = store->cache; entry < store->cache + CACHED_STRETCHES && chosen->stretch != stretch; entry++)
        if (entry->stretch == stretch || entry->last_use < chosen->last_use)
            chosen = entry;
    if (chosen->stretch != stretch)
        unroll(trace, stretch, chosen);
    chosen->last_use = ++store->uses;
    return &chosen->issues.items[track->offset];
}

static size_t track_count_of(const TraceStore *store, uint32_t wave) {
    return store->first_tracks.items[wave + 1] - store->first_tracks.items[wave];
}

static const Track *track_of(const TraceStore *store, uint32_t wave, size_t number) {
    return &store->tracks.items[store->wave_tracks.items[store->first_tracks.items[wave] + number]];
}

const TraceIssue *trace_issues(const Trace *trace, uint32_t wave, uint64_t index, size_t *count) {
    const TraceStore *store = trace->store;
    size_t later;
    FIRST_WHERE(later, track_count_of(store, wave), track_of(store, wave, later)->first_index > index);
    const Track *track = track_of(store, wave, later - 1);
    *count = track->first_index + track->issue_count - index;
    return issues_of_track(trace, track) + (index - track->first_index);
}

uint64_t trace_count_before_cycle(const Trace *trace, uint32_t wave, uint64_t cycle) {
    const TraceStore *store = trace->store;
    size_t later, count;
    FIRST_WHERE(later, track_count_of(store, wave), track_of(store, wave, later)->start >= cycle);
    if (later == 0)
        return 0;
    const Track *track = track_of(store, wave, later - 1);
    const TraceIssue *issues = issues_of_track(trace, track);
    FIRST_WHERE(count, track->issue_count, issues[count].cycle >= cycle);
    return track->first_index + count;
}

uint64_t trace_count_before_position(const Trace *trace, uint32_t wave, uint64_t position) {
    const TraceStore *store = trace->store;
    size_t later, count;
    FIRST_WHERE(later, track_count_of(store, wave),
                store->stretches.items[track_of(store, wave, later)->stretch].position >= position);
    if (later == 0)
        return 0;
    const Track *track = track_of(store, wave, later - 1);
    const TraceIssue *issues = issues_of_track(trace, track);
    FIRST_WHERE(count, track->issue_count, issues[count].position >= position);
    return track->first_index + count;
}

const Stretch *trace_stretch_at(const Trace *trace, uint64_t position) {
    const Stretch *stretches = trace->store->stretches.items;
    size_t later;
    FIRST_WHERE(later, trace->store->stretches.count, stretches[later].position > position);
    return &stretches[later - 1];
}

TraceIssue trace_issue_at(const Trace *trace, uint64_t position) {
    const TraceIssue *issue =
        issues_of_track(trace, &trace->store->tracks.items[trace_stretch_at(trace, position)->first_track]);
    while (issue->position != position)
        issue++;
    return *issue;
}

void trace_scan(const Trace *trace, TraceVisitor *visit, void *context) {
    const TraceStore *store = trace->store;
    Unrolled unrolled = {0};
    for (size_t i = 0; i < store->stretches.count; i++) {
        const Stretch *stretch = &store->stretches.items[i];
        unroll(trace, stretch, &unrolled);
        for (uint32_t number = 0; number < stretch->track_count; number++) {
            const Track *track = &store->tracks.items[stretch->first_track + number];
            if (track->issue_count)
                visit(&unrolled.issues.items[track->offset], track->issue_count, context);
        }
    }
    ARRAY_FREE(&unrolled.issues);
}
