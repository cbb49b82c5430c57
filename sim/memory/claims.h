/* What each thread of a run has done to global memory, so that the run can tell whether their order mattered. */
#pragma once

#include "sim/memory/space.h"
#include "sim/memory/transfer.h"

/* One for each of `count` threads, to be destroyed together. Borrows `space`. */
Claims *claims_create(const Space *space, unsigned count);
void claims_destroy(Claims *all); /* NULL is allowed */

Claims *claims_of_thread(Claims *all, unsigned thread);

/* The access, whose sectors are in `footprint`, has been made by `lanes` at base + their offsets. */
void claim_lanes(Claims *claims, const Payload *payload, const Footprint *footprint, uint64_t base,
                 const Lanes *offsets, LaneMask lanes);

/* The same for one stretch of bytes. */
void claim_stretch(Claims *claims, Motion motion, uint64_t address, unsigned size);

/* Whether another order of the threads could have given other values. It may say so of threads that only came close:
 * it tells bytes apart among stores and the loads that read them back, but otherwise only sectors. */
bool claims_conflict(Claims *all);

/* Whether atomics that are all like this one give the same result in any order. */
bool atomic_commutes(const Inst *inst);
