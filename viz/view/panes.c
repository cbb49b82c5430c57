#include "viz/view/panes.h"

#include <string.h>

/* In characters. */
enum {
    WIDE_COLUMNS = 150,       /* from here on the listing and the details lie beside the plot */
    WIDE_PIXEL_COLUMNS = 120, /* sooner in pixels, where the plot needs fewer and a window has no rows to spare */
    SIDE_MOST_COLUMNS = 56,
    NAME_LEAST_COLUMNS = 30,
    NAME_MOST_COLUMNS = 52,
    LEGEND_GAP_COLUMNS = 2,
    LISTING_LEAST_ROWS = 16,
    DETAIL_ROWS_BESIDE = 14,
    DETAIL_ROWS_BELOW = 12,
    DETAIL_LEAST_ROWS = 5,
    PLOT_WANTED_ROWS = 16, /* of waves and instructions, for which the details below give way */
    WAVE_LEAST_ROWS = 4,
};

static Rect cut_top(Rect *rest, int height) {
    const Rect cut = {rest->x, rest->y, rest->width, MIN(height, rest->height)};
    rest->y += cut.height;
    rest->height -= cut.height;
    return cut;
}

static Rect cut_bottom(Rect *rest, int height) {
    height = MIN(height, rest->height);
    rest->height -= height;
    return (Rect){rest->x, rect_bottom(*rest), rest->width, height};
}

static Rect cut_right(Rect *rest, int width) {
    rest->width -= width;
    return (Rect){rect_right(*rest), rest->y, width, rest->height};
}

/* NULL for what does not occur. */
static const char *legend_name(const Timeline *timeline, unsigned entry) {
    if (entry < ACTIVITY_COUNT)
        return timeline->total.cycles[entry] ? activity_name(entry) : NULL;
    if (entry == LEGEND_FLIGHT)
        return "in flight";
    for (size_t i = 0; i < timeline->findings.count; i++)
        if (timeline->findings.items[i].finding->severity == entry - LEGEND_SEVERITY)
            return severity_names[entry - LEGEND_SEVERITY];
    return NULL;
}

/* Returns the number of rows. */
static int arrange_legend(LegendEntry *entries, const Timeline *timeline, int columns) {
    int column = 0, row = 0;
    for (unsigned i = 0; i < LEGEND_COUNT; i++) {
        const char *name = legend_name(timeline, i);
        if (!name)
            continue;
        const int width = SWATCH_COLUMNS + 1 + (int)strlen(name);
        if (column && column + width > columns) {
            column = 0;
            row++;
        }
        entries[i] = (LegendEntry){name, column, row};
        column += width + LEGEND_GAP_COLUMNS;
    }
    return row + 1;
}

static int track_count(const Focus *focus) {
    int count = 0;
    for (unsigned track = 0; track < TRACK_COUNT; track++)
        count += track_is_shown(focus, track);
    return count;
}

/* The instructions get most of the rows, and the waves those that they leave. */
static void share_rows(Panes *panes, const Canvas *canvas, Rect rest, const Timeline *timeline, const Focus *focus) {
    const int64_t rows = MAX(rest.height - panes->heading.height - panes->tracks.height, 0) / canvas->row;
    const int64_t share = MIN(MAX(rows / 4, WAVE_LEAST_ROWS), (rows + 2) / 3);
    const int64_t for_waves = MAX(share, rows - (int64_t)focus_row_count(focus));
    panes->waves = cut_top(&rest, MIN(for_waves, (int64_t)timeline->rows.count) * canvas->row);
    panes->heading = cut_top(&rest, panes->heading.height);
    panes->tracks = cut_top(&rest, panes->tracks.height);
    panes->issues = rest;
}

/* `room` is what they share with the waves and the instructions. */
static int details_height_below(const Canvas *canvas, int room, const Timeline *timeline, const Focus *focus) {
    const int wanted = (int)MIN(timeline->rows.count + focus_row_count(focus), PLOT_WANTED_ROWS);
    const int padding = canvas_pixels(canvas, DETAIL_PADDING), rows = MAX(room - padding, 0) / canvas->row;
    return padding + canvas->row * CLAMP(rows - wanted, MIN(DETAIL_LEAST_ROWS, rows / 2), DETAIL_ROWS_BELOW);
}

static int spare_in(Rect pane, uint64_t rows, int row_height) {
    return pane.height - (int)MIN(rows * row_height, (uint64_t)pane.height);
}

Panes panes_arrange(const Canvas *canvas, const Timeline *timeline, const Focus *focus, bool is_open) {
    const int row = canvas->row, columns = canvas->width / canvas->column, padding = canvas_pixels(canvas, 10);
    const bool is_wide = columns >= (canvas_has_pixels(canvas) ? WIDE_PIXEL_COLUMNS : WIDE_COLUMNS);
    Rect rest = {0, 0, canvas->width, canvas->height};
    Panes panes = {.height = canvas->height,
                   .margin = canvas_pixels(canvas, canvas->column),
                   .track_height = row + canvas_pixels(canvas, 4)};
    panes.header = cut_top(&rest, row + padding);
    panes.banner = cut_top(&rest, timeline->findings.count ? (columns >= WIDE_COLUMNS ? 2 : 3) * row + padding : 0);
    const int overview_height = row + canvas_pixels(canvas, row + 4), title_height = row + canvas_pixels(canvas, 8);
    const int legend_height =
        arrange_legend(panes.legend_entries, timeline, columns - 2) * row + MAX(padding, row - padding);
    if (is_open) {
        panes.heading.height = title_height;
        panes.tracks.height = track_count(focus) * panes.track_height + canvas_pixels(canvas, 4);
    }
    if (is_open && !is_wide) {
        const int fixed = overview_height + title_height + panes.heading.height + panes.tracks.height + legend_height;
        panes.details = cut_bottom(&rest, details_height_below(canvas, rest.height - fixed, timeline, focus));
    }
    panes.legend = cut_bottom(&rest, legend_height);
    if (is_wide) {
        panes.listing = cut_right(&rest, MIN(SIDE_MOST_COLUMNS, columns / 3) * canvas->column);
        panes.details = cut_bottom(&panes.listing, MIN(DETAIL_ROWS_BESIDE * row + padding, 3 * rest.height / 4));
    }
    const int spare_beside =
        is_wide ? spare_in(panes.listing, MIN(focus->listing.count, LISTING_LEAST_ROWS), row) : rest.height;

    const int names = CLAMP(ISSUE_INDENT_COLUMNS + timeline->longest_text + 2, NAME_LEAST_COLUMNS, NAME_MOST_COLUMNS);
    panes.plot_x = MIN(names, 2 * rest.width / canvas->column / 5) * canvas->column;
    panes.plot_width = MAX(rest.width - panes.plot_x - canvas->column, 1);
    panes.overview = cut_top(&rest, overview_height);
    panes.ruler = cut_top(&rest, title_height);
    if (is_open)
        share_rows(&panes, canvas, rest, timeline, focus);
    else
        panes.waves = rest;

    panes.wave_rows = panes.waves.height / row;
    panes.issue_rows = panes.issues.height / row;
    panes.listing_rows = panes.listing.height / row;
    const int spare = is_open ? spare_in(panes.issues, focus_row_count(focus), row)
                              : spare_in(panes.waves, timeline->rows.count, row);
    panes.spare_height = MIN(spare, spare_beside);
    return panes;
}
