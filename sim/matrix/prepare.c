#include "sim/matrix/product.h"

bool matrix_prepare(Op *op, const OpContext *context) {
    return inst_info(op->inst)->flags & OPF_MATRIX && product_prepare(op, context);
}
