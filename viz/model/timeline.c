#include "viz/model/timeline.h"

#include "base/order.h"
#include "traces/timeline/names.h"

enum { OVERVIEW_MOST = 4096 };

G_STATIC_ASSERT((int)ACTIVITY_COUNT <= SERIES_MAX_BINS);

const char *activity_name(unsigned activity) {
    if (activity == ACTIVITY_STALL + CAUSE_BRANCH)
        return "taken branch"; /* apart from the unit */
    return activity < ACTIVITY_STALL ? pipe_name(activity) : cause_name(activity - ACTIVITY_STALL);
}

static int compare_rows(const void *first, const void *second, void *context) {
    const TraceWave *waves = context;
    const TraceWave *a = &waves[((const WaveRow *)first)->wave], *b = &waves[((const WaveRow *)second)->wave];
    return ORDER(a->unit, b->unit) ?: ORDER(a->simd, b->simd) ?: ORDER(a->start, b->start);
}

static void choose_rows(Timeline *timeline, const Excerpt *excerpt) {
    const Trace *trace = timeline->trace;
    timeline->row_of = g_new(uint32_t, trace->waves.count);
    for (uint32_t number = 0; number < trace->waves.count; number++) {
        const TraceWave *wave = &trace->waves.items[number];
        timeline->row_of[number] = TRACE_NONE;
        if (!excerpt_has_wave(excerpt, trace, number))
            continue;
        *ARRAY_PUSH(&timeline->rows) = (WaveRow){number, {ACTIVITY_COUNT, wave->start, wave->start}};
        timeline->end = MAX(timeline->end, wave->end);
    }
    ARRAY_SORT_STABLY(&timeline->rows, compare_rows, trace->waves.items);
    for (uint32_t row = 0; row < timeline->rows.count; row++)
        timeline->row_of[timeline->rows.items[row].wave] = row;
}

static void add_activity(Timeline *timeline, Series *series, unsigned activity, uint64_t cycles) {
    const unsigned shift = timeline->overview_shift;
    const uint64_t end = MIN(series->end + cycles, timeline->end);
    for (uint64_t from = series->end, to; from < end; from = to) {
        to = MIN(end, ((from >> shift) + 1) << shift);
        timeline->overview.items[from >> shift].cycles[activity] += to - from;
    }
    timeline->total.cycles[activity] += cycles;
    series_append(series, activity, 1, cycles);
}

static void add_issues(const TraceIssue *issues, size_t count, void *context) {
    Timeline *timeline = context;
    const uint32_t row = timeline->row_of[issues->wave], job = timeline->trace->waves.items[issues->wave].job;
    for (size_t i = 0; i < count; i++)
        timeline->instructions += timeline->trace->jobs.items[job].ops[issues[i].op].cycles != 0;
    if (row == TRACE_NONE)
        return;
    Series *series = &timeline->rows.items[row].activity;
    for (const TraceIssue *issue = issues; issue < issues + count; issue++) {
        for (unsigned part = 0; part < STALL_PARTS; part++)
            if (issue->stall_cycles[part])
                add_activity(timeline, series, ACTIVITY_STALL + issue->stall_causes[part], issue->stall_cycles[part]);
        const TraceOp *op = trace_op(timeline->trace, issue);
        add_activity(timeline, series, op->pipe, op->cycles);
        if (!timeline->runners[job][issue->op]) {
            g_autofree char *text = op_text(timeline->trace, op);
            timeline->longest_text = MAX(timeline->longest_text, (int)g_utf8_strlen(text, -1));
            timeline->runners[job][issue->op] = issue->wave + 1;
        }
    }
}

void timeline_init(Timeline *timeline, const Trace *trace, const Excerpt *excerpt) {
    *timeline = (Timeline){.trace = trace, .end = 1, .runners = g_new(uint32_t *, trace->jobs.count)};
    for (size_t job = 0; job < trace->jobs.count; job++)
        timeline->runners[job] = g_new0(uint32_t, trace->jobs.items[job].op_count);
    choose_rows(timeline, excerpt);
    while (timeline->end >> timeline->overview_shift >= OVERVIEW_MOST)
        timeline->overview_shift++;
    timeline->overview.count = (timeline->end >> timeline->overview_shift) + 1;
    timeline->overview.items = g_new0(Tally, timeline->overview.count);
    trace_scan(trace, add_issues, timeline);
    timeline->findings = excerpt_findings(excerpt, trace);
}

void timeline_clear(Timeline *timeline) {
    for (size_t row = 0; row < timeline->rows.count; row++)
        series_clear(&timeline->rows.items[row].activity);
    for (size_t job = 0; job < timeline->trace->jobs.count; job++)
        g_free(timeline->runners[job]);
    g_free(timeline->runners);
    g_free(timeline->row_of);
    ARRAY_FREE(&timeline->rows);
    ARRAY_FREE(&timeline->findings);
    ARRAY_FREE(&timeline->overview);
}

const PlacedFinding *timeline_finding_at(const Timeline *timeline, const TraceIssue *issue) {
    const PlacedFinding *produced = NULL;
    for (size_t i = 0; i < timeline->findings.count; i++) {
        const PlacedFinding *placed = &timeline->findings.items[i];
        if (placed->consumer.position == issue->position)
            return placed;
        produced = placed->producer.position == issue->position ? placed : produced;
    }
    return produced;
}

uint64_t tally_sum(const Tally *tally) {
    uint64_t sum = 0;
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        sum += tally->cycles[activity];
    return sum;
}
