#include "viz/view/view.h"

#include <math.h>

#include "viz/model/reviver.h"

enum {
    MOST_COLUMNS_FOR_CYCLE = 6,
    LABEL_COLUMNS = 26,  /* kept for a finding's label, after its consumer or in the squeeze */
    ROW_MARGIN = 2,      /* kept between the selection and a list's edge */
    OUT_OF_SIGHT = 1000, /* units: more than any label is wide */
    ISSUES_IN_MOMENT = 1 << 12,
    ALL_NEIGHBOURS = INT32_MAX,
};

static const double FIT_SLACK = 1.02, TIME_MARGIN = 0.2, LEAD_SHARE = 0.15;

/* How far the instructions around one reach each way, in plots at a character for a cycle. */
static const double PIXEL_REACH = 0.7, TEXT_REACH = 0.3;

static int64_t clamp_first(int64_t first, int rows, uint64_t count) {
    return MAX(MIN(first, (int64_t)count - MAX(rows, 1)), 0);
}

static int64_t reveal(int64_t first, int64_t row, int rows, uint64_t count) {
    const int margin = MIN(ROW_MARGIN, (rows - 1) / 2);
    return clamp_first(CLAMP(first, row + margin + 1 - rows, row - margin), rows, count);
}

static void set_first_row(View *view, int64_t first) {
    view->first_row = clamp_first(first, view->panes.issue_rows, focus_row_count(&view->focus));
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

static double fitting_scale(const View *view, double scale) {
    scale = MAX(scale, 1.0 / (MOST_COLUMNS_FOR_CYCLE * view->canvas->column));
    return canvas_has_pixels(view->canvas) ? scale : even_scale(scale);
}

double view_whole_scale(const View *view) {
    const double scale = FIT_SLACK * (double)view->timeline.end / view->panes.plot_width;
    return fitting_scale(view, canvas_has_pixels(view->canvas) ? scale : MAX(scale, 1));
}

static void set_start(View *view, double start) {
    start = MAX(MIN(start, (double)view->timeline.end - TIME_MARGIN * view_span(view)), 0);
    view->start = canvas_has_pixels(view->canvas) ? start : floor(start);
}

/* How much of a stretch lies between two points; negative if they are in the other order. */
static double part_between(double from, double to, double start, double length) {
    return CLAMP(to - start, 0, length) - CLAMP(from - start, 0, length);
}

/* Where the cycle lies from the plot's left edge, in units of the canvas. */
static double offset_of(const View *view, double cycle) {
    const Squeeze *squeeze = &view->squeeze;
    const double length = (double)(squeeze->to - squeeze->from);
    const double squeezed = part_between(view->start, cycle, (double)squeeze->from, length);
    return (cycle - view->start - squeezed) / view->scale + squeezed * squeeze->width / MAX(length, 1);
}

static void set_panes(View *view) {
    view->panes = panes_arrange(view->canvas, &view->timeline, &view->focus, view->is_open);
}

static void set_squeeze(View *view, Squeeze squeeze) {
    view->squeeze = squeeze;
    focus_fold(&view->focus, trace_count_before_cycle(view->trace, view->focus.number, squeeze.from),
               trace_count_before_cycle(view->trace, view->focus.number, squeeze.to));
}

void view_unsqueeze(View *view) {
    if (!view->squeeze.width)
        return;
    const double cycle = (double)view_issue(view, view->selected).cycle, offset = offset_of(view, cycle);
    const int64_t rows_above = focus_row_of(&view->focus, view->selected) - view->first_row;
    set_squeeze(view, (Squeeze){0});
    set_panes(view);
    set_start(view, cycle - offset * view->scale);
    set_first_row(view, focus_row_of(&view->focus, view->selected) - rows_above);
}

static void set_range(View *view, double start, double span) {
    view_unsqueeze(view);
    view->scale = fitting_scale(view, MIN(span / view->panes.plot_width, view_whole_scale(view)));
    set_start(view, start);
}

/* With a character for a cycle. */
static double closest_span(const View *view) {
    return (double)view->panes.plot_width / view->canvas->column;
}

/* The wave's instructions that are close in time to this one, up to `most` each way: from the first one's start to the
 * last one's end. */
static Range cycles_around(const View *view, const TraceIssue *issue, uint64_t most) {
    const double share = canvas_has_pixels(view->canvas) ? PIXEL_REACH : TEXT_REACH;
    const uint64_t reach = (uint64_t)(share * closest_span(view));
    const Trace *trace = view->trace;
    const uint64_t from = trace_count_before_cycle(trace, issue->wave, issue->cycle - MIN(reach, issue->cycle));
    const uint64_t end = trace_count_before_cycle(trace, issue->wave, issue->cycle + reach + 1);
    const TraceIssue first =
        trace_issue(trace, (TraceSpot){issue->wave, CLAMP(from, issue->index - MIN(most, issue->index), issue->index)});
    const TraceIssue last =
        trace_issue(trace, (TraceSpot){issue->wave, CLAMP(end, issue->index + 1, issue->index + 1 + most) - 1});
    return (Range){first.cycle, issue_end(trace, &last)};
}

/* Fits these cycles, and a few that lead up to them, into all of the plot but `kept`. Text has at least one cycle in a
 * character. */
static void fit_cycles(View *view, uint64_t first, uint64_t cycles, int kept) {
    const double lead = MIN(LEAD_SHARE * (double)cycles, (double)first), width = view->panes.plot_width;
    const double span = FIT_SLACK * (lead + (double)cycles) * width / MAX(width - kept, 1);
    set_range(view, (double)first - lead, canvas_has_pixels(view->canvas) ? span : MAX(span, closest_span(view)));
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
        set_first_row(view, focus_row_of(&view->focus, issue_at(view->trace, view->focus.number, view->start)));
}

/* The cycles around the earlier and the later end of the finding. */
typedef struct Ends {
    Range head, tail;
    uint64_t first, cycles; /* of both, and what lies between */
    uint64_t between;
} Ends;

static Ends finding_ends(const View *view, uint64_t most_neighbours) {
    const TraceIssue *producer = &view_finding(view)->producer, *consumer = &view_finding(view)->consumer;
    const bool is_in_order = producer->cycle <= consumer->cycle;
    const Range head = cycles_around(view, is_in_order ? producer : consumer, most_neighbours),
                tail = cycles_around(view, is_in_order ? consumer : producer, most_neighbours);
    const uint64_t first = MIN(head.first, tail.first);
    return (Ends){head, tail, first, MAX(head.last, tail.last) - first,
                  tail.first > head.last ? tail.first - head.last : 0};
}

static int label_width(const View *view) {
    return MIN(LABEL_COLUMNS * view->canvas->column, view->panes.plot_width * 3 / 5);
}

/* From the producer's to the consumer's, if the open wave has both. */
static int64_t rows_of_finding(const View *view) {
    const PlacedFinding *placed = view_finding(view);
    if (placed->producer.wave != view->focus.number || placed->consumer.wave != view->focus.number)
        return 1;
    return focus_row_of(&view->focus, placed->consumer.index) - focus_row_of(&view->focus, placed->producer.index) + 1;
}

/* Each end gets half of the rows that the fold leaves. False if nothing lies between them. */
static bool fit_squeezed(View *view) {
    const int rows_for_end = (view->panes.issue_rows - 1) / 2, band = label_width(view);
    const Ends ends = finding_ends(view, MAX(rows_for_end - 1, 0) / 2);
    if (!ends.between || !band)
        return false;
    const int for_ruler = band / 3; /* so that it has a number after the band */
    fit_cycles(view, ends.first, ends.cycles - ends.between, band);
    if ((double)(ends.tail.last - ends.tail.first) < for_ruler * view->scale)
        fit_cycles(view, ends.first, ends.head.last - ends.first, band + for_ruler);
    set_squeeze(view, (Squeeze){ends.head.last, ends.tail.first, band});
    set_panes(view);
    return true;
}

static void fit_whole(View *view, const Ends *ends) {
    const uint64_t end = issue_end(view->trace, &view_finding(view)->consumer);
    fit_cycles(view, ends->first, ends->cycles, 0);
    if (view_x(view, end) + label_width(view) > view->panes.plot_x + view->panes.plot_width)
        fit_cycles(view, ends->first, end - ends->first, label_width(view));
}

/* Shows what is around each end of the finding. What lies between is squeezed if it would take most of the plot, or
 * more rows than there are. */
static void fit_finding(View *view) {
    view_unsqueeze(view);
    const Ends ends = finding_ends(view, ALL_NEIGHBOURS);
    const bool takes_long =
        ends.between > MAX(ends.cycles - ends.between, (uint64_t)(label_width(view) / view->canvas->column));
    if (!((takes_long || rows_of_finding(view) > view->panes.issue_rows) && fit_squeezed(view)))
        fit_whole(view, &ends);
    const TraceIssue *consumer = &view_finding(view)->consumer;
    const int64_t rows = view->panes.issue_rows, below = MAX(rows - rows_of_finding(view), 0) / 2;
    if (consumer->wave == view->focus.number)
        set_first_row(view, focus_row_of(&view->focus, consumer->index) + below + 1 - rows);
}

static void open_squeezed_selection(View *view) {
    const uint64_t cycle = view_issue(view, view->selected).cycle;
    if (cycle >= view->squeeze.from && cycle < view->squeeze.to)
        view_unsqueeze(view);
}

static void arrange(View *view) {
    const double span = view_span(view);
    const int plot_width = view->panes.plot_width;
    set_panes(view);
    if (plot_width != view->panes.plot_width && view->squeeze.width) {
        fit_finding(view);
        open_squeezed_selection(view);
    } else if (plot_width != view->panes.plot_width) {
        set_range(view, view->start, span);
    }
    set_first_row(view, view->first_row);
    view_scroll_waves(view, 0);
    view_scroll_listing(view, 0);
}

static void reveal_cycle(View *view, double cycle) {
    const double span = view_span(view), margin = TIME_MARGIN * span;
    const bool keeps_margin = !view->squeeze.width && view_end(view) < (double)view->timeline.end;
    if (cycle < view->start || cycle > view_end(view) - (keeps_margin ? margin / 4 : 0))
        set_start(view, CLAMP(view->start, cycle + margin - span, cycle - margin));
}

static void reveal_selected_rows(View *view) {
    const Panes *panes = &view->panes;
    const Focus *focus = &view->focus;
    view->first_row =
        reveal(view->first_row, focus_row_of(focus, view->selected), panes->issue_rows, focus_row_count(focus));
    view->first_wave = reveal(view->first_wave, view_selected_row(view), panes->wave_rows, view->timeline.rows.count);
    const int64_t line = focus->uses[view_issue(view, view->selected).op].row;
    if (line < view->first_line - ROW_MARGIN || line > view->first_line + panes->listing_rows + ROW_MARGIN)
        view->first_line = line - panes->listing_rows / 2;
    view->first_line = reveal(view->first_line, line, panes->listing_rows, focus->listing.count);
}

void view_select(View *view, TraceSpot spot) {
    view->selected = spot.index;
    if (spot.wave != view->focus.number) {
        focus_clear(&view->focus);
        focus_init(&view->focus, view->trace, spot.wave, &view->timeline.findings);
        set_squeeze(view, view->squeeze);
        arrange(view);
        follow_time(view);
    }
    open_squeezed_selection(view);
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

/* Fits the plot to the rows that are in sight. */
static void fit_rows(View *view) {
    const uint64_t top = view_first_issue(view);
    const TraceIssue first = view_issue(view, top), last = view_issue(view, MAX(view_issues_end(view), top + 1) - 1);
    fit_cycles(view, first.cycle, issue_end(view->trace, &last) - first.cycle, 0);
}

void view_open(View *view, bool is_open) {
    view->is_open = is_open;
    arrange(view);
    if (is_open) {
        view_unsqueeze(view);
        set_first_row(view, focus_row_of(&view->focus, view->selected) - view->panes.issue_rows / 4);
        fit_rows(view);
    }
    view_select(view, (TraceSpot){view->focus.number, view->selected});
}

void view_fit_selection(View *view) {
    const TraceIssue selected = view_issue(view, view->selected);
    view_open(view, true);
    set_first_row(view, focus_row_of(&view->focus, view->selected) - view->panes.issue_rows / 2);
    const Range around = cycles_around(view, &selected, ALL_NEIGHBOURS);
    fit_cycles(view, around.first, around.last - around.first, 0);
}

void view_show_finding(View *view, size_t index) {
    view->finding = index;
    const TraceIssue *consumer = &view_finding(view)->consumer;
    view->reviver.wave = TRACE_NONE;
    view->awaits_reviver = view->replay && finding_may_have_reviver(view_finding(view));
    view->is_open = true;
    arrange(view);
    view_select(view, (TraceSpot){consumer->wave, consumer->index});
    fit_finding(view);
}

double view_cycle_at(const View *view, int x) {
    const Squeeze *squeeze = &view->squeeze;
    const double offset = x - view->panes.plot_x, length = (double)(squeeze->to - squeeze->from);
    const double squeezed = part_between(0, offset, offset_of(view, (double)squeeze->from), squeeze->width);
    return view->start + (offset - squeezed) * view->scale + squeezed * length / MAX(squeeze->width, 1);
}

int view_x(const View *view, uint64_t cycle) {
    const double offset = floor(offset_of(view, (double)cycle));
    return view->panes.plot_x + (int)CLAMP(offset, -OUT_OF_SIGHT, view->panes.plot_width + OUT_OF_SIGHT);
}

void view_zoom(View *view, double factor, double at) {
    const double share = offset_of(view, at) / view->panes.plot_width;
    set_range(view, view->start, factor * view_span(view));
    set_start(view, at - share * view_span(view));
    if (!view_shows(view, (double)view_issue(view, view->selected).cycle))
        follow_time(view);
}

static bool shows_a_live_wave(const View *view) {
    const int64_t end = MIN(view->first_wave + view->panes.wave_rows, (int64_t)view->timeline.rows.count);
    for (int64_t row = view->first_wave; row < end; row++) {
        const TraceWave *wave = timeline_wave(&view->timeline, row);
        if ((double)wave->end > view->start && (double)wave->start < view_end(view))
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
    set_start(view, start);
    if (showed_one && !shows_a_live_wave(view))
        scroll_to_live_waves(view);
    follow_time(view);
}

void view_pan_by(View *view, int distance) {
    view_pan_to(view, view_cycle_at(view, view->panes.plot_x + distance));
}

void view_scroll_issues(View *view, int64_t rows) {
    const double before = (double)view_issue(view, view_first_issue(view)).cycle;
    set_first_row(view, view->first_row + rows);
    const double after = (double)view_issue(view, view_first_issue(view)).cycle;
    set_start(view, view->start + after - before);
    reveal_cycle(view, after);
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

static bool may_replay_to(const View *view, uint64_t position) {
    return !view->is_window || !view->replay || position < view->replayed + ISSUES_IN_MOMENT;
}

static bool can_fill_in_registers(const View *view) {
    return view->inspection.awaits_registers &&
           may_replay_to(view, trace_issue(view->trace, view->inspection.spot).position);
}

static bool can_find_reviver(const View *view) {
    return view->awaits_reviver && may_replay_to(view, view_finding(view)->consumer.position);
}

bool view_replay_on(View *view) {
    view->replayed = MIN(view->replayed + ISSUES_IN_MOMENT, view->trace->issue_count);
    replay_seek(view->replay, view->replayed);
    return can_fill_in_registers(view) || can_find_reviver(view);
}

void view_settle(View *view) {
    const int height = view->panes.height;
    arrange(view);
    if (height != view->panes.height)
        reveal_selected_rows(view);
    if (can_find_reviver(view)) {
        view->reviver = find_reviver(view->trace, view->replay, view_finding(view));
        view->awaits_reviver = false;
    }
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
    *view = (View){
        .trace = trace, .replay = replay_create(trace, &unused), .reviver = {TRACE_NONE}, .typed = g_string_new(NULL)};
    const Timeline *timeline = &view->timeline;
    timeline_init(&view->timeline, trace, excerpt);
    for (size_t i = 0; i < timeline->findings.count; i++)
        if (timeline->findings.items[i].finding->severity < timeline->findings.items[view->finding].finding->severity)
            view->finding = i;
    focus_init(&view->focus, trace,
               timeline->findings.count ? view_finding(view)->consumer.wave : timeline->rows.items[0].wave,
               &timeline->findings);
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
