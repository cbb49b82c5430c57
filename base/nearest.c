#include "base/nearest.h"

#include <glib.h>
#include <string.h>

enum { COMPARED_LENGTH = 128 };

static size_t edit_distance(const char *from, const char *to) {
    const size_t from_length = strnlen(from, COMPARED_LENGTH), to_length = strnlen(to, COMPARED_LENGTH);
    size_t row[COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= to_length; j++)
        row[j] = j;
    for (size_t i = 0; i < from_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < to_length; j++) {
            /* A change costs as much as a removal and an insertion, so that "arguments" is nearer "args" than "only".
             */
            const size_t changed = diagonal + (g_ascii_tolower(from[i]) == g_ascii_tolower(to[j]) ? 0 : 2);
            diagonal = row[j + 1];
            row[j + 1] = MIN(changed, MIN(row[j], diagonal) + 1);
        }
    }
    return row[to_length];
}

const char *nearest_name(const char *name, const char *const *names) {
    const char *nearest = NULL;
    double least = 2;
    for (; *names; names++) {
        const size_t lengths = strnlen(name, COMPARED_LENGTH) + strnlen(*names, COMPARED_LENGTH);
        const double share = (double)edit_distance(name, *names) / (double)MAX(lengths, 1);
        if (share < least) {
            least = share;
            nearest = *names;
        }
    }
    return nearest;
}
