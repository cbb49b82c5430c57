#include <inttypes.h>

#include "viz/layout/parts.h"

enum { BAR_INSET = 2, ARROW_HEAD = 8, SCROLL_MARK_WIDTH = 3, SCROLL_MARK_LEAST = 12 }; /* pixels */

void begin_pane(const View *view, Rect pane, const Style *ground) {
    Canvas *canvas = view->canvas;
    canvas->clip = rect_overlap(pane, (Rect){0, 0, canvas->width, canvas->height});
    canvas->fill(canvas, pane, ground);
}

void draw_scroll_mark(const View *view, Rect pane, int64_t first, int rows, uint64_t count) {
    if ((uint64_t)rows >= count)
        return;
    const int height = MAX((int)(pane.height * (uint64_t)rows / count), SCROLL_MARK_LEAST);
    const int y = pane.y + (int)((double)(pane.height - height) * (double)first / (double)(count - rows));
    view->canvas->clip = pane;
    view->canvas->fill(view->canvas, (Rect){rect_right(pane) - 2 * SCROLL_MARK_WIDTH, y, SCROLL_MARK_WIDTH, height},
                       &palette.faint);
}

Rect bar_rect(const View *view, int y, uint64_t from, uint64_t to) {
    const int inset = canvas_pixels(view->canvas, BAR_INSET), x = view_x(view, from);
    return (Rect){x, y + inset, MAX(view_x(view, to) - x, 1), view->canvas->row - 2 * inset};
}

/* A stall's number has its unit, since "vmcnt 3" would be read as the counter's value. */
static void label_bar(Canvas *canvas, Rect bar, int y, unsigned activity, uint64_t cycles) {
    const Rect seen = rect_overlap(bar, canvas->clip);
    const bool is_stall = activity >= ACTIVITY_STALL;
    const int room = is_stall ? seen.width - canvas->column : 0;
    char label[64];
    g_snprintf(label, sizeof label, "%s: %" PRIu64 " cycles", activity_name(activity), cycles);
    if (cycles == 1 || canvas_text_width(canvas, label) > room)
        g_strlcpy(label, activity_name(activity), sizeof label);
    if (canvas_text_width(canvas, label) > room)
        g_snprintf(label, sizeof label, "%c", palette.activities[activity].mark);
    const int spare = seen.width - canvas_text_width(canvas, label);
    if (spare >= (is_stall ? canvas->column : 0) && *label != '.')
        canvas_text(canvas, (Point){seen.x + spare / 2, y}, G_MAXINT, is_stall ? &palette.text : &palette.on_unit,
                    label);
}

void draw_bar(const View *view, int y, uint64_t from, uint64_t to, unsigned activity) {
    Canvas *canvas = view->canvas;
    Rect bar = bar_rect(view, y, from, to);
    if (bar.width > 3)
        bar.width -= canvas_pixels(canvas, 1);
    canvas->fill(canvas, bar, &palette.activities[activity]);
    if (canvas_has_pixels(canvas) && bar.width >= canvas->column)
        label_bar(canvas, bar, y, activity, to - from);
}

void draw_chip(Canvas *canvas, Point corner, unsigned activity) {
    const Style *style = &palette.activities[activity];
    const int inset = canvas_pixels(canvas, BAR_INSET);
    canvas->fill(
        canvas, (Rect){corner.x - inset, corner.y + inset, canvas->column + 2 * inset, canvas->row - 2 * inset}, style);
    if (canvas_has_pixels(canvas))
        canvas->glyph(canvas, corner, style->mark, activity < ACTIVITY_STALL ? &palette.on_unit : &palette.text);
}

void draw_stack(Canvas *canvas, Rect area, const Tally *tally, uint64_t whole) {
    if (!canvas_has_pixels(canvas)) {
        unsigned commonest = 0;
        for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
            commonest = tally->cycles[activity] > tally->cycles[commonest] ? activity : commonest;
        if (tally->cycles[commonest])
            canvas->fill(canvas, area, &palette.activities[commonest]);
        return;
    }
    uint64_t below = 0;
    int filled = 0;
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++) {
        if (!tally->cycles[activity])
            continue;
        below += tally->cycles[activity];
        const int top = (int)((double)below * area.height / (double)whole + 0.5);
        canvas->fill(canvas, (Rect){area.x, rect_bottom(area) - top, area.width, top - filled},
                     &palette.activities[activity]);
        filled = top;
    }
}

void draw_arrow(Canvas *canvas, Point from, Rect bar, int weight, const Style *style) {
    const int middle = bar.y + bar.height / 2, head = MAX(canvas_pixels(canvas, ARROW_HEAD), 1);
    if (bar.x - from.x > head) {
        canvas->arrow(canvas, (Point[]){from, {from.x, middle}, {bar.x - 1, middle}}, 3, weight, style);
    } else if (from.x - rect_right(bar) >= head) {
        canvas->arrow(canvas, (Point[]){from, {from.x, middle}, {rect_right(bar), middle}}, 3, weight, style);
    } else {
        const Point tip = {from.x, from.y <= bar.y ? bar.y - 1 : rect_bottom(bar)};
        const Point tail = {from.x, from.y <= bar.y ? MIN(from.y, tip.y) : MAX(from.y, tip.y + 1)};
        canvas->arrow(canvas, (Point[]){tail, tip}, 2, weight, style);
    }
}

int hazard_arrow_x(const Canvas *canvas, Rect producer) {
    return producer.x + MIN(producer.width / 4, canvas_pixels(canvas, ARROW_HEAD));
}

void draw_hazard_arrow(Canvas *canvas, Rect producer, Rect consumer, const Finding *finding) {
    const Point from = {hazard_arrow_x(canvas, producer),
                        producer.y < consumer.y ? rect_bottom(producer) : producer.y - 1};
    draw_arrow(canvas, from, consumer, 2, &palette.severities[finding->severity]);
}
