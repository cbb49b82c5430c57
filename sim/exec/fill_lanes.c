#include "sim/exec/fill.h"

void PER_PATH(lanes_fill)(Lanes *lanes, size_t count, uint32_t value) {
    for (size_t i = 0; i < count; i++)
        FOR_EACH_LANE (lane)
            lanes[i].u32[lane] = value;
}
