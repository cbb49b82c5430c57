/* The edits that repair, and perhaps trim, a program. */
#pragma once

#include "sim/fix/fix.h"
#include "sim/fix/repair.h"

typedef struct EditPlan {
    EditList edits;
    FixTotals totals;
    GHashTable *refusals; /* from the finding_key of each that was due and stays, to the reason */
} EditPlan;

typedef struct Planning {
    const FixOptions *options;
    CodeRegion *region;   /* the whole program, checked */
    const Report *report; /* of its check, with its needless notes if it is to be trimmed */
    Sites sites;
    bool distrusts_alignment; /* its fill counts for nothing, since edits elsewhere may shrink it */
} Planning;

void plan_make(const Planning *planning, EditPlan *plan);
void plan_clear(EditPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EditPlan, plan_clear)

/* What a finding is known by, before and after the edits. The caller frees it. */
char *finding_key(const char *rule, uint32_t old_line);
