/* A typed, growing array. All zero is the empty array. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdlib.h>

#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Makes room for `total` items. Pointers into the array do not survive this. */
#define ARRAY_RESERVE(array, total)                                                                                    \
    ((size_t)(total) > (array)->capacity                                                                               \
         ? (void)((array)->capacity = MAX((size_t)(total), 2 * (array)->capacity),                                     \
                  (array)->items = g_realloc_n((array)->items, (array)->capacity, sizeof *(array)->items))             \
         : (void)0)

/* The address of a new, unset last item: `*ARRAY_PUSH(&list) = item;` */
#define ARRAY_PUSH(array) (ARRAY_RESERVE(array, (array)->count + 1), &(array)->items[(array)->count++])

#define ARRAY_FREE(array) (g_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define ARRAY_SORT(array, compare)                                                                                     \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

/* Keeps equal items in their order. `compare` gets `context` as its third argument. */
#define ARRAY_SORT_STABLY(array, compare, context)                                                                     \
    g_qsort_with_data((array)->items, (int)(array)->count, sizeof *(array)->items, compare, context)
