/* Which part of a trace is on the canvas, and the moves that change it. One instruction is always selected. */
#pragma once

#include "viz/model/inspection.h"
#include "viz/view/panes.h"

typedef enum ViewMode { VIEW_BROWSE, VIEW_HELP, VIEW_SEARCH, VIEW_GO_TO } ViewMode;

typedef struct Pointer {
    bool is_down, has_moved;
    Point pressed, last;
} Pointer;

/* Cycles that are drawn in a narrow band, so that both ends of a long finding are in sight. The instructions that issue
 * in them are the focus's fold. All zero is none. */
typedef struct Squeeze {
    uint64_t from, to;
    int width;
} Squeeze;

typedef struct View {
    const Trace *trace;
    Timeline timeline;
    Replay *replay;    /* NULL if the run's memory cannot be had */
    uint64_t replayed; /* the position that view_replay_on has come to */
    Canvas *canvas;
    Panes panes;

    double start, scale; /* the cycle at the plot's left edge; cycles for each unit of the canvas */
    Squeeze squeeze;     /* until the scale is next set, or something in it is selected */
    int64_t first_wave, first_row, first_line; /* the top rows of the three lists */

    Focus focus; /* the selected wave */
    bool is_open;
    uint64_t selected;     /* among its issues */
    Inspection inspection; /* of the selection, after view_settle */
    size_t finding;        /* into timeline.findings, if there are any */
    TraceSpot reviver;     /* of that finding's lanes, after view_settle; its wave is TRACE_NONE if none is known */
    bool awaits_reviver;

    bool is_window; /* so it has buttons, and takes input */
    ViewMode mode;
    GString *typed;
    char *sought;
    const char *notice; /* why the last input did nothing, or NULL */
    Pointer pointer;
    bool is_closed;
} View;

/* Borrows `trace`. The excerpt must have a wave. */
View *view_create(const Trace *trace, const Excerpt *excerpt);
void view_destroy(View *view); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_destroy)

/* Borrows `canvas`, and shows the first of the gravest findings, or else the first instructions. Cycles in `excerpt`
 * fix the plot's. With `is_open` false it shows only the waves, over the whole run. */
void view_start(View *view, Canvas *canvas, const Excerpt *excerpt, bool is_open);

/* Follows the canvas's size and the selection. It comes before each drawing. A window does without the registers and
 * the reviver where they lie far beyond `replayed`, so that no frame waits for the replay. */
void view_settle(View *view);

/* While a window has no input it replays the run, a moment at a time. True once something that it lacked can be had. */
bool view_replay_on(View *view);

static inline bool view_has_more_to_replay(const View *view) {
    return view->replay && view->replayed < view->trace->issue_count;
}

/* Selects an instruction, and scrolls as little as brings it into sight. */
void view_select(View *view, TraceSpot spot);

/* The same for what the wave of a row is issuing, or waiting to issue, at `cycle`. */
void view_select_at(View *view, int64_t row, double cycle);

void view_show_finding(View *view, size_t index);
void view_open(View *view, bool is_open);

/* Gives the squeezed cycles and their instructions their room again. The selection stays where it is on the canvas. */
void view_unsqueeze(View *view);

void view_fit_run(View *view);
void view_fit_selection(View *view); /* opens the wave, and zooms to the instructions close to the selection */
void view_zoom(View *view, double factor, double at); /* a factor above 1 shows more; the cycle `at` stays in place */
void view_pan_to(View *view, double start);           /* the instructions scroll along, and waves that end */
void view_pan_by(View *view, int distance);           /* in units of the canvas */
void view_scroll_issues(View *view, int64_t rows);    /* the plot pans along */
void view_scroll_waves(View *view, int64_t rows);
void view_scroll_listing(View *view, int64_t rows);

/* The cycles that the plot holds with no squeeze. */
static inline double view_span(const View *view) {
    return view->scale * view->panes.plot_width;
}

/* The scale of the overview, and of the plot when the whole run is in sight. */
double view_whole_scale(const View *view);

double view_cycle_at(const View *view, int x);

/* The cycle at the plot's right edge. */
static inline double view_end(const View *view) {
    return view_cycle_at(view, view->panes.plot_x + view->panes.plot_width);
}

static inline bool view_shows(const View *view, double cycle) {
    return cycle >= view->start && cycle <= view_end(view);
}

/* A cycle that is far out of sight gives a place that is just out of sight. */
int view_x(const View *view, uint64_t cycle);

/* The issues whose rows are in sight are those from the first and before the end, but for the fold. */
static inline uint64_t view_first_issue(const View *view) {
    return focus_issue_in(&view->focus, view->first_row);
}

static inline uint64_t view_issues_end(const View *view) {
    return MIN(focus_issue_in(&view->focus, view->first_row + view->panes.issue_rows), view->focus.wave->issue_count);
}

/* The one in the banner. There must be a finding. */
static inline const PlacedFinding *view_finding(const View *view) {
    return &view->timeline.findings.items[view->finding];
}

static inline bool view_is_reviver(const View *view, const TraceIssue *issue) {
    return issue->wave == view->reviver.wave && issue->index == view->reviver.index;
}

static inline TraceIssue view_issue(const View *view, uint64_t index) {
    return trace_issue(view->trace, (TraceSpot){view->focus.number, index});
}

static inline int64_t view_selected_row(const View *view) {
    return view->timeline.row_of[view->focus.number];
}
