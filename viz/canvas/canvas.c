#include "viz/canvas/canvas.h"

int canvas_text_width(const Canvas *canvas, const char *text) {
    return (int)g_utf8_strlen(text, -1) * canvas->column;
}

/* Names and lines come from users' files: they must neither steer a terminal nor shift the columns. */
static gunichar printable(gunichar character) {
    if (character == '\t')
        return ' ';
    const bool is_plain =
        g_unichar_isprint(character) && !g_unichar_iswide(character) && !g_unichar_iszerowidth(character);
    return is_plain ? character : U'�';
}

int canvas_text(Canvas *canvas, Point corner, int right, const Style *style, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at && corner.x + canvas->column <= right; corner.x += canvas->column) {
        const gunichar character = g_utf8_get_char(at);
        at = g_utf8_next_char(at);
        const bool is_cut = *at && corner.x + 2 * canvas->column > right;
        canvas->glyph(canvas, corner, is_cut ? U'…' : printable(character), style);
    }
    return corner.x;
}

int canvas_printf(Canvas *canvas, Point corner, int right, const Style *style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return canvas_text(canvas, corner, right, style, text);
}

void canvas_outline(Canvas *canvas, Rect area, const Style *style) {
    const int line = canvas_pixels(canvas, 1);
    canvas->fill(canvas, (Rect){area.x, area.y, area.width, line}, style);
    canvas->fill(canvas, (Rect){area.x, rect_bottom(area) - line, area.width, line}, style);
    canvas->fill(canvas, (Rect){area.x, area.y, line, area.height}, style);
    canvas->fill(canvas, (Rect){rect_right(area) - line, area.y, line, area.height}, style);
}
