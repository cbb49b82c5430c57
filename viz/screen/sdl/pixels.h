/* A canvas of pixels in memory. It needs no display. */
#pragma once

#include <SDL.h>
#include <SDL_ttf.h>

#include "viz/screen/screen.h"

typedef struct PixelCanvas {
    Canvas canvas;
    SDL_Surface *surface;
    TTF_Font *font;
    GHashTable *glyphs; /* a white SDL_Surface for each character drawn so far */
    SDL_Window *window; /* or NULL */
} PixelCanvas;

/* As in Screen. */
Canvas *pixels_create(Diag *diag);
void pixels_destroy(Canvas *canvas);
bool pixels_resize(Canvas *canvas, int width, int height, Diag *diag);
bool pixels_save_png(Canvas *canvas, const char *path, Diag *diag);

/* Fails with "cannot ACTION" and SDL's reason. */
bool sdl_fail(Diag *diag, const char *action);
