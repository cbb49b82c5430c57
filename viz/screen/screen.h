/* Pixels, PNG files and the window. All that needs SDL2 is in a module, so that only `view` pays for loading it. */
#pragma once

#include "base/diag.h"
#include "viz/view/input.h"

typedef struct Screen {
    Canvas *(*create)(Diag *diag); /* with no size yet; NULL on failure */
    void (*destroy)(Canvas *canvas);
    bool (*resize)(Canvas *canvas, int width, int height, Diag *diag);
    bool (*save_png)(Canvas *canvas, const char *path, Diag *diag);

    /* From here on the canvas has the window's size, which may be less than is asked for, and changes in `wait`. */
    bool (*open_window)(Canvas *canvas, int width, int height, Diag *diag);
    bool (*present)(Canvas *canvas, const char *title, Diag *diag);
    bool (*wait)(Canvas *canvas, UserInput *input, Diag *diag);
    bool (*has_input)(void);
} Screen;

/* The one symbol that the module exports. */
extern __attribute__((visibility("default"))) const Screen gcnsim_screen;

/* NULL on failure. The module stays loaded. */
const Screen *screen_load(Diag *diag);
