/* Repairs assembly or MIR by changing its nops and waits, and nothing else. */
#pragma once

#include "isa/readers/input.h"
#include "sim/fix/manuscript.h"
#include "sim/report/filter.h"

typedef struct FixOptions {
    const ReadOptions *read;
    const Filter *filter; /* what it silences is left as it is */
    const char *function; /* a glob, or NULL for all */
    bool strict;          /* warnings are repaired too */
    bool trim;            /* needless nops and waits go */
    unsigned threads;     /* 0 is 1 */
} FixOptions;

typedef struct FixTotals {
    size_t repaired; /* findings */
    size_t states_added, states_removed;
    size_t waits_added, waits_tightened, waits_loosened, waits_removed;
} FixTotals;

typedef struct Fix {
    Manuscript manuscript;
    Revision revision;
    FixTotals totals;
    Report remaining; /* the check of the revision; a finding that should have been repaired has advice on why not */
} Fix;

/* Succeeds only once the revision has been read back, its branches shown to reach what they did, and its check shown
 * to have nothing new. `fix` needs clearing either way. */
bool fix_file(const char *path, GBytes *bytes, const FixOptions *options, Fix *fix, Diag *diag);
void fix_clear(Fix *fix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fix, fix_clear)

/* Makes the remaining findings give their lines as the file had them before. */
void fix_use_old_lines(Fix *fix);
