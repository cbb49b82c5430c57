#include "traces/format/cursor.h"

void number_append(Bytes *to, uint64_t number) {
    ARRAY_RESERVE(to, to->count + MOST_NUMBER_BYTES);
    to->count = number_put(to->items + to->count, number) - to->items;
}

void part_append(Bytes *to, const void *bytes, size_t size) {
    number_append(to, size);
    ARRAY_APPEND(to, bytes, size);
}
