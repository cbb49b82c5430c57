#include "../workloads/prelude.h"

__kernel __attribute__((reqd_work_group_size(1024, 1, 1)))
void scale(__global double *a, __global const double *b)
{
    a[get_global_id(0)] = 1.2 * b[get_global_id(0)];
}
