/* An error, described where it is found and printed only by cli/. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A place in the user's input. A NULL file or a line of 0 is left out of the message. */
typedef struct Span {
    const char *file;
    uint32_t line;
} Span;

typedef struct Diag {
    char text[2048]; /* "FILE:LINE: error: cause" */
} Diag;

/* Fills `diag` and returns false, so that a caller can `return diag_fail(...)`. */
bool diag_fail(Diag *diag, Span at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for a failed GLib call. Frees `error`. */
bool diag_take(Diag *diag, Span at, GError *error);
