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
    PAGE_TURN_WORDS = PAGE_TURNS / WORD_SLOTS,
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

    /* The scribe sets these. */
    uint32_t block;
    unsigned attend_at[2]; /* issue_count, after a stint: [1] if that ends its wave, else [0] */
    unsigned noted_kinds;  /* a bit for each StepKind that `note_step` is wanted for */
} Journal;

/* The turns of the page that the open stint has, placed as in a Calendar. All else is zero. */
typedef uint64_t Receipt[CALENDAR_WORDS + 1];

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

ALWAYS_INLINE void journal_open_stint(const Bookmark *bookmark, const Pace *pace, Holdups holdups) {
    const uint32_t linger = pace->resumes - pace->finished;
    *bookmark->journal->stints = (Stint){
        .linger = linger,
        .track = bookmark->track,
        .holdups = holdups,
        .linger_cause = pace->linger_cause & -(linger != 0),
    };
}

/* Moves the turns to the bitmap, from the first that is set. Returns that, or `end` if none is before it. */
ALWAYS_INLINE Turn journal_move_turns(uint8_t *bitmap, uint64_t *receipt, Turn earliest, Turn end) {
    uint64_t *words = &receipt[word_of(earliest)], *page = words - word_of(earliest) % PAGE_TURN_WORDS;
    Turn first = earliest / WORD_SLOTS * WORD_SLOTS;
    for (; !*words; words++)
        if ((first += WORD_SLOTS) >= end)
            return end;
    const unsigned shift = __builtin_ctzll(*words);
    for (Turn turn = first += shift; turn < end; turn += WORD_SLOTS, words++, bitmap += sizeof *words) {
        const uint64_t moved = words[0] >> shift | words[1] << 1 << (WORD_SLOTS - 1 - shift);
        memcpy(bitmap, &moved, sizeof moved);
    }
    memset(page, 0, PAGE_TURN_WORDS * sizeof *page);
    return first;
}

/* What the engine knows of a stint once it is over. */
typedef struct StintEnd {
    Turn resumed, earliest; /* Pace.resumes before it, and the first turn at which it tried to issue */
    Turn finished;
    const TakenBranch *first_jump;
    uint32_t next;
    unsigned length; /* not 0 */
    bool ends;
} StintEnd;

/* Returns whether the scribe must attend. */
ALWAYS_INLINE bool journal_close_stint(Journal *journal, Receipt receipt, const StintEnd *over) {
    Stint *stint = journal->stints++;
    const Turn end = MIN(over->finished, ROUND_UP(over->earliest + 1, PAGE_TURNS));
    const Turn first = journal_move_turns(journal->bitmaps, receipt, over->earliest, end);
    stint->lead = first - over->resumed;
    stint->span = end - first;
    stint->overhang = over->finished - end;
    stint->next = over->next;
    stint->jump_count = journal->jumps - over->first_jump;
    stint->ends = over->ends;
    journal->bitmaps += DIVIDE_UP(end - first, 8);
    journal->issue_count += over->length;
    return journal->issue_count >= journal->attend_at[over->ends];
}
