/* Single issues, unrolled from their streaks a block at a time. */
#include <string.h>

#include "base/order.h"
#include "traces/read/store.h"

/* Only the lanes before and after a streak are stored. They change at its last write of EXEC. */
static unsigned first_with_new_lanes(const Streak *streak, const TraceOp *ops) {
    unsigned first = streak->length;
    while (streak->lanes_before != streak->lanes_after && first > 1 && !ops[first - 1].writes_exec)
        first--;
    return first;
}

/* Field by field and in place: building an issue and then copying it takes three times as long. */
static inline void unroll_streak(const Streak *streak, const TraceOp *ops, uint32_t wave, uint64_t index,
                                 uint64_t position, TraceIssue *issues) {
    const unsigned first_changed = first_with_new_lanes(streak, ops);
    uint64_t cycle = streak->cycle;
    for (unsigned i = 0; i < streak->length; cycle += ops[i++].cycles) {
        TraceIssue *issue = &issues[i];
        issue->index = index + i;
        issue->position = position + i;
        issue->cycle = cycle;
        issue->returns = 0;
        issue->wave = wave;
        issue->op = streak->op + i;
        issue->awaited = TRACE_NONE;
        memset(issue->stall_cycles, 0, sizeof issue->stall_cycles);
        memcpy(issue->stall_causes, streak->stall_causes, sizeof issue->stall_causes);
        issue->lanes = i < first_changed ? streak->lanes_before : streak->lanes_after;
    }
    issues->returns = streak->latency ? streak->cycle + streak->latency : 0;
    issues->awaited = streak->awaited;
    memcpy(issues->stall_cycles, streak->stall_cycles, sizeof issues->stall_cycles);
}

static void unroll(const Trace *trace, const Stretch *stretch, Unrolled *unrolled) {
    TraceStore *store = trace->store;
    const TraceOp *ops = trace->jobs.items[stretch->block.key.job].ops;
    stretch_reread(trace, stretch, &store->schedule);
    unrolled->stretch = stretch;
    ARRAY_RESERVE(&unrolled->issues, stretch->issue_count);
    uint32_t done[MOST_TRACKS] = {0};
    uint64_t position = stretch->position;
    for (size_t i = 0; i < store->schedule.streaks.count; i++) {
        const Streak *streak = &store->schedule.streaks.items[i];
        const Track *track = &store->tracks.items[stretch->first_track + streak->track];
        unroll_streak(streak, &ops[streak->op], track->wave, track->first_index + done[streak->track], position,
                      &unrolled->issues.items[track->offset + done[streak->track]]);
        done[streak->track] += streak->length;
        position += streak->length;
    }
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
    FIRST_WHERE(later, track_count_of(store, wave), track_of(store, wave, later)->first_cycle >= cycle);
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
