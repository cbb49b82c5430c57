#include "traces/replay/nan.h"

typedef struct FloatLayout {
    uint8_t bits;
    bool packed;
    uint32_t infinity; /* at the top of a dword */
} FloatLayout;

static const FloatLayout *layout_of(DataType type) {
    static const FloatLayout layouts[] = {
        [TYPE_F16] = {16, false, 0x7c000000},  [TYPE_V2F16] = {16, true, 0x7c000000},
        [TYPE_BF16] = {16, false, 0x7f800000}, [TYPE_V2BF16] = {16, true, 0x7f800000},
        [TYPE_F32] = {32, false, 0x7f800000},  [TYPE_V2F32] = {32, true, 0x7f800000},
        [TYPE_XF32] = {32, false, 0x7f800000}, [TYPE_F64] = {64, false, 0x7ff00000},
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

/* The bits of a register that a 16-bit operand has. */
static uint32_t halves_of(const Inst *inst, const Operand *operand, const FloatLayout *layout) {
    const unsigned source = operand->role - ROLE_SRC0;
    const bool is_result = operand->role == ROLE_DST;
    if (layout->packed || inst_info(inst)->flags & OPF_MATRIX)
        return UINT32_MAX;
    const bool is_high = inst->flags & INST_SDWA && (is_result || source < 2)
                             ? (is_result ? inst->sdwa.dst_sel : inst->sdwa.src_sel[source]) == SEL_WORD1
                             : inst->op_sel >> (is_result ? 3 : source) & 1;
    return is_high ? 0xffff0000 : 0xffff;
}

static NanTest test_of(const Inst *inst, const Operand *operand) {
    const FloatLayout *layout = layout_of(operand->type);
    if (layout->bits > 16)
        return (NanTest){INT32_MAX, INT32_MAX - layout->infinity, 0x80000000, layout->bits == 64};
    const uint32_t halves = halves_of(inst, operand, layout), magnitude = 0x7fff7fff & halves;
    return (NanTest){magnitude, magnitude - ((layout->infinity | layout->infinity >> 16) & halves), halves - magnitude};
}

static bool holds_nan(NanTest test, const uint32_t *dwords, unsigned count) {
    uint32_t any = 0;
    for (unsigned top = test.is_wide; top < count; top += 1 + test.is_wide)
        any |= nan_sum(test, dwords[top], dwords[top - test.is_wide]);
    return any & test.signs;
}

/* With no register, if the wave does not have them all. */
static FloatOperand locate(const OpContext *context, const Inst *inst, const Operand *operand) {
    if (!context_has_register(context, operand->reg) ||
        !context_has_register(context, operand->reg + operand->count - 1))
        return (FloatOperand){0};
    const bool is_vector = operand->reg >= REG_V0;
    return (FloatOperand){test_of(inst, operand), is_vector, operand->count,
                          is_vector ? vector_index(operand->reg, context->vgpr_count) : operand->reg};
}

static bool is_nan_constant(const Inst *inst, const Operand *operand) {
    const NanTest test = test_of(inst, operand);
    const uint64_t bits = constant_bits(inst, operand);
    return holds_nan(test, (uint32_t[]){bits, bits >> 32}, 1 + test.is_wide);
}

void nan_check_init(NanCheck *check, const Scene *scene, const Inst *inst) {
    const OpContext *context = &scene->code->context;
    const bool ends_division = g_str_has_prefix(inst_info(inst)->name, "V_DIV_FIXUP");
    *check = (NanCheck){FOR_PATH(context->path, find_nans), locate(context, inst, inst_operand(inst, ROLE_DST)),
                        .crosses_lanes = inst->flags & INST_DPP || inst_info(inst)->flags & OPF_MATRIX};
    FOR_EACH_OPERAND (operand, inst) {
        if (!(operand->flags & OPERAND_READ) || !layout_of(operand->type) ||
            (ends_division && operand->role == ROLE_SRC0))
            continue;
        if (operand->count)
            check->sources[check->source_count++] = locate(context, inst, operand);
        else
            check->has_constant_nan |= is_nan_constant(inst, operand);
    }
}

LaneMask lanes_free_of_nan(const NanCheck *check, const Wave *wave) {
    LaneMask lanes = check->has_constant_nan ? 0 : wave_exec(wave);
    for (const FloatOperand *source = check->sources; lanes && source < check->sources + check->source_count;
         source++) {
        if (!source->is_vector) {
            lanes = holds_nan(source->test, &wave->scalar[source->first], source->count) ? 0 : lanes;
            continue;
        }
        const LaneMask found = check->find(&source->test, &wave->vector[source->first], source->count);
        lanes = found && check->crosses_lanes ? 0 : lanes & ~found;
    }
    return lanes;
}
