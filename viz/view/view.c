#include "viz/view/view.h"

#include <math.h>

enum {
    MOST_COLUMNS_FOR_CYCLE = 4,
    ROW_MARGIN = 2,      /* kept between the selection and a list's edge */
    OUT_OF_SIGHT = 1000, /* units: more than any label is wide */
    ISSUES_IN_MOMENT = 1 << 12,
};

static const double FIT_SLACK = 1.02, TIME_MARGIN = 0.2, FINDING_SHARE = 0.4, CONTEXT_ZOOM = 2.5;

static int64_t clamp_first(int64_t first, int rows, uint64_t count) {
    return MAX(MIN(first, (int64_t)count - MAX(rows, 1)), 0);
}

static int64_t reveal(int64_t first, int64_t row, int rows, uint64_t count) {
    const int margin = MIN(ROW_MARGIN, (rows - 1) / 2);
    return clamp_first(CLAMP(first, row + margin + 1 - rows, row - margin), rows, count);
}

static void set_first_issue(View *view, int64_t first) {
    view->first_issue = clamp_first(first, view->panes.issue_rows, view->focus.wave->issue_count);
}

void view_scroll_waves(View *view, int64_t rows) {
    view->first_wave = clamp_first(view->first_wave + rows, view->panes.wave_rows, view->timeline.rows.count);
}

void view_scroll_listing(View *view, int64_t rows) {
    view->first_line = clamp_first(view->first_line + rows, view->panes.listing_rows, view->focus.listing.count);
}

/* A character holds a whole number of cycles, or a simple fraction of one, so that equal bars look equal. */
static double even_scale(double scale) {
    return scale > TURN ? ceil(scale) : exp2(ceil(log2(scale)));
}

static void set_range(View *view, double start, double span) {
    const double least = 1.0 / (MOST_COLUMNS_FOR_CYCLE * view->canvas->column);
    const double most = FIT_SLACK * (double)view->timeline.end / view->panes.plot_width;
    view->scale = MAX(MIN(span / view->panes.plot_width, MAX(most, 1.0 / view->canvas->column)), least);
    view->start = MAX(MIN(start, (double)view->timeline.end - TIME_MARGIN * view_span(view)), 0);
    if (!canvas_has_pixels(view->canvas)) {
        view->scale = even_scale(view->scale);
        view->start = floor(view->start);
    }
}

static void arrange(View *view) {
    const double span = view_span(view);
    const int plot_width = view->panes.plot_width;
    view->panes = panes_arrange(view->canvas, &view->timeline, &view->focus, view->is_open);
    if (plot_width != view->panes.plot_width)
        set_range(view, view->start, span);
    set_first_issue(view, view->first_issue);
    view_scroll_waves(view, 0);
    view_scroll_listing(view, 0);
}

/* The instruction that the wave is at work on in that cycle, or else the next; at most the last. */
static uint64_t issue_at(const Trace *trace, uint32_t wave, double cycle) {
    const uint64_t whole = (uint64_t)MAX(cycle, 0), next = trace_count_before_cycle(trace, wave, whole);
    if (!next)
        return 0;
    const TraceIssue before = trace_issue(trace, (TraceSpot){wave, next - 1});
    return next == trace->waves.items[wave].issue_count || issue_end(trace, &before) > whole ? next - 1 : next;
}

static void follow_time(View *view) {
    if (view->is_open)
        set_first_issue(view, issue_at(view->trace, view->focus.number, view->start));
}

static void reveal_cycle(View *view, double cycle) {
    const double span = view_span(view), margin = TIME_MARGIN * span;
    const bool shows_end = view->start + span >= (double)view->timeline.end;
    if (cycle < view->start || (cycle > view->start + span - margin / 4 && !shows_end))
        set_range(view, CLAMP(view->start, cycle + margin - span, cycle - margin), span);
}

static void reveal_selected_rows(View *view) {
    const Panes *panes = &view->panes;
    const Focus *focus = &view->focus;
    view->first_issue = reveal(view->first_issue, view->selected, panes->issue_rows, focus->wave->issue_count);
    view->first_wave = reveal(view->first_wave, view_selected_row(view), panes->wave_rows, view->timeline.rows.count);
    const int64_t line = focus->uses[view_issue(view, view->selected).op].row;
    if (line < view->first_line - ROW_MARGIN || line > view->first_line + panes->listing_rows + ROW_MARGIN)
        view->first_line = line - panes->listing_rows / 2;
    view->first_line = reveal(view->first_line, line, panes->listing_rows, focus->listing.count);
}

