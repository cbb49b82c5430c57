/* What a trace must hold of an issue because executing it again would not tell. */
#pragma once

#include "traces/record/outsiders.h"

/* `outsiders` is NULL where every wave is recorded, and `extras` for a wave that is not. */
void extras_gather(const Issue *issue, const Code *code, Outsiders *outsiders, Bytes *extras);
