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
    PLOT_LEAST_ROWS = 5,   /* likewise, for which whole panes give way */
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
    const int64_t share = MIN(MAX(rows / 4, WAVE_LEAST_ROWS), (rows + 1) / 3);
    const int64_t for_waves = MAX(share, rows - (int64_t)focus_row_count(focus));
    panes->waves = cut_top(&rest, MIN(for_waves, (int64_t)timeline->rows.count) * canvas->row);
    panes->heading = cut_top(&rest, panes->heading.height);
    panes->tracks = cut_top(&rest, panes->tracks.height);
    panes->issues = rest;
}

/* All of `height` if there is room for it, or else nothing. */
static int claim(int *room, int height) {
    height = height <= *room ? height : 0;
    *room -= height;
    return height;
}

/* Gives their heights to the panes that share `height` with `rows` of waves and instructions. Those that come last here
 * are the first to be left out. */
static void share_height(Panes *panes, const Canvas *canvas, int height, uint64_t rows) {
    const int least = (int)MIN(rows, PLOT_LEAST_ROWS), wanted = (int)MIN(rows, PLOT_WANTED_ROWS);
    int room = height - least * canvas->row;
    Rect *const by_worth[] = {&panes->launches, &panes->heading, &panes->overview,
                              &panes->tracks,   &panes->details, &panes->legend};
    for (size_t i = 0; i < G_N_ELEMENTS(by_worth); i++)
        by_worth[i]->height = claim(&room, by_worth[i]->height);
    if (panes->details.height)
        panes->details.height +=
            canvas->row * CLAMP(room / canvas->row - (wanted - least), 0, DETAIL_ROWS_BELOW - DETAIL_LEAST_ROWS);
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
    panes.overview.height = row + canvas_pixels(canvas, row + 4);
    panes.ruler.height = row + canvas_pixels(canvas, 8);
    panes.launches.height = timeline_has_launches(timeline) ? row + canvas_pixels(canvas, 4) : 0;
    panes.legend.height =
        arrange_legend(panes.legend_entries, timeline, columns - 2) * row + MAX(padding, row - padding);
    if (is_open) {
        panes.heading.height = panes.ruler.height;
        panes.tracks.height = track_count(focus) * panes.track_height + canvas_pixels(canvas, 4);
        panes.details.height = is_wide ? 0 : DETAIL_LEAST_ROWS * row + canvas_pixels(canvas, DETAIL_PADDING);
    }
    share_height(&panes, canvas, rest.height - panes.ruler.height,
                 timeline->rows.count + (is_open ? focus_row_count(focus) : 0));
    panes.details = cut_bottom(&rest, panes.details.height);
    panes.legend = cut_bottom(&rest, panes.legend.height);
    if (is_wide) {
        panes.listing = cut_right(&rest, MIN(SIDE_MOST_COLUMNS, columns / 3) * canvas->column);
        panes.details = cut_bottom(&panes.listing, MIN(DETAIL_ROWS_BESIDE * row + padding, 3 * rest.height / 4));
    }
    const int spare_beside =
        is_wide ? spare_in(panes.listing, MIN(focus->listing.count, LISTING_LEAST_ROWS), row) : rest.height;

    /* A wave's name with its launch and its workgroup is as wide as any. */
    const int least_names = timeline_has_launches(timeline) ? NAME_MOST_COLUMNS : NAME_LEAST_COLUMNS;
    const int names = CLAMP(ISSUE_INDENT_COLUMNS + timeline->longest_text + 2, least_names, NAME_MOST_COLUMNS);
    panes.plot_x = MIN(names, 2 * rest.width / canvas->column / 5) * canvas->column;
    panes.plot_width = MAX(rest.width - panes.plot_x - canvas->column, 1);
    panes.overview = cut_top(&rest, panes.overview.height);
    panes.ruler = cut_top(&rest, panes.ruler.height);
    panes.launches = cut_top(&rest, panes.launches.height);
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
