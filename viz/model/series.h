/* A quantity that changes in steps, kept so that its sum over any cycles costs the same however long it runs. */
#pragma once

#include <stdint.h>

#include "base/array.h"

enum { SERIES_MAX_BINS = 32, SERIES_MAX_LEVEL = 127 };

/* For so many cycles, one bin is at `level` and the others are at 0. */
typedef struct Piece {
    uint32_t cycles : 20, bin : 5, level : 7;
} Piece;

/* Start with `bins`, and with `start` and `end` at the first cycle. */
typedef struct Series {
    unsigned bins;
    uint64_t start, end;
    ARRAY(Piece) pieces;
    ARRAY(uint64_t) marks; /* after each stride of pieces: the cycle, then each bin's sum so far */
} Series;

void series_append(Series *series, unsigned bin, unsigned level, uint64_t cycles);
void series_clear(Series *series);

/* A place in a series, which only moves forwards. All zero but for `series` is before its start. */
typedef struct SeriesCursor {
    const Series *series;
    size_t piece;                   /* the one that holds the cycle, or the count of pieces */
    uint64_t piece_start;           /* its first cycle */
    uint64_t sums[SERIES_MAX_BINS]; /* of the pieces before it */
    uint64_t cycle;
} SeriesCursor;

/* Moves on to `cycle`. Unless `passed` is NULL, sets each of its bins to the sum of the levels of the cycles passed. */
void series_advance(SeriesCursor *cursor, uint64_t cycle, uint64_t *passed);
