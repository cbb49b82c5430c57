/* A row for each instruction of the open wave, with the arrows between them. */
#include <inttypes.h>

#include "traces/timeline/names.h"
#include "viz/layout/parts.h"

enum {
    LINKS_BEYOND = 256,    /* how many that end below the last row are looked at for a start above it */
    FLIGHT_WEIGHT = 3,     /* pixels */
    LEAST_ISSUE_WIDTH = 3, /* likewise: a row's own instruction shows at any zoom */
};

static int issue_y(const View *view, uint64_t index) {
    const int64_t row = CLAMP((int64_t)index - view->first_issue, -2, view->panes.issue_rows + 2);
    return view->panes.issues.y + (int)row * view->canvas->row;
}

static uint64_t rows_end(const View *view) {
    return MIN((uint64_t)view->first_issue + view->panes.issue_rows, view->focus.wave->issue_count);
}

static Rect issue_rect(const View *view, const TraceIssue *issue) {
    Rect bar = bar_rect(view, issue_y(view, issue->index), issue->cycle, issue_end(view->trace, issue));
    bar.width = MAX(bar.width, canvas_pixels(view->canvas, LEAST_ISSUE_WIDTH));
    return bar;
}

/* When a memory operation returns, or a matrix operation has made its passes. 0 for any other. */
static uint64_t flight_end(const View *view, const TraceIssue *issue) {
    const TraceOp *op = trace_op(view->trace, issue);
    if (inst_info(op->inst)->flags & OPF_MATRIX)
        return issue->cycle + TURN * matrix_shape(&view->trace->program->target, op->inst).passes;
    return issue->returns;
}

static void draw_name(const View *view, const TraceIssue *issue) {
    Canvas *canvas = view->canvas;
    const TraceOp *op = trace_op(view->trace, issue);
    const PlacedFinding *placed = timeline_finding_at(&view->timeline, issue);
    const bool is_selected = issue->index == view->selected;
    const int y = issue_y(view, issue->index);
    if (is_selected || issue->index % 2)
        canvas->fill(canvas, (Rect){0, y, view->panes.issues.width, canvas->row},
                     is_selected ? &palette.selection : &palette.stripe);
    if (is_selected)
        canvas->glyph(canvas, (Point){view->panes.margin, y}, U'►', &palette.accent);
    const Style *style = placed        ? &palette.severities[placed->finding->severity]
                         : is_selected ? &palette.strong
                         : op->cycles  ? &palette.text
                                       : &palette.faint;
    if (op->cycles)
        draw_chip(canvas, (Point){view->panes.margin + 2 * canvas->column, y}, op->pipe);
    g_autofree char *text = op_text(view->trace, op);
    canvas_text(canvas, (Point){view->panes.margin + ISSUE_INDENT_COLUMNS * canvas->column, y},
                view->panes.plot_x - canvas->column, style, text);
}

static void draw_stall(const View *view, int y, const TraceIssue *issue, unsigned part) {
    if (issue->stall_cycles[part])
        draw_bar(view, y, issue_stall_start(issue, part), issue_stall_start(issue, part + 1),
                 ACTIVITY_STALL + issue->stall_causes[part]);
}

/* What lingers after an instruction is recorded with the next one, and drawn on the row that it belongs to. */
static void draw_stalls(const View *view, const TraceIssue *issue) {
    const int y = issue_y(view, issue->index);
    for (unsigned part = STALL_DEPENDENCY; part < STALL_PARTS; part++)
        draw_stall(view, y, issue, part);
    if (issue->index + 1 < view->focus.wave->issue_count) {
        const TraceIssue next = view_issue(view, issue->index + 1);
        draw_stall(view, y, &next, STALL_LINGER);
    }
}

/* The line from an issue until its result is there. Returns its end. */
static Point draw_flight(const View *view, const TraceIssue *issue, uint64_t ready) {
    const Rect bar = bar_rect(view, issue_y(view, issue->index), issue->cycle, ready);
    const int weight = MAX(canvas_pixels(view->canvas, FLIGHT_WEIGHT), 1);
    view->canvas->fill(view->canvas, (Rect){bar.x, bar.y + (bar.height - weight) / 2, bar.width, weight},
                       &palette.results[trace_op(view->trace, issue)->pipe]);
    return (Point){rect_right(bar), bar.y + bar.height / 2};
}

