/* The resolved operands of a scalar or vector ALU operation. */
#pragma once

#include <stdint.h>

typedef struct AluOp {
    const void *details; /* from op_allocate */
} AluOp;
