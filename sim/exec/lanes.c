#include "sim/exec/lanes.h"

#include <glib.h>

static VectorPath widest_on_host(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return PATH_BASELINE;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return PATH_AVX512;
    return PATH_AVX2;
#else
    return PATH_BASELINE;
#endif
}

VectorPath vector_path_best(void) {
    static const char *const names[PATH_COUNT] = {"baseline", "avx2", "avx512"};
    const VectorPath widest = widest_on_host();
    VectorPath path = PATH_BASELINE;
    while (path < widest && g_strcmp0(names[path], g_getenv("GCNSIM_VECTORS")) != 0)
        path++;
    return path;
}
