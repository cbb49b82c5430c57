/* Where only some workgroups are recorded, a trace has each finding as those first had it. */
#pragma once

#include "sim/report/report.h"

/* Copies what is needed of the findings in `found`, which recorded workgroups made. */
void seen_add(Report *seen, const Report *found);

/* Shallow copies of the report's findings that have been seen, each as it happened there. The caller frees the list. */
FindingList seen_among(Report *seen, const Report *report);
