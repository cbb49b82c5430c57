/* The one layout of the timeline, for the window, pictures and text alike. */
#pragma once

#include "viz/view/view.h"

/* Draws all of the view's canvas. Its cost follows the canvas's size, not the trace's. */
void layout_draw(View *view);
