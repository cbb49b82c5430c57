#include "../workloads/prelude.h"

__kernel void vector_add(__global float *a, __global const float *b, __global const float *c)
{
    a[get_global_id(0)] = b[get_global_id(0)] + c[get_global_id(0)];
}
