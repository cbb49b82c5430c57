/* A launch's buffer, and what is asked of it after the run. */
#pragma once

#include "sim/launch/elements.h"
#include "sim/launch/launch.h"

/* Buffers are compared this many elements at a time. A block of any type is a whole number of bytes. */
enum { BLOCK_ELEMENTS = 1024 };

typedef struct Expectation {
    GBytes *wanted; /* NULL if any values will do */
    bool repeats;   /* `wanted` is one block, for all blocks */
    bool finite;
    double rtol, atol;
} Expectation;

typedef struct Buffer {
    char *name;
    const ElementType *type;
    uint64_t count;
    Region *region;
    Expectation expect;
    char *save; /* a path, or NULL */
} Buffer;

/* How many of up to BLOCK_ELEMENTS floats fail `expect`. */
typedef size_t CountWrongFloats(const ElementType *type, const uint8_t *got, const uint8_t *wanted, size_t count,
                                const Expectation *expect);
CountWrongFloats EVERY_PATH(count_wrong_floats);
