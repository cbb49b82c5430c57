#include "sim/matrix/source.h"

#include "sim/alu/operands.h"
#include "sim/exec/observe.h"

bool wide_source_resolve(const Inst *inst, Role role, unsigned registers, const OpContext *context,
                         WideSource *source) {
    const Operand *operand = inst_operand(inst, role);
    uint64_t value;
    if (!operand)
        return false;
    if (operand_fixed_value(inst, operand, &value)) {
        *source = (WideSource){FROM_CONSTANT, registers,
                               .constant = {value, operand->type == TYPE_F64 ? value >> 32 : value}};
        return true;
    }
    const bool vector = operand->reg >= REG_V0;
    *source = (WideSource){vector ? FROM_VECTOR : FROM_SCALAR, registers,
                           vector ? vector_index(operand->reg, context->vgpr_count) : operand->reg};
    return vector ? operand->count >= registers : operand->reg < SCALAR_REG_COUNT && registers == 1;
}

void wide_source_note_indexing(Wave *wave, const Inst *inst) {
    if (wave->scalar[REG_MODE] & MODE_GPR_INDEX)
        observe_approximation(wave, inst, "GPR indexing is on, and is not applied to this instruction");
}
