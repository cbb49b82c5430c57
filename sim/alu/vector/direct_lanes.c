/* Quick handlers for the common case: plain MODE, sources that are set, and a result that needs no finishing.
 * Each checks for that, and otherwise hands the operation to Plan.run. */
#include "sim/alu/vector/stages.h"

/* A copy for each shape is quick to run, but slow to compile with sanitizers. */
#ifdef __SANITIZE_ADDRESS__
#define PER_SHAPE static __attribute__((noinline))
#else
#define PER_SHAPE ALWAYS_INLINE
#endif

/* Dwords of the result and of each source, and whether lane flags come in, go out, or come from the plan. */
typedef struct DirectShape {
    uint8_t result, sources[MAX_SOURCES];
    bool flags_in, flags_out, fixed_flags;
} DirectShape;

ALWAYS_INLINE int source_count(DirectShape shape) {
    return 1 + (shape.sources[1] > 0) + (shape.sources[2] > 0);
}

static __attribute__((noinline)) void run_general(Wave *wave, const Op *op) {
    const Plan *plan = op->alu.vector.plan->general;
    plan->run(wave, plan);
}

ALWAYS_INLINE bool is_common_case(const Wave *wave, const VectorOp *op, LaneMask unset) {
    const LaneMask active_unset = (unset | pair_at(wave->scalar_unset, REG_EXEC)) & wave_exec(wave);
    return !active_unset && !((uint8_t)(wave->scalar[REG_MODE] ^ PLAIN_MODE) & op->mode_bits);
}

ALWAYS_INLINE const Lanes *fetch_marked(const Wave *wave, const VectorOp *op, int slot, unsigned dwords, Lanes *scratch,
                                        LaneMask *unset) {
    return fetch_source(wave, op->plan, &op->plan->sources[0][slot], op->kind[slot], op->source[slot], dwords, scratch,
                        unset);
}

ALWAYS_INLINE LaneMask run_masked(Wave *wave, const VectorOp *op, const Lanes *a, const Lanes *b, const Lanes *c,
                                  LaneMask flags_in, unsigned dwords) {
    Lanes partial[2];
    const LaneMask flags = op->kernel(partial, a, b, c, flags_in, wave->scalar[REG_MODE]), exec = wave_exec(wave);
    for (unsigned dword = 0; dword < dwords; dword++)
        wave->vector_unset[op->result + dword] &= ~exec;
    merge_registers(&wave->vector[op->result], partial, dwords, exec);
    return flags;
}

static __attribute__((noinline)) LaneMask run_in_some_lanes(Wave *wave, const VectorOp *op, const Lanes *a,
                                                            const Lanes *b, const Lanes *c, LaneMask flags_in) {
    return run_masked(wave, op, a, b, c, flags_in, 1);
}

static __attribute__((noinline)) LaneMask run_wide_in_some_lanes(Wave *wave, const VectorOp *op, const Lanes *a,
                                                                 const Lanes *b, const Lanes *c, LaneMask flags_in) {
    return run_masked(wave, op, a, b, c, flags_in, 2);
}

ALWAYS_INLINE void run_on(Wave *wave, const Op *operation, DirectShape shape, const Lanes *in[MAX_SOURCES],
                          LaneMask unset) {
    const VectorOp *op = &operation->alu.vector;
    if (shape.flags_in)
        unset |= pair_at(wave->scalar_unset, op->flags_in);
    if (UNLIKELY(!is_common_case(wave, op, unset))) {
        run_general(wave, operation);
        return;
    }
    const LaneMask exec = wave_exec(wave), flags_in = shape.flags_in      ? pair_at(wave->scalar, op->flags_in)
                                                      : shape.fixed_flags ? op->plan->fixed_flags
                                                                          : 0;
    LaneMask flags;
    if (LIKELY(!shape.result || exec == ALL_LANES)) {
        LaneKernel *kernel = op->kernel;
        const uint32_t mode = wave->scalar[REG_MODE];
        Lanes *result = &wave->vector[op->result];
        memset(&wave->vector_unset[op->result], 0, shape.result * sizeof(LaneMask));
        flags = kernel(result, in[0], in[1], in[2], flags_in, mode);
    } else {
        flags =
            (shape.result > 1 ? run_wide_in_some_lanes : run_in_some_lanes)(wave, op, in[0], in[1], in[2], flags_in);
    }
    if (shape.flags_out)
        set_scalar_pair(wave, op->flags_out, flags & exec, 0);
}

