#include "viz/canvas/characters.h"

typedef struct Cell {
    gunichar character; /* 0 if blank */
    const char *sgr;
} Cell;

typedef struct Characters {
    Canvas canvas;
    Cell *cells;
} Characters;

static void put(Canvas *canvas, Point at, gunichar character, const Style *style) {
    if (rect_has(canvas->clip, at))
        ((Characters *)canvas)->cells[at.y * canvas->width + at.x] =
            character == ' ' ? (Cell){0} : (Cell){character, style->sgr};
}

static void fill_with(Canvas *canvas, Rect area, gunichar character, const Style *style) {
    area = rect_overlap(area, canvas->clip);
    for (int y = area.y; y < rect_bottom(area); y++)
        for (int x = area.x; x < rect_right(area); x++)
            put(canvas, (Point){x, y}, character, style);
}

static void fill(Canvas *canvas, Rect area, const Style *style) {
    if (style->mark)
        fill_with(canvas, area, style->mark, style);
}

static gunichar corner_between(Point in, Point out) {
    const bool opens_up = in.y > 0 || out.y < 0, opens_right = in.x < 0 || out.x > 0;
    return U"┐┌┘└"[2 * opens_up + opens_right];
}

static void arrow(Canvas *canvas, const Point *points, unsigned count, G_GNUC_UNUSED int weight, const Style *style) {
    Point heading = {0};
    for (unsigned i = 1; i < count; i++) {
        const Point before = heading;
        heading = point_heading(points[i - 1], points[i]);
        fill_with(canvas, rect_between(points[i - 1], points[i]), heading.x ? U'─' : U'│', style);
        if (i > 1)
            put(canvas, points[i - 1], corner_between(before, heading), style);
    }
    put(canvas, points[count - 1], heading.x ? U"◄►"[heading.x > 0] : U"▲▼"[heading.y > 0], style);
}

Canvas *characters_create(void) {
    Characters *characters = g_new0(Characters, 1);
    characters->canvas = (Canvas){.column = 1, .row = 1, .fill = fill, .glyph = put, .arrow = arrow};
    return &characters->canvas;
}

void characters_destroy(Canvas *canvas) {
    g_free(((Characters *)canvas)->cells);
    g_free(canvas);
}

void characters_resize(Canvas *canvas, int width, int height) {
    Characters *characters = (Characters *)canvas;
    g_free(characters->cells);
    characters->cells = g_new0(Cell, (size_t)width * height);
    canvas->width = width;
    canvas->height = height;
}

static void append_line(GString *text, const Cell *cells, int count, bool coloured) {
    while (count && !cells[count - 1].character)
        count--;
    const char *sgr = NULL;
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        if (coloured && cell->sgr != sgr) {
            sgr = cell->sgr;
            g_string_append_printf(text, "\033[0;%sm", sgr ?: "0");
        }
        g_string_append_unichar(text, cell->character ?: ' ');
    }
    g_string_append(text, sgr ? "\033[0m\n" : "\n");
}

char *characters_to_text(const Canvas *canvas, bool coloured) {
    GString *text = g_string_new(NULL);
    for (int y = 0; y < canvas->height; y++)
        append_line(text, &((const Characters *)canvas)->cells[y * canvas->width], canvas->width, coloured);
    while (g_str_has_suffix(text->str, "\n\n"))
        g_string_truncate(text, text->len - 1);
    return g_string_free(text, FALSE);
}
