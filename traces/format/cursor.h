/* Numbers and parts in the bytes of a block. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/array.h"
#include "base/inline.h"

typedef ARRAY(uint8_t) Bytes;

enum { MOST_NUMBER_BYTES = 10 };

/* Seven bits a byte, low bits first. Returns the place after them. */
ALWAYS_INLINE uint8_t *number_put(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *out++ = number | 0x80;
    *out = number;
    return out + 1;
}

void number_append(Bytes *to, uint64_t number);

/* A size, and then that many bytes. */
void part_append(Bytes *to, const void *bytes, size_t size);

/* Bytes still to be read. Reading past them gives zeros, and sets `failed`. */
typedef struct Cursor {
    const uint8_t *next, *end;
    bool failed;
} Cursor;

static inline uint8_t byte_read(Cursor *cursor) {
    if (LIKELY(cursor->next < cursor->end))
        return *cursor->next++;
    cursor->failed = true;
    return 0;
}

static inline uint64_t number_read(Cursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = byte_read(cursor);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (LIKELY(byte < 0x80))
            break;
    }
    return number;
}

/* Empty if there are not so many. */
static inline Cursor bytes_read(Cursor *cursor, uint64_t size) {
    const uint8_t *first = cursor->next;
    cursor->failed |= size > (size_t)(cursor->end - first);
    cursor->next += cursor->failed ? 0 : size;
    return (Cursor){first, cursor->next};
}

/* Of up to 8 bytes, low first. */
static inline uint64_t integer_read(Cursor *cursor, size_t size) {
    uint64_t integer = 0;
    if (LIKELY(cursor->end - cursor->next >= (ptrdiff_t)sizeof integer && size)) {
        memcpy(&integer, cursor->next, sizeof integer);
        cursor->next += size;
        return integer & UINT64_MAX >> 8 * (sizeof integer - size);
    }
    const Cursor bytes = bytes_read(cursor, size);
    for (const uint8_t *byte = bytes.end; byte > bytes.next;)
        integer = integer << 8 | *--byte;
    return integer;
}

static inline Cursor part_read(Cursor *cursor) {
    return bytes_read(cursor, number_read(cursor));
}
