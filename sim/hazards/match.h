/* Holds one producer and one consumer against the rows. */
#pragma once

#include "sim/hazards/tracker.h"

/* `fact->age` is as tracker_settle leaves it. */
void match_pair(const Tracker *tracker, const Fact *fact, const Event *consumer);

/* The rules that have no producer. */
void match_alone(const Tracker *tracker, const Event *event);
