/* A row for each wave, and the tracks of the open one. */
#include <math.h>

#include "base/phrases.h"
#include "traces/timeline/names.h"
#include "viz/layout/parts.h"

enum { PIXELS_FOR_PIECE = 3, UNIT_COLUMNS = 7, SIMD_COLUMNS = 7, WAVE_COLUMNS = 11, TRACK_GAP = 4 };

static const double LEAST_COUNTER_SHARE = 0.5;

static uint64_t cycle_at(const View *view, int x) {
    return (uint64_t)ceil(view_cycle_at(view, x));
}

static void draw_pieces(const View *view, const SeriesCursor *first, size_t end, int y) {
    uint64_t cycle = first->piece_start;
    for (const Piece *piece = &first->series->pieces.items[first->piece]; piece < &first->series->pieces.items[end];
         cycle += piece++->cycles)
        draw_bar(view, y, cycle, cycle + piece->cycles, piece->bin);
}

/* Where instructions are too narrow to tell apart, each column shows the shares of its cycles. */
static void draw_shares(const View *view, SeriesCursor cursor, int y) {
    const Series *series = cursor.series;
    const Rect life = rect_overlap(bar_rect(view, y, series->start, series->end), view->canvas->clip);
    Tally tally = {0};
    for (int x = life.x; x < rect_right(life); x++) {
        const uint64_t end = cycle_at(view, x + 1);
        if (end > cursor.cycle)
            series_advance(&cursor, end, tally.cycles);
        draw_stack(view->canvas, (Rect){x, life.y, 1, life.height}, &tally, tally_sum(&tally));
    }
}

void draw_activity(const View *view, int64_t row, Rect area, int y) {
    Canvas *canvas = view->canvas;
    const Series *series = &view->timeline.rows.items[row].activity;
    const Rect clip = canvas->clip;
    area = rect_overlap(area, clip);
    if (!area.width)
        return;
    const double from = view_cycle_at(view, area.x), to = view_cycle_at(view, rect_right(area));
    SeriesCursor first = {series};
    series_advance(&first, (uint64_t)from, NULL);
    SeriesCursor last = first;
    series_advance(&last, (uint64_t)ceil(to), NULL);
    const size_t end = MIN(last.piece + 1, series->pieces.count);
    const bool has_room = canvas_has_pixels(canvas) ? (end - first.piece) * PIXELS_FOR_PIECE <= (size_t)area.width
                                                    : round(to - from) <= TURN * area.width;
    canvas->clip = area;
    if (has_room)
        draw_pieces(view, &first, end, y);
    else
        draw_shares(view, first, y);
    canvas->clip = clip;
}

static int wave_y(const View *view, int64_t row) {
    return view->panes.waves.y + (int)CLAMP(row - view->first_wave, -1, view->panes.wave_rows + 1) * view->canvas->row;
}

/* The wave's launch, if there are several, and its workgroup: as many of those as fit. */
static void draw_origin(const View *view, const TraceWave *wave, Point corner, int right) {
    Canvas *canvas = view->canvas;
    g_autofree char *launch = g_strdup_printf(" launch %u", wave->job + 1);
    g_autofree char *group =
        g_strdup_printf(" group (%u,%u,%u)", wave->workgroup[0], wave->workgroup[1], wave->workgroup[2]);
    const char *const parts[] = {timeline_has_launches(&view->timeline) ? launch : "", group};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && corner.x + canvas_text_width(canvas, parts[i]) <= right; i++)
        corner.x = canvas_text(canvas, corner, right, &palette.faint, parts[i]);
}

