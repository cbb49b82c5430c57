/* Finds the next or the last instruction that does something: breakpoints, watchpoints and `why`. */
#pragma once

#include "traces/replay/stale.h"
#include "traces/replay/survey.h"

typedef enum TriggerKind {
    TRIGGER_ADDRESS, /* the instruction is at one of `addresses` in the program */
    TRIGGER_NAN,     /* it makes a NaN out of sources that have none */
    TRIGGER_CHANGE,  /* it changes `location` */
    TRIGGER_WRITE,   /* it writes `location`, if only with the value that was there */
} TriggerKind;

/* Who wrote a location, when that happened at an instruction. */
typedef enum Author {
    BY_INSTRUCTION,
    BY_OUTSIDER,  /* a workgroup that is not in the trace; the instruction is the first to see that */
    BY_REPEAT,    /* with --stale: an earlier one, which read late what the instruction wrote */
    BY_LANDING,   /* with --stale: an earlier one that was overtaken, and whose result lands now */
    BY_OVERTAKER, /* with --stale: the instruction, on which a result lands at once; `after` is from before that */
} Author;

typedef struct Trigger {
    TriggerKind kind;
    GHashTable *addresses; /* a set with keys for g_int64_hash */
    Location location;
    bool ignores_landings; /* for TRIGGER_WRITE */

    /* What happened at the hit, if this is one of its triggers. */
    bool fired;
    LaneMask lanes; /* of the NaN, or of a location that has all its lanes */
    Author author;
    uint32_t repeated; /* the operation, for BY_REPEAT */
    TraceSpot landed;  /* the issue, for BY_LANDING */
    Values before, after;
} Trigger;

enum { MOST_TRIGGERS = 64 };

typedef struct Search {
    Trigger *triggers;
    size_t trigger_count;
    uint64_t start, end; /* positions */
    bool backwards;
    bool only_changes_at_start; /* as when going on from a breakpoint */
    bool no_changes_at_end;     /* as when the last instruction is to be stopped before */
    const Survey *survey;       /* a finished one, or NULL; without it TRIGGER_NAN executes all that it passes */
} Search;

typedef enum SearchEnd { SEARCH_HIT, SEARCH_EXHAUSTED, SEARCH_INTERRUPTED } SearchEnd;

/* `*position` is that of the first hit, or the last if backwards; or how far the search came. It leaves the replay
 * anywhere. Stretches of the run that cannot hold a hit are not executed. */
SearchEnd replay_search(Replay *replay, const Search *search, uint64_t *position);
