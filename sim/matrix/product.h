/* An MFMA or SMFMAC made ready to run.
 *
 * A and B are widened in place: item N of lane L becomes element 64 * N + L of an array. The layouts then come down to
 * offsets into those arrays, worked out once: where each tile of D finds its rows and columns, and where each k lies.
 */
#pragma once

#include "sim/matrix/source.h"
#include "sim/numbers/small_float.h"

enum {
    MOST_K = 128,
    MOST_ITEMS = 32, /* of A or B in a lane */
    MOST_FACTOR_REGISTERS = 8,
    MOST_RESULT_REGISTERS = 32,
    MOST_TILES = 32,
    LANE_GROUP = 16,  /* what blgp moves about */
    SCALE_BLOCK = 32, /* values of k that share a scale */
};

/* A tile of D has `height` rows in as many items, and `width` columns in as many lanes. */
enum { TILE_HEIGHT = 4, F64_TILE_HEIGHT = 1, WIDE_TILE = 16, NARROW_TILE = 4 };

typedef struct Tile {
    uint16_t d;   /* 64 * item + lane of its first element */
    uint8_t a, b; /* the lanes of its first row and column, at k = 0 */
} Tile;

typedef struct Factor {
    WideSource source, scale;
    uint8_t type, format; /* DataType, SmallFloat */
    uint8_t scale_shift;
    uint8_t run;         /* consecutive k in a lane */
    uint16_t at[MOST_K]; /* by k; for a sparse A, by the values that it keeps */
} Factor;

typedef enum Flushing {
    FLUSH_NOTHING,
    FLUSH_FACTORS_BY_MODE,
    FLUSH_ALL_BY_MODE,
    FLUSH_ALL,
} Flushing;

typedef struct Product {
    MatrixShape shape;
    Factor a, b;
    WideSource c, indices;
    uint16_t result;
    uint8_t index_shift;
    uint8_t b_groups[WAVE_LANES / LANE_GROUP]; /* where each group of lanes takes B from */
    uint8_t negated;                           /* f64: a bit each for A, B and C */
    uint8_t flushing;                          /* Flushing */
    bool permutes_b, may_saturate;
    bool in_place;  /* D is C, or clear of it */
    bool undefined; /* cbsz and abid name blocks that it does not have */
    uint8_t tile_count, tile_height, tile_width;
    Tile tiles[MOST_TILES];
} Product;

bool product_prepare(Op *op, const OpContext *context);

/* Marks each element of D whose row of A, column of B or element of C holds an unset value. */
void product_carry_unset(Wave *wave, const Product *product);

Handler EVERY_PATH(product_run);
