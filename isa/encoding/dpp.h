/* The values of DPP's control field. */
#pragma once

#include "isa/target.h"

typedef struct DppControl {
    uint16_t first, last;
    const char *text; /* where there is a range, the low four bits follow it */
    FamilySet families;
} DppControl;

enum { DPP_LAST_QUAD_PERM = 0xff };

/* NULL where the target has no such control. */
const DppControl *dpp_control_find(const Target *target, unsigned control);
