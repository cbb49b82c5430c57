/* Where each part of the timeline lies on a canvas. */
#pragma once

#include "viz/canvas/canvas.h"
#include "viz/model/focus.h"
#include "viz/model/timeline.h"

enum { ISSUE_INDENT_COLUMNS = 4, SWATCH_COLUMNS = 2, DETAIL_PADDING = 6 /* pixels */ };

/* The legend has the activities that occur, a line in flight, and the severities that occur. */
enum { LEGEND_FLIGHT = ACTIVITY_COUNT, LEGEND_SEVERITY, LEGEND_COUNT = LEGEND_SEVERITY + SEVERITY_NOTE + 1 };

typedef struct LegendEntry {
    const char *name; /* NULL if it is left out */
    int column, row;
} LegendEntry;

/* A pane that is not shown has no height. From `overview` to `issues` each has names at the left, and then the plot. */
typedef struct Panes {
    Rect header, banner, overview, ruler, launches, waves, heading, tracks, issues, legend, listing, details;
    LegendEntry legend_entries[LEGEND_COUNT];
    int height; /* of the canvas */
    int margin; /* between a pane's edge and its text */
    int plot_x, plot_width;
    int track_height;
    int wave_rows, issue_rows, listing_rows; /* how many there is room for */
    int spare_height;                        /* that the canvas could lose with nothing hidden */
} Panes;

Panes panes_arrange(const Canvas *canvas, const Timeline *timeline, const Focus *focus, bool is_open);

static inline Rect panes_plot(const Panes *panes, Rect pane) {
    return (Rect){panes->plot_x, pane.y, panes->plot_width, pane.height};
}

/* A counter that the wave never raises has no track. */
static inline bool track_is_shown(const Focus *focus, unsigned track) {
    return focus->tracks[track].peak || track == TRACK_LANES;
}
