#include "../workloads/prelude.h"

__kernel void copy(__global float *to, __global const float *from, uint stride)
{
    to[get_global_id(0)] = from[get_global_id(0) * stride];
}
