#include "cli/terminal.h"

#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 30, FIRST_DELAY = 300 * G_TIME_SPAN_MILLISECOND, REDRAW_DELAY = 100 * G_TIME_SPAN_MILLISECOND };

static bool is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool terminal_has_colour(FILE *stream) {
    const char *refusal = g_getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && *refusal);
}

void terminal_blank_controls(char *text, bool keep_newlines) {
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at) && !(keep_newlines && *at == '\n'))
            *at = ' ';
}

void progress_start(Progress *progress, const char *label, uint64_t total) {
    *progress = (Progress){
        .label = label,
        .total = MAX(total, 1),
        .next_drawing = g_get_monotonic_time() + FIRST_DELAY,
        .visible = is_terminal(stderr),
    };
    g_mutex_init(&progress->lock);
}

void progress_advance(Progress *progress, uint64_t amount) {
    if (!progress->visible)
        return;
    g_mutex_lock(&progress->lock);
    progress->done = MIN(progress->done + amount, progress->total);
    const int64_t now = g_get_monotonic_time();
    if (now >= progress->next_drawing) {
        const double share = (double)progress->done / (double)progress->total;
        g_autofree char *bar = g_strnfill((size_t)(share * BAR_WIDTH), '#');
        fprintf(stderr, ERASE_LINE "%s [%-*s] %3.0f%%", progress->label, BAR_WIDTH, bar, 100 * share);
        progress->next_drawing = now + REDRAW_DELAY;
        progress->drawn = true;
    }
    g_mutex_unlock(&progress->lock);
}

void progress_end(Progress *progress) {
    if (progress->drawn)
        fputs(ERASE_LINE, stderr);
    g_mutex_clear(&progress->lock);
}
