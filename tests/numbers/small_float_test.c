#include "base/bits.h"
#include "sim/numbers/small_float.h"
#include "tests/support/suite.h"

/* From the OCP 8-bit and microscaling specifications, and the CDNA3 manual's table of small floats. */
static const struct {
    float largest, smallest;
    uint32_t one;
} published[SMALL_FLOAT_COUNT] = {
    [FLOAT_F16] = {65504, 0x1p-24f, 0x3c00},
    [FLOAT_BF16] = {0x1.fep127f, 0x1p-133f, 0x3f80},
    [FLOAT_FP8] = {448, 0x1p-9f, 0x38},
    [FLOAT_BF8] = {57344, 0x1p-16f, 0x3c},
    [FLOAT_FP8_FNUZ] = {240, 0x1p-10f, 0x40},
    [FLOAT_BF8_FNUZ] = {57344, 0x1p-17f, 0x40},
    [FLOAT_FP6] = {7.5f, 0.125f, 0x08},
    [FLOAT_BF6] = {28, 0.0625f, 0x0c},
    [FLOAT_FP4] = {6, 0.5f, 0x2},
    [FLOAT_E8M0] = {0x1p127f, 0x1p-126f, 0x7f},
};

static uint32_t encode(SmallFloat format, double value, Rounding rounding, uint32_t random) {
    return small_float_encode(format, f64_round_to_odd(value), (Narrowing){rounding, false, random});
}

START_TEST(ranges_are_the_published_ones) {
    ck_assert(small_float_decode(_i, float_layouts[_i].largest) == published[_i].largest);
    ck_assert(small_float_decode(_i, 1) == published[_i].smallest);
    ck_assert(small_float_decode(_i, published[_i].one) == 1);
}
END_TEST

static bool rounds_between_neighbours(SmallFloat format, uint32_t code) {
    const double low = small_float_decode(format, code), high = small_float_decode(format, code + 1);
    const double middle = (low + high) / 2, above = nextafter(middle, high), below = nextafter(middle, low);
    const uint32_t minus = format == FLOAT_E8M0 ? 0 : 1u << (float_layouts[format].bits - 1);
    return encode(format, low, ROUND_UP, 0) == code && encode(format, high, ROUND_DOWN, 0) == code + 1 &&
           encode(format, middle, ROUND_NEAREST_EVEN, 0) == code + (code & 1) &&
           encode(format, above, ROUND_NEAREST_EVEN, 0) == code + 1 &&
           encode(format, below, ROUND_NEAREST_EVEN, 0) == code && encode(format, above, ROUND_TO_ZERO, 0) == code &&
           encode(format, nextafter(low, high), ROUND_UP, 0) == code + 1 &&
           encode(format, -below, ROUND_DOWN, 0) == (minus | (code + 1)) &&
           encode(format, middle, ROUND_STOCHASTIC, 0x7fffffff) == code &&
           encode(format, middle, ROUND_STOCHASTIC, 0x80000000) == code + 1;
}

START_TEST(every_gap_rounds_as_each_mode_says) {
    uint32_t code = 0;
    while (code < float_layouts[_i].largest && rounds_between_neighbours(_i, code))
        code++;
    ck_assert_uint_eq(code, float_layouts[_i].largest);
}
END_TEST

static const struct {
    SmallFloat format;
    float value;
    Narrowing how;
    uint32_t code;
} edges[] = {
    {FLOAT_F16, 65520, {0}, 0x7c00},
    {FLOAT_F16, 1e9f, {.saturate = true}, 0x7bff},
    {FLOAT_F16, -1e9f, {.rounding = ROUND_UP}, 0xfbff},
    {FLOAT_F16, -INFINITY, {ROUND_TO_ZERO, true}, 0xfc00},
    {FLOAT_F16, NAN, {0}, 0x7e00},
    {FLOAT_F16, -0.0f, {0}, 0x8000},
    {FLOAT_BF16, 0x1.fffffep127f, {0}, 0x7f80},
    {FLOAT_FP8, 464, {0}, 0x7e},
    {FLOAT_FP8, 465, {0}, 0x7f},
    {FLOAT_FP8, -1e9f, {.saturate = true}, 0xfe},
    {FLOAT_BF8, 1e9f, {0}, 0x7c},
    {FLOAT_FP8_FNUZ, -1e-9f, {0}, 0},
    {FLOAT_FP8_FNUZ, 248, {0}, 0x80},
    {FLOAT_BF8_FNUZ, -INFINITY, {0}, 0x80},
    {FLOAT_FP4, -100, {0}, 0xf},
};

START_TEST(edges_of_the_range) {
    ck_assert_uint_eq(small_float_encode(edges[_i].format, edges[_i].value, edges[_i].how), edges[_i].code);
}
END_TEST

START_TEST(nan_survives_where_the_format_has_one) {
    const float back = small_float_decode(_i, small_float_encode(_i, NAN, NEAREST_EVEN));
    ck_assert((bool)isnan(back) == (float_layouts[_i].specials != SPECIALS_NONE));
}
END_TEST

TEST_SUITE(small_float) {
    tcase_add_loop_test(tests, ranges_are_the_published_ones, 0, SMALL_FLOAT_COUNT);
    tcase_add_loop_test(tests, every_gap_rounds_as_each_mode_says, 0, SMALL_FLOAT_COUNT);
    tcase_add_loop_test(tests, edges_of_the_range, 0, G_N_ELEMENTS(edges));
    tcase_add_loop_test(tests, nan_survives_where_the_format_has_one, 0, SMALL_FLOAT_COUNT);
}
