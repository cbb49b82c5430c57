#include "viz/layout/layout.h"

#include "viz/layout/parts.h"

void layout_draw(View *view) {
    view_settle(view);
    draw_header(view);
    if (view->timeline.findings.count)
        draw_banner(view);
    draw_overview(view);
    draw_ruler(view);
    draw_launches(view);
    draw_waves(view);
    if (view->is_open) {
        draw_tracks(view);
        draw_issues(view);
    }
    draw_listing(view);
    draw_details(view);
    draw_legend(view);
    if (view->mode == VIEW_HELP)
        draw_help(view);
}