static void draw_link(const View *view, const IssueLink *link) {
    const TraceIssue producer = view_issue(view, link->producer), consumer = view_issue(view, link->consumer);
    const Point end = draw_flight(view, &producer, producer.returns ?: issue_stall_start(&consumer, STALL_CONFLICT));
    const Rect wait = bar_rect(view, issue_y(view, consumer.index), issue_stall_start(&consumer, STALL_DEPENDENCY),
                               issue_end(view->trace, &consumer));
    const bool is_selected = link->producer == view->selected || link->consumer == view->selected;
    draw_arrow(view->canvas, end, wait, is_selected ? 2 : 1, &palette.results[trace_op(view->trace, &producer)->pipe]);
}

static void draw_links(const View *view) {
    const Focus *focus = &view->focus;
    const uint64_t end = rows_end(view);
    const size_t last = MIN(focus_first_link(focus, end) + LINKS_BEYOND, focus->links.count);
    for (size_t i = focus_first_link(focus, view->first_issue); i < last; i++)
        if (focus->links.items[i].producer < end)
            draw_link(view, &focus->links.items[i]);
}

/* A change in the number of lanes, or else a stall that has no room for its own name; or NULL. */
static char *note_on(const View *view, const TraceIssue *issue) {
    const uint64_t cycles = issue->stall_cycles[STALL_DEPENDENCY], start = issue_stall_start(issue, STALL_DEPENDENCY);
    const unsigned lanes =
        issue->index + 1 < view->focus.wave->issue_count ? view_issue(view, issue->index + 1).lanes : issue->lanes;
    if (lanes != issue->lanes)
        return g_strdup_printf("lanes %u → %u", issue->lanes, lanes);
    if (!cycles)
        return NULL;
    g_autofree char *note =
        g_strdup_printf("waited %" PRIu64 " for %s", cycles, cause_name(issue->stall_causes[STALL_DEPENDENCY]));
    const bool is_named = canvas_has_pixels(view->canvas) &&
                          bar_rect(view, 0, start, start + cycles).width >= canvas_text_width(view->canvas, note);
    return is_named ? NULL : g_steal_pointer(&note);
}

/* After all that the row holds. The label of a hazard takes its place. */
static void draw_note(const View *view, const TraceIssue *issue) {
    Canvas *canvas = view->canvas;
    const PlacedFinding *placed = timeline_finding_at(&view->timeline, issue);
    const bool is_last = issue->index + 1 == view->focus.wave->issue_count;
    const uint64_t lingers = is_last ? 0 : view_issue(view, issue->index + 1).stall_cycles[STALL_LINGER];
    const int end = view_x(view, MAX(issue_end(view->trace, issue) + lingers, flight_end(view, issue)));
    g_autofree char *note = note_on(view, issue);
    if (note && !(placed && placed->consumer.position == issue->position) && end > canvas->clip.x &&
        end + 2 * canvas->column + canvas_text_width(canvas, note) <= rect_right(canvas->clip))
        canvas_text(canvas, (Point){end + 2 * canvas->column, issue_y(view, issue->index)}, G_MAXINT, &palette.note,
                    note);
}

/* An instruction that is out of sight gets a pointer to where it lies. */
static void draw_issue(const View *view, const TraceIssue *issue) {
    Canvas *canvas = view->canvas;
    const TraceOp *op = trace_op(view->trace, issue);
    const Rect bar = issue_rect(view, issue), plot = canvas->clip;
    const int y = issue_y(view, issue->index);
    if (!op->cycles)
        canvas_text(canvas, (Point){bar.x, y}, G_MAXINT, &palette.faint, "no code");
    else if (bar.width == canvas_pixels(canvas, LEAST_ISSUE_WIDTH))
        canvas->fill(canvas, bar, &palette.activities[op->pipe]);
    else
        draw_bar(view, y, issue->cycle, issue_end(view->trace, issue), op->pipe);
    if (issue->index == view->selected)
        canvas_outline(canvas, (Rect){bar.x - 1, bar.y - 1, bar.width + 1, bar.height + 2}, &palette.strong);
    if (bar.x >= rect_right(plot))
        canvas->glyph(canvas, (Point){rect_right(plot) - canvas->column, y}, U'›', &palette.faint);
    else if (MAX(rect_right(bar), view_x(view, flight_end(view, issue))) <= plot.x)
        canvas->glyph(canvas, (Point){plot.x, y}, U'‹', &palette.faint);
}

