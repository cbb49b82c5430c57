/* How many waves and workgroups a compute unit holds at once. */
#pragma once

#include "sim/exec/code.h"

enum { SIMD_COUNT = 4, MAX_SIMD_WAVES = 10, UNIT_WAVES = SIMD_COUNT * MAX_SIMD_WAVES };

typedef enum Limiter { LIMIT_SLOTS, LIMIT_VGPRS, LIMIT_AGPRS, LIMIT_SGPRS, LIMIT_LDS, LIMIT_BARRIERS } Limiter;

typedef struct Occupancy {
    unsigned groups, waves; /* for a compute unit */
    unsigned slots;         /* the waves that it would hold if nothing else limited it */
    Limiter limiter;
} Occupancy;

/* Fails if not even one workgroup fits. */
bool occupancy_of(const Code *code, Occupancy *occupancy, Diag *diag);

const char *limiter_name(Limiter limiter);
