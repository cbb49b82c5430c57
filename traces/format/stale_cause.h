/* The extras that say why --stale changed a value. */
#pragma once

#include "sim/stale/stale.h"
#include "traces/format/extra.h"

#define UNKNOWN_ISSUE UINT64_MAX

void stale_cause_append(Bytes *to, uint64_t moment, const StaleCause *cause);

/* False for an extra of another kind. One with no bytes gives STALE_MISSES of an UNKNOWN_ISSUE, in every lane.
 * Its operation, wave and issue are as the file has them, and need not exist. */
bool stale_cause_read(const Extra *extra, StaleCause *cause);
