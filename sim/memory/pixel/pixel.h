/* Which lanes of a pixel shader's wave are alive. */
#pragma once

#include "sim/exec/wave.h"

/* Called just before every operation of a pixel shader. */
void pixel_follow(Wave *wave, const Op *op);
