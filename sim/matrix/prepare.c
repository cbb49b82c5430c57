#include "sim/matrix/conversion.h"
#include "sim/matrix/dot.h"
#include "sim/matrix/product.h"

bool matrix_prepare(Op *op, const OpContext *context) {
    const unsigned flags = inst_info(op->inst)->flags;
    if (flags & OPF_MATRIX)
        return product_prepare(op, context);
    return flags & OPF_DOT ? dot_prepare(op, context) : conversion_prepare(op, context);
}
