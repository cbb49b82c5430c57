/* Turns the rows of the table that TABLE names into kernels, and into the function that FINDER names.
 *
 * D, A, B and C are the types of the result and of the sources `a`, `b` and `c`; the traits are SemanticTrait. A value
 * may also use `lane`, `mode` and `flags`. It is worked out in idle lanes too, so it is defined for every input.
 *
 *   UNARY(opcode, D, A, traits, value)
 *   BINARY(opcode, D, A, B, traits, value)
 *   TERNARY(opcode, D, A, B, C, traits, value)
 *   FLAGGED(opcode, D, A, B, C, traits, value, new_flag)  `flag` is the lane's carry or choice, and `d` the result
 *   SAME(opcode, other, traits)                           runs an earlier row, or a function kernel_OTHER
 *
 * These are quicker where they fit:
 *
 *   DOUBLES(opcode, traits, value)                             all are F64
 *   HALVES(opcode, type, traits, value)                        packed, and all are of this 16-bit C type
 *   PRODUCT(opcode, D, is_signed, C, traits, value, new_flag)  `a` is the first two sources' product, as a PAIR
 *   SHIFT(opcode, A, B, C, traits, by, value)                  gives a PAIR; the source `by` is often a constant
 *   USUALLY(opcode, T, usual, quick_value)                     a shortcut for an earlier row, with all of type T: when
 *                                                              every lane is `usual`, it gives this and no flag
 *   WHEN(opcode, D, A, B, C, condition, quick_value)           likewise, where one condition on the whole sources
 *                                                              `in_a`, `in_b` and `in_c` is quicker to test
 *   ON_HOST(opcode, T, statement)                              likewise, given AVX2: sets the host vector `d` to the
 *                                                              same bits as the row would
 *
 * A table of heavy or rare operations defines ROW_LOOP as FOR_ALL_LANES_COMPACTLY, which is quicker to compile. */
#include "sim/alu/vector/elements.h"
#include "sim/alu/vector/semantics/tables.h"

#ifndef ROW_LOOP
#define ROW_LOOP FOR_ALL_LANES
#endif

#define LOAD_SOURCES(A, B, C)                                                                                          \
    G_GNUC_UNUSED Element_##A a = load_##A(in_a, lane);                                                                \
    G_GNUC_UNUSED Element_##B b = load_##B(in_b, lane);                                                                \
    G_GNUC_UNUSED Element_##C c = load_##C(in_c, lane)

#define FOR_ALL_OF(A, B, C, ...)                                                                                       \
    ROW_LOOP(lane) {                                                                                                   \
        LOAD_SOURCES(A, B, C);                                                                                         \
        __VA_ARGS__;                                                                                                   \
    }

#define RETURN_FLAGS(D, A, B, C, value, new_flag)                                                                      \
    Lanes old_flags, new_flags;                                                                                        \
    signs_from_mask(&old_flags, flags);                                                                                \
    ROW_LOOP(lane) {                                                                                                   \
        LOAD_SOURCES(A, B, C);                                                                                         \
        G_GNUC_UNUSED const bool flag = old_flags.i32[lane] < 0;                                                       \
        const Element_##D d = value;                                                                                   \
        new_flags.i32[lane] = (new_flag) ? -1 : 0;                                                                     \
        store_##D(out, lane, d);                                                                                       \
    }                                                                                                                  \
    return lanes_signs(&new_flags)

/* The two passes of USUALLY, by type. A count is as wide as what it counts, so that they vectorise together. */
#define SHORTCUT(T, usual, value)                                                                                      \
    int32_t usual_lanes = 0;                                                                                           \
    FOR_ALL_LANES (lane) {                                                                                             \
        LOAD_SOURCES(T, T, T);                                                                                         \
        usual_lanes += (usual);                                                                                        \
    }                                                                                                                  \
    if (LIKELY(usual_lanes == WAVE_LANES))                                                                             \
        FOR_ALL_LANES (lane) {                                                                                         \
            LOAD_SOURCES(T, T, T);                                                                                     \
            store_##T(out, lane, value);                                                                               \
        }
