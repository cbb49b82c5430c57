/* What surrounds the plot: the header, the banner of the finding, the legend and the help. */
#include "base/phrases.h"
#include "traces/timeline/names.h"
#include "viz/layout/parts.h"
#include "viz/view/controls.h"

enum { HELP_KEY_COLUMNS = 20, HELP_COLUMNS = 90 };

static void append_summary(GString *text, const View *view) {
    const Trace *trace = view->trace;
    g_string_append_printf(text, "  %s on %s, ", target_name(&trace->program->target), trace->machine);
    if (timeline_has_launches(&view->timeline)) {
        append_thousands(text, trace->jobs.count);
        g_string_append(text, " launches, ");
    }
    append_count(text, trace->cycles, "cycle");
    g_string_append(text, ", ");
    append_count(text, view->timeline.instructions, "instruction");
    g_string_append(text, ", ");
    append_count(text, trace->waves.count, "wave");
    g_string_append(text, ", ");
    const uint64_t findings = trace->findings.count + trace->findings_left_out;
    append_count(text, findings, "finding");
    if (view->timeline.findings.count < findings)
        g_string_append_printf(text, " (%" G_GUINT64_FORMAT " not shown)", findings - view->timeline.findings.count);
    g_string_append(text, trace->partial ? ", chosen workgroups only" : "");
    g_string_append(text, trace->stale ? ", stale values" : "");
    g_string_append(text, trace->steered ? ", branches steered by check" : "");
}

/* Returns the x at which they begin. */
static int draw_buttons(const View *view) {
    Canvas *canvas = view->canvas;
    Rect rect = {rect_right(view->panes.header)};
    for (size_t i = 0; view->is_window && i < button_count; i++) {
        rect = button_rect(view, i);
        canvas->fill(canvas, rect, &palette.button);
        canvas_text(canvas, (Point){rect.x + canvas->column, rect.y}, rect_right(rect), &palette.text,
                    buttons[i].label);
    }
    return rect.x;
}

void draw_header(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.header;
    begin_pane(view, pane, &palette.panel);
    const int right = draw_buttons(view) - view->panes.margin;
    Point corner = {view->panes.margin, pane.y + (pane.height - canvas->row) / 2};
    if (view->mode == VIEW_SEARCH || view->mode == VIEW_GO_TO) {
        corner.x = canvas_text(canvas, corner, right, &palette.accent,
                               view->mode == VIEW_SEARCH ? "search for: " : "go to cycle: ");
        canvas_printf(canvas, corner, right, &palette.strong, "%s▏", view->typed->str);
    } else if (view->notice) {
        canvas_text(canvas, corner, right, &palette.severities[SEVERITY_WARNING], view->notice);
    } else {
        g_autofree char *name = timeline_has_launches(&view->timeline) ? g_path_get_basename(view->trace->program->file)
                                                                       : job_name(view->trace, view->focus.job);
        g_autoptr(GString) summary = g_string_new(NULL);
        append_summary(summary, view);
        corner.x = canvas_text(canvas, corner, right / 3, &palette.strong, name);
        canvas_text(canvas, corner, right, &palette.faint, summary->str);
    }
}

/* Breaks lines at spaces. The last row is cut short. Returns the y below the text. */
static int draw_wrapped(Canvas *canvas, Rect area, Point corner, const Style *style, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        const bool has_next_row = corner.y + 2 * canvas->row <= rect_bottom(area);
        if (has_next_row && corner.x + canvas_text_width(canvas, *word) > rect_right(area))
            corner = (Point){area.x, corner.y + canvas->row};
        corner.x = canvas_text(canvas, corner, rect_right(area), style, *word) + canvas->column;
    }
    return corner.y + canvas->row;
}