/* For sources of no kind after `last`. Up to SOURCE_CONSTANT it needs no stack, and up to SOURCE_SCALAR no calls. */
PER_SHAPE void run_direct(Wave *wave, const Op *operation, DirectShape shape, SourceKind last) {
    const VectorOp *op = &operation->alu.vector;
    Lanes scratch[MAX_SOURCES][2];
    const Lanes *in[MAX_SOURCES] = {wave->vector, wave->vector, wave->vector};
    LaneMask unset = 0;
    const int count = source_count(shape);
#pragma GCC unroll 3
    for (int slot = 0; slot < count; slot++) {
        if (op->kind[slot] > last)
            __builtin_unreachable();
        in[slot] = fetch_marked(wave, op, slot, shape.sources[slot], scratch[slot], &unset);
    }
    run_on(wave, operation, shape, in, unset);
}

/* One dword from one to three, with every lane in EXEC. The first comes through DPP, so its marks count in any lane. */
static void run_through_dpp(Wave *wave, const Op *operation) {
    const VectorOp *op = &operation->alu.vector;
    const Plan *plan = op->plan;
    Lanes moved, partial;
    const Lanes *in[MAX_SOURCES] = {&moved, &moved, &moved};
    LaneMask unset = wave->vector_unset[op->source[0]];
    for (int slot = 1; slot < plan->source_count; slot++)
        in[slot] = find_source(wave, plan, op->kind[slot], op->source[slot], 1, &unset);
    if (!is_common_case(wave, op, unset) || wave_exec(wave) != ALL_LANES) {
        run_general(wave, operation);
        return;
    }
    const LaneMask has_source = plan->dpp->has_from, active = dpp_active(plan->dpp, ALL_LANES, has_source);
    PER_PATH(permute)(&moved, &wave->vector[op->source[0]], plan->dpp, active & ~has_source);
    Lanes *result = &wave->vector[op->result];
    wave->vector_unset[op->result] &= ~active;
    op->kernel(active == ALL_LANES ? result : &partial, in[0], in[1], in[2], 0, wave->scalar[REG_MODE]);
    if (active != ALL_LANES)
        merge_registers(result, &partial, 1, active);
}

/* Packed f32, with `count` sources. */
PER_SHAPE void run_pair(Wave *wave, const Op *operation, int count) {
    const VectorOp *op = &operation->alu.vector;
    Lanes scratch[MAX_PASSES][MAX_SOURCES], partial[MAX_PASSES];
    const Lanes *in[MAX_PASSES][MAX_SOURCES] = {{partial, partial, partial}, {partial, partial, partial}};
    LaneMask unset = 0;
#pragma GCC unroll 3
    for (int slot = 0; slot < count; slot++) {
#pragma GCC unroll 2
        for (int pass = 0; pass < MAX_PASSES; pass++)
            in[pass][slot] = fetch_source(wave, op->plan, &op->plan->sources[pass][slot], op->kind[slot],
                                          op->source[slot] + pass * op->step[slot], 1, &scratch[pass][slot], &unset);
    }
    if (UNLIKELY(!is_common_case(wave, op, unset))) {
        run_general(wave, operation);
        return;
    }
    const LaneMask exec = wave_exec(wave);
    Lanes *result = &wave->vector[op->result];
    const bool overwrites_input = in[1][0] == result || in[1][1] == result || in[1][2] == result;
    Lanes *out = exec == ALL_LANES && !overwrites_input ? result : partial;
#pragma GCC unroll 2
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        wave->vector_unset[op->result + pass] &= ~exec;
        op->kernel(&out[pass], in[pass][0], in[pass][1], in[pass][2], 0, wave->scalar[REG_MODE]);
    }
    if (out == partial)
        PER_PATH(merge_result)(result, partial, MAX_PASSES, exec);
}

