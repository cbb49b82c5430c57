/* One of the host's vector registers, for a loop whose sums must stay in them. For *_lanes.c files. */
#pragma once

#include <math.h>

#include "sim/alu/vector/loops.h"

typedef float HostFloats __attribute__((vector_size(HOST_LANES * sizeof(float))));

/* a * b + c, rounded once. */
static inline HostFloats host_fma(float a, HostFloats b, HostFloats c) {
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(_mm512_set1_ps(a), b, c);
#elif defined(__AVX2__)
    return _mm256_fmadd_ps(_mm256_set1_ps(a), b, c);
#else
    for (int i = 0; i < HOST_LANES; i++)
        c[i] = fmaf(a, b[i], c[i]);
    return c;
#endif
}

static inline bool host_any_nan(HostFloats values) {
#if defined(__AVX512F__)
    return _mm512_cmp_ps_mask(values, values, _CMP_UNORD_Q);
#elif defined(__AVX2__)
    return _mm256_movemask_ps(_mm256_cmp_ps(values, values, _CMP_UNORD_Q));
#else
    return isunordered(values[0], values[1]) || isunordered(values[2], values[3]);
#endif
}
