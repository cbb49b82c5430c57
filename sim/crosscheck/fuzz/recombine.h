/* Making new functions from the instructions of a pool. */
#pragma once

#include "sim/crosscheck/fuzz/pool.h"
#include "sim/crosscheck/fuzz/sample.h"

/* The same pool, seed, number and attempt give the same sample. Its text is kept in `strings`. The pool must not be
 * empty. */
void recombine(const Pool *pool, uint64_t seed, uint64_t number, unsigned attempt, GStringChunk *strings,
               Sample *sample);