/* For plain vector registers, where the first pass writes none that the second reads. */
PER_SHAPE void run_pair_in_place(Wave *wave, const Op *operation, int count, Handler *otherwise) {
    const VectorOp *op = &operation->alu.vector;
    Lanes *vector = wave->vector;
    const Lanes *in[MAX_PASSES][MAX_SOURCES] = {{vector, vector, vector}, {vector, vector, vector}};
    LaneMask unset = 0;
#pragma GCC unroll 3
    for (int slot = 0; slot < count; slot++) {
        const size_t first = op->source[slot];
        in[0][slot] = find_source(wave, op->plan, SOURCE_VECTOR, first, 1, &unset);
        in[1][slot] = find_source(wave, op->plan, SOURCE_VECTOR, first + op->step[slot], 1, &unset);
    }
    if (UNLIKELY(!is_common_case(wave, op, unset) || wave_exec(wave) != ALL_LANES)) {
        otherwise(wave, operation);
        return;
    }
    Lanes *result = &vector[op->result];
    LaneKernel *kernel = op->kernel;
    const uint32_t mode = wave->scalar[REG_MODE];
    memset(&wave->vector_unset[op->result], 0, MAX_PASSES * sizeof(LaneMask));
    kernel(&result[0], in[0][0], in[0][1], in[0][2], 0, mode);
    kernel(&result[1], in[1][0], in[1][1], in[1][2], 0, mode);
}

#ifdef __F16C__
/* Packed f16. The kernel treats all lanes alike, so each of its two runs may take both halves of 32 lanes. */
static void run_f16_pair(Wave *wave, const Op *operation) {
    const VectorOp *op = &operation->alu.vector;
    const Plan *plan = op->plan;
    const uint32_t mode = wave->scalar[REG_MODE];
    Lanes scratch, wide[MAX_SOURCES][MAX_PASSES];
    LaneMask unset = 0;
    bool is_odd = mode & MODE_FP16_OVERFLOW;
    for (int slot = 0; slot < plan->source_count; slot++) {
        const Lanes *halves = fetch_marked(wave, op, slot, 1, &scratch, &unset);
        is_odd |= plan->semantic.traits & CHOOSES && has_f16_nan(halves);
#pragma GCC unroll 16
        for (int i = 0; i < 2 * WAVE_LANES / 8; i++)
            ((__m256 *)wide[slot])[i] = _mm256_cvtph_ps(((const __m128i *)halves)[i]);
    }
    if (UNLIKELY(is_odd || !is_common_case(wave, op, unset))) {
        run_general(wave, operation);
        return;
    }
    for (int pass = 0; pass < MAX_PASSES; pass++)
        op->kernel(&wide[0][pass], &wide[0][pass], &wide[1][pass], &wide[2][pass], 0, mode);
    const LaneMask exec = wave_exec(wave);
    Lanes *result = &wave->vector[op->result], *out = exec == ALL_LANES ? result : &scratch;
#pragma GCC unroll 16
    for (int i = 0; i < 2 * WAVE_LANES / 8; i++)
        ((__m128i *)out)[i] = _mm256_cvtps_ph(((const __m256 *)wide[0])[i], _MM_FROUND_TO_NEAREST_INT);
    wave->vector_unset[op->result] &= ~exec;
    if (out != result)
        PER_PATH(merge_result)(result, out, 1, exec);
}
#else
#define run_f16_pair run_general
#endif

#define DEFINE_PAIR_HANDLERS(name, count)                                                                              \
    static __attribute__((noinline)) void name##_fetching(Wave *wave, const Op *op) {                                  \
        run_pair(wave, op, count);                                                                                     \
    }                                                                                                                  \
    static void name##_in_place(Wave *wave, const Op *op) {                                                            \
        run_pair_in_place(wave, op, count, name##_fetching);                                                           \
    }
DEFINE_PAIR_HANDLERS(unary_pair, 1)
DEFINE_PAIR_HANDLERS(binary_pair, 2)
DEFINE_PAIR_HANDLERS(ternary_pair, 3)

/* clang-format off */
#define DIRECT_SHAPES(X)                                 \
    X(unary,          1, {1})                            \
    X(binary,         1, {1, 1})                         \
    X(ternary,        1, {1, 1, 1})                      \
    X(fixed_ternary,  1, {1, 1, 1}, .fixed_flags = true) \
    X(select,         1, {1, 1}, true)                   \
    X(compare,        0, {1, 1}, false, true)            \
    X(carry_out,      1, {1, 1}, false, true)            \
    X(carry_through,  1, {1, 1}, true, true)             \
    X(wide_unary,     2, {2})                            \
    X(wide_binary,    2, {2, 2})                         \
    X(wide_ternary,   2, {2, 2, 2})                      \
    X(wide_compare,   0, {2, 2}, false, true)            \
    X(wide_div_fmas,  2, {2, 2, 2}, true)                \
    X(div_scale,      1, {1, 1, 1}, false, true)         \
    X(div_fmas,       1, {1, 1, 1}, true)                \
    X(wide_div_scale, 2, {2, 2, 2}, false, true)         \
    X(widen,          2, {1})                            \
    X(narrow,         1, {2})                            \
    X(wide_shift,     2, {2, 1})                         \
    X(wide_shift_rev, 2, {1, 2})                         \
    X(wide_shift_add, 2, {2, 1, 2})                      \
    X(wide_mad,       2, {1, 1, 2}, false, true)
