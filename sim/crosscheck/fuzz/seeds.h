/* From the files that a fuzzer is given to its pools. */
#pragma once

#include "sim/crosscheck/fuzz/fuzz.h"
#include "sim/crosscheck/fuzz/pool.h"

typedef ARRAY(Pool) Pools;

/* No pool of the result is empty. A file that llc does not take is passed over, since it would not take its lines. */
Pools seeds_read(char **files, const FuzzOptions *options, Report *report);
