/* Random kernels and machines, for what must hold of any run. */
#pragma once

#include "sim/launch/launch.h"

enum { MOST_RANDOM_UNITS = 4 };

/* 55 waves of a kernel that loops over a mix of all kinds of instruction, with no regard to hazards. */
Launch *random_launch(GRand *random, unsigned rounds);

/* The path of a machine file. Every time or rate is drawn from all that such a file allows, up to 2,000. */
const char *random_machine(GRand *random);
