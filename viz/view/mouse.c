#include <math.h>

#include "viz/view/controls.h"
#include "viz/view/search.h"

enum { WHEEL_ROWS = 3, WHEEL_COLUMNS = 8, NOTCHES_TO_DOUBLE = 2, CLICK_SLACK = 4 /* pixels */ };

const Button buttons[] = {
    {"?", '?'}, {"search", '/'}, {"all", '0'}, {"+", '+'}, {"-", '-'}, {"finding ►", 'f'}, {"◄", 'F'},
};
const size_t button_count = G_N_ELEMENTS(buttons);

Rect button_rect(const View *view, size_t index) {
    const Canvas *canvas = view->canvas;
    const Rect header = view->panes.header;
    Rect rect = {rect_right(header), header.y + (header.height - canvas->row) / 2, 0, canvas->row};
    for (size_t i = 0; i <= index; i++) {
        rect.width = canvas_text_width(canvas, buttons[i].label) + 2 * canvas->column;
        rect.x -= rect.width + canvas->column;
    }
    return rect;
}

static int64_t row_in(const View *view, Rect pane, int64_t first, Point at) {
    return first + (at.y - pane.y) / view->canvas->row;
}

static void go_to_overview(View *view, int x) {
    view_pan_to(view, (x - view->panes.plot_x) * view_whole_scale(view) - view_span(view) / 2);
}

static void click_wave(View *view, Point at, bool twice) {
    const int64_t row = row_in(view, view->panes.waves, view->first_wave, at);
    if (row >= (int64_t)view->timeline.rows.count)
        return;
    if (at.x >= view->panes.plot_x) {
        const int64_t first_wave = view->first_wave;
        view_select_at(view, row, view_cycle_at(view, at.x));
        view->first_wave = first_wave; /* the row stays under the pointer, for a second click */
        if (twice)
            view_fit_selection(view);
    } else if (!twice) {
        const bool closes = view->is_open && row == view_selected_row(view);
        view_select_at(view, row, (double)view_issue(view, view->selected).cycle);
        view_open(view, !closes);
    }
}

static void click_issue(View *view, Point at, bool twice) {
    const int64_t first = view->first_row, row = row_in(view, view->panes.issues, first, at);
    if (row >= (int64_t)focus_row_count(&view->focus))
        return;
    view_select(view, (TraceSpot){view->focus.number, focus_issue_in(&view->focus, row)});
    view->first_row = first;
    if (twice)
        view_fit_selection(view);
}

static void click_listing(View *view, Point at) {
    const int64_t first = view->first_line, row = row_in(view, view->panes.listing, first, at);
    if (row >= (int64_t)view->focus.listing.count)
        return;
    if (!view_seek_op(view, view->focus.listing.items[row].op))
        view->notice = "no wave issues that instruction";
    view->first_line = first;
}

static void click(View *view, Point at, bool twice) {
    const Panes *panes = &view->panes;
    if (view->mode != VIEW_BROWSE) {
        view_take_key(view, KEY_ESCAPE);
        return;
    }
    for (size_t i = 0; i < button_count; i++)
        if (rect_has(button_rect(view, i), at))
            view_take_key(view, buttons[i].key);
    if (rect_has(panes->banner, at))
        view_show_finding(view, view->finding);
    else if (rect_has(panes_plot(panes, panes->overview), at))
        go_to_overview(view, at.x);
    else if (rect_has(panes->waves, at))
        click_wave(view, at, twice);
    else if (rect_has(panes->heading, at))
        view_open(view, false);
    else if (rect_has(panes_plot(panes, panes->tracks), at))
        view_select_at(view, view_selected_row(view), view_cycle_at(view, at.x));
    else if (rect_has(panes->issues, at))
        click_issue(view, at, twice);
    else if (rect_has(panes->listing, at))
        click_listing(view, at);
}

static void drag(View *view, Point to) {
    const Point from = view->pointer.last, pressed = view->pointer.pressed;
    view->pointer.has_moved |= ABS(to.x - pressed.x) > CLICK_SLACK || ABS(to.y - pressed.y) > CLICK_SLACK;
    if (!view->pointer.is_down || !view->pointer.has_moved)
        return;
    view->pointer.last = to;
    if (rect_has(view->panes.overview, pressed))
        go_to_overview(view, to.x);
    else
        view_pan_by(view, from.x - to.x);
    if (rect_has(view->panes.waves, pressed))
        view_scroll_waves(view, from.y / view->canvas->row - to.y / view->canvas->row);
}

static void turn_wheel(View *view, const UserInput *input) {
    const Panes *panes = &view->panes;
    const int across = input->wheel.x + (input->shift ? input->wheel.y : 0), down = input->shift ? 0 : input->wheel.y;
    const int x = CLAMP(input->at.x, panes->plot_x, panes->plot_x + panes->plot_width);
    if (across)
        view_pan_by(view, across * WHEEL_COLUMNS * view->canvas->column);
    else if (input->control || rect_has(panes->ruler, input->at) || rect_has(panes->overview, input->at))
        view_zoom(view, exp2((double)down / NOTCHES_TO_DOUBLE), view_cycle_at(view, x));
    else if (rect_has(panes->waves, input->at))
        view_scroll_waves(view, down * WHEEL_ROWS);
    else if (rect_has(panes->listing, input->at))
        view_scroll_listing(view, down * WHEEL_ROWS);
    else if (rect_has(panes->issues, input->at))
        view_scroll_issues(view, down * WHEEL_ROWS);
}

void view_take_mouse(View *view, const UserInput *input) {
    switch (input->kind) {
    case INPUT_PRESS: view->pointer = (Pointer){.is_down = true, .pressed = input->at, .last = input->at}; break;
    case INPUT_DRAG: drag(view, input->at); break;
    case INPUT_RELEASE:
        if (view->pointer.is_down && !view->pointer.has_moved)
            click(view, input->at, input->double_click);
        view->pointer.is_down = false;
        break;
    case INPUT_WHEEL: turn_wheel(view, input); break;
    default: break;
    }
}
