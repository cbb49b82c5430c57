#include "traces/format/cursor.h"

enum { MOST_NUMBER_BYTES = 10 };

void number_append(Bytes *to, uint64_t number) {
    ARRAY_RESERVE(to, to->count + MOST_NUMBER_BYTES);
    for (; number >= 0x80; number >>= 7)
        to->items[to->count++] = number | 0x80;
    to->items[to->count++] = number;
}

void part_append(Bytes *to, const void *bytes, size_t size) {
    number_append(to, size);
    ARRAY_APPEND(to, bytes, size);
}
