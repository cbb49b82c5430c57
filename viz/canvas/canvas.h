/* What the layout draws on. Its unit is a pixel in a picture and a character in a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Point {
    int x, y;
} Point;

typedef struct Rect {
    int x, y, width, height;
} Rect;

typedef enum Texture { TEXTURE_SOLID, TEXTURE_HATCHED } Texture;

typedef struct Style {
    uint32_t colour; /* 0xRRGGBB */
    gunichar mark;   /* what fills an area in a terminal; 0 leaves it as it is */
    const char *sgr; /* a terminal's colour, as parameters of its escape sequence; NULL for its own */
    Texture texture;
} Style;

/* A back end embeds this as its first member, and clips what it is given to `clip`. */
typedef struct Canvas Canvas;
struct Canvas {
    int width, height;
    int column, row; /* the size of a character */
    Rect clip;
    void (*fill)(Canvas *canvas, Rect area, const Style *style);
    void (*glyph)(Canvas *canvas, Point corner, gunichar character, const Style *style);
    /* Each point is straight across from the one before, or straight above or below it. The last is the tip. */
    void (*arrow)(Canvas *canvas, const Point *points, unsigned count, int weight, const Style *style);
};

static inline bool canvas_has_pixels(const Canvas *canvas) {
    return canvas->row > 1;
}

/* For margins and thin lines, which a terminal has no room for. */
static inline int canvas_pixels(const Canvas *canvas, int pixels) {
    return canvas_has_pixels(canvas) ? pixels : 0;
}

static inline int rect_right(Rect rect) {
    return rect.x + rect.width;
}

static inline int rect_bottom(Rect rect) {
    return rect.y + rect.height;
}

static inline bool rect_has(Rect rect, Point point) {
    return point.x >= rect.x && point.x < rect_right(rect) && point.y >= rect.y && point.y < rect_bottom(rect);
}

static inline Rect rect_overlap(Rect a, Rect b) {
    const int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    const int right = MIN(rect_right(a), rect_right(b)), bottom = MIN(rect_bottom(a), rect_bottom(b));
    return (Rect){x, y, MAX(right - x, 0), MAX(bottom - y, 0)};
}

/* A step of one unit from `from` towards `to`; downwards if they are the same. */
static inline Point point_heading(Point from, Point to) {
    if (to.x != from.x)
        return (Point){to.x > from.x ? 1 : -1, 0};
    return (Point){0, to.y >= from.y ? 1 : -1};
}

/* The units from one point to the other, both included. */
static inline Rect rect_between(Point a, Point b) {
    return (Rect){MIN(a.x, b.x), MIN(a.y, b.y), ABS(a.x - b.x) + 1, ABS(a.y - b.y) + 1};
}

int canvas_text_width(const Canvas *canvas, const char *text);

/* Writes UTF-8, and ends it with an ellipsis if it would pass `right`. Returns the x after it. */
int canvas_text(Canvas *canvas, Point corner, int right, const Style *style, const char *text);
int canvas_printf(Canvas *canvas, Point corner, int right, const Style *style, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

/* A line of one pixel around the inside of `area`. */
void canvas_outline(Canvas *canvas, Rect area, const Style *style);
