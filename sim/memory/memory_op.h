/* The resolved operands of a memory operation. */
#pragma once

typedef struct MemoryOp {
    const struct Transfer *transfer; /* from op_allocate */
} MemoryOp;
