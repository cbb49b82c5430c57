#include "base/phrases.h"

#include <inttypes.h>

enum { LANE_RUNS_SHOWN = 4 };

void append_thousands(GString *text, uint64_t number) {
    char digits[sizeof "18,446,744,073,709,551,615"], *end = digits + sizeof digits, *first = end;
    do {
        if ((end - first) % 4 == 3)
            *--first = ',';
        *--first = (char)('0' + number % 10);
    } while (number /= 10);
    g_string_append_len(text, first, end - first);
}

void append_count(GString *text, uint64_t count, const char *noun) {
    append_thousands(text, count);
    g_string_append(g_string_append_c(text, ' '), noun);
    if (count != 1)
        g_string_append_c(text, 's');
}

void append_lanes(GString *text, uint64_t lanes) {
    const uint64_t run_starts = lanes & ~(lanes << 1), run_ends = lanes & ~(lanes >> 1);
    if (lanes == 0 || lanes == UINT64_MAX) {
        g_string_append(text, lanes ? "all lanes" : "no lanes");
    } else if (__builtin_popcountll(run_starts) > LANE_RUNS_SHOWN) {
        g_string_append_printf(text, "%d lanes (0x%016" PRIx64 ")", __builtin_popcountll(lanes), lanes);
    } else {
        g_string_append(text, __builtin_popcountll(lanes) == 1 ? "lane" : "lanes");
        for (uint64_t starts = run_starts, ends = run_ends; starts; starts &= starts - 1, ends &= ends - 1) {
            const int first = __builtin_ctzll(starts), last = __builtin_ctzll(ends);
            g_string_append_printf(text, "%s %d", starts == run_starts ? "" : ",", first);
            if (last != first)
                g_string_append_printf(text, "-%d", last);
        }
    }
}

void append_wave(GString *text, const uint32_t workgroup[3], uint32_t wave) {
    g_string_append_printf(text, "workgroup (%u,%u,%u), wave %u", workgroup[0], workgroup[1], workgroup[2], wave);
}
