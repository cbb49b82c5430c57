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
    uint64_t listed_until; /* a multiple of WORD_SLOTS; slots of the page before this have a bit in `taken` */
    uint64_t busy_until;   /* those from there to here are all taken */
    uint64_t taken[CALENDAR_WORDS];
} Calendar;

/* Begins the page of these slots. Nothing may be booked before it any more. */
void calendar_turn_page(Calendar *calendar, uint64_t start, uint64_t end);

static inline uint64_t next_word(uint64_t slot) {
    return (slot | (WORD_SLOTS - 1)) + 1;
}

static inline unsigned word_of(uint64_t slot) {
    return slot / WORD_SLOTS % CALENDAR_WORDS;
}

static inline uint64_t calendar_first_free(const Calendar *calendar, uint64_t slot) {
    for (; slot < calendar->listed_until; slot = next_word(slot)) {
        const uint64_t open = ~calendar->taken[word_of(slot)] >> slot % WORD_SLOTS;
        if (open)
            return slot + __builtin_ctzll(open);
    }
    return MAX(slot, calendar->busy_until);
}

/* Sets the bit of a slot of the page, in `taken` or in words like it. */
static inline void slot_mark(uint64_t *words, uint64_t slot) {
    words[word_of(slot)] |= UINT64_C(1) << slot % WORD_SLOTS;
}

/* At least this many slots in a row are free from `slot`, which is. */
static inline unsigned calendar_room(const Calendar *calendar, uint64_t slot) {
    const uint64_t taken = slot < calendar->listed_until ? calendar->taken[word_of(slot)] >> slot % WORD_SLOTS : 0;
    return taken ? (uint64_t)__builtin_ctzll(taken) : next_word(slot) - slot;
}

/* `bits` has at least `count` bits set. */
static inline uint64_t lowest_bits(uint64_t bits, unsigned count) {
    return bits_scatter(UINT64_MAX >> (WORD_SLOTS - count), bits);
}

/* Takes the first `count` (not 0) free slots from `from` on, which need not adjoin. Returns the slot after the last.
 * Those in the page are also set in `receipt`, which is like `taken`, or NULL. */
static inline uint64_t calendar_book_for(Calendar *calendar, uint64_t from, uint64_t count, uint64_t *receipt) {
    uint64_t slot = from;
    for (; slot < calendar->listed_until; slot = next_word(slot)) {
        uint64_t *word = &calendar->taken[word_of(slot)];
        const uint64_t open = ~*word & UINT64_MAX << slot % WORD_SLOTS;
        const unsigned room = __builtin_popcountll(open);
        if (G_LIKELY(room >= count)) {
            const uint64_t booked = lowest_bits(open, count);
            *word |= booked;
            if (receipt)
                receipt[word_of(slot)] |= booked;
            return next_word(slot) - __builtin_clzll(booked);
        }
        *word |= open;
        if (receipt)
            receipt[word_of(slot)] |= open;
        count -= room;
    }
    calendar->listed_until = MIN(calendar->listed_until, next_word(from));
    return calendar->busy_until = MAX(slot, calendar->busy_until) + count;
}

static inline uint64_t calendar_book(Calendar *calendar, uint64_t from, uint64_t count) {
    return calendar_book_for(calendar, from, count, NULL);
}
