#include "sim/exec/results.h"

#include "sim/alu/operands.h"
#include "sim/alu/vector/dpp.h"
#include "sim/alu/vector/plan.h"
#include "sim/hazards/rulebook.h"

static LaneMask lanes_of_dpp(const Inst *inst, LaneMask exec) {
    Dpp dpp;
    dpp_describe(inst, &dpp);
    LaneMask has_source = 0;
    FOR_EACH_ACTIVE_LANE (lane, dpp.has_from)
        has_source |= (exec >> dpp.from.u32[lane] % WAVE_LANES & 1) << lane;
    return dpp_active(&dpp, exec, has_source);
}

static LaneMask selected_lane(const Wave *wave, const Inst *inst) {
    const Operand *select = inst_operand(inst, ROLE_SRC1);
    uint64_t lane = 0;
    if (!operand_fixed_value(inst, select, &lane) && select->reg < REG_V0)
        lane = is_derived(select->reg) ? derived_value(wave, select->reg) : wave->scalar[select->reg];
    return (LaneMask)1 << lane % WAVE_LANES;
}

static LaneMask vector_lanes(const Wave *wave, const Inst *inst, const Operand *operand) {
    const LaneMask exec = wave_exec(wave);
    const unsigned distance = swap_distance(inst->opcode);
    if (distance)
        return exec & (operand->role == ROLE_DST ? upper_lanes(distance) : ~upper_lanes(distance));
    if (inst->opcode == OP_V_WRITELANE_B32)
        return selected_lane(wave, inst);
    if (inst->flags & INST_DPP)
        return lanes_of_dpp(inst, exec);
    return inst_info(inst)->flags & OPF_MATRIX ? ALL_LANES : exec;
}

/* Of the scalar instructions, only the conditional moves keep a result's old value. */
static bool writes_scalar(const Wave *wave, const Inst *inst, const Operand *operand) {
    return inst_info(inst)->unit != UNIT_SALU || !(operand->flags & OPERAND_MERGE) || wave->scalar[REG_SCC];
}

static uint32_t index_of_result(const Wave *wave, const Inst *inst, const Operand *operand) {
    const uint32_t m0 = wave->scalar[REG_M0];
    const OpInfo *info = inst_info(inst);
    if (relative_roles(inst->opcode) >> operand->role & 1)
        return m0;
    if (!(wave->scalar[REG_MODE] & MODE_GPR_INDEX) || info->unit != UNIT_VALU || info->flags & OPF_MATRIX ||
        operand->reg < REG_V0)
        return 0;
    return m0 >> INDEX_MODE_SHIFT >> (operand->role == ROLE_DST ? RESULT_SLOT : 0) & 1 ? m0 & INDEX_VALUE_BITS : 0;
}

Result operand_result(const Wave *wave, const Inst *inst, const Operand *operand) {
    if (!(operand->flags & OPERAND_WRITE) || (wave->scalar[REG_MODE] & MODE_VSKIP && vskip_applies(inst)))
        return (Result){0};
    const uint32_t index = index_of_result(wave, inst, operand);
    if (index && !indexed_is_declared(wave, operand->reg, index, operand->count))
        return (Result){0};
    return (Result){operand->reg + index, operand->count,
                    operand->reg >= REG_V0 ? vector_lanes(wave, inst, operand) : writes_scalar(wave, inst, operand)};
}
