#pragma once

#include <stddef.h>

/* Calls `job(index, thread, context)` for each index below `count`, on up to `threads` threads, and waits for all.
 * `thread` is below `threads` and names per-thread scratch state. The caller's thread is thread 0. */
void parallel_for(size_t count, unsigned threads, void (*job)(size_t index, unsigned thread, void *context),
                  void *context);
