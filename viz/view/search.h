/* Finding where an instruction is issued. Each looks on from the selection, forwards for a `direction` of 1 and
 * backwards for -1, and wraps around in the selected wave. If that never issues it, another wave is taken. */
#pragma once

#include "viz/view/view.h"

/* An instruction whose text, or whose label, has `view->sought` in it. Case is ignored. False if no wave issues one. */
bool view_search(View *view, int direction);

/* This operation of the selected wave's job. */
bool view_seek_op(View *view, uint32_t op);
