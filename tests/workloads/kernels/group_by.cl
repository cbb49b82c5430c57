/* The count, sum and greatest value of each key, for each workgroup's share of the rows: LDS atomics alone. */
#include "../prelude.h"

#define KEYS 128

__kernel void group_by(__global const uint2 *rows, __global uint *totals, uint rows_each)
{
    __local uint table[3][KEYS];
    uint t = get_local_id(0);

    for (uint column = 0; column < 3; column++)
        table[column][t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = t; i < rows_each; i += KEYS) {
        uint2 row = rows[get_group_id(0) * rows_each + i];
        atomic_inc(&table[0][row.x]);
        atomic_add(&table[1][row.x], row.y);
        atomic_max(&table[2][row.x], row.y);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint column = 0; column < 3; column++)
        totals[(get_group_id(0) * 3 + column) * KEYS + t] = table[column][t];
}
