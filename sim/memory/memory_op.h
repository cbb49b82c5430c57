/* The resolved operands of a memory operation. */
#pragma once

#include <stdint.h>

typedef struct MemoryOp {
    const void *details; /* from op_allocate */
} MemoryOp;
