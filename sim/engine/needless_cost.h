#pragma once

#include "sim/report/report.h"

/* Adds the needless nops and waits of the functions that ran, each with what it cost. `report` must have the profiles
 * of a run of `program`. */
void needless_report_run(const Program *program, unsigned threads, Report *report);
