/* A vector register, and the host's vector instructions that work on it.
 *
 * A file named *_lanes.c is built once for each VectorPath, with LANES_PATH set to baseline, avx2 or avx512. It names
 * what it exports with PER_PATH, and its user picks one of the three with FOR_PATH. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { WAVE_LANES = 64 };

typedef uint64_t LaneMask;
#define ALL_LANES (~(LaneMask)0)

typedef union Lanes {
    _Alignas(64) uint32_t u32[WAVE_LANES];
    int32_t i32[WAVE_LANES];
    float f32[WAVE_LANES];
} Lanes;

#define FOR_EACH_LANE(lane) for (int lane = 0; lane < WAVE_LANES; lane++)
#define FOR_EACH_ACTIVE_LANE(lane, mask)                                                                               \
    for (LaneMask lane##_left = (mask), lane; lane##_left && (lane = __builtin_ctzll(lane##_left), true);              \
         lane##_left &= lane##_left - 1)

typedef enum VectorPath { PATH_BASELINE, PATH_AVX2, PATH_AVX512, PATH_COUNT } VectorPath;

/* The widest that this host runs, and no wider than GCNSIM_VECTORS (baseline, avx2 or avx512) says. */
VectorPath vector_path_best(void);

#define PER_PATH_JOIN(name, path) name##_##path
#define PER_PATH_EXPAND(name, path) PER_PATH_JOIN(name, path)
#define PER_PATH(name) PER_PATH_EXPAND(name, LANES_PATH)
#ifdef BASELINE_ONLY
#define EVERY_PATH(name) name##_baseline, name##_baseline, name##_baseline
#define FOR_PATH(path, name) ((void)(path), name##_baseline)
#else
#define EVERY_PATH(name) name##_baseline, name##_avx2, name##_avx512
#define FOR_PATH(path, name)                                                                                           \
    ((path) == PATH_AVX512 ? name##_avx512 : (path) == PATH_AVX2 ? name##_avx2 : name##_baseline)
#endif
