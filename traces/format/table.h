/* An array of structs, stored without the bits that are zero in all of them, so that wide fields cost nothing.
 *
 * A table is its number of rows; for each 64-bit word of a row, a number that has the bits which are used; and columns.
 * A column is as many of the words as use 64 bits or fewer: row after row, those bits, low first, in whole bytes. */
#pragma once

#include "sim/exec/lanes.h"
#include "traces/format/cursor.h"

enum { MOST_ROW_WORDS = 8 };

typedef void TableAppend(Bytes *to, const uint64_t *rows, size_t count, size_t words);
TableAppend EVERY_PATH(table_append);

/* Reads what follows the number of rows. */
typedef void TableRead(Cursor *cursor, uint64_t *rows, size_t count, size_t words);
TableRead EVERY_PATH(table_read);

#define ROW_WORDS(rows) (sizeof *(rows) / sizeof(uint64_t))

#define TABLE_APPEND(to, rows, count)                                                                                  \
    FOR_PATH(vector_path_best(), table_append)(to, (const uint64_t *)(rows), count, ROW_WORDS(rows))

/* More than `most` rows make the cursor fail. */
static inline size_t table_read_count(Cursor *cursor, size_t most) {
    const uint64_t count = number_read(cursor);
    cursor->failed |= count > most;
    return cursor->failed ? 0 : count;
}

#define TABLE_READ(cursor, array, most)                                                                                \
    ((array)->count = table_read_count(cursor, most), ARRAY_RESERVE(array, (array)->count + 1),                        \
     FOR_PATH(vector_path_best(), table_read)(cursor, (uint64_t *)(array)->items, (array)->count,                      \
                                              ROW_WORDS((array)->items)))
