/* The timeline in the JSON trace event format, which Perfetto reads. */
#pragma once

#include "traces/timeline/excerpt.h"

/* Streams the excerpt to `path`, which is replaced only once all is written, and sets `*size` to its bytes. Fails if it
 * is interrupted, or if `path` holds anything but an export. */
bool perfetto_export(const Trace *trace, const Excerpt *excerpt, const char *path, uint64_t *size, Diag *diag);
