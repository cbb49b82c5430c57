/* AMD only. C = A*B' on v_mfma_f32_16x16x16f16: each of four wavefronts makes a 32x32 quarter of a 64x64 tile.
 *
 * Lane l supplies four halves of row l % 16 from column 4 * (l / 16) on. Its result r is D[4 * (l / 16) + r][l % 16]. */
#include "../prelude.h"

#define TILE 64
#define QUADS 8 /* the tile's depth, in fours */

__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void mfma_f16(__global const half4 *a, __global const half4 *b, __global float *c, uint n, uint quads)
{
    __local half4 a_tile[TILE][QUADS + 1], b_tile[TILE][QUADS + 1];
    uint t = get_local_id(0), side = t % 16, part = t % 64 / 16;
    uint row0 = get_group_id(1) * TILE, col0 = get_group_id(0) * TILE;
    uint wave_row = t / 128 * 32, wave_col = t / 64 % 2 * 32;
    float4 acc[2][2] = {0};

    for (uint q0 = 0; q0 < quads; q0 += QUADS) {
        for (uint e = t; e < t + TILE * QUADS; e += 256) {
            a_tile[e / QUADS][e % QUADS] = a[(row0 + e / QUADS) * quads + q0 + e % QUADS];
            b_tile[e / QUADS][e % QUADS] = b[(col0 + e / QUADS) * quads + q0 + e % QUADS];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint q = 0; q < QUADS; q += 4)
            for (uint i = 0; i < 2; i++)
                for (uint j = 0; j < 2; j++)
                    acc[i][j] = __builtin_amdgcn_mfma_f32_16x16x16f16(a_tile[wave_row + 16 * i + side][q + part],
                                                                      b_tile[wave_col + 16 * j + side][q + part],
                                                                      acc[i][j], 0, 0, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint i = 0; i < 2; i++)
        for (uint j = 0; j < 2; j++)
            for (uint r = 0; r < 4; r++)
                c[(row0 + wave_row + 16 * i + 4 * part + r) * n + col0 + wave_col + 16 * j + side] = acc[i][j][r];
}
