/* A canvas of characters, for a terminal or a file. */
#pragma once

#include "viz/canvas/canvas.h"

Canvas *characters_create(void);
void characters_destroy(Canvas *canvas);

/* Makes it blank. */
void characters_resize(Canvas *canvas, int width, int height);

/* Its lines as UTF-8, with no spaces at their ends and no blank ones last. The caller frees it. */
char *characters_to_text(const Canvas *canvas, bool coloured);
