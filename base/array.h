/* A typed, growing array. All zero is the empty array. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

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

/* Copies `number` items, which are not the array's own, to its end. */
#define ARRAY_APPEND(array, source, number)                                                                            \
    do {                                                                                                               \
        const size_t appended = (number);                                                                              \
        ARRAY_RESERVE(array, (array)->count + appended);                                                               \
        if (appended)                                                                                                  \
            memcpy((array)->items + (array)->count, source, appended * sizeof *(array)->items);                        \
        (array)->count += appended;                                                                                    \
    } while (0)

#define ARRAY_FREE(array) (g_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define ARRAY_SORT(array, compare)                                                                                     \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

/* Keeps equal items in their order. `compare` gets `context` as its third argument. */
#define ARRAY_SORT_STABLY(array, compare, context)                                                                     \
    g_qsort_with_data((array)->items, (int)(array)->count, sizeof *(array)->items, compare, context)
