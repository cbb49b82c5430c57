/* What is worked out only for the wave in hand: its tracks, its arrows, its rows and its listing. */
#pragma once

#include "traces/timeline/excerpt.h"
#include "traces/timeline/follower.h"
#include "viz/model/series.h"

typedef struct LevelTrack {
    Series series; /* of one bin */
    unsigned level, peak;
} LevelTrack;

/* As a Listener is told of it, by the wave's issues. */
typedef struct IssueLink {
    uint64_t producer, consumer;
} IssueLink;

/* A label, or a pseudo's comment, or else an instruction. */
typedef struct ListingRow {
    const char *label;
    uint32_t op;     /* the instruction, or the one after it */
    uint32_t pseudo; /* its line, or 0 */
} ListingRow;

/* A pseudo's comment within a finding of wait states. It has a row among the wave's issues. */
typedef struct PseudoRow {
    int64_t row; /* with no fold */
    uint64_t next_issue;
    uint32_t line;
} PseudoRow;

/* What the wave did with one operation. */
typedef struct OpUse {
    uint64_t issues;
    uint64_t first, last; /* the indices of those */
    uint64_t cycles;      /* in it, and in the stalls that are its own */
    uint32_t row;         /* in the listing */
} OpUse;

/* Issues that share one row. All zero is none. */
typedef struct Fold {
    uint64_t first, end;
    int64_t row, rows_saved;
} Fold;

typedef struct Focus {
    uint32_t number;
    const TraceWave *wave;
    const TraceJob *job;
    LevelTrack tracks[TRACK_COUNT];
    ARRAY(IssueLink) links;   /* by consumer */
    ARRAY(PseudoRow) pseudos; /* by row */
    Fold fold;
    ARRAY(ListingRow) listing;
    OpUse *uses;          /* by operation */
    uint64_t most_cycles; /* of any of those */
} Focus;

/* Reads all of the wave's issues. */
void focus_init(Focus *focus, const Trace *trace, uint32_t number, const PlacedFindings *findings);
void focus_clear(Focus *focus); /* all zero is allowed */

/* The index of the first link whose consumer is `index` or later. */
size_t focus_first_link(const Focus *focus, uint64_t index);

static inline uint64_t focus_row_count(const Focus *focus) {
    return focus->wave->issue_count + focus->pseudos.count - focus->fold.rows_saved;
}

/* Replaces the fold by one of the issues from `first` and before `end`; by none if they are fewer than two. */
void focus_fold(Focus *focus, uint64_t first, uint64_t end);

static inline bool focus_folds(const Focus *focus, uint64_t index) {
    return index >= focus->fold.first && index < focus->fold.end;
}

/* -1 if it is in the fold. */
int64_t focus_pseudo_row(const Focus *focus, const PseudoRow *pseudo);

int64_t focus_row_of(const Focus *focus, uint64_t index);

/* How many issues lie above the row: so, the index of its own, or of the next. The fold's is its first. */
uint64_t focus_issue_in(const Focus *focus, int64_t row);
