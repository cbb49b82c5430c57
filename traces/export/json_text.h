/* Appending JSON to a GString. An export has gigabytes of it, so the pieces that every event has are inlined. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

#include "base/inline.h"

/* Returns where the next `size` bytes go. The text has no NUL after them. */
ALWAYS_INLINE char *json_extend(GString *out, size_t size) {
    const size_t length = out->len;
    if (UNLIKELY(length + size >= out->allocated_len))
        g_string_set_size(out, length + size);
    out->len = length + size;
    return out->str + length;
}

ALWAYS_INLINE void json_put_bytes(GString *out, const char *bytes, size_t size) {
    memcpy(json_extend(out, size), bytes, size);
}

ALWAYS_INLINE void json_put(GString *out, const char *text) {
    json_put_bytes(out, text, strlen(text));
}

void json_put_digits(GString *out, uint64_t number);

ALWAYS_INLINE void json_put_number(GString *out, const char *before, uint64_t number) {
    json_put(out, before);
    json_put_digits(out, number);
}

/* `text` is quoted, and made valid UTF-8. */
void json_put_string(GString *out, const char *before, const char *text);
