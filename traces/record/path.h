/* `check --trace`: a trace of a finding that no run has met. */
#pragma once

#include "sim/report/report.h"

/* Records one bare wave that is steered from the function's entry to the finding, and a little way on. */
bool record_path(const Program *program, const Finding *finding, const char *path, Diag *diag);
