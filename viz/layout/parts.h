/* The parts of the layout, and the shapes that they share. Each part sets the canvas's clip as it needs. */
#pragma once

#include "viz/layout/palette.h"
#include "viz/view/view.h"

void draw_header(const View *view);
void draw_banner(const View *view);
void draw_legend(const View *view);
void draw_help(const View *view);
void draw_overview(const View *view);
void draw_ruler(const View *view);
void draw_launches(const View *view);
void draw_waves(const View *view);
void draw_tracks(const View *view);
void draw_issues(const View *view);
void draw_listing(const View *view);
void draw_details(const View *view);

/* Clips to the pane, and fills it. */
void begin_pane(const View *view, Rect pane, const Style *ground);

/* The ruler's lines, the squeeze and the starts of launches, down through a pane. Clips to the pane's plot. */
void draw_grid(const View *view, Rect pane);

Rect squeeze_in(const View *view, Rect pane);

/* What the wave of a row does in the cycles of `area`, which have one scale. */
void draw_activity(const View *view, int64_t row, Rect area, int y);

/* Shows which part of a list is in sight, at the pane's right edge. */
void draw_scroll_mark(const View *view, Rect pane, int64_t first, int rows, uint64_t count);

/* Where those cycles lie in the row that starts at `y`. It is at least a unit wide. */
Rect bar_rect(const View *view, int y, uint64_t from, uint64_t to);

/* A unit's bar has its letter, and a stall's its cause and length, where there is room. */
void draw_bar(const View *view, int y, uint64_t from, uint64_t to, unsigned activity);

/* The activity's letter on its colour, in the place of one character. */
void draw_chip(Canvas *canvas, Point corner, unsigned activity);

/* The activities one above another, `whole` cycles to the area's height. A terminal shows the commonest. */
void draw_stack(Canvas *canvas, Rect area, const Tally *tally, uint64_t whole);

/* From a point, up or down to the bar's row and then on to the bar. */
void draw_arrow(Canvas *canvas, Point from, Rect bar, int weight, const Style *style);

/* Where a finding's arrow leaves its producer's bar, and so where it bends. */
int hazard_arrow_x(const Canvas *canvas, Rect producer);

/* From one bar to another, in the colour of the finding. */
void draw_hazard_arrow(Canvas *canvas, Rect producer, Rect consumer, const Finding *finding);
