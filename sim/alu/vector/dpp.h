/* Data-parallel primitives: which lane's first source each lane reads. */
#pragma once

#include "isa/inst.h"
#include "sim/exec/lanes.h"

typedef struct Dpp {
    Lanes from;        /* for each lane; its own number where it has none */
    LaneMask has_from; /* lanes that read from within the wave or the row */
    LaneMask enabled;  /* by row_mask and bank_mask */
    bool reads_zero;   /* a lane whose source is missing or inactive reads 0, rather than sit the operation out */
} Dpp;

void dpp_describe(const Inst *inst, Dpp *dpp);
