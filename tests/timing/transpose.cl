#include "../workloads/prelude.h"

#define TRANSPOSE(name, pitch)                                                \
    __kernel __attribute__((reqd_work_group_size(32, 32, 1)))                 \
    void name(__global float *to, __global const float *from)                 \
    {                                                                         \
        __local float tile[32][pitch];                                        \
        uint x = get_local_id(0), y = get_local_id(1);                        \
        uint base = 1024 * get_group_id(0);                                   \
        tile[y][x] = from[base + 32 * y + x];                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                         \
        to[base + 32 * y + x] = tile[x][y];                                   \
    }

TRANSPOSE(unpadded, 32)
TRANSPOSE(padded, 33)