/* Beside the consumer, on the side that has room. */
static void label_hazard(const View *view, const PlacedFinding *placed, Rect consumer) {
    Canvas *canvas = view->canvas;
    g_autofree char *label = finding_label(placed->finding);
    const int padding = canvas_pixels(canvas, canvas->column / 2), right = rect_right(canvas->clip);
    Rect box = {rect_right(consumer) + canvas->column, issue_y(view, placed->consumer.index),
                canvas_text_width(canvas, label) + 2 * padding, canvas->row};
    if (rect_right(box) > right && consumer.x - box.width - 4 * canvas->column >= canvas->clip.x)
        box.x = consumer.x - box.width - 4 * canvas->column;
    const Style *style = &palette.severities[placed->finding->severity];
    canvas->fill(canvas, box, &palette.severity_grounds[placed->finding->severity]);
    canvas_outline(canvas, box, style);
    canvas_text(canvas, (Point){box.x + padding, box.y}, right, canvas_has_pixels(canvas) ? &palette.strong : style,
                label);
}

/* A producer in another wave lies above the first row. */
static void draw_hazard(const View *view, const PlacedFinding *placed, bool is_labelled) {
    const Rect consumer = issue_rect(view, &placed->consumer);
    if (placed->producer.position != placed->consumer.position) {
        Rect producer = issue_rect(view, &placed->producer);
        if (placed->producer.wave != placed->consumer.wave)
            producer.y = view->panes.issues.y - 2 * view->canvas->row;
        draw_hazard_arrow(view->canvas, producer, consumer, placed->finding);
    }
    if (is_labelled && rect_overlap(consumer, view->canvas->clip).width)
        label_hazard(view, placed, consumer);
}

/* Of the findings that share a consumer, one has a label: the banner's, or else the first. */
static void draw_hazards(const View *view) {
    const Timeline *timeline = &view->timeline;
    const PlacedFinding *shown = timeline->findings.count ? &timeline->findings.items[view->finding] : NULL;
    const PlacedFinding *previous = NULL;
    for (size_t i = 0; i < timeline->findings.count; i++) {
        const PlacedFinding *placed = &timeline->findings.items[i];
        const bool is_in_rows = placed->consumer.index - view->first_issue < (uint64_t)view->panes.issue_rows;
        if (placed->consumer.wave != view->focus.number || (!is_in_rows && placed != shown))
            continue;
        const uint64_t position = placed->consumer.position;
        const bool is_first = !previous || previous->consumer.position != position;
        draw_hazard(view, placed, position == shown->consumer.position ? placed == shown : is_first);
        previous = placed;
    }
}

void draw_issues(const View *view) {
    const Rect pane = view->panes.issues;
    const size_t count = rows_end(view) - view->first_issue;
    g_autofree TraceIssue *issues = g_new(TraceIssue, count);
    begin_pane(view, pane, &palette.ground);
    for (size_t i = 0; i < count; i++) {
        issues[i] = view_issue(view, view->first_issue + i);
        draw_name(view, &issues[i]);
    }
    draw_grid(view, pane);
    view->canvas->clip.height = view->panes.issue_rows * view->canvas->row;
    for (const TraceIssue *issue = issues; issue < issues + count; issue++) {
        draw_note(view, issue);
        draw_stalls(view, issue);
        if (flight_end(view, issue))
            draw_flight(view, issue, flight_end(view, issue));
    }
    draw_links(view);
    for (size_t i = 0; i < count; i++)
        draw_issue(view, &issues[i]);
    draw_hazards(view);
    draw_scroll_mark(view, pane, view->first_issue, view->panes.issue_rows, view->focus.wave->issue_count);
}
