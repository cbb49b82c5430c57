/* Whole numbers as a command line lists them: "3", "0-7,12", "100-". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

typedef struct Range {
    uint64_t first, last; /* both included */
} Range;

typedef ARRAY(Range) RangeList;

/* "N", "N-M" with M no less than N, or "N-" for all from N on. False for anything else. */
bool range_parse(const char *text, Range *range);

/* Adds ranges with commas between them. */
bool ranges_parse(const char *text, RangeList *list);

bool ranges_have(const RangeList *list, uint64_t number);
