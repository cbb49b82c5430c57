/* The scales of time: the overview of the whole run, and the ruler and the launches of what is in sight. */
#include <math.h>

#include "base/order.h"
#include "base/phrases.h"
#include "traces/timeline/names.h"
#include "viz/layout/parts.h"

enum { TICK_HEIGHT = 5, OVERVIEW_INSET = 5, FINDING_MARK_WIDTH = 2 }; /* pixels */

/* The least of 4, 8, 20, 40, 100, 200, 500, 1,000, ... that leaves room for the labels. */
static uint64_t tick_interval(const View *view) {
    static const uint64_t in_turns[] = {1, TURN, 2 * TURN, 5 * TURN, 10 * TURN}, in_hundreds[] = {100, 200, 500};
    const double label_columns = 5 + 4 * log10(view_end(view) + 1) / 3;
    const double least = label_columns * view->canvas->column * view->scale;
    for (size_t i = 0; i < G_N_ELEMENTS(in_turns); i++)
        if ((double)in_turns[i] >= least)
            return in_turns[i];
    for (uint64_t power = 1;; power *= 10)
        for (size_t i = 0; i < G_N_ELEMENTS(in_hundreds); i++)
            if ((double)in_hundreds[i] * (double)power >= least)
                return in_hundreds[i] * power;
}

/* The first from `cycle` on. The squeeze has none, but there is one at its end. */
static uint64_t tick_from(const View *view, uint64_t interval, double cycle) {
    const uint64_t tick = (uint64_t)ceil(cycle / (double)interval) * interval;
    const Squeeze *squeeze = &view->squeeze;
    return tick >= squeeze->from && cycle <= (double)squeeze->to ? squeeze->to : tick;
}

#define FOR_EACH_TICK(tick, view)                                                                                      \
    for (uint64_t interval = tick_interval(view), tick = tick_from(view, interval, (view)->start);                     \
         view_x(view, tick) < (view)->panes.plot_x + (view)->panes.plot_width;                                         \
         tick = tick_from(view, interval, (double)(tick + interval)))

Rect squeeze_in(const View *view, Rect pane) {
    return (Rect){view_x(view, view->squeeze.from), pane.y, view->squeeze.width, pane.height};
}

/* The first from `least` on that has not ended at `x`; or the count. */
static size_t launch_at(const View *view, size_t least, int x) {
    const Trace *trace = view->trace;
    size_t job;
    FIRST_WHERE(job, trace->jobs.count, job >= least && view_x(view, trace->jobs.items[job].end) > x);
    return job;
}

/* Of those in sight, leaving out any that end within two characters of the start of the one before. */
static void draw_each_launch(const View *view, Rect pane, void (*draw)(const View *, Rect, size_t)) {
    const Rect plot = panes_plot(&view->panes, pane);
    for (size_t job = launch_at(view, 0, plot.x); job < view->trace->jobs.count;) {
        const int x = view_x(view, view->trace->jobs.items[job].start);
        if (x >= rect_right(plot))
            return;
        draw(view, (Rect){x, pane.y, view_x(view, view->trace->jobs.items[job].end) - x, pane.height}, job);
        job = launch_at(view, job + 1, x + 2 * view->canvas->column);
    }
}

static void draw_launch_start(const View *view, Rect area, size_t job) {
    if (job)
        view->canvas->fill(view->canvas, (Rect){area.x, area.y, 1, area.height}, &palette.accent);
}

static void draw_launch(const View *view, Rect area, size_t job) {
    Canvas *canvas = view->canvas;
    const Rect seen = rect_overlap(area, canvas->clip);
    const Point corner = {seen.x + canvas->column, area.y + (area.height - canvas->row) / 2};
    g_autofree char *name = launch_name(view->trace, job), *number = g_strdup_printf("%zu", job + 1);
    const int room = rect_right(seen) - corner.x;
    canvas->fill(canvas, area, job == view->focus.wave->job ? &palette.selection : &palette.panel);
    draw_launch_start(view, area, job);
    if (!canvas_has_pixels(canvas))
        canvas->glyph(canvas, (Point){area.x, corner.y}, '|', &palette.accent);
    if (room >= canvas_text_width(canvas, number))
        canvas_text(canvas, corner, rect_right(seen), &palette.accent,
                    room >= canvas_text_width(canvas, "launch :…") + canvas_text_width(canvas, number) ? name : number);
}

void draw_launches(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.launches;
    begin_pane(view, pane, &palette.ground);
    canvas_text(canvas, (Point){view->panes.margin, pane.y + (pane.height - canvas->row) / 2}, view->panes.plot_x,
                &palette.faint, "launch");
    canvas->clip = panes_plot(&view->panes, pane);
    draw_each_launch(view, pane, draw_launch);
}

void draw_grid(const View *view, Rect pane) {
    Canvas *canvas = view->canvas;
    canvas->clip = panes_plot(&view->panes, pane);
    canvas->fill(canvas, squeeze_in(view, pane), &palette.squeeze);
    FOR_EACH_TICK (tick, view)
        canvas->fill(canvas, (Rect){view_x(view, tick), pane.y, 1, pane.height}, &palette.grid);
    draw_each_launch(view, pane, draw_launch_start);
}

