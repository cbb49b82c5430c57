/* A stint's bitmap, which has a bit set for each turn in which its wave was issuing. */
#pragma once

#include "sim/timing/calendar.h"
#include "sim/timing/steps.h"

enum { BITMAP_SLACK = sizeof(uint64_t) }; /* bytes after a bitmap that must be readable */

/* The 64 bits from `first`, which is a multiple of 64 below `span`. */
static inline uint64_t bitmap_word(const uint8_t *bitmap, unsigned span, unsigned first) {
    uint64_t word;
    memcpy(&word, bitmap + first / 8, sizeof word);
    return word & UINT64_MAX >> (WORD_SLOTS - MIN(span - first, WORD_SLOTS));
}

static inline unsigned bitmap_count(const uint8_t *bitmap, unsigned span) {
    unsigned count = 0;
    for (unsigned first = 0; first < span; first += WORD_SLOTS)
        count += __builtin_popcountll(bitmap_word(bitmap, span, first));
    return count;
}

/* Deals out a stint's turns in order: those of the bitmap, and then those from `beyond`. */
typedef struct TurnDealer {
    const uint8_t *bitmap;
    unsigned span, loaded; /* bits */
    uint64_t word;         /* what is left of the last that was loaded */
    Turn first, beyond;
} TurnDealer;

static inline Turn turns_peek(TurnDealer *dealer) {
    for (; !dealer->word && dealer->loaded < dealer->span; dealer->loaded += WORD_SLOTS)
        dealer->word = bitmap_word(dealer->bitmap, dealer->span, dealer->loaded);
    return dealer->word ? dealer->first + dealer->loaded - WORD_SLOTS + __builtin_ctzll(dealer->word) : dealer->beyond;
}

/* When an instruction that takes `count` turns issues. One that is held up between them counts as issuing when the last
 * of them would have it. */
static inline Turn turns_deal(TurnDealer *dealer, uint32_t count) {
    Turn next = turns_peek(dealer);
    for (uint32_t left = count; left; next = turns_peek(dealer)) {
        if (!dealer->word)
            return (dealer->beyond += left) - count;
        dealer->word &= dealer->word - 1;
        if (--left == 0)
            return next + 1 - count;
    }
    return next;
}
