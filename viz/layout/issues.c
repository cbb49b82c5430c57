/* A row for each instruction of the open wave, with the arrows between them. */
#include <inttypes.h>

#include "base/phrases.h"
#include "traces/timeline/names.h"
#include "viz/layout/parts.h"
#include "viz/model/reviver.h"

enum {
    LINKS_BEYOND = 256,    /* how many that end below the last row are looked at for a start above it */
    FLIGHT_WEIGHT = 3,     /* pixels */
    LEAST_ISSUE_WIDTH = 3, /* likewise: a row's own instruction shows at any zoom */
};

static int row_y(const View *view, int64_t row) {
    return view->panes.issues.y + (int)CLAMP(row - view->first_row, -2, view->panes.issue_rows + 2) * view->canvas->row;
}

static bool shows_row(const View *view, int64_t row) {
    return row >= view->first_row && row < view->first_row + view->panes.issue_rows;
}

static bool shows_fold(const View *view) {
    return view->focus.fold.end && shows_row(view, view->focus.fold.row);
}

static int issue_y(const View *view, uint64_t index) {
    return row_y(view, focus_row_of(&view->focus, index));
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

/* The finding that the instruction has a part in, or NULL. */
static const PlacedFinding *finding_at(const View *view, const TraceIssue *issue) {
    return timeline_finding_at(&view->timeline, issue) ?: view_is_reviver(view, issue) ? view_finding(view) : NULL;
}

/* `ground` is NULL for the stripes. */
static void draw_row(const View *view, int64_t row, const Style *ground, const Style *style, const char *text) {
    Canvas *canvas = view->canvas;
    const int y = row_y(view, row);
    if (ground || row % 2)
        canvas->fill(canvas, (Rect){0, y, view->panes.issues.width, canvas->row}, ground ?: &palette.stripe);
    canvas_text(canvas, (Point){view->panes.margin + ISSUE_INDENT_COLUMNS * canvas->column, y},
                view->panes.plot_x - canvas->column, style, text);
}

static void draw_name(const View *view, const TraceIssue *issue) {
    Canvas *canvas = view->canvas;
    const TraceOp *op = trace_op(view->trace, issue);
    const PlacedFinding *placed = finding_at(view, issue);
    const bool is_selected = issue->index == view->selected;
    const int y = issue_y(view, issue->index);
    const Style *style = placed        ? &palette.severities[placed->finding->severity]
                         : is_selected ? &palette.strong
                         : op->cycles  ? &palette.text
                                       : &palette.faint;
    g_autofree char *text = op_text(view->trace, op);
    draw_row(view, focus_row_of(&view->focus, issue->index), is_selected ? &palette.selection : NULL, style, text);
    if (is_selected)
        canvas->glyph(canvas, (Point){view->panes.margin, y}, U'►', &palette.accent);
    if (op->cycles)
        draw_chip(canvas, (Point){view->panes.margin + 2 * canvas->column, y}, op->pipe);
}

static void draw_pseudo_name(const View *view, const PseudoRow *pseudo) {
    g_autofree char *text = pseudo_text(view->trace, pseudo->line);
    draw_row(view, focus_pseudo_row(&view->focus, pseudo), NULL, &palette.note, text);
}

static void draw_fold_name(const View *view) {
    const Fold *fold = &view->focus.fold;
    g_autoptr(GString) text = g_string_new("… ");
    append_count(text, fold->end - fold->first, "instruction");
    draw_row(view, fold->row, NULL, &palette.accent, text->str);
}

static void draw_no_code(const View *view, int y, uint64_t cycle) {
    canvas_text(view->canvas, (Point){view_x(view, cycle), y}, G_MAXINT, &palette.note, "no code, so no wait state");
}

static void draw_pseudo(const View *view, const PseudoRow *pseudo) {
    draw_no_code(view, row_y(view, focus_pseudo_row(&view->focus, pseudo)), view_issue(view, pseudo->next_issue).cycle);
}

static void draw_pseudos(const View *view, void (*draw)(const View *, const PseudoRow *)) {
    for (size_t i = 0; i < view->focus.pseudos.count; i++) {
        const PseudoRow *pseudo = &view->focus.pseudos.items[i];
        if (shows_row(view, focus_pseudo_row(&view->focus, pseudo)))
            draw(view, pseudo);
    }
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
    const uint64_t end = view_issues_end(view);
    const size_t last = MIN(focus_first_link(focus, end) + LINKS_BEYOND, focus->links.count);
    for (size_t i = focus_first_link(focus, view_first_issue(view)); i < last; i++) {
        const IssueLink *link = &focus->links.items[i];
        if (focus_folds(focus, link->consumer))
            i = focus_first_link(focus, focus->fold.end) - 1;
        else if (link->producer < end && !focus_folds(focus, link->producer))
            draw_link(view, link);
    }
}

/* EXEC's lanes before and after it, if their number changes; or NULL. */
static char *change_of_lanes(const View *view, const TraceIssue *issue) {
    const unsigned lanes =
        issue->index + 1 < view->focus.wave->issue_count ? view_issue(view, issue->index + 1).lanes : issue->lanes;
    return lanes != issue->lanes ? g_strdup_printf("lanes %u → %u", issue->lanes, lanes) : NULL;
}

/* A stall that has no room for its own name, or NULL. */
static char *unnamed_stall(const View *view, const TraceIssue *issue) {
    const uint64_t cycles = issue->stall_cycles[STALL_DEPENDENCY], start = issue_stall_start(issue, STALL_DEPENDENCY);
    if (!cycles)
        return NULL;
    g_autofree char *note =
        g_strdup_printf("waited %" PRIu64 " for %s", cycles, cause_name(issue->stall_causes[STALL_DEPENDENCY]));
    const bool is_named = canvas_has_pixels(view->canvas) &&
                          bar_rect(view, 0, start, start + cycles).width >= canvas_text_width(view->canvas, note);
    return is_named ? NULL : g_steal_pointer(&note);
}

/* What it does to the lanes of the banner's finding, or NULL. */
static const char *part_in_kill(const View *view, const TraceIssue *issue) {
    if (!view->timeline.findings.count || !finding_may_have_reviver(view_finding(view)))
        return NULL;
    return view_is_reviver(view, issue)                               ? "turns them back on"
           : issue->position == view_finding(view)->producer.position ? view_finding(view)->finding->producer.note
                                                                      : NULL;
}

/* After all that the row holds. A finding's label takes its place. */
static void draw_note(const View *view, const TraceIssue *issue) {
    Canvas *canvas = view->canvas;
    const PlacedFinding *placed = timeline_finding_at(&view->timeline, issue);
    const bool is_last = issue->index + 1 == view->focus.wave->issue_count;
    const uint64_t lingers = is_last ? 0 : view_issue(view, issue->index + 1).stall_cycles[STALL_LINGER];
    const int end = view_x(view, MAX(issue_end(view->trace, issue) + lingers, flight_end(view, issue)));
    g_autofree char *note = change_of_lanes(view, issue) ?: unnamed_stall(view, issue);
    if (note && !part_in_kill(view, issue) && !(placed && placed->consumer.position == issue->position) &&
        end > canvas->clip.x && end + 2 * canvas->column + canvas_text_width(canvas, note) <= rect_right(canvas->clip))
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
        draw_no_code(view, y, issue->cycle);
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

/* After the bar; or else on the arrows that come to it; or else before they bend. With no room, the widest of those. */
static Rect place_label(const View *view, const TraceIssue *issue, int width) {
    const Canvas *canvas = view->canvas;
    const Rect bar = issue_rect(view, issue), plot = canvas->clip;
    int first_bend = bar.x, near_bend = plot.x - 2 * canvas->column, last_bend = rect_right(bar);
    for (size_t i = 0; i < view->timeline.findings.count; i++) {
        const PlacedFinding *placed = &view->timeline.findings.items[i];
        if (placed->consumer.position != issue->position || placed->producer.position == issue->position)
            continue;
        const int bend = hazard_arrow_x(canvas, issue_rect(view, &placed->producer));
        first_bend = MIN(first_bend, bend);
        near_bend = bend < bar.x ? MAX(near_bend, bend) : near_bend;
        last_bend = MAX(last_bend, bend);
    }
    const struct {
        int left, right;
    } gaps[] = {{last_bend + canvas->column, rect_right(plot)},
                {near_bend + 2 * canvas->column, bar.x - 3 * canvas->column},
                {plot.x, first_bend - canvas->column}};
    Rect box = {0, issue_y(view, issue->index), 0, canvas->row};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        const int room = MIN(gaps[i].right - gaps[i].left, width);
        if (room > box.width)
            box = (Rect){i ? gaps[i].right - room : gaps[i].left, box.y, room, box.height};
    }
    return box;
}

static void draw_label(const View *view, const TraceIssue *issue, Severity severity, const char *label) {
    Canvas *canvas = view->canvas;
    const int padding = canvas_pixels(canvas, canvas->column / 2);
    const Rect box = place_label(view, issue, canvas_text_width(canvas, label) + 2 * padding);
    if (!box.width || !rect_overlap(issue_rect(view, issue), canvas->clip).width)
        return;
    const Style *style = &palette.severities[severity];
    canvas->fill(canvas, box, &palette.severity_grounds[severity]);
    canvas_outline(canvas, box, style);
    canvas_text(canvas, (Point){box.x + padding, box.y}, rect_right(box),
                canvas_has_pixels(canvas) ? &palette.strong : style, label);
}

/* Of the findings that share a consumer, the first is the gravest, and its label is the row's. */
static void label_finding(const View *view, const TraceIssue *issue) {
    const PlacedFinding *placed = timeline_finding_at(&view->timeline, issue);
    if (!placed || placed->consumer.position != issue->position)
        return;
    g_autofree char *label = finding_label(placed->finding);
    draw_label(view, issue, placed->finding->severity, label);
}

static void label_part_in_kill(const View *view, const TraceIssue *issue) {
    const char *part = part_in_kill(view, issue);
    if (!part)
        return;
    g_autofree char *change = change_of_lanes(view, issue);
    g_autofree char *label = change ? g_strdup_printf("%s: %s", part, change) : g_strdup(part);
    draw_label(view, issue, view_finding(view)->finding->severity, label);
}

/* The fold's row has what the wave's own has in the squeeze, and names a reviver that it hides. */
static void draw_fold(const View *view) {
    const Focus *focus = &view->focus;
    draw_activity(view, view_selected_row(view), squeeze_in(view, view->canvas->clip), row_y(view, focus->fold.row));
    if (view->reviver.wave != focus->number || !focus_folds(focus, view->reviver.index))
        return;
    const TraceIssue reviver = trace_issue(view->trace, view->reviver);
    g_autoptr(GString) label = g_string_new(NULL);
    append_inst_position(label, view->trace->program, trace_op(view->trace, &reviver)->inst);
    g_string_append_printf(label, " %s", part_in_kill(view, &reviver));
    draw_label(view, &reviver, view_finding(view)->finding->severity, label->str);
}

/* A producer in another wave lies above the first row. */
static void draw_hazard(const View *view, const PlacedFinding *placed) {
    Rect producer = issue_rect(view, &placed->producer);
    if (placed->producer.wave != placed->consumer.wave)
        producer.y = view->panes.issues.y - 2 * view->canvas->row;
    if (placed->producer.position != placed->consumer.position)
        draw_hazard_arrow(view->canvas, producer, issue_rect(view, &placed->consumer), placed->finding);
}

/* Those that end in the rows, and then the banner's, so that it lies on top. */
static void draw_hazards(const View *view) {
    const uint64_t first = view_first_issue(view), end = view_issues_end(view);
    for (size_t i = 0; i < view->timeline.findings.count; i++) {
        const PlacedFinding *placed = &view->timeline.findings.items[i];
        const bool is_in_rows = placed->consumer.index >= first && placed->consumer.index < end &&
                                !focus_folds(&view->focus, placed->consumer.index);
        if (placed->consumer.wave == view->focus.number && is_in_rows && i != view->finding)
            draw_hazard(view, placed);
    }
    if (view->timeline.findings.count && view_finding(view)->consumer.wave == view->focus.number)
        draw_hazard(view, view_finding(view));
}

void draw_issues(const View *view) {
    const Rect pane = view->panes.issues;
    g_autofree TraceIssue *issues = g_new(TraceIssue, view->panes.issue_rows);
    size_t count = 0;
    for (uint64_t index = view_first_issue(view); index < view_issues_end(view); index++) {
        if (focus_folds(&view->focus, index))
            index = view->focus.fold.end - 1;
        else
            issues[count++] = view_issue(view, index);
    }
    begin_pane(view, pane, &palette.ground);
    for (size_t i = 0; i < count; i++)
        draw_name(view, &issues[i]);
    if (shows_fold(view))
        draw_fold_name(view);
    draw_pseudos(view, draw_pseudo_name);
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
    draw_pseudos(view, draw_pseudo);
    if (shows_fold(view))
        draw_fold(view);
    draw_hazards(view);
    for (size_t i = 0; i < count; i++) {
        label_finding(view, &issues[i]);
        label_part_in_kill(view, &issues[i]);
    }
    draw_scroll_mark(view, pane, view->first_row, view->panes.issue_rows, focus_row_count(&view->focus));
}
