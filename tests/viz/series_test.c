#include "tests/support/suite.h"
#include "viz/model/series.h"

enum { BINS = 5, START = 1000, PIECES = 1000 };

static uint64_t plain_sum(const Series *series, unsigned bin, uint64_t from, uint64_t to) {
    uint64_t sum = 0, cycle = series->start;
    for (size_t i = 0; i < series->pieces.count; cycle += series->pieces.items[i++].cycles) {
        const Piece piece = series->pieces.items[i];
        const uint64_t first = MAX(cycle, from), end = MIN(cycle + piece.cycles, to);
        sum += piece.bin == bin && first < end ? (end - first) * piece.level : 0;
    }
    return sum;
}

START_TEST(sums_equal_plain_addition_for_any_step) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    Series series = {BINS, START, START};
    for (int i = 0; i < PIECES; i++)
        series_append(&series, g_rand_int_range(random, 0, BINS), g_rand_int_range(random, 0, 65),
                      g_rand_int_range(random, 0, 20));
    SeriesCursor cursor = {&series};
    while (cursor.cycle < series.end + START) {
        const uint64_t from = cursor.cycle, to = from + g_rand_int_range(random, 0, 16 << _i);
        uint64_t sums[BINS];
        series_advance(&cursor, to, sums);
        for (unsigned bin = 0; bin < BINS; bin++)
            ck_assert_uint_eq(sums[bin], plain_sum(&series, bin, from, to));
    }
    series_clear(&series);
}
END_TEST

START_TEST(a_step_may_be_longer_than_a_piece) {
    const uint64_t cycles = 5000000000;
    Series series = {1};
    series_append(&series, 0, 3, cycles);
    SeriesCursor cursor = {&series};
    uint64_t sum;
    series_advance(&cursor, 1, NULL);
    series_advance(&cursor, 2 * cycles, &sum);
    ck_assert_uint_eq(series.end, cycles);
    ck_assert_uint_eq(sum, 3 * (cycles - 1));
    series_clear(&series);
}
END_TEST

TEST_SUITE(series) {
    tcase_add_loop_test(tests, sums_equal_plain_addition_for_any_step, 0, 10);
    tcase_add_test(tests, a_step_may_be_longer_than_a_piece);
}
