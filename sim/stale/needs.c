/* How closely --stale must follow each operation. In most kernels, few registers can be part of a hazard. */
#include "sim/exec/guards.h"
#include "sim/hazards/rulebook.h"
#include "sim/stale/state.h"

/* Whether its results may be withheld, or it may be executed again: by a rule, or for reading memory late. */
static bool may_be_met(const Op *op, bool loads_to_lds) {
    const Unit unit = inst_info(op->inst)->unit;
    return (op->watched && op->watched->produces) || unit == UNIT_SMEM ||
           (loads_to_lds && (unit == UNIT_LDS || unit == UNIT_VMEM));
}

static unsigned end_of(const Operand *operand) {
    return MIN(operand->reg + operand->count, REG_COUNT);
}

static bool writes_any(const Inst *inst, const bool *registers) {
    FOR_EACH_OPERAND (operand, inst)
        for (unsigned reg = operand->reg; operand->flags & OPERAND_WRITE && reg < end_of(operand); reg++)
            if (registers[reg])
                return true;
    return false;
}

static Need need_of(const Op *op, const bool *has_past) {
    if (inst_writes_mode(op->inst) || writes_any(op->inst, has_past))
        return NEEDS_ALL;
    return op->is_private && !op->watched ? NEEDS_NUMBER : NEEDS_NO_PAST;
}

Need *find_needs(Code *code) {
    Need *needs = g_new0(Need, code->insts.count);
    bool loads_to_lds = false, has_past[REG_COUNT] = {0};
    for (size_t i = 0; i < code->insts.count; i++) {
        const Inst *inst = &code->insts.items[i];
        if (inst_may_index_registers(inst) || relative_roles(inst->opcode))
            return needs; /* the operands do not tell which registers are meant */
        loads_to_lds |= inst->flags & INST_LDS;
    }
    for (size_t i = 0; i < code->insts.count; i++)
        if (may_be_met(op_as_watched(&code->ops[i]), loads_to_lds))
            FOR_EACH_OPERAND (operand, &code->insts.items[i])
                for (unsigned reg = operand->reg; reg < end_of(operand); reg++)
                    has_past[reg] = true;
    for (size_t i = 0; i < code->insts.count; i++)
        needs[i] = need_of(op_as_watched(&code->ops[i]), has_past);
    return needs;
}