#define SHORTCUT_U32(...) SHORTCUT(U32, __VA_ARGS__)
#define SHORTCUT_F32(...) SHORTCUT(F32, __VA_ARGS__)
#define SHORTCUT_PAIR(...) SHORTCUT(PAIR, __VA_ARGS__)
#define SHORTCUT_F64(usual, value)                                                                                     \
    int64_t usual_lanes = 0;                                                                                           \
    FOR_ALL_DOUBLES(usual_lanes += (usual))                                                                            \
    if (LIKELY(usual_lanes == WAVE_LANES))                                                                             \
    FOR_ALL_DOUBLES(d.f64[i] = (value), split(out, first, d))

#define ON_HOST_F32(statement)                                                                                         \
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += HOST_LANES) {                                               \
        G_GNUC_UNUSED HostDwords a = *(const HostDwords *)&in_a->u32[lane], b = *(const HostDwords *)&in_b->u32[lane], \
                                 c = *(const HostDwords *)&in_c->u32[lane], d;                                         \
        statement;                                                                                                     \
        *(HostDwords *)&out->u32[lane] = d;                                                                            \
    }
#define ON_HOST_F64(statement)                                                                                         \
    UNROLLED for (int first = 0; first < WAVE_LANES; first += JOINED_LANES) {                                          \
        Joined all_a = join(in_a, first), all_b = join(in_b, first), all_c = join(in_c, first), all_d;                 \
        UNROLLED for (int half = 0; half < 2; half++) {                                                                \
            G_GNUC_UNUSED __m256 a = all_a.halves[half], b = all_b.halves[half], c = all_c.halves[half], d;            \
            statement;                                                                                                 \
            all_d.halves[half] = d;                                                                                    \
        }                                                                                                              \
        split(out, first, all_d);                                                                                      \
    }

#define UNARY(opcode, D, A, ...) TERNARY(opcode, D, A, NONE, NONE, __VA_ARGS__)
#define BINARY(opcode, D, A, B, ...) TERNARY(opcode, D, A, B, NONE, __VA_ARGS__)

/* A shortcut stays small by not taking in the kernel that it falls back on. */
#define ROW_KERNEL(opcode) __attribute__((noinline)) LANE_KERNEL(kernel_##opcode)

