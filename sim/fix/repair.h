/* Finds the nops and waits that make a draft clean. */
#pragma once

#include "sim/fix/draft.h"
#include "sim/fix/sites.h"

/* What is to be done about one rule at one consumer. */
typedef struct Charge {
    const char *rule;
    uint64_t address;
    bool is_wanted;
    char *refusal; /* why it could not be repaired, or NULL */
} Charge;

typedef struct Repair {
    Draft *draft;
    const Sites *sites;
    FlatModel model;
    GHashTable *charges; /* a set of Charge */
} Repair;

/* Of the violations in the program, only those of the findings in `report` will be repaired: its errors, and with
 * `strict` its warnings. Any that a repair itself causes will be too. */
void repair_init(Repair *repair, Draft *draft, const Sites *sites, CodeRegion *region, const Report *report,
                 bool strict);
void repair_clear(Repair *repair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repair, repair_clear)

/* Leaves the draft built, with no more added to it than is needed. */
void repair_draft(Repair *repair);

/* Whether `fix` is to repair such a finding. */
static inline bool finding_is_due(const Finding *finding, bool strict) {
    return finding->severity == SEVERITY_ERROR || (strict && finding->severity == SEVERITY_WARNING);
}
