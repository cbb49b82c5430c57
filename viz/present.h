/* A trace's timeline as text, as a picture, or in a window. */
#pragma once

#include "traces/timeline/excerpt.h"

/* Of a width or a height. */
enum { PRESENT_LEAST_CHARACTERS = 20, PRESENT_MOST_CHARACTERS = 4000 };
enum { PRESENT_LEAST_PIXELS = 200, PRESENT_MOST_PIXELS = 16000 };

typedef struct Presentation {
    const Trace *trace;
    const Excerpt *excerpt; /* which must have a wave */
    bool overview;          /* with no wave open, and the whole run in sight */
    int width, height;      /* in characters or pixels. A 0 leaves it open; the height then suits what there is */
} Presentation;

/* The caller frees it. */
char *present_text(const Presentation *presentation, bool coloured);

/* Writes a PNG to `path`; or, if that is NULL, shows a window until it is closed. Fails without SDL2. */
bool present_pixels(const Presentation *presentation, const char *path, Diag *diag);