void view_select(View *view, TraceSpot spot) {
    if (spot.wave != view->focus.number) {
        focus_clear(&view->focus);
        focus_init(&view->focus, view->trace, spot.wave);
        arrange(view);
        follow_time(view);
    }
    view->selected = spot.index;
    reveal_selected_rows(view);
    reveal_cycle(view, (double)view_issue(view, spot.index).cycle);
}

void view_select_at(View *view, int64_t row, double cycle) {
    const uint32_t wave = view->timeline.rows.items[CLAMP(row, 0, (int64_t)view->timeline.rows.count - 1)].wave;
    view_select(view, (TraceSpot){wave, issue_at(view->trace, wave, cycle)});
}

void view_fit_run(View *view) {
    set_range(view, 0, INFINITY);
}

/* A character for a cycle: as close as the view goes unasked. */
static double closest_span(const View *view) {
    return (double)view->panes.plot_width / view->canvas->column;
}

/* Fits the plot to the rows that are in sight. */
static void fit_issues(View *view) {
    const uint64_t end =
        MIN((uint64_t)view->first_issue + MAX(view->panes.issue_rows, 1), view->focus.wave->issue_count);
    const TraceIssue first = view_issue(view, view->first_issue), last = view_issue(view, end - 1);
    const double span = (double)(issue_end(view->trace, &last) - first.cycle);
    set_range(view, (double)first.cycle - (FIT_SLACK - 1) * span / 2, MAX(FIT_SLACK * span, closest_span(view)));
}

void view_open(View *view, bool is_open) {
    view->is_open = is_open;
    arrange(view);
    if (is_open) {
        set_first_issue(view, (int64_t)view->selected - view->panes.issue_rows / 4);
        fit_issues(view);
    }
    view_select(view, (TraceSpot){view->focus.number, view->selected});
}

void view_show_finding(View *view, size_t index) {
    const PlacedFinding *placed = &view->timeline.findings.items[index];
    const TraceIssue *producer = &placed->producer, *consumer = &placed->consumer;
    view->finding = index;
    view->is_open = true;
    arrange(view);
    view_select(view, (TraceSpot){consumer->wave, consumer->index});

    const int64_t rows = view->panes.issue_rows, consumer_row = consumer->index;
    const int64_t between = producer->wave == consumer->wave ? consumer_row - (int64_t)producer->index : 0;
    set_first_issue(view, consumer_row - MIN((rows + between) / 2, MAX(rows - 1 - ROW_MARGIN, 0)));
    const double distance = fabs((double)consumer->cycle - (double)producer->cycle);
    const bool has_context = canvas_has_pixels(view->canvas) && view->focus.wave->issue_count > (uint64_t)rows;
    const double span = MAX((distance + TURN) / FINDING_SHARE, (has_context ? CONTEXT_ZOOM : 1) * closest_span(view));
    set_range(view, (double)MIN(producer->cycle, consumer->cycle) - (span - distance) / 3, span);
}

void view_zoom(View *view, double factor, double at) {
    const double share = (at - view->start) / view_span(view);
    set_range(view, view->start, factor * view_span(view));
    set_range(view, at - share * view_span(view), view_span(view));
    const double selected = (double)view_issue(view, view->selected).cycle;
    if (selected < view->start || selected > view->start + view_span(view))
        follow_time(view);
}

static bool shows_a_live_wave(const View *view) {
    const int64_t end = MIN(view->first_wave + view->panes.wave_rows, (int64_t)view->timeline.rows.count);
    for (int64_t row = view->first_wave; row < end; row++) {
        const TraceWave *wave = timeline_wave(&view->timeline, row);
        if ((double)wave->end > view->start && (double)wave->start < view->start + view_span(view))
            return true;
    }
    return false;
}

