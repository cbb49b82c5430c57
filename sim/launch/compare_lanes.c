#include "sim/launch/buffer.h"

#define WIDEN_EACH(Stored, expression)                                                                                 \
    for (size_t i = 0; i < count; i++) {                                                                               \
        Stored stored;                                                                                                 \
        memcpy(&stored, bytes + i * sizeof stored, sizeof stored);                                                     \
        values[i] = (expression);                                                                                      \
    }

static void widen(const ElementType *type, const uint8_t *restrict bytes, size_t count, double *restrict values) {
    if (type->class == ELEMENT_F64) {
        WIDEN_EACH(double, stored)
    } else if (type->class == ELEMENT_F32) {
        WIDEN_EACH(float, stored)
    } else if (type->format == FLOAT_F16) {
        WIDEN_EACH(uint16_t, small_float_decode(FLOAT_F16, stored))
    } else if (type->format == FLOAT_BF16) {
        WIDEN_EACH(uint16_t, small_float_decode(FLOAT_BF16, stored))
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = element_to_double(type, element_get(type, bytes, i));
    }
}

size_t PER_PATH(count_wrong_floats)(const ElementType *type, const uint8_t *got, const uint8_t *wanted, size_t count,
                                    const Expectation *expect) {
    double got_values[BLOCK_ELEMENTS], wanted_values[BLOCK_ELEMENTS];
    widen(type, got, count, got_values);
    widen(type, wanted, count, wanted_values);
    const double rtol = expect->rtol, atol = expect->atol;
    const int64_t any_class = !expect->finite;
    size_t right = 0;
    for (size_t i = 0; i < count; i++) {
        const double a = got_values[i], b = wanted_values[i];
        const int64_t near = (fabs(a - b) <= atol + rtol * fabs(b)) & (fabs(b) < INFINITY);
        const int64_t same = (a == b) | (isunordered(a, a) & isunordered(b, b));
        right += near | (same & any_class);
    }
    return count - right;
}