#define TERNARY(opcode, D, A, B, C, traits, value)                                                                     \
    ROW_KERNEL(opcode) {                                                                                               \
        FOR_ALL_OF(A, B, C, store_##D(out, lane, value))                                                               \
        return 0;                                                                                                      \
    }
#define FLAGGED(opcode, D, A, B, C, traits, value, new_flag)                                                           \
    ROW_KERNEL(opcode) {                                                                                               \
        RETURN_FLAGS(D, A, B, C, value, new_flag);                                                                     \
    }
#define DOUBLES(opcode, traits, value)                                                                                 \
    ROW_KERNEL(opcode) {                                                                                               \
        FOR_ALL_DOUBLES(d.f64[i] = (value), split(out, first, d))                                                      \
        return 0;                                                                                                      \
    }
#define HALVES(opcode, type, traits, value)                                                                            \
    ROW_KERNEL(opcode) {                                                                                               \
        LANES_ARE_INDEPENDENT UNROLLED for (int i = 0; i < 2 * WAVE_LANES; i++) {                                      \
            G_GNUC_UNUSED const type a = ((const type *)in_a)[i], b = ((const type *)in_b)[i],                         \
                                     c = ((const type *)in_c)[i];                                                      \
            ((type *)out)[i] = (value);                                                                                \
        }                                                                                                              \
        return 0;                                                                                                      \
    }
#define PRODUCT(opcode, D, is_signed, C, traits, value, new_flag)                                                      \
    ROW_KERNEL(opcode) {                                                                                               \
        Lanes products[2];                                                                                             \
        multiply_lanes(products, in_a, in_b, is_signed);                                                               \
        in_a = products;                                                                                               \
        RETURN_FLAGS(D, PAIR, NONE, C, value, new_flag);                                                               \
    }
#define SHIFT(opcode, A, B, C, traits, by, value)                                                                      \
    TERNARY(opcode, PAIR, A, B, C, traits, value)                                                                      \
    LANE_KERNEL(by_constant_##opcode) {                                                                                \
        const uint32_t count = in_##by->u32[0];                                                                        \
        if (count >= 32)                                                                                               \
            return kernel_##opcode(out, in_a, in_b, in_c, flags, mode);                                                \
        if (count)                                                                                                     \
            FOR_ALL_OF(A, B, C, by = count & 31, store_PAIR(out, lane, value))                                         \
        else                                                                                                           \
            FOR_ALL_OF(A, B, C, by = 0, store_PAIR(out, lane, value))                                                  \
        return 0;                                                                                                      \
    }
#define USUALLY(opcode, T, usual, quick_value)                                                                         \
    LANE_KERNEL(shortcut_##opcode) {                                                                                   \
        SHORTCUT_##T(usual, quick_value) return usual_lanes == WAVE_LANES                                              \
            ? 0                                                                                                        \
            : kernel_##opcode(out, in_a, in_b, in_c, flags, mode);                                                     \
    }
#define WHEN(opcode, D, A, B, C, condition, quick_value)                                                               \
    LANE_KERNEL(shortcut_##opcode) {                                                                                   \
        if (!(condition))                                                                                              \
            return kernel_##opcode(out, in_a, in_b, in_c, flags, mode);                                                \
        FOR_ALL_OF(A, B, C, store_##D(out, lane, quick_value))                                                         \
        return 0;                                                                                                      \
    }
#ifdef __AVX2__
#define ON_HOST(opcode, T, statement)                                                                                  \
    LANE_KERNEL(shortcut_##opcode) {                                                                                   \
        ON_HOST_##T(statement) return 0;                                                                               \
    }
#else
#define ON_HOST(...)
#endif
#define SAME(opcode, other, traits)
#include TABLE
#undef TERNARY
#undef FLAGGED
#undef DOUBLES
#undef HALVES
#undef PRODUCT
#undef SHIFT
#undef USUALLY
#undef WHEN
#undef SAME

#define WHEN USUALLY
#ifdef __AVX2__
#undef ON_HOST
#define ON_HOST USUALLY
#endif
#define TERNARY(opcode, D, A, B, C, traits, ...) SAME(opcode, opcode, traits)
#define FLAGGED TERNARY
#define DOUBLES(opcode, traits, ...) SAME(opcode, opcode, traits)
#define HALVES(opcode, type, traits, ...) SAME(opcode, opcode, (traits) | BOTH_HALVES)
#define PRODUCT(opcode, D, is_signed, C, traits, ...) SAME(opcode, opcode, traits)

/* clang-format off */
#define SAME(opcode, other, traits) case OP_##opcode: return (Semantic){kernel_##other, traits};
/* clang-format on */
#define SHIFT(opcode, A, B, C, traits, ...) SAME(opcode, opcode, traits)
#define USUALLY(...)
static Semantic find_row(Opcode opcode) {
    switch (opcode) {
#include TABLE
    default: return (Semantic){0};
    }
}
#undef SAME
#undef SHIFT
#undef USUALLY

#define ROLE_OF_a ROLE_SRC0
#define ROLE_OF_b ROLE_SRC1
#define SAME(...)
#define SHIFT(opcode, A, B, C, traits, by, ...)                                                                        \
    if (kernel == kernel_##opcode && !inst_operand(inst, ROLE_OF_##by)->count)                                         \
        return by_constant_##opcode;
#define USUALLY(opcode, ...)                                                                                           \
    if (kernel == kernel_##opcode)                                                                                     \
        return shortcut_##opcode;
static LaneKernel *quickest_form(G_GNUC_UNUSED const Inst *inst, LaneKernel *kernel) {
#include TABLE
    return kernel;
}

Semantic PER_PATH(FINDER)(const Inst *inst) {
    const Semantic row = find_row(inst->opcode);
    return (Semantic){quickest_form(inst, row.kernel), row.traits};
}
