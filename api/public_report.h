#pragma once

#include "api/gcnsim.h"
#include "sim/report/report.h"

/* Takes the contents of `report`, and settles them. */
GcnsimReport *public_report_new(Report *report);