/* The compute unit and the SIMD are named on their first rows only, and only if that leaves room for the wave. */
static void draw_wave_name(const View *view, int64_t row) {
    Canvas *canvas = view->canvas;
    const TraceWave *wave = timeline_wave(&view->timeline, row),
                    *above = row > view->first_wave ? timeline_wave(&view->timeline, row - 1) : NULL;
    const bool starts_unit = !above || above->unit != wave->unit,
               starts_simd = starts_unit || above->simd != wave->simd;
    const bool is_selected = row == view_selected_row(view);
    const int y = wave_y(view, row), right = view->panes.plot_x - canvas->column, width = view->panes.waves.width;
    const int simd_x = view->panes.margin + UNIT_COLUMNS * canvas->column;
    if (is_selected)
        canvas->fill(canvas, (Rect){0, y, width, canvas->row}, &palette.selection);
    if (above && starts_simd)
        canvas->fill(canvas, (Rect){starts_unit ? 0 : simd_x, y, width, 1}, &palette.edge);
    const bool has_room = simd_x + (SIMD_COLUMNS + WAVE_COLUMNS) * canvas->column <= right;
    if (starts_unit && has_room)
        canvas_printf(canvas, (Point){view->panes.margin, y}, right, &palette.accent, "CU %u", wave->unit);
    if (starts_simd && has_room)
        canvas_printf(canvas, (Point){simd_x, y}, right, &palette.accent, "SIMD %u", wave->simd);
    Point corner = {has_room ? simd_x + SIMD_COLUMNS * canvas->column : view->panes.margin, y};
    corner.x =
        canvas_printf(canvas, corner, right, is_selected ? &palette.strong : &palette.text, "%s wave %-*u",
                      is_selected && view->is_open ? "▾" : "▸", has_room ? 4 : 0, view->timeline.rows.items[row].wave);
    draw_origin(view, wave, corner, right);
}

static Rect issue_in_row(const View *view, const TraceIssue *issue) {
    return bar_rect(view, wave_y(view, view->timeline.row_of[issue->wave]), issue->cycle,
                    issue_end(view->trace, issue));
}

static void mark_findings(const View *view) {
    Canvas *canvas = view->canvas;
    for (size_t i = 0; i < view->timeline.findings.count; i++) {
        const PlacedFinding *placed = &view->timeline.findings.items[i];
        const Rect bar = issue_in_row(view, &placed->consumer);
        const int reach = canvas_pixels(canvas, 2);
        canvas->fill(canvas, (Rect){bar.x - reach, bar.y - reach, 1 + reach, bar.height + 2 * reach},
                     &palette.severities[placed->finding->severity]);
        if (i == view->finding && placed->producer.wave != placed->consumer.wave &&
            view->timeline.row_of[placed->producer.wave] != TRACE_NONE)
            draw_hazard_arrow(canvas, issue_in_row(view, &placed->producer), bar, placed->finding);
    }
}

void draw_waves(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.waves;
    const int64_t end = MIN(view->first_wave + view->panes.wave_rows, (int64_t)view->timeline.rows.count);
    begin_pane(view, pane, &palette.ground);
    for (int64_t row = view->first_wave; row < end; row++)
        draw_wave_name(view, row);
    draw_grid(view, pane);
    canvas->clip.height = view->panes.wave_rows * canvas->row;
    const Rect band = squeeze_in(view, pane);
    const int edges[] = {0, MAX(band.x, 0), MAX(rect_right(band), 0), canvas->width};
    for (int64_t row = view->first_wave; row < end; row++)
        for (size_t i = 1; i < G_N_ELEMENTS(edges); i++)
            draw_activity(view, row, (Rect){edges[i - 1], pane.y, edges[i] - edges[i - 1], pane.height},
                          wave_y(view, row));
    const TraceIssue selected = view_issue(view, view->selected);
    const Rect bar = issue_in_row(view, &selected);
    canvas_outline(canvas, (Rect){bar.x - 1, bar.y - 1, bar.width + 1, bar.height + 2}, &palette.strong);
    mark_findings(view);
    draw_scroll_mark(view, pane, view->first_wave, view->panes.wave_rows, view->timeline.rows.count);
}

/* Of a track's height. A counter's is logarithmic from LEAST_COUNTER_SHARE at 1, since 1 and 2 matter most. */
static double level_share(unsigned track, double level, unsigned peak) {
    if (track == TRACK_LANES || peak == 1)
        return level / peak;
    return LEAST_COUNTER_SHARE * MIN(level, 1) + (1 - LEAST_COUNTER_SHARE) * log(MAX(level, 1)) / log(peak);
}

