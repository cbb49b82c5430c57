/* The least that the engine must write down for a run's every issue to be told again. It is far cheaper than an Issue.
 *
 * A stint is what one wave issues in one go, within one window; an instruction that takes no time ends it. A block is
 * what the journal has gathered since its scribe last emptied it, and a track is one wave's share of that. */
#pragma once

#include "base/bits.h"
#include "sim/engine/stalls.h"
#include "sim/timing/calendar.h"

enum {
    PAGE_TURNS = PAGE_CYCLES / TURN,
    LONGEST_STINT = PAGE_TURNS + LONGEST_STREAK, /* instructions */
};

/* From the end of the wave's last instruction, these turns follow each other: linger, lead, span, overhang. */
typedef struct Stint {
    uint32_t linger, lead;
    uint32_t overhang; /* the turns that the bitmap lacks adjoin, and end with this */
    uint32_t next;     /* the index of the wave's instruction after it */
    uint16_t span;     /* bits of its bitmap, which has one set for each turn of issuing */
    uint16_t track, jump_count;
    uint8_t linger_cause; /* Cause; 0 if it has no linger */
    uint8_t ends;         /* 1 if the wave does */
    Holdups holdups;      /* as they were before it */
} Stint;

/* Indices: of the instruction after the branch, and of its target. */
typedef struct TakenBranch {
    uint32_t from, to;
} TakenBranch;

typedef struct Journal {
    /* The engine appends to these. Each needs room for one more stint's. */
    Stint *stints;
    TakenBranch *jumps;
    Trip *trips;
    uint8_t *lanes; /* how many are live after each instruction with STEP_SETS_EXEC */
    uint8_t *bitmaps;
    unsigned issue_count;

    /* Of the open stint. */
    Turn resumed, earliest; /* Pace.resumes before it, and the first turn at which it may issue */
    const TakenBranch *first_jump;

    /* The scribe sets these. */
    uint32_t block;
    unsigned attend_at[2]; /* issue_count, after a stint: [1] if that ends its wave, else [0] */
    unsigned noted_kinds;  /* a bit for each StepKind that `note_step` is wanted for */
} Journal;

/* The turns of the page that the open stint has, placed as in a Calendar. All else is zero. */
typedef uint64_t Receipt[CALENDAR_WORDS + 2];

/* Where a wave's stints go, while the journal is at this block. */
typedef struct Bookmark {
    Journal *journal;
    uint32_t block;
    uint16_t track;
} Bookmark;

typedef struct Scribe {
    void *context;
    /* When a wave starts, and before its first stint in each later block. */
    Bookmark (*open_track)(void *context, const Wave *wave, Pace *pace, unsigned unit, unsigned simd);
    /* The step from the instruction with the index `op` has been executed; `issues` of the block came before it. */
    void (*note_step)(void *context, Journal *journal, const Wave *wave, uint32_t op, unsigned issues);
    /* The wave's stint has reached `attend_at`. */
    void (*attend)(Journal *journal, const Wave *wave);
} Scribe;

ALWAYS_INLINE void journal_open_stint(const Bookmark *bookmark, const Pace *pace, Holdups holdups, Turn earliest) {
    Journal *journal = bookmark->journal;
    Stint *stint = journal->stints;
    const uint32_t linger = pace->resumes - pace->finished;
    journal->resumed = pace->resumes;
    journal->earliest = earliest;
    journal->first_jump = journal->jumps;
    stint->linger = linger;
    stint->linger_cause = pace->linger_cause & -(linger != 0);
    stint->track = bookmark->track;
    stint->holdups = holdups;
}

/* Moves the turns to the bitmap, from the first that is set. Returns that, or `end` if none is before it. */
ALWAYS_INLINE Turn journal_move_turns(uint8_t *bitmap, uint64_t *receipt, Turn earliest, Turn end) {
    uint64_t *words = &receipt[word_of(earliest)];
    Turn first = earliest / WORD_SLOTS * WORD_SLOTS;
    for (; UNLIKELY(!*words); words++)
        if ((first += WORD_SLOTS) >= end)
            return end;
    const unsigned shift = __builtin_ctzll(*words);
    Turn turn = first += shift;
    do {
        const uint64_t moved = words[0] >> shift | words[1] << 1 << (WORD_SLOTS - 1 - shift);
        memcpy(bitmap, &moved, sizeof moved);
        bitmap += sizeof moved;
        *words++ = 0;
    } while ((turn += WORD_SLOTS) < end);
    do
        *words++ = 0;
    while (UNLIKELY(*words)); /* a wave that has failed leaves turns unused */
    return first;
}

/* The stint has `length` instructions, not 0, and the one with the index `next` follows. Returns whether the scribe
 * must attend. */
ALWAYS_INLINE bool journal_close_stint(Journal *journal, Receipt receipt, Turn finished, uint32_t next, unsigned length,
                                       bool ends) {
    Stint *stint = journal->stints++;
    stint->next = next;
    stint->ends = ends;
    stint->jump_count = journal->jumps - journal->first_jump;
    journal->issue_count += length;
    const bool is_due = journal->issue_count >= journal->attend_at[ends];
    const Turn end = MIN(finished, ROUND_UP(journal->earliest + 1, PAGE_TURNS));
    stint->overhang = finished - end;
    const Turn first = journal_move_turns(journal->bitmaps, receipt, journal->earliest, end);
    stint->lead = first - journal->resumed;
    stint->span = end - first;
    journal->bitmaps += DIVIDE_UP(end - first, 8);
    return is_due;
}