static char *finding_remark(const Finding *finding) {
    GString *remark = g_string_new(finding->producer.text ? NULL : "at ");
    if (finding->producer.text) {
        append_position(remark, &finding->producer);
        g_string_append(remark, " → ");
    }
    append_position(remark, &finding->consumer);
    if (finding->first.count > 1) {
        g_string_append(remark, ", the first of ");
        append_count(remark, finding->first.count, "time");
    }
    g_autofree char *remedy = finding_remedy(finding);
    if (remedy)
        g_string_append_printf(remark, "; fix: %s", remedy);
    return g_string_free(remark, FALSE);
}

void draw_banner(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.banner;
    const Finding *finding = view_finding(view)->finding;
    const Style *style = &palette.severities[finding->severity];
    const int padding = canvas_pixels(canvas, 5), margin = view->panes.margin;
    Rect area = {margin, pane.y + padding, pane.width - 2 * margin, pane.height - 2 * padding - canvas->row};
    begin_pane(view, pane, &palette.severity_grounds[finding->severity]);
    const int x = canvas_printf(canvas, (Point){area.x, area.y}, rect_right(area), style,
                                "%s %zu/%zu: ", severity_names[finding->severity], view->finding + 1,
                                view->timeline.findings.count);
    g_autofree char *message = g_strdup_printf("%s [%s]", finding->message, finding->rule);
    const int y = draw_wrapped(canvas, area, (Point){x, area.y}, &palette.strong, message);
    g_autofree char *remark = finding_remark(finding);
    area.height += canvas->row;
    draw_wrapped(canvas, area, (Point){area.x, y}, &palette.text, remark);
}

static void draw_swatch(Canvas *canvas, Point corner, unsigned entry) {
    if (entry < ACTIVITY_COUNT) {
        draw_chip(canvas, (Point){corner.x + canvas->column, corner.y}, entry);
        return;
    }
    const Style *style =
        entry == LEGEND_FLIGHT ? &palette.results[PIPE_VMEM] : &palette.severities[entry - LEGEND_SEVERITY];
    const Point tail = {corner.x, corner.y + canvas->row / 2};
    canvas->arrow(canvas, (Point[]){tail, {tail.x + SWATCH_COLUMNS * canvas->column - 1, tail.y}}, 2, 2, style);
    if (entry == LEGEND_FLIGHT)
        canvas->fill(canvas, (Rect){tail.x, tail.y, 1, 1}, style);
}

void draw_legend(const View *view) {
    Canvas *canvas = view->canvas;
    const Rect pane = view->panes.legend;
    const int top = pane.y + MAX(canvas_pixels(canvas, 5), 1);
    begin_pane(view, pane, &palette.panel);
    canvas->fill(canvas, (Rect){pane.x, pane.y, pane.width, 1}, &palette.edge);
    for (unsigned i = 0; i < LEGEND_COUNT; i++) {
        const LegendEntry *entry = &view->panes.legend_entries[i];
        const Point corner = {view->panes.margin + entry->column * canvas->column, top + entry->row * canvas->row};
        if (!entry->name)
            continue;
        draw_swatch(canvas, corner, i);
        canvas_text(canvas, (Point){corner.x + (SWATCH_COLUMNS + 1) * canvas->column, corner.y}, pane.width,
                    &palette.text, entry->name);
    }
}

void draw_help(const View *view) {
    Canvas *canvas = view->canvas;
    int rows = 2;
    for (size_t i = 0; i < binding_count; i++)
        rows += bindings[i].label != NULL;
    const int width = HELP_COLUMNS * canvas->column, height = rows * canvas->row;
    const Rect box = {MAX((canvas->width - width) / 2, 0), MAX((canvas->height - height) / 2, 0), width, height};
    begin_pane(view, box, &palette.veil);
    canvas_outline(canvas, box, &palette.accent);
    Point corner = {box.x + 2 * canvas->column, box.y};
    for (const Binding *binding = bindings; binding < bindings + binding_count; binding++) {
        if (!binding->label)
            continue;
        corner.y += canvas->row;
        canvas_text(canvas, corner, rect_right(box), &palette.accent, binding->label);
        canvas_text(canvas, (Point){corner.x + HELP_KEY_COLUMNS * canvas->column, corner.y}, rect_right(box),
                    &palette.text, binding->help);
    }
}
