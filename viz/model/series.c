#include "viz/model/series.h"

#include <string.h>

enum { STRIDE = 64, PIECE_MAX_CYCLES = (1 << 20) - 1 };

static size_t mark_count(const Series *series) {
    return series->pieces.count / STRIDE;
}

static uint64_t *mark_at(const Series *series, size_t index) {
    return &series->marks.items[index * (1 + series->bins)];
}

static void add_mark(Series *series) {
    const size_t index = mark_count(series) - 1;
    ARRAY_RESERVE(&series->marks, series->marks.count + 1 + series->bins);
    series->marks.count += 1 + series->bins;
    uint64_t *mark = mark_at(series, index);
    mark[0] = series->end;
    for (unsigned bin = 0; bin < series->bins; bin++)
        mark[1 + bin] = index ? mark_at(series, index - 1)[1 + bin] : 0;
    for (const Piece *piece = &series->pieces.items[index * STRIDE], *end = piece + STRIDE; piece < end; piece++)
        mark[1 + piece->bin] += (uint64_t)piece->level * piece->cycles;
}

void series_append(Series *series, unsigned bin, unsigned level, uint64_t cycles) {
    while (cycles) {
        const uint32_t taken = MIN(cycles, PIECE_MAX_CYCLES);
        *ARRAY_PUSH(&series->pieces) = (Piece){taken, bin, MIN(level, SERIES_MAX_LEVEL)};
        series->end += taken;
        cycles -= taken;
        if (series->pieces.count % STRIDE == 0)
            add_mark(series);
    }
}

void series_clear(Series *series) {
    ARRAY_FREE(&series->pieces);
    ARRAY_FREE(&series->marks);
}

static void jump_to_last_mark_before(SeriesCursor *cursor, uint64_t cycle) {
    const Series *series = cursor->series;
    size_t low = cursor->piece / STRIDE, high = mark_count(series);
    if (low == high || mark_at(series, low)[0] > cycle)
        return;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(mark_at(series, middle)[0] <= cycle ? &low : &high) = middle;
    }
    cursor->piece = (low + 1) * STRIDE;
    cursor->piece_start = mark_at(series, low)[0];
    memcpy(cursor->sums, mark_at(series, low) + 1, series->bins * sizeof *cursor->sums);
}

/* Adds `sign` times the sums from the series' start to the cursor. */
static void add_sums(const SeriesCursor *cursor, int sign, uint64_t *sums) {
    const Series *series = cursor->series;
    for (unsigned bin = 0; bin < series->bins; bin++)
        sums[bin] += sign * cursor->sums[bin];
    if (cursor->piece < series->pieces.count && cursor->cycle > cursor->piece_start) {
        const Piece piece = series->pieces.items[cursor->piece];
        sums[piece.bin] += sign * (int)piece.level * (cursor->cycle - cursor->piece_start);
    }
}

void series_advance(SeriesCursor *cursor, uint64_t cycle, uint64_t *passed) {
    const Series *series = cursor->series;
    cursor->piece_start = MAX(cursor->piece_start, series->start);
    if (passed) {
        memset(passed, 0, series->bins * sizeof *passed);
        add_sums(cursor, -1, passed);
    }
    jump_to_last_mark_before(cursor, cycle);
    for (; cursor->piece < series->pieces.count; cursor->piece++) {
        const Piece piece = series->pieces.items[cursor->piece];
        if (cursor->piece_start + piece.cycles > cycle)
            break;
        cursor->sums[piece.bin] += (uint64_t)piece.level * piece.cycles;
        cursor->piece_start += piece.cycles;
    }
    cursor->cycle = cycle;
    if (passed)
        add_sums(cursor, 1, passed);
}
