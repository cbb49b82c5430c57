#include <inttypes.h>
#include <math.h>

#include "viz/view/controls.h"
#include "viz/view/search.h"

enum { PANS_IN_PLOT = 8, MOST_TYPED = 200 };

static double selected_cycle(const View *view) {
    return (double)view_issue(view, view->selected).cycle;
}

static void select_index(View *view, int64_t index) {
    view_select(view, (TraceSpot){view->focus.number, CLAMP(index, 0, (int64_t)view->focus.wave->issue_count - 1)});
}

static void step_wave(View *view, int rows) {
    view_select_at(view, view_selected_row(view) + rows, selected_cycle(view));
}

static void step(View *view, int rows) {
    if (view->is_open)
        select_index(view, (int64_t)view->selected + rows);
    else
        step_wave(view, rows);
}

static void step_page(View *view, int direction) {
    const int rows = direction * (view->is_open ? view->panes.issue_rows : view->panes.wave_rows);
    const int64_t target = (int64_t)view->selected + rows;
    if (!view->is_open) {
        step_wave(view, rows);
        return;
    }
    view_scroll_issues(view, rows);
    select_index(view, target);
}

static void go_to_end(View *view, int direction) {
    select_index(view, direction > 0 ? INT64_MAX : 0);
}

static void pan(View *view, int direction) {
    view_pan_by(view, direction * MAX(view->panes.plot_width / PANS_IN_PLOT, 1));
}

static void zoom(View *view, int direction) {
    const double selected = selected_cycle(view);
    view_zoom(view, exp2(-direction), view_shows(view, selected) ? selected : view->start + view_span(view) / 2);
}

static void fit_run(View *view, G_GNUC_UNUSED int direction) {
    view_fit_run(view);
}

static void fit_selection(View *view, G_GNUC_UNUSED int direction) {
    view_fit_selection(view);
}

static void open_or_close(View *view, G_GNUC_UNUSED int direction) {
    view_open(view, !view->is_open);
}

static void step_finding(View *view, int direction) {
    const size_t count = view->timeline.findings.count;
    if (count)
        view_show_finding(view, (view->finding + count + direction) % count);
    else
        view->notice = "there is no finding";
}

static void search_again(View *view, int direction) {
    if (!view->sought)
        view->notice = "nothing to look for yet: press /";
    else if (!view_search(view, direction))
        view->notice = "no wave issues such an instruction";
}

static void go_to_typed_cycle(View *view) {
    guint64 cycle;
    g_string_replace(view->typed, ",", "", 0);
    if (!g_ascii_string_to_unsigned(view->typed->str, 10, 0, view->timeline.end, &cycle, NULL)) {
        view->notice = "that is no cycle of this run";
        return;
    }
    const TraceWave *wave = view->focus.wave;
    int64_t row = view_selected_row(view);
    for (size_t other = 0; other < view->timeline.rows.count && (cycle < wave->start || cycle >= wave->end); other++) {
        wave = timeline_wave(&view->timeline, other);
        row = cycle >= wave->start && cycle < wave->end ? (int64_t)other : row;
    }
    view_unsqueeze(view);
    view_pan_to(view, (double)cycle - view_span(view) / 4);
    view_select_at(view, row, (double)cycle);
}

static void ask_for_text(View *view, G_GNUC_UNUSED int direction) {
    view->mode = VIEW_SEARCH;
}

static void ask_for_cycle(View *view, G_GNUC_UNUSED int direction) {
    view->mode = VIEW_GO_TO;
}

static void show_help(View *view, G_GNUC_UNUSED int direction) {
    view->mode = VIEW_HELP;
}

static void quit(View *view, G_GNUC_UNUSED int direction) {
    view->is_closed = true;
}

const Binding bindings[] = {
    {{'f', 'F'}, step_finding, "f  F", "next, previous finding"},
    {{KEY_DOWN, KEY_UP}, step, "↓  ↑", "next, previous instruction; wave, if none is open"},
    {{'j', 'k'}, step},
    {{KEY_PAGE_DOWN, KEY_PAGE_UP}, step_page, "PgDn  PgUp", "a page of them"},
    {{KEY_END, KEY_HOME}, go_to_end, "End  Home", "the wave's last, first instruction"},
    {{'w', 'W'}, step_wave, "w  W", "next, previous wave, at the same cycle"},
    {{KEY_ENTER}, open_or_close, "Enter", "open or close the wave"},
    {{KEY_RIGHT, KEY_LEFT}, pan, "→  ←", "pan"},
    {{'l', 'h'}, pan},
    {{'+', '-'}, zoom, "+  -", "zoom in, out"},
    {{'='}, zoom},
    {{'0'}, fit_run, "0", "show the whole run"},
    {{'z'}, fit_selection, "z", "zoom to the instructions around the selection"},
    {{'/'}, ask_for_text, "/", "search the instructions and labels"},
    {{'n', 'N'}, search_again, "n  N", "next, previous match"},
    {{'g'}, ask_for_cycle, "g", "go to a cycle"},
    {{'?'}, show_help, "?", "this help; any key closes it"},
    {{'q'}, quit, "q", "quit"},
    {.label = "click", .help = "select; in the listing, its next issue; in the overview, go there"},
    {.label = "click on a name", .help = "open or close that wave"},
    {.label = "double click", .help = "zoom to the instructions there"},
    {.label = "drag, Shift+wheel", .help = "pan"},
    {.label = "wheel", .help = "scroll; over the ruler, or with Ctrl, zoom"},
};
const size_t binding_count = G_N_ELEMENTS(bindings);

static void finish_typing(View *view, ViewMode mode) {
    if (mode == VIEW_GO_TO) {
        go_to_typed_cycle(view);
        return;
    }
    if (view->typed->len) {
        g_free(view->sought);
        view->sought = g_strdup(view->typed->str);
    }
    search_again(view, 1);
}

static void type_key(View *view, gunichar key) {
    GString *typed = view->typed;
    if (key == KEY_ENTER)
        finish_typing(view, view->mode);
    if (key == KEY_ENTER || key == KEY_ESCAPE) {
        view->mode = VIEW_BROWSE;
        g_string_truncate(typed, 0);
    } else if (key == KEY_BACKSPACE && typed->len) {
        g_string_truncate(typed, g_utf8_prev_char(typed->str + typed->len) - typed->str);
    } else if (g_unichar_validate(key) && typed->len < MOST_TYPED) {
        g_string_append_unichar(typed, key);
    }
}

void view_take_key(View *view, gunichar key) {
    if (view->mode == VIEW_HELP) {
        view->mode = VIEW_BROWSE;
    } else if (view->mode != VIEW_BROWSE) {
        type_key(view, key);
    } else {
        for (const Binding *binding = bindings; key && binding < bindings + binding_count; binding++)
            if (binding->keys[0] == key || binding->keys[1] == key)
                binding->act(view, binding->keys[0] == key ? 1 : -1);
    }
}

void view_take(View *view, const UserInput *input) {
    if (input->kind == INPUT_KEY || input->kind == INPUT_PRESS)
        view->notice = NULL;
    if (input->kind == INPUT_KEY)
        view_take_key(view, input->key);
    else if (input->kind == INPUT_CLOSE)
        quit(view, 1);
    else
        view_take_mouse(view, input);
}

char *view_title(const View *view) {
    static const char *const modes[] = {"", "help: ", "search: ", "go to: "};
    return g_strdup_printf("%s%s - wave %u, instruction %" PRIu64 " - cycles %.0f-%.0f - gcnsim", modes[view->mode],
                           view->inspection.text, view->focus.number, view->selected, view->start, view_end(view));
}
