/* One missing s_waitcnt can leave hundreds of uses unproved. A reader needs only the place where it belongs. */
#pragma once

#include "sim/report/report.h"

typedef struct Digest {
    FindingList findings; /* they borrow from the report's findings and from `texts` */
    GStringChunk *texts;
} Digest;

/* The findings, in their order, less those whose path passes a place where another asks for a wait on the same
 * counters. That one gets a fix that covers them too, and advice that says so. `findings` must be settled. */
Digest digest_missing_waits(const FindingList *findings);

void digest_clear(Digest *digest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Digest, digest_clear)
