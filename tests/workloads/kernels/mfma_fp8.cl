/* AMD only. C = relu(A*B') in fp8 on v_mfma_f32_16x16x32_fp8_fp8, a wavefront for each 16x16 tile, with no LDS.
 * The inputs arrive as floats and are converted on the way.
 *
 * Lane l supplies eight bytes of row l % 16 from column 8 * (l / 16) on. Its result r is D[4 * (l / 16) + r][l % 16]. */
#include "../prelude.h"

INLINE int to_fp8(float4 v)
{
    return __builtin_amdgcn_cvt_pk_fp8_f32(v.z, v.w, __builtin_amdgcn_cvt_pk_fp8_f32(v.x, v.y, 0, false), true);
}

__kernel void mfma_fp8(__global const float8 *a, __global const float8 *b, __global float *c, uint n, uint octets)
{
    uint side = get_local_id(0) % 16, part = get_local_id(0) / 16;
    uint row0 = get_global_id(1) * 16, col0 = get_group_id(0) * 16;
    float4 acc = 0.0f;

    for (uint o = part; o < part + octets; o += 4) {
        float8 x = a[(row0 + side) * octets + o], y = b[(col0 + side) * octets + o];
        acc = __builtin_amdgcn_mfma_f32_16x16x32_fp8_fp8(as_long((int2)(to_fp8(x.lo), to_fp8(x.hi))),
                                                         as_long((int2)(to_fp8(y.lo), to_fp8(y.hi))), acc, 0, 0, 0);
    }
    for (uint r = 0; r < 4; r++)
        c[(row0 + 4 * part + r) * n + col0 + side] = fmax(acc[r], 0.0f);
}
