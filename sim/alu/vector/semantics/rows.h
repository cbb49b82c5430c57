/* Turns the rows of the table that TABLE names into kernels, and into the function that FINDER names.
 *
 * D, A, B and C are the types of the result and of the sources `a`, `b` and `c`; the traits are SemanticTrait. A value
 * may also use `lane`, `mode` and `flags`. It is worked out in idle lanes too, so it is defined for every input.
 *
 *   UNARY(opcode, D, A, traits, value)
 *   BINARY(opcode, D, A, B, traits, value)
 *   TERNARY(opcode, D, A, B, C, traits, value)
 *   FLAGGED(opcode, D, A, B, C, traits, value, new_flag)   `flag` is the lane's bit of the carry or mask; `d` the
 * result SAME(opcode, other, traits)                            runs the kernel of an earlier row
 *
 * A table of heavy or rare operations defines ROW_LOOP as FOR_ALL_LANES_COMPACTLY, which is quicker to compile. */
#include "sim/alu/vector/elements.h"
#include "sim/alu/vector/loops.h"
#include "sim/alu/vector/semantics/tables.h"

#ifndef ROW_LOOP
#define ROW_LOOP FOR_ALL_LANES
#endif

#define LOAD_SOURCES(A, B, C)                                                                                          \
    G_GNUC_UNUSED const Element_##A a = load_##A(in_a, lane);                                                          \
    G_GNUC_UNUSED const Element_##B b = load_##B(in_b, lane);                                                          \
    G_GNUC_UNUSED const Element_##C c = load_##C(in_c, lane)

#define UNARY(opcode, D, A, ...) TERNARY(opcode, D, A, NONE, NONE, __VA_ARGS__)
#define BINARY(opcode, D, A, B, ...) TERNARY(opcode, D, A, B, NONE, __VA_ARGS__)

#define TERNARY(opcode, D, A, B, C, traits, value)                                                                     \
    LANE_KERNEL(kernel_##opcode) {                                                                                     \
        ROW_LOOP(lane) {                                                                                               \
            LOAD_SOURCES(A, B, C);                                                                                     \
            store_##D(out, lane, value);                                                                               \
        }                                                                                                              \
        return 0;                                                                                                      \
    }
#define FLAGGED(opcode, D, A, B, C, traits, value, new_flag)                                                           \
    LANE_KERNEL(kernel_##opcode) {                                                                                     \
        Lanes old_flags, new_flags;                                                                                    \
        lanes_from_mask(&old_flags, flags);                                                                            \
        ROW_LOOP(lane) {                                                                                               \
            LOAD_SOURCES(A, B, C);                                                                                     \
            G_GNUC_UNUSED const uint32_t flag = -old_flags.u32[lane];                                                  \
            const Element_##D d = value;                                                                               \
            new_flags.i32[lane] = (new_flag) ? -1 : 0;                                                                 \
            store_##D(out, lane, d);                                                                                   \
        }                                                                                                              \
        return lanes_signs(&new_flags);                                                                                \
    }
#define SAME(opcode, other, traits)
#include TABLE
#undef TERNARY
#undef FLAGGED
#undef SAME

#define SAME(opcode, other, traits)                                                                                    \
    case OP_##opcode:                                                                                                  \
        return (Semantic){kernel_##other, traits};
#define TERNARY(opcode, D, A, B, C, traits, ...) SAME(opcode, opcode, traits)
#define FLAGGED TERNARY

Semantic PER_PATH(FINDER)(Opcode opcode) {
    switch (opcode) {
#include TABLE
    default: return (Semantic){0};
    }
}
