/* Whole numbers as users write them, alone or in lists: "3", "0-7,12", "100-". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

typedef struct Range {
    uint64_t first, last; /* both included */
} Range;

typedef ARRAY(Range) RangeList;

/* Decimal, or hexadecimal after 0x. */
bool whole_number_parse(const char *text, uint64_t *number);

/* "N", "N-M" with M no less than N, or "N-" for all from N on. False for anything else. */
bool range_parse(const char *text, Range *range);

/* Adds ranges with commas between them. */
bool ranges_parse(const char *text, RangeList *list);

bool ranges_have(const RangeList *list, uint64_t number);