/* A terminal shows a counter as a digit, and the lanes as a block of that height. */
static void draw_level(Canvas *canvas, Rect area, unsigned track, double level, unsigned peak) {
    const Style *style = &palette.tracks[track];
    const int height = (int)MIN(ceil(level_share(track, level, peak) * area.height), area.height);
    if (canvas_has_pixels(canvas))
        canvas->fill(canvas, (Rect){area.x, rect_bottom(area) - height, area.width, height}, style);
    else if (track == TRACK_LANES)
        canvas->glyph(canvas, (Point){area.x, area.y}, U" ▁▂▃▄▅▆▇█"[(int)ceil(8 * level / peak)], style);
    else
        canvas->glyph(canvas, (Point){area.x, area.y}, U" 123456789+"[MIN((int)ceil(level), 10)], style);
}

/* Each column has the mean of its cycles. A level that lasts long enough has its number on it. */
static void draw_track(const View *view, unsigned number, Rect plot) {
    Canvas *canvas = view->canvas;
    const LevelTrack *track = &view->focus.tracks[number];
    const unsigned peak = number == TRACK_LANES ? WAVE_LANES : track->peak;
    SeriesCursor cursor = {&track->series};
    series_advance(&cursor, (uint64_t)view->start, NULL);
    double latest = 0, held = 0; /* the levels of the last cycle, and of the last column */
    for (int x = plot.x, held_since = x; x < rect_right(plot); x++) {
        const uint64_t from = cursor.cycle, to = cycle_at(view, x + 1);
        double level = latest;
        if (to > from) {
            uint64_t earlier, last;
            series_advance(&cursor, to - 1, &earlier);
            series_advance(&cursor, to, &last);
            latest = (double)last;
            level = MIN((double)(earlier + last) / (double)(to - from), peak);
        }
        draw_level(canvas, (Rect){x, plot.y, 1, plot.height}, number, level, peak);
        held_since = level == held ? held_since : x;
        held = level;
        const bool is_named = canvas_has_pixels(canvas) || number == TRACK_LANES;
        if (is_named && x - held_since == 3 * canvas->column && level == floor(level) &&
            (level || number == TRACK_LANES) && to <= track->series.end && from > track->series.start)
            canvas_printf(canvas, (Point){held_since + canvas->column / 2, plot.y}, x, &palette.strong, "%.0f", level);
    }
}

static void draw_heading(const View *view) {
    const Rect pane = view->panes.heading;
    const TraceWave *wave = view->focus.wave;
    const Point corner = {view->panes.margin, pane.y + (pane.height - view->canvas->row) / 2};
    begin_pane(view, pane, &palette.panel);
    const int x = canvas_printf(view->canvas, corner, pane.width, &palette.strong, "▾ wave %u  ", view->focus.number);
    g_autoptr(GString) text = g_string_new("instructions ");
    append_thousands(text, view_first_issue(view));
    g_string_append_c(text, '-');
    append_thousands(text, MAX(view_issues_end(view), view_first_issue(view) + 1) - 1);
    g_string_append(text, " of ");
    append_thousands(text, wave->issue_count);
    g_string_append(text, wave->ended ? "; " : ", and unfinished; ");
    if (timeline_has_launches(&view->timeline)) {
        g_autofree char *launch = launch_name(view->trace, wave->job);
        g_string_append_printf(text, "%s, ", launch);
    }
    append_wave(text, wave->workgroup, wave->index);
    canvas_text(view->canvas, (Point){x, corner.y}, pane.width, &palette.faint, text->str);
}

void draw_tracks(const View *view) {
    Canvas *canvas = view->canvas;
    const Panes *panes = &view->panes;
    const int gap = canvas_pixels(canvas, TRACK_GAP);
    draw_heading(view);
    begin_pane(view, panes->tracks, &palette.ground);
    draw_grid(view, panes->tracks);
    canvas->clip = panes->tracks;
    int y = panes->tracks.y + gap;
    for (unsigned track = 0; track < TRACK_COUNT; track++) {
        if (!track_is_shown(&view->focus, track))
            continue;
        const int x = canvas_text(canvas, (Point){panes->margin + 2 * canvas->column, y}, panes->plot_x, &palette.text,
                                  track_name(track));
        if (track != TRACK_LANES)
            canvas_printf(canvas, (Point){x, y}, panes->plot_x, &palette.faint, ", at most %u",
                          view->focus.tracks[track].peak);
        draw_track(view, track, (Rect){panes->plot_x, y, panes->plot_width, panes->track_height - gap});
        y += panes->track_height;
    }
}
