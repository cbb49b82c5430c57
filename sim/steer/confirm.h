/* Holding a static finding against the engine. */
#pragma once

#include "sim/report/report.h"

/* Whether the two are one rule broken between the same two instructions. */
bool findings_coincide(const Finding *a, const Finding *b);

/* "RULE at line N: MESSAGE". The caller frees it. */
char *finding_summary(const Finding *finding);

/* Runs one wave along the finding's path, with the outcome of each branch forced. If the engine finds the same,
 * `finding->first` says when. */
void finding_confirm(const Program *program, Finding *finding);
