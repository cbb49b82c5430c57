/* Whether an instruction makes a NaN, or only passes one on. */
#pragma once

#include "traces/replay/scene.h"

/* A NaN is a magnitude above infinity's, so adding `bias` to it carries into the place of the sign. A dword may hold
 * two numbers, or the top of one. */
typedef struct NanTest {
    uint32_t magnitude, bias, signs;
    bool is_wide;
} NanTest;

/* It has one of `signs` if there is a NaN. `bottom` counts only if the test `is_wide`. */
static inline uint32_t nan_sum(NanTest test, uint32_t top, uint32_t bottom) {
    return (top & test.magnitude) + test.bias + (test.is_wide && bottom);
}

/* The lanes that have a NaN in any of `count` registers. */
typedef LaneMask NanFinder(const NanTest *test, const Lanes *registers, unsigned count);
NanFinder EVERY_PATH(find_nans);

typedef struct FloatOperand {
    NanTest test;
    bool is_vector;
    uint8_t count;
    uint16_t first; /* in Wave.vector or Wave.scalar */
} FloatOperand;

/* Where an instruction's floats are, worked out once. */
typedef struct NanCheck {
    NanFinder *find;
    FloatOperand result;
    bool has_constant_nan, crosses_lanes;
    unsigned source_count;
    FloatOperand sources[MAX_OPERANDS];
} NanCheck;

bool inst_can_make_nan(const Inst *inst);

/* For such an instruction of the scene. */
void nan_check_init(NanCheck *check, const Scene *scene, const Inst *inst);

/* Before it: the lanes that it will work on, and whose sources have no NaN. */
LaneMask lanes_free_of_nan(const NanCheck *check, const Wave *wave);

/* After it. */
static inline LaneMask lanes_with_nan_result(const NanCheck *check, const Wave *wave) {
    return check->find(&check->result.test, &wave->vector[check->result.first], check->result.count);
}
