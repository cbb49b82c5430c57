#include "viz/present.h"

#include "viz/canvas/characters.h"
#include "viz/layout/layout.h"
#include "viz/screen/screen.h"
#include "viz/view/controls.h"

static const Point TEXT_SIZE = {120, 72}, PICTURE_SIZE = {1600, 960};

static Point size_of(const Presentation *presentation, Point otherwise) {
    return (Point){presentation->width ?: otherwise.x, presentation->height ?: otherwise.y};
}

/* Starts the view on a canvas, and returns the height that the canvas should end up with. */
static int start_still(View *view, Canvas *canvas, const Presentation *presentation) {
    view_start(view, canvas, presentation->excerpt, !presentation->overview);
    return canvas->height - (presentation->height ? 0 : view->panes.spare_height);
}

char *present_text(const Presentation *presentation, bool coloured) {
    const Point size = size_of(presentation, TEXT_SIZE);
    g_autoptr(View) view = view_create(presentation->trace, presentation->excerpt);
    Canvas *canvas = characters_create();
    characters_resize(canvas, size.x, size.y);
    characters_resize(canvas, size.x, start_still(view, canvas, presentation));
    layout_draw(view);
    char *text = characters_to_text(canvas, coloured);
    characters_destroy(canvas);
    return text;
}

static bool draw_png(const Presentation *presentation, const Screen *screen, Canvas *canvas, const char *path,
                     Diag *diag) {
    const Point size = size_of(presentation, PICTURE_SIZE);
    g_autoptr(View) view = view_create(presentation->trace, presentation->excerpt);
    if (!screen->resize(canvas, size.x, size.y, diag) ||
        !screen->resize(canvas, size.x, start_still(view, canvas, presentation), diag))
        return false;
    layout_draw(view);
    return screen->save_png(canvas, path, diag);
}

/* Input that has piled up is taken before the next frame, so that a slow frame never leaves the window behind. */
static bool take_input(View *view, const Screen *screen, Diag *diag) {
    bool has_changed = false;
    do {
        if (view_has_more_to_replay(view) && !screen->has_input()) {
            has_changed |= view_replay_on(view);
            continue;
        }
        UserInput input;
        if (!screen->wait(view->canvas, &input, diag))
            return false;
        view_take(view, &input);
        has_changed |= input.kind != INPUT_NONE;
    } while (!view->is_closed && (!has_changed || screen->has_input()));
    return true;
}

static bool run_window(const Presentation *presentation, const Screen *screen, Canvas *canvas, Diag *diag) {
    const Point size = size_of(presentation, PICTURE_SIZE);
    if (!screen->open_window(canvas, size.x, size.y, diag))
        return false;
    g_autoptr(View) view = view_create(presentation->trace, presentation->excerpt);
    view->is_window = true;
    view_start(view, canvas, presentation->excerpt, !presentation->overview);
    while (!view->is_closed) {
        layout_draw(view);
        g_autofree char *title = view_title(view);
        if (!screen->present(canvas, title, diag) || !take_input(view, screen, diag))
            return false;
    }
    return true;
}

bool present_pixels(const Presentation *presentation, const char *path, Diag *diag) {
    const Screen *screen = screen_load(diag);
    Canvas *canvas = screen ? screen->create(diag) : NULL;
    if (!canvas)
        return false;
    const bool ok =
        path ? draw_png(presentation, screen, canvas, path, diag) : run_window(presentation, screen, canvas, diag);
    screen->destroy(canvas);
    return ok;
}
