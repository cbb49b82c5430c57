#include "sim/timing/calendar.h"

#include <string.h>

void calendar_turn_page(Calendar *calendar, uint64_t start, uint64_t end) {
    if (calendar->busy_until >= end) {
        calendar->listed_until = start;
        return;
    }
    const uint64_t overflow = MAX(calendar->busy_until, start) - start, full_words = overflow / WORD_SLOTS;
    uint64_t *words = &calendar->taken[word_of(start)];
    memset(words, 0, (end - start) / WORD_SLOTS * sizeof *words);
    memset(words, 0xff, full_words * sizeof *words);
    words[full_words] = (UINT64_C(1) << overflow % WORD_SLOTS) - 1;
    calendar->listed_until = calendar->busy_until = end;
}
