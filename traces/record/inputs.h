/* What a run starts from: its program and its memory. */
#pragma once

#include "sim/launch/launch.h"
#include "traces/format/blocks.h"

/* With more than one thread, large files are stored beside the run, by the thread that this returns. The caller joins
 * that before it frees `writer`. NULL if all is stored already. */
GThread *inputs_store(BlockWriter *writer, const Launch *launch, unsigned threads);
