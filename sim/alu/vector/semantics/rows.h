/* Turns the rows of the table that TABLE names into kernels, and into the function that FINDER names.
 *
 * D, A, B and C are the types of the result and of the sources `a`, `b` and `c`; the traits are SemanticTrait. A value
 * may also use `lane`, `mode` and `flags`. It is worked out in idle lanes too, so it is defined for every input.
 *
 *   UNARY(opcode, D, A, traits, value)
 *   BINARY(opcode, D, A, B, traits, value)
 *   TERNARY(opcode, D, A, B, C, traits, value)
 *   DOUBLES(opcode, traits, value)                        all are F64; quicker than the rows above
 *   FLAGGED(opcode, D, A, B, C, traits, value, new_flag)  `flag` is the lane's carry or choice, and `d` the result
 *   SAME(opcode, other, traits)                           runs the kernel of an earlier row
 *   USUALLY(opcode, T, traits, usual, quick_value, value, new_flag)
 *       As FLAGGED with all of type T. When every lane is `usual`, `quick_value` and no flag come to the same.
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

/* Runs `statement` on eight lanes at a time, as `a`, `b` and `c`, to give `d`. */
#define FOR_ALL_DOUBLES(statement, ...)                                                                                \
    for (int first = 0; first < WAVE_LANES; first += JOINED_LANES) {                                                   \
        const Joined all_a = join(in_a, first), all_b = join(in_b, first), all_c = join(in_c, first);                  \
        G_GNUC_UNUSED Joined d;                                                                                        \
        UNROLLED_PAIR for (int i = 0; i < JOINED_LANES; i++) {                                                         \
            G_GNUC_UNUSED const double a = all_a.f64[i], b = all_b.f64[i], c = all_c.f64[i];                           \
            statement;                                                                                                 \
        }                                                                                                              \
        __VA_ARGS__;                                                                                                   \
    }

#define FOR_ALL_OF(T, statement)                                                                                       \
    FOR_ALL_LANES (lane) {                                                                                             \
        LOAD_SOURCES(T, T, T);                                                                                         \
        statement;                                                                                                     \
    }

/* The two passes of USUALLY, by type. A count is as wide as what it counts, so that they vectorise together. */
typedef int32_t Count_U32, Count_F32;
typedef int64_t Count_F64;
#define COUNT_U32(total, test) FOR_ALL_OF(U32, total += (test))
#define COUNT_F32(total, test) FOR_ALL_OF(F32, total += (test))
#define COUNT_F64(total, test) FOR_ALL_DOUBLES(total += (test))
#define STORE_U32(value) FOR_ALL_OF(U32, store_U32(out, lane, value))
#define STORE_F32(value) FOR_ALL_OF(F32, store_F32(out, lane, value))
#define STORE_F64(value) FOR_ALL_DOUBLES(d.f64[i] = (value), split(out, first, d))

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
#define DOUBLES(opcode, traits, value)                                                                                 \
    LANE_KERNEL(kernel_##opcode) {                                                                                     \
        STORE_F64(value)                                                                                               \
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
#define USUALLY(opcode, T, traits, usual, quick_value, value, new_flag)                                                \
    static __attribute__((noinline)) LaneKernel kernel_careful_##opcode;                                               \
    LANE_KERNEL(kernel_##opcode) {                                                                                     \
        Count_##T usual_lanes = 0;                                                                                     \
        COUNT_##T(usual_lanes, usual);                                                                                 \
        if (G_UNLIKELY(usual_lanes != WAVE_LANES))                                                                     \
            return kernel_careful_##opcode(out, in_a, in_b, in_c, flags, mode);                                        \
        STORE_##T(quick_value);                                                                                        \
        return 0;                                                                                                      \
    }                                                                                                                  \
    FLAGGED(careful_##opcode, T, T, T, T, traits, value, new_flag)
#define SAME(opcode, other, traits)
#include TABLE
#undef TERNARY
#undef DOUBLES
#undef FLAGGED
#undef USUALLY
#undef SAME

#define SAME(opcode, other, traits)                                                                                    \
    case OP_##opcode:                                                                                                  \
        return (Semantic){kernel_##other, traits};
#define DOUBLES(opcode, traits, ...) SAME(opcode, opcode, traits)
#define USUALLY(opcode, T, traits, ...) SAME(opcode, opcode, traits)
#define TERNARY(opcode, D, A, B, C, traits, ...) SAME(opcode, opcode, traits)
#define FLAGGED TERNARY

Semantic PER_PATH(FINDER)(Opcode opcode) {
    switch (opcode) {
#include TABLE
    default: return (Semantic){0};
    }
}
