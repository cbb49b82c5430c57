#include "isa/encoding/dpp.h"

static const DppControl controls[] = {
    {0, DPP_LAST_QUAD_PERM, "quad_perm:", SINCE(GFX8)},
    {0x101, 0x10f, "row_shl:", SINCE(GFX8)},
    {0x111, 0x11f, "row_shr:", SINCE(GFX8)},
    {0x121, 0x12f, "row_ror:", SINCE(GFX8)},
    {0x130, 0x130, "wave_shl:1", SINCE(GFX8)},
    {0x134, 0x134, "wave_rol:1", SINCE(GFX8)},
    {0x138, 0x138, "wave_shr:1", SINCE(GFX8)},
    {0x13c, 0x13c, "wave_ror:1", SINCE(GFX8)},
    {0x140, 0x140, "row_mirror", SINCE(GFX8)},
    {0x141, 0x141, "row_half_mirror", SINCE(GFX8)},
    {0x142, 0x142, "row_bcast:15", SINCE(GFX8)},
    {0x143, 0x143, "row_bcast:31", SINCE(GFX8)},
    {0x150, 0x15f, "row_newbcast:", SINCE(GFX90A)},
};

const DppControl *dpp_control_find(const Target *target, unsigned control) {
    for (const DppControl *row = controls; row < controls + G_N_ELEMENTS(controls); row++)
        if (control >= row->first && control <= row->last && target_in(target, row->families))
            return row;
    return NULL;
}
