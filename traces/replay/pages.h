/* Global memory and GDS as they were at each checkpoint, kept as the sectors that changed. */
#pragma once

#include "sim/memory/space.h"
#include "sim/memory/state.h"

typedef struct PageHistory PageHistory;

/* Borrows both. `initial` is what `space` holds now, at checkpoint 0, and never changes. */
PageHistory *pages_create(Space *space, Space *initial);
void pages_destroy(PageHistory *history); /* NULL is allowed */

/* What may have been written. */
void pages_touch_sectors(PageHistory *history, const Footprint *footprint);
void pages_touch_bytes(PageHistory *history, uint64_t address, uint64_t size);
void pages_touch_gds(PageHistory *history);

/* Execution has reached the next checkpoint, which may be a new one. Returns the bytes that it took to keep sectors
 * that had been kept before. */
size_t pages_advance(PageHistory *history);
void pages_restore(PageHistory *history, size_t checkpoint);

typedef enum PageEvent { PAGE_WRITE, PAGE_CHANGE } PageEvent;

/* Whether the bytes may have had a write, or a change, between these checkpoints. The last need not exist yet. */
bool pages_may_have(const PageHistory *history, PageEvent event, uint64_t address, size_t size, size_t first,
                    size_t last);
