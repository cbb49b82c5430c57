#include "sim/alu/scalar/scalar.h"
#include "sim/alu/vector/vector.h"

bool alu_prepare(Op *op, const OpContext *context) {
    if (inst_info(op->inst)->unit != UNIT_VALU)
        return scalar_prepare(op) || scalar_control_prepare(op);
    const Semantic semantic = semantic_find(op->inst, context->path);
    if (!semantic.kernel)
        return cross_lane_prepare(op, context);
    vector_prepare(op, context, semantic);
    return true;
}
