/* Data-parallel primitives: which lane's first source each lane reads. */
#pragma once

#include "isa/inst.h"
#include "sim/exec/lanes.h"

enum { DPP_GROUP = 8 };

/* A group of lanes reads from at most two groups. */
typedef struct Dpp {
    Lanes
        from; /* for each lane, or its own number where it has none; the top bit says that it is in the second group */
    uint8_t groups[WAVE_LANES / DPP_GROUP][2]; /* their first lanes */
    LaneMask has_from;                         /* lanes that read from within the wave or the row */
    LaneMask enabled;                          /* by row_mask and bank_mask */
    bool reads_zero; /* a lane whose source is missing or inactive reads 0, rather than sit the operation out */
} Dpp;

void dpp_describe(const Inst *inst, Dpp *dpp);

/* The lanes that are written, given those whose source is there and active. */
static inline LaneMask dpp_active(const Dpp *dpp, LaneMask exec, LaneMask has_source) {
    return exec & dpp->enabled & (dpp->reads_zero ? ALL_LANES : has_source);
}
