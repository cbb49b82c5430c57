/* The listing, and the details of the selected instruction. */
#include <inttypes.h>

#include "base/phrases.h"
#include "traces/timeline/names.h"
#include "viz/layout/parts.h"

enum { HEAT_COLUMNS = 3, PLACE_COLUMNS = 6, NAME_COLUMNS = 11, LANES_IN_GROUP = 16, HEAT_HEIGHT = 8 /* pixels */ };
enum { FULL_DETAIL_ROWS = 8 };

static const Finding *finding_on(const View *view, uint32_t op) {
    if (view->reviver.wave != TRACE_NONE && view->trace->waves.items[view->reviver.wave].job == view->focus.wave->job &&
        trace_issue(view->trace, view->reviver).op == op)
        return view_finding(view)->finding;
    for (size_t i = 0; i < view->timeline.findings.count; i++) {
        const PlacedFinding *placed = &view->timeline.findings.items[i];
        if (view->trace->waves.items[placed->consumer.wave].job == view->focus.wave->job &&
            (placed->consumer.op == op || placed->producer.op == op))
            return placed->finding;
    }
    return NULL;
}

/* The wave's time in the instruction as a bar, its line or else its address, and its text. */
static void draw_listed(const View *view, uint32_t op, Point corner, bool is_selected) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.listing;
    const Program *program = view->trace->program;
    const Inst *inst = view->focus.job->ops[op].inst;
    const OpUse *use = &view->focus.uses[op];
    const Finding *finding = finding_on(view, op);
    const int right = rect_right(pane) - view->panes.margin;
    if (is_selected) {
        canvas->fill(canvas, (Rect){pane.x, corner.y, pane.width, canvas->row}, &palette.selection);
        canvas->glyph(canvas, (Point){corner.x + (HEAT_COLUMNS + PLACE_COLUMNS) * canvas->column, corner.y}, U'►',
                      &palette.accent);
    }
    const double heat = (double)use->cycles / (double)MAX(view->focus.most_cycles, 1);
    canvas->fill(canvas,
                 (Rect){corner.x, corner.y + (canvas->row - HEAT_HEIGHT) / 2,
                        (int)(heat * HEAT_COLUMNS * canvas->column + 0.5), HEAT_HEIGHT},
                 &palette.heat);
    corner.x += HEAT_COLUMNS * canvas->column;
    const uint32_t line = program_line(program, inst->address);
    corner.x = canvas_printf(canvas, corner, right, &palette.faint, line ? "%*" PRIu64 : "%*" PRIx64, PLACE_COLUMNS - 1,
                             line ? line : inst->address);
    const Style *style = finding       ? &palette.severities[finding->severity]
                         : is_selected ? &palette.strong
                         : use->issues ? &palette.text
                                       : &palette.faint;
    g_autofree char *text = op_text(view->trace, &view->focus.job->ops[op]);
    canvas_text(canvas, (Point){corner.x + 3 * canvas->column, corner.y}, right, style, text);
}

static void draw_listed_pseudo(const View *view, uint32_t line, Point corner) {
    g_autofree char *text = pseudo_text(view->trace, line);
    canvas_printf(view->canvas, corner, rect_right(view->panes.listing) - view->panes.margin, &palette.faint,
                  "%*u   %s", HEAT_COLUMNS + PLACE_COLUMNS - 1, line, text);
}

void draw_listing(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.listing;
    const Focus *focus = &view->focus;
    const uint32_t selected = view_issue(view, view->selected).op;
    begin_pane(view, pane, &palette.panel);
    for (int i = 0; i < view->panes.listing_rows && (size_t)view->first_line + i < focus->listing.count; i++) {
        const ListingRow *row = &focus->listing.items[view->first_line + i];
        const Point corner = {pane.x + canvas->column, pane.y + i * canvas->row};
        if (row->label)
            canvas_printf(canvas, corner, rect_right(pane), &palette.accent, "%s:", row->label);
        else if (row->pseudo)
            draw_listed_pseudo(view, row->pseudo, corner);
        else
            draw_listed(view, row->op, corner, row->op == selected);
    }
    draw_scroll_mark(view, pane, view->first_line, view->panes.listing_rows, focus->listing.count);
}

/* The finding that the selected instruction is the consumer or the reviver of, if it is about some lanes only; or NULL.
 */
static const Finding *finding_in_lanes(const View *view) {
    const TraceIssue issue = view_issue(view, view->selected);
    if (view_is_reviver(view, &issue))
        return view_finding(view)->finding;
    const PlacedFinding *placed = timeline_finding_at(&view->timeline, &issue);
    return placed && placed->consumer.position == issue.position && placed->finding->first.lanes != ALL_LANES
               ? placed->finding
               : NULL;
}

