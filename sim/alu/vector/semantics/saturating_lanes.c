#include "sim/alu/vector/semantics/distances.h"

ALWAYS_INLINE int32_t to_i32(int64_t value) {
    return CLAMP(value, INT32_MIN, INT32_MAX);
}

ALWAYS_INLINE int64_t add_saturating_i64(int64_t a, int64_t b) {
    int64_t sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : a < 0 ? INT64_MIN : INT64_MAX;
}

#define TABLE "sim/alu/vector/semantics/saturating.def"
#define FINDER saturating_semantic
#define ROW_LOOP FOR_ALL_LANES_COMPACTLY
#include "sim/alu/vector/semantics/rows.h"
