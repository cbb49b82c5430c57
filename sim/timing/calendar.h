/* When a shared unit is taken. Waves book it out of the order of time, so a younger wave gets the gaps that older ones
 * have left. A slot is a cycle or a turn, as the unit has it. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/bits.h"

/* Only the current page of time is kept slot by slot. What overflows it queues in the order of booking. */
enum { PAGE_CYCLES = 2048, WORD_SLOTS = 64, CALENDAR_WORDS = PAGE_CYCLES / WORD_SLOTS };

/* All zero is empty, and has no page yet. */
typedef struct Calendar {
    uint64_t taken[CALENDAR_WORDS]; /* a bit for each slot of the page */
    uint64_t listed_until;          /* a multiple of WORD_SLOTS in the page, or its end */
    uint64_t busy_until;            /* the slots from there to here are all taken */
    uint64_t full_from, full_until; /* and so are these, which spares a long search */
} Calendar;

static inline uint64_t next_word(uint64_t slot) {
    return (slot | (WORD_SLOTS - 1)) + 1;
}

static inline unsigned word_of(uint64_t slot) {
    return slot / WORD_SLOTS % CALENDAR_WORDS;
}

static inline void calendar_empty(Calendar *calendar) {
    calendar->busy_until = calendar->full_until = 0;
}

/* Begins the page of `slots` from `start`. Nothing may be booked before it any more. */
ALWAYS_INLINE void calendar_turn_page(Calendar *calendar, uint64_t start, unsigned slots) {
    uint64_t *words = &calendar->taken[word_of(start)];
    const uint64_t overflow = MAX(calendar->busy_until, start) - start, end = start + slots;
    calendar->listed_until = overflow < slots ? end : start;
    calendar->busy_until = MAX(calendar->busy_until, end);
    if (LIKELY(!overflow)) {
#pragma GCC unroll 32
        for (unsigned i = 0; i < slots / WORD_SLOTS; i++)
            words[i] = 0;
        return;
    }
    for (uint64_t first = 0; first < slots; first += WORD_SLOTS)
        *words++ = overflow >= first + WORD_SLOTS ? UINT64_MAX : (UINT64_C(1) << (MAX(overflow, first) - first)) - 1;
}

/* A bit for each free slot from this one of the page to the end of its word. */
ALWAYS_INLINE uint64_t calendar_open_slots(const Calendar *calendar, uint64_t slot) {
    return ~calendar->taken[word_of(slot)] >> slot % WORD_SLOTS;
}

static inline uint64_t calendar_first_free(const Calendar *calendar, uint64_t slot) {
    for (; slot < calendar->listed_until; slot = next_word(slot)) {
        const uint64_t open = calendar_open_slots(calendar, slot);
        if (open)
            return slot + __builtin_ctzll(open);
    }
    return MAX(slot, calendar->busy_until);
}

/* At least this many slots in a row are free from `slot`, which is. */
static inline unsigned calendar_room(const Calendar *calendar, uint64_t slot) {
    const uint64_t taken = slot < calendar->listed_until ? calendar->taken[word_of(slot)] >> slot % WORD_SLOTS : 0;
    return taken ? (uint64_t)__builtin_ctzll(taken) : next_word(slot) - slot;
}

/* Sets `bits`, which count from `slot`, in `taken` or in words like it. NULL is allowed. */
ALWAYS_INLINE void slots_mark(uint64_t *words, uint64_t slot, uint64_t bits) {
    if (words)
        words[word_of(slot)] |= bits << slot % WORD_SLOTS;
}

/* The slots that each function below books in the page are also marked in `receipt`. Each returns the slot after the
 * last. `count` is not 0. */

/* Takes the first `count` free slots from `from`, which is in the page, if its word has so many. Returns 0 if not. */
ALWAYS_INLINE uint64_t calendar_book_nearby(Calendar *calendar, uint64_t from, uint64_t count, uint64_t *receipt) {
    const uint64_t open = calendar_open_slots(calendar, from);
    if (UNLIKELY((uint64_t)__builtin_popcountll(open) < count))
        return 0;
    const uint64_t booked = bits_scatter(UINT64_MAX >> (WORD_SLOTS - count), open);
    slots_mark(calendar->taken, from, booked);
    slots_mark(receipt, from, booked);
    const uint64_t end = from + WORD_SLOTS - __builtin_clzll(booked);
    if (!end)
        __builtin_unreachable();
    return end;
}

/* Takes the first `count` free slots from `from` on, which need not adjoin. */
G_GNUC_NO_INLINE G_GNUC_UNUSED static uint64_t calendar_book_far(Calendar *calendar, uint64_t from, uint64_t count,
                                                                 uint64_t *receipt) {
    uint64_t slot = from, end = 0;
    if (from >= calendar->full_from && from <= calendar->full_until)
        slot = calendar->full_until;
    else
        calendar->full_from = from;
    for (; slot < calendar->listed_until; slot = next_word(slot)) {
        if ((end = calendar_book_nearby(calendar, slot, count, receipt)))
            return calendar->full_until = end;
        const uint64_t open = calendar_open_slots(calendar, slot);
        slots_mark(calendar->taken, slot, open);
        slots_mark(receipt, slot, open);
        count -= __builtin_popcountll(open);
    }
    calendar->listed_until = MIN(calendar->listed_until, next_word(from));
    return calendar->full_until = calendar->busy_until = MAX(slot, calendar->busy_until) + count;
}

/* The same, and quicker where they are near. */
ALWAYS_INLINE uint64_t calendar_book(Calendar *calendar, uint64_t from, uint64_t count) {
    const uint64_t end = LIKELY(from < calendar->listed_until) ? calendar_book_nearby(calendar, from, count, NULL) : 0;
    return LIKELY(end) ? end : calendar_book_far(calendar, from, count, NULL);
}
