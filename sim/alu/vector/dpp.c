#include "sim/alu/vector/dpp.h"

enum {
    ROW_LANES = 16,
    NO_LANE = -1,

    DPP_ROW_SHL = 0x100, /* the low four bits of these three, and of DPP_ROW_NEWBCAST, are a number of lanes */
    DPP_ROW_SHR = 0x110,
    DPP_ROW_ROR = 0x120,
    DPP_WAVE_SHL = 0x130,
    DPP_WAVE_ROL = 0x134,
    DPP_WAVE_SHR = 0x138,
    DPP_WAVE_ROR = 0x13c,
    DPP_ROW_MIRROR = 0x140,
    DPP_ROW_HALF_MIRROR = 0x141,
    DPP_ROW_BCAST15 = 0x142,
    DPP_ROW_BCAST31 = 0x143,
    DPP_ROW_NEWBCAST = 0x150,
};

static int source_lane(int control, int lane) {
    const int column = lane % ROW_LANES, row = lane - column, amount = control % ROW_LANES;
    if (control < DPP_ROW_SHL)
        return (lane & ~3) + (control >> 2 * (lane & 3) & 3);
    switch (control - amount) {
    case DPP_ROW_SHL: return column + amount < ROW_LANES ? lane + amount : NO_LANE;
    case DPP_ROW_SHR: return column >= amount ? lane - amount : NO_LANE;
    case DPP_ROW_ROR: return row + (column + ROW_LANES - amount) % ROW_LANES;
    case DPP_ROW_NEWBCAST: return row + amount;
    default: break;
    }
    switch (control) {
    case DPP_WAVE_SHL: return lane + 1 < WAVE_LANES ? lane + 1 : NO_LANE;
    case DPP_WAVE_ROL: return (lane + 1) % WAVE_LANES;
    case DPP_WAVE_SHR: return lane > 0 ? lane - 1 : NO_LANE;
    case DPP_WAVE_ROR: return (lane + WAVE_LANES - 1) % WAVE_LANES;
    case DPP_ROW_MIRROR: return lane ^ 15;
    case DPP_ROW_HALF_MIRROR: return lane ^ 7;
    case DPP_ROW_BCAST15: return row > 0 ? row - 1 : NO_LANE;
    case DPP_ROW_BCAST31: return lane > 31 ? 31 : NO_LANE;
    default: return NO_LANE;
    }
}

void dpp_describe(const Inst *inst, Dpp *dpp) {
    *dpp = (Dpp){.reads_zero = inst->dpp.bound_ctrl};
    FOR_EACH_LANE (lane) {
        const int from = source_lane(inst->dpp.control, lane);
        const LaneMask enabled = inst->dpp.row_mask >> lane / ROW_LANES & inst->dpp.bank_mask >> lane / 4 % 4 & 1;
        dpp->from.i32[lane] = from == NO_LANE ? lane : from;
        dpp->has_from |= (LaneMask)(from != NO_LANE) << lane;
        dpp->enabled |= enabled << lane;
    }
    FOR_EACH_LANE (lane) {
        uint8_t *groups = dpp->groups[lane / DPP_GROUP];
        const uint8_t group = dpp->from.u32[lane] & -DPP_GROUP;
        const bool is_second = lane % DPP_GROUP && group != groups[0];
        groups[is_second] = group;
        dpp->from.u32[lane] |= (uint32_t)is_second << 31;
    }
}