/* Short details leave their rows to the registers, which no other pane shows. */
static bool has_short_details(const View *view) {
    return view->panes.details.height < FULL_DETAIL_ROWS * view->canvas->row;
}

/* In words, and below them as a cell for each lane where there is room. Returns the next row's y. */
static int draw_exec(const View *view, Point corner, int right) {
    Canvas *canvas = view->canvas;
    const LaneMask exec = view->inspection.exec;
    g_autoptr(GString) lanes = g_string_new(NULL);
    append_lanes(lanes, exec);
    canvas_text(canvas, corner, right, &palette.faint, "exec");
    corner.x += NAME_COLUMNS * canvas->column;
    canvas_text(canvas, corner, right, &palette.text, lanes->str);
    corner.y += canvas->row;
    if (has_short_details(view))
        return corner.y;

    const int gap = canvas_pixels(canvas, 1), inset = canvas_pixels(canvas, 3);
    const int pitch = MIN((right - corner.x) / (WAVE_LANES + WAVE_LANES / LANES_IN_GROUP), canvas->column);
    const Finding *finding = finding_in_lanes(view);
    FOR_EACH_LANE (lane) {
        const Rect cell = {corner.x + (lane + lane / LANES_IN_GROUP) * pitch, corner.y + inset, pitch - gap,
                           canvas->row - 2 * inset};
        canvas->fill(canvas, cell,
                     finding && finding->first.lanes >> lane & 1 ? &palette.severities[finding->severity]
                     : exec >> lane & 1                          ? &palette.lane_on
                                                                 : &palette.lane_off);
    }
    return corner.y + (pitch > gap ? canvas->row : 0);
}

static void draw_detail(const View *view, const Detail *detail, Point corner, int right) {
    Canvas *canvas = view->canvas;
    const bool is_written = detail->kind == DETAIL_AFTER;
    const bool is_warning = detail->kind == DETAIL_DOUBT || detail->kind == DETAIL_ENCOUNTER;
    const Style *style = is_written   ? &palette.written
                         : is_warning ? &palette.severities[SEVERITY_WARNING]
                                      : &palette.text;
    const int x = canvas_printf(canvas, corner, right, detail->kind == DETAIL_TIMING ? &palette.faint : style,
                                "%-*s %s", NAME_COLUMNS - 3, detail->name, is_written ? "← " : "  ");
    canvas_text(canvas, (Point){x, corner.y}, right, style, detail->text);
}

/* As many as there is room for. The last row ends with the number of the rest. */
static void draw_registers(const View *view, size_t first, Point corner, int right) {
    Canvas *canvas = view->canvas;
    const Inspection *inspection = &view->inspection;
    g_autoptr(GPtrArray) details = g_ptr_array_new();
    for (size_t i = first; i < inspection->details.count; i++)
        if (inspection->details.items[i].kind != DETAIL_ENCOUNTER || !has_short_details(view))
            g_ptr_array_add(details, &inspection->details.items[i]);
    const unsigned rows = MIN(MAX(rect_bottom(view->panes.details) - corner.y, 0) / canvas->row, (int)details->len);
    for (unsigned i = 0; i < rows; i++, corner.y += canvas->row) {
        if (i + 1 == rows && rows < details->len) {
            g_autofree char *rest = g_strdup_printf(" and %u more", details->len - rows);
            right -= canvas_text_width(canvas, rest);
            canvas_text(canvas, (Point){right, corner.y}, G_MAXINT, &palette.faint, rest);
        }
        draw_detail(view, details->pdata[i], corner, right);
    }
}

void draw_details(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.details;
    const Inspection *inspection = &view->inspection;
    const int right = rect_right(pane) - view->panes.margin;
    Point corner = {pane.x + (pane.x ? canvas->column : view->panes.margin),
                    pane.y + MAX(canvas_pixels(canvas, DETAIL_PADDING), 1)};
    begin_pane(view, pane, &palette.panel);
    canvas->fill(canvas, (Rect){pane.x, pane.y, pane.width, 1}, &palette.edge);
    canvas_text(canvas, corner, right, &palette.strong, inspection->text);
    corner.y += canvas->row;
    size_t i = 0;
    for (; i < inspection->details.count && inspection->details.items[i].kind == DETAIL_TIMING; i++) {
        if (has_short_details(view))
            continue;
        draw_detail(view, &inspection->details.items[i], corner, right);
        corner.y += canvas->row;
    }
    if (inspection->awaits_registers)
        canvas_text(canvas, corner, right, &palette.faint, "replaying up to here for the registers…");
    if (inspection->has_exec)
        corner.y = draw_exec(view, corner, right);
    draw_registers(view, i, corner, right);
}
