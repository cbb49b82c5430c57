/* Pixel shaders: interpolation, images, exports, and which lanes are alive. */
#pragma once

#include "sim/exec/op.h"

/* All zero is a new wave's. */
typedef struct Pixels {
    LaneMask dead;
    const Inst *killers[WAVE_LANES];  /* of the dead lanes */
    const Inst *revivers[WAVE_LANES]; /* what last turned a dead lane back on */

    const Operand *exec_copy; /* made just before the v_cmpx that is running, or NULL */
    LaneMask saved;           /* the dead lanes that have such a copy, and may only be sitting out an `if` */
    LaneMask past_body;       /* those for which vector work has run, or been jumped over, since they were turned off */
    Reg saved_in[WAVE_LANES];

    const Inst *previous; /* what ran last, and EXEC before it */
    LaneMask previous_exec;
    bool previous_kills;
    Reg live_register; /* where a kill clears the lanes' bits, and their value before it */
    LaneMask live_before;

    const Inst *done, *last_mask; /* the export with `done`, and the last with `vm` */
    uint64_t mask_cycle;          /* when the latter issued, and the dead lanes that it had */
    LaneMask masked_dead;
} Pixels;

/* Called just before every operation of a pixel shader. */
void pixel_follow(Wave *wave, const Op *op);

/* These lanes of a pixel shader write to memory that others see. */
void pixel_check_store(Wave *wave, const Inst *inst, LaneMask lanes);

Handler run_interpolation, run_image, run_export;
