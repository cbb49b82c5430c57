/* A piece of a longer text, and the ways to take it apart. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Slice {
    const char *start, *end;
} Slice;

/* The arguments of "%.*s". */
#define SLICE_FORMAT(slice) (int)MIN(slice_length(slice), 200), (slice).start

static inline Slice slice_of(const char *text) {
    return (Slice){text, text + strlen(text)};
}

static inline size_t slice_length(Slice slice) {
    return slice.end - slice.start;
}

static inline bool slice_is_empty(Slice slice) {
    return slice.start == slice.end;
}

/* The caller frees it. */
static inline char *slice_copy(Slice slice) {
    return g_strndup(slice.start, slice_length(slice));
}

static inline bool slice_starts_with(Slice slice, const char *prefix) {
    return slice_length(slice) >= strlen(prefix) && memcmp(slice.start, prefix, strlen(prefix)) == 0;
}

static inline bool slice_is(Slice slice, const char *text) {
    return slice_length(slice) == strlen(text) && slice_starts_with(slice, text);
}

static inline bool slice_equals(Slice a, Slice b) {
    return slice_length(a) == slice_length(b) && (slice_is_empty(a) || memcmp(a.start, b.start, slice_length(a)) == 0);
}

/* NULL where it is not there. */
static inline const char *slice_find(Slice slice, const char *text) {
    return memmem(slice.start, slice_length(slice), text, strlen(text));
}

/* Moves past `prefix` if it is there. */
static inline bool slice_take(Slice *slice, const char *prefix) {
    const bool present = slice_starts_with(*slice, prefix);
    slice->start += present ? strlen(prefix) : 0;
    return present;
}

static inline void slice_skip_spaces(Slice *slice) {
    while (slice->start < slice->end && g_ascii_isspace(*slice->start))
        slice->start++;
}

static inline Slice slice_trim(Slice slice) {
    slice_skip_spaces(&slice);
    while (slice.start < slice.end && g_ascii_isspace(slice.end[-1]))
        slice.end--;
    return slice;
}

/* Moves past the first line, and gives it without its line feed. */
static inline Slice slice_take_line(Slice *slice) {
    const char *feed = memchr(slice->start, '\n', slice_length(*slice));
    const Slice line = {slice->start, feed ?: slice->end};
    slice->start = feed ? feed + 1 : slice->end;
    return line;
}

/* Moves past a decimal number if there is one. It wraps. */
static inline bool slice_take_number(Slice *slice, uint64_t *number) {
    const char *first = slice->start, *digit = first;
    uint64_t value = 0;
    for (; digit < slice->end && *digit >= '0' && *digit <= '9'; digit++)
        value = value * 10 + (*digit - '0');
    *number = value;
    slice->start = digit;
    return digit > first;
}