/* clang-format on */

#define DEFINE_HANDLER(name, last, ...)                                                                                \
    static void name(Wave *wave, const Op *op) {                                                                       \
        run_direct(wave, op, (DirectShape){__VA_ARGS__}, last);                                                        \
    }
#define DEFINE_HANDLERS(name, ...)                                                                                     \
    DEFINE_HANDLER(name##_of_vectors, SOURCE_VECTOR, __VA_ARGS__)                                                      \
    DEFINE_HANDLER(name##_of_constants, SOURCE_CONSTANT, __VA_ARGS__)                                                  \
    DEFINE_HANDLER(name##_of_scalars, SOURCE_SCALAR, __VA_ARGS__)                                                      \
    DEFINE_HANDLER(name##_of_any, SOURCE_SHAPED_SCALAR, __VA_ARGS__)
DIRECT_SHAPES(DEFINE_HANDLERS)

static const struct {
    Handler *up_to[SOURCE_SHAPED_VECTOR + 1]; /* by the last SourceKind among the sources; shaped ones share one */
    DirectShape shape;
} direct_handlers[] = {
#define LIST_HANDLERS(name, ...)                                                                                       \
    {{name##_of_vectors, name##_of_constants, name##_of_scalars, name##_of_any}, {__VA_ARGS__}},
    DIRECT_SHAPES(LIST_HANDLERS)};

static bool needs_general(const Plan *plan) {
    const bool has_odd_flags = plan->flags_in >= REG_SCC && plan->flags_in != NO_FLAGS;
    return plan->omod || plan->clamp || plan->is_placed || plan->number == NUMBER_F16 || plan->writes_exec ||
           plan->mode_clear || has_odd_flags;
}

static bool is_simple(DirectShape shape) {
    return (shape.result | shape.sources[0] | shape.sources[1] | shape.sources[2]) == 1 && shape.result &&
           !shape.flags_in && !shape.flags_out && !shape.fixed_flags;
}

/* The operation has room for one kind of each source, and a short step. */
static Handler *pair_handler(const Plan *plan) {
    static Handler *const handlers[MAX_SOURCES][2] = {{unary_pair_fetching, unary_pair_in_place},
                                                      {binary_pair_fetching, binary_pair_in_place},
                                                      {ternary_pair_fetching, ternary_pair_in_place}};
    bool in_place = true;
    for (unsigned slot = 0; slot < plan->source_count; slot++) {
        const Source *first = &plan->sources[0][slot], *second = &plan->sources[1][slot];
        if (first->kind != second->kind || ABS(second->index - first->index) > INT8_MAX)
            return run_general;
        in_place &= first->kind == SOURCE_VECTOR && second->index != plan->result;
    }
    return plan->fixed_flags ? run_general : handlers[plan->source_count - 1][in_place];
}

Handler *PER_PATH(plan_handler)(const Plan *plan) {
    if (plan != plan->general)
        return run_f16_pair;
    if (needs_general(plan))
        return run_general;
    if (plan->pass_count > 1)
        return plan->dpp ? run_general : pair_handler(plan);
    DirectShape shape = {
        plan->result_dwords, {0}, plan->flags_in != NO_FLAGS, plan->flags_out != NO_FLAGS, plan->fixed_flags};
    uint8_t last = SOURCE_VECTOR;
    for (unsigned slot = 0; slot < plan->source_count; slot++) {
        shape.sources[slot] = plan->sources[0][slot].dwords;
        last = MAX(last, plan->sources[0][slot].kind);
    }
    if (plan->dpp)
        return last <= SOURCE_CONSTANT && plan->sources[0][0].kind == SOURCE_VECTOR && is_simple(shape)
                   ? run_through_dpp
                   : run_general;
    for (size_t i = 0; i < G_N_ELEMENTS(direct_handlers); i++)
        if (memcmp(&direct_handlers[i].shape, &shape, sizeof shape) == 0)
            return direct_handlers[i].up_to[MIN(last, SOURCE_SHAPED_VECTOR)];
    return run_general;
}
