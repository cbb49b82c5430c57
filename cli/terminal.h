/* What a terminal gets, colour and a progress bar, and what it must not. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

bool terminal_has_colour(FILE *stream);

/* Turns control characters into spaces, so that names from a file cannot steer the terminal. */
void terminal_blank_controls(char *text, bool keep_newlines);

/* A bar on standard error, which appears once the work has taken a moment. Threads may share it. */
typedef struct Progress {
    const char *label;
    uint64_t total, done;
    int64_t next_drawing; /* monotonic microseconds */
    bool visible, drawn;
    GMutex lock;
} Progress;

void progress_start(Progress *progress, const char *label, uint64_t total);
void progress_advance(Progress *progress, uint64_t amount);
void progress_end(Progress *progress); /* erases the bar */
