/* What a run starts from: its program and its memory. */
#pragma once

#include "sim/launch/launch.h"
#include "traces/format/blocks.h"

void inputs_store(BlockWriter *writer, const Launch *launch, unsigned threads);
