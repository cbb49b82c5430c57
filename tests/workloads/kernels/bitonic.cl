/* Each workgroup sorts its keys in LDS. */
#include "../prelude.h"

#define KEYS 512

__kernel void bitonic(__global uint *keys)
{
    __local uint tile[KEYS];
    uint t = get_local_id(0);

    keys += get_group_id(0) * KEYS;
    tile[t] = keys[t];
    tile[t + KEYS / 2] = keys[t + KEYS / 2];
    for (uint run = 2; run <= KEYS; run *= 2)
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * t - (t & (gap - 1)), x = tile[low], y = tile[low + gap];
            if ((x > y) == ((low & run) == 0)) {
                tile[low] = y;
                tile[low + gap] = x;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[t] = tile[t];
    keys[t + KEYS / 2] = tile[t + KEYS / 2];
}