/* To the first wave of the top row's SIMD that has not ended. */
static void scroll_to_live_waves(View *view) {
    const TraceWave *top = timeline_wave(&view->timeline, view->first_wave);
    for (size_t row = 0; row < view->timeline.rows.count; row++) {
        const TraceWave *wave = timeline_wave(&view->timeline, row);
        if (wave->unit == top->unit && wave->simd == top->simd && (double)wave->end > view->start) {
            view_scroll_waves(view, (int64_t)row - view->first_wave);
            return;
        }
    }
}

void view_pan_to(View *view, double start) {
    const bool showed_one = shows_a_live_wave(view);
    set_range(view, start, view_span(view));
    if (showed_one && !shows_a_live_wave(view))
        scroll_to_live_waves(view);
    follow_time(view);
}

void view_scroll_issues(View *view, int64_t rows) {
    const double before = (double)view_issue(view, view->first_issue).cycle;
    set_first_issue(view, view->first_issue + rows);
    const double after = (double)view_issue(view, view->first_issue).cycle;
    set_range(view, view->start + after - before, view_span(view));
    reveal_cycle(view, after);
}

int view_x(const View *view, uint64_t cycle) {
    const double offset = floor(((double)cycle - view->start) / view->scale);
    return view->panes.plot_x + (int)CLAMP(offset, -OUT_OF_SIGHT, view->panes.plot_width + OUT_OF_SIGHT);
}

static void show_cycles(View *view, Range cycles) {
    set_range(view, (double)cycles.first, (double)MIN(cycles.last, view->timeline.end) + 1 - (double)cycles.first);
    view->start = (double)cycles.first;
    if (!view->timeline.findings.count)
        follow_time(view);
}

void view_start(View *view, Canvas *canvas, const Excerpt *excerpt, bool is_open) {
    view->canvas = canvas;
    view->is_open = true;
    arrange(view);
    if (view->timeline.findings.count) {
        view_show_finding(view, view->finding);
    } else {
        view_select_at(view, view_selected_row(view), (double)excerpt->cycles.first);
        view_open(view, true);
    }
    if (!is_open) {
        view_open(view, false);
        view_fit_run(view);
    }
    if (excerpt->has_cycles)
        show_cycles(view, excerpt->cycles);
}

static bool can_fill_in_registers(const View *view) {
    return view->inspection.awaits_registers &&
           (!view->is_window || !view->replay ||
            trace_issue(view->trace, view->inspection.spot).position < view->replayed + ISSUES_IN_MOMENT);
}

bool view_replay_on(View *view) {
    view->replayed = MIN(view->replayed + ISSUES_IN_MOMENT, view->trace->issue_count);
    replay_seek(view->replay, view->replayed);
    return can_fill_in_registers(view);
}

void view_settle(View *view) {
    const int height = view->panes.height;
    arrange(view);
    if (height != view->panes.height)
        reveal_selected_rows(view);
    const TraceSpot spot = {view->focus.number, view->selected}, inspected = view->inspection.spot;
    if (!view->inspection.text || inspected.wave != spot.wave || inspected.index != spot.index) {
        inspection_clear(&view->inspection);
        view->inspection = inspect(view->trace, spot);
    }
    if (can_fill_in_registers(view))
        inspect_registers(&view->inspection, view->trace, view->replay);
}

View *view_create(const Trace *trace, const Excerpt *excerpt) {
    Diag unused;
    View *view = g_new(View, 1);
    *view = (View){.trace = trace, .replay = replay_create(trace, &unused), .typed = g_string_new(NULL)};
    const Timeline *timeline = &view->timeline;
    timeline_init(&view->timeline, trace, excerpt);
    for (size_t i = 0; i < timeline->findings.count; i++)
        if (timeline->findings.items[i].finding->severity < timeline->findings.items[view->finding].finding->severity)
            view->finding = i;
    focus_init(&view->focus, trace,
               timeline->findings.count ? timeline->findings.items[view->finding].consumer.wave
                                        : timeline->rows.items[0].wave);
    return view;
}

void view_destroy(View *view) {
    if (!view)
        return;
    inspection_clear(&view->inspection);
    focus_clear(&view->focus);
    timeline_clear(&view->timeline);
    replay_destroy(view->replay);
    g_string_free(view->typed, TRUE);
    g_free(view->sought);
    g_free(view);
}
