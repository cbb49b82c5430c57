/* Whether an instruction makes a NaN, or only passes one on. */
#pragma once

#include "traces/replay/scene.h"

bool inst_can_make_nan(const Inst *inst);

/* Before such an instruction: the lanes that it will work on, and whose sources have no NaN. */
LaneMask lanes_free_of_nan(const Scene *scene, Wave *wave, const Inst *inst);

/* After it. */
LaneMask lanes_with_nan_result(const Scene *scene, Wave *wave, const Inst *inst);
