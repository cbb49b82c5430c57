/* Sorting and searching. */
#pragma once

#include <stddef.h>

/* -1, 0 or 1, as qsort wants. Keys are chained with `?:`. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Sets `index` to the first below `count` for which `holds` is true, or to `count`. It must stay true from there on. */
#define FIRST_WHERE(index, count, holds)                                                                               \
    for (size_t index##_low = 0, index##_end = (count);                                                                \
         (index) = (index##_low + index##_end) / 2, index##_low < index##_end;)                                        \
    (holds) ? (void)(index##_end = (index)) : (void)(index##_low = (index) + 1)