static void label_squeeze(const View *view, Rect band, int y) {
    Canvas *canvas = view->canvas;
    const Rect seen = rect_overlap(band, canvas->clip);
    const int left = seen.x + canvas->column, right = rect_right(seen) - canvas->column;
    g_autoptr(GString) label = g_string_new(NULL);
    append_count(label, view->squeeze.to - view->squeeze.from, "cycle");
    if (canvas_text_width(canvas, label->str) + canvas_text_width(canvas, ", squeezed") <= right - left)
        g_string_append(label, ", squeezed");
    canvas->fill(canvas, band, &palette.squeeze);
    canvas->glyph(canvas, (Point){band.x, y}, U'»', &palette.text);
    canvas->glyph(canvas, (Point){rect_right(band) - canvas->column, y}, U'«', &palette.text);
    canvas_text(canvas, (Point){MAX((left + right - canvas_text_width(canvas, label->str)) / 2, left), y}, right,
                &palette.text, label->str);
}

void draw_ruler(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.ruler;
    const int y = pane.y + (pane.height - canvas->row) / 2, right = rect_right(panes_plot(&view->panes, pane));
    const Rect band = squeeze_in(view, pane);
    begin_pane(view, pane, &palette.ground);
    canvas->fill(canvas, (Rect){pane.x, rect_bottom(pane) - 1, pane.width, 1}, &palette.edge);
    canvas_text(canvas, (Point){view->panes.margin, y}, view->panes.plot_x, &palette.faint, "cycle");
    canvas->clip = panes_plot(&view->panes, pane);
    if (band.width)
        label_squeeze(view, band, y);
    FOR_EACH_TICK (tick, view) {
        g_autoptr(GString) label = g_string_new(canvas_has_pixels(canvas) ? NULL : "|");
        append_thousands(label, tick);
        const int x = view_x(view, tick), text_x = x + canvas_pixels(canvas, TICK_HEIGHT);
        canvas->fill(canvas, (Rect){x, y + TICK_HEIGHT, 1, pane.height}, &palette.edge);
        if (text_x + canvas_text_width(canvas, label->str) <= (tick < view->squeeze.from ? MIN(band.x, right) : right))
            canvas_text(canvas, (Point){text_x, y}, right, &palette.faint, label->str);
    }
}

/* `fullest` is the most that any stretch holds. */
static void draw_overview_column(const View *view, Rect column, uint64_t fullest) {
    const Timeline *timeline = &view->timeline;
    const double cycles = view_whole_scale(view), x = column.x - view->panes.plot_x;
    const size_t first = (uint64_t)(x * cycles) >> timeline->overview_shift;
    const size_t end = MAX((uint64_t)((x + 1) * cycles) >> timeline->overview_shift, first + 1);
    Tally tally = {0};
    for (size_t i = first; i < MIN(end, timeline->overview.count); i++)
        for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
            tally.cycles[activity] += timeline->overview.items[i].cycles[activity];
    draw_stack(view->canvas, column, &tally, fullest * (end - first));
}

static int overview_x(const View *view, double cycle) {
    return view->panes.plot_x + (int)MIN(cycle / view_whole_scale(view), view->panes.plot_width);
}

void draw_overview(const View *view) {
    Canvas *canvas = view->canvas;
    const Timeline *timeline = &view->timeline;
    const Rect pane = view->panes.overview;
    const int inset = canvas_pixels(canvas, OVERVIEW_INSET);
    const Rect plot = {view->panes.plot_x, pane.y + inset, view->panes.plot_width, pane.height - 2 * inset};
    begin_pane(view, pane, &palette.ground);
    canvas_text(canvas, (Point){view->panes.margin, pane.y + (pane.height - canvas->row) / 2}, plot.x, &palette.faint,
                "whole run, all waves");
    canvas->fill(canvas, plot, &palette.stripe);
    uint64_t fullest = 1;
    for (size_t i = 0; i < timeline->overview.count; i++)
        fullest = MAX(fullest, tally_sum(&timeline->overview.items[i]));
    for (int x = plot.x; x < rect_right(plot); x++)
        draw_overview_column(view, (Rect){x, plot.y, 1, plot.height}, fullest);

    const int left = overview_x(view, view->start);
    const int right = MAX(overview_x(view, view_end(view)), left + 1);
    canvas_outline(canvas, (Rect){left - 1, plot.y - inset / 2, right - left + 2, plot.height + inset / 2 * 2},
                   &palette.strong);
    if (!canvas_has_pixels(canvas)) {
        canvas->glyph(canvas, (Point){left - 1, plot.y}, '[', &palette.strong);
        canvas->glyph(canvas, (Point){right, plot.y}, ']', &palette.strong);
    }
    for (size_t i = 0; i < timeline->findings.count; i++) {
        const PlacedFinding *placed = &timeline->findings.items[i];
        const Rect mark = {overview_x(view, (double)placed->consumer.cycle), plot.y,
                           MAX(canvas_pixels(canvas, FINDING_MARK_WIDTH), 1), plot.height};
        canvas->fill(canvas, mark, &palette.severities[placed->finding->severity]);
    }
}
