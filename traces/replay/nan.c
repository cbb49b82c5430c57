#include "traces/replay/nan.h"

#include "traces/replay/player.h"

/* A NaN is a magnitude above infinity's. */
typedef struct NanTest {
    uint8_t bits;
    bool packed;
    uint64_t infinity;
} NanTest;

static const NanTest *layout_of(DataType type) {
    static const NanTest layouts[] = {
        [TYPE_F16] = {16, false, 0x7c00},      [TYPE_V2F16] = {16, true, 0x7c00},
        [TYPE_BF16] = {16, false, 0x7f80},     [TYPE_V2BF16] = {16, true, 0x7f80},
        [TYPE_F32] = {32, false, 0x7f800000},  [TYPE_V2F32] = {32, true, 0x7f800000},
        [TYPE_XF32] = {32, false, 0x7f800000}, [TYPE_F64] = {64, false, 0x7ff0000000000000},
    };
    return type < G_N_ELEMENTS(layouts) && layouts[type].bits ? &layouts[type] : NULL;
}

/* The steps of a division hold NaNs that v_div_fixup then puts right, so only that is judged, and not by them. */
bool inst_can_make_nan(const Inst *inst) {
    const Operand *result = inst_operand(inst, ROLE_DST);
    const char *name = inst_info(inst)->name;
    return inst_info(inst)->unit == UNIT_VALU && result && result->reg >= REG_V0 && layout_of(result->type) &&
           !g_str_has_prefix(name, "V_DIV_SCALE") && !g_str_has_prefix(name, "V_DIV_FMAS") &&
           inst->opcode != OP_V_CNDMASK_B32;
}

static bool is_nan(const NanTest *layout, uint64_t bits) {
    return (bits & UINT64_MAX >> (65 - layout->bits)) > layout->infinity;
}

/* Which halves of a register a 16-bit operand has: bit 0 for the low one. */
static unsigned halves_of(const Inst *inst, const Operand *operand, const NanTest *layout) {
    const unsigned source = operand->role - ROLE_SRC0;
    if (layout->packed || inst_info(inst)->flags & OPF_MATRIX)
        return 3;
    if (inst->flags & INST_SDWA && (operand->role == ROLE_DST || source < 2))
        return (operand->role == ROLE_DST ? inst->sdwa.dst_sel : inst->sdwa.src_sel[source]) == SEL_WORD1 ? 2 : 1;
    return inst->op_sel >> (operand->role == ROLE_DST ? 3 : source) & 1 ? 2 : 1;
}

static bool holds_nan(const NanTest *layout, unsigned halves, uint64_t bits) {
    if (layout->bits == 16)
        return (halves & 1 && is_nan(layout, bits)) || (halves & 2 && is_nan(layout, bits >> 16));
    return is_nan(layout, bits);
}

static LaneMask nan_lanes(const Scene *scene, Wave *wave, const Inst *inst, const Operand *operand) {
    const NanTest *layout = layout_of(operand->type);
    if (!layout)
        return 0;
    const unsigned halves = halves_of(inst, operand, layout), width = layout->bits == 64 ? 2 : 1;
    if (operand->count == 0)
        return holds_nan(layout, halves, constant_bits(inst, operand)) ? ALL_LANES : 0;
    LaneMask lanes = 0;
    for (unsigned first = 0; first + width <= operand->count; first += width) {
        const uint32_t *low = scene_register(scene, wave, operand->reg + first),
                       *high = scene_register(scene, wave, operand->reg + first + width - 1);
        for (unsigned lane = 0; low && high && lane < WAVE_LANES; lane++) {
            const unsigned at = operand->reg >= REG_V0 ? lane : 0;
            lanes |= (LaneMask)holds_nan(layout, halves, low[at] | (uint64_t)high[at] << 32) << lane;
        }
    }
    return lanes;
}

LaneMask lanes_free_of_nan(const Scene *scene, Wave *wave, const Inst *inst) {
    const bool crosses_lanes = inst->flags & INST_DPP || inst_info(inst)->flags & OPF_MATRIX;
    const bool ends_division = g_str_has_prefix(inst_info(inst)->name, "V_DIV_FIXUP");
    LaneMask lanes = 0;
    FOR_EACH_OPERAND (operand, inst)
        if (operand->flags & OPERAND_READ && !(ends_division && operand->role == ROLE_SRC0))
            lanes |= nan_lanes(scene, wave, inst, operand);
    return lanes && crosses_lanes ? 0 : wave_exec(wave) & ~lanes;
}

LaneMask lanes_with_nan_result(const Scene *scene, Wave *wave, const Inst *inst) {
    return nan_lanes(scene, wave, inst, inst_operand(inst, ROLE_DST));
}
