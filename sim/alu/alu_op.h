/* The resolved operands of a scalar or vector ALU operation. */
#pragma once

#include <stdint.h>

#include "sim/exec/lanes.h"

enum { MAX_SOURCES = 3 };

/* A source is (its register & keep) | constant, so that reading it takes no branch. */
typedef struct ScalarOp {
    uint64_t constant[2];
    int8_t keep[2];
    uint8_t source[2], result;
    const struct ScalarSemantic *semantic;
} ScalarOp;

/* Works out all 64 lanes, active or not. An operand of several dwords is that many Lanes, and `out` may be a source.
 * `flags` has a bit for each lane (a carry, a choice), and so has what it returns. `mode` is REG_MODE. */
typedef LaneMask LaneKernel(Lanes *out, const Lanes *a, const Lanes *b, const Lanes *c, LaneMask flags, uint32_t mode);

/* What the common case needs of the plan, kept in the operation's own cache line. */
typedef struct VectorOp {
    LaneKernel *kernel;
    const struct Plan *plan;
    uint16_t source[MAX_SOURCES], result;
    uint8_t kind[MAX_SOURCES]; /* SourceKind */
    uint8_t mode_bits;         /* the rounding and denormal bits of MODE that matter to it */
    union {
        struct {
            uint8_t flags_in, flags_out;
        };
        int8_t step[MAX_SOURCES]; /* of a packed operation: from `source` to that of the second pass */
    };
} VectorOp;

typedef union AluOp {
    ScalarOp scalar;
    VectorOp vector;
    const void *details; /* from op_allocate, for an operation of neither shape */
} AluOp;
