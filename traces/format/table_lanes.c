#include "base/bits.h"
#include "traces/format/table.h"

typedef struct Column {
    size_t end;                     /* the word of a row at which the next begins */
    size_t bytes;                   /* that a row takes in it */
    uint64_t masks[MOST_ROW_WORDS]; /* 0 for the words of other columns */
    unsigned shifts[MOST_ROW_WORDS];
} Column;

static Column column_from(const uint64_t *masks, size_t first, size_t words) {
    Column column = {0};
    unsigned bits = 0;
    for (size_t i = first; i < words && bits + __builtin_popcountll(masks[i]) <= 64; column.end = ++i) {
        column.masks[i] = masks[i];
        column.shifts[i] = bits % 64;
        bits += __builtin_popcountll(column.masks[i]);
    }
    column.bytes = DIVIDE_UP(bits, 8);
    return column;
}

ALWAYS_INLINE void append_rows(Bytes *to, const uint64_t *rows, size_t count, size_t words) {
    uint64_t masks[MOST_ROW_WORDS] = {0};
    for (size_t row = 0; row < count; row++)
#pragma GCC unroll 5
        for (size_t i = 0; i < words; i++)
            masks[i] |= rows[row * words + i];
    number_append(to, count);
    for (size_t i = 0; i < words; i++)
        number_append(to, masks[i]);
    for (size_t first = 0; first < words;) {
        const Column column = column_from(masks, first, words);
        ARRAY_RESERVE(to, to->count + count * column.bytes + sizeof *rows);
        uint8_t *out = to->items + to->count;
        to->count += count * column.bytes;
        for (size_t row = 0; row < count; row++, out += column.bytes) {
            uint64_t packed = 0;
#pragma GCC unroll 5
            for (size_t i = 0; i < words; i++)
                packed |= bits_gather(rows[row * words + i], column.masks[i]) << column.shifts[i];
            memcpy(out, &packed, sizeof packed);
        }
        first = column.end;
    }
}

/* The long tables have these widths. */
#define WITH_CONSTANT_WIDTH(words, function, ...)                                                                      \
    ((words) == 1   ? function(__VA_ARGS__, 1)                                                                         \
     : (words) == 2 ? function(__VA_ARGS__, 2)                                                                         \
     : (words) == 4 ? function(__VA_ARGS__, 4)                                                                         \
                    : function(__VA_ARGS__, words))

void PER_PATH(table_append)(Bytes *to, const uint64_t *rows, size_t count, size_t words) {
    WITH_CONSTANT_WIDTH(words, append_rows, to, rows, count);
}

ALWAYS_INLINE void read_rows(Cursor *cursor, uint64_t *rows, size_t count, size_t words) {
    uint64_t masks[MOST_ROW_WORDS];
    for (size_t i = 0; i < words; i++)
        masks[i] = number_read(cursor);
    for (size_t first = 0; first < words;) {
        const Column column = column_from(masks, first, words);
        Cursor bytes = bytes_read(cursor, count * column.bytes);
        for (size_t row = 0; row < count; row++) {
            const uint64_t packed = integer_read(&bytes, column.bytes);
#pragma GCC unroll 5
            for (size_t i = 0; i < words; i++)
                if (i >= first && i < column.end)
                    rows[row * words + i] = bits_scatter(packed >> column.shifts[i], column.masks[i]);
        }
        first = column.end;
    }
}

void PER_PATH(table_read)(Cursor *cursor, uint64_t *rows, size_t count, size_t words) {
    WITH_CONSTANT_WIDTH(words, read_rows, cursor, rows, count);
}
