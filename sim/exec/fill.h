#pragma once

#include <stddef.h>

#include "sim/exec/lanes.h"

typedef void LanesFill(Lanes *lanes, size_t count, uint32_t value);
LanesFill EVERY_PATH(lanes_fill);
