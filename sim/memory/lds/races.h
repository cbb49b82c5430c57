/* Races between the waves of a workgroup. */
#pragma once

#include "sim/exec/wave.h"

/* Holds the waves' histories against each other. Nothing orders one wave's history before another's, so any two
 * accesses that conflict are a race, and the verdict does not depend on which ran first. */
void races_judge(Workgroup *group);
