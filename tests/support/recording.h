/* A trace for a test to read. */
#pragma once

#include "traces/trace.h"

/* Runs the program or launch file on one thread. The caller closes the trace. */
Trace *record_trace(const char *path);
