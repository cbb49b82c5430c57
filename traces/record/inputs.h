/* What a run starts from: its program and its memory. */
#pragma once

#include "sim/launch/launch.h"
#include "traces/format/blocks.h"

typedef struct Inputs Inputs;

/* Call before the run. A large file stays as it is, so it can wait: with `only_reached`, for inputs_reach; else, given
 * more than one thread, it is stored beside the run. */
Inputs *inputs_store(BlockWriter *writer, const Launch *launch, unsigned threads, bool only_reached);

/* A recorded wave has touched these sectors. Threads may share it. */
void inputs_reach(const Inputs *inputs, const uint64_t *sectors, size_t count);

/* Stores the rest, or says what is left out, and frees `inputs`. */
void inputs_finish(Inputs *inputs);
