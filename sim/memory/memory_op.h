/* The resolved operands of a memory operation. */
#pragma once

#include "sim/exec/lanes.h"

/* The pointers are from op_allocate. */
typedef struct MemoryOp {
    const struct Transfer *transfer;
    const Lanes *swizzle; /* of ds_swizzle: see swizzle_sources */
} MemoryOp;
