/* Turns each row of semantics.def into a handler. */
#include "sim/alu/scalar/scalar.h"

#include "sim/alu/bits.h"
#include "sim/alu/operands.h"

/* With none of the first five, an unset bit in any source makes the whole result unset. */
typedef enum ScalarTrait {
    BY_BIT = 1 << 0,   /* a result bit is unset if flipping the unset bits changes it */
    BY_PROBE = 1 << 1, /* all of the result is, if that changes any of it */
    SHIFTS = 1 << 2,   /* as BY_BIT while `b` is set */
    UPWARD = 1 << 3,   /* an unset bit reaches only those above it */
    EQUALITY = 1 << 4, /* a difference in bits that are set settles it */
    PACKS_HALVES = 1 << 5,
    USES_SCC = 1 << 6,
    SETS_SCC = 1 << 7,
    TESTS_RESULT = 1 << 8,
    WRITES_EXEC = 1 << 9,
    SAVES_EXEC = 1 << 10, /* the named result gets the old EXEC */
} ScalarTrait;

/* Values, or their `unset` marks. */
typedef struct Inputs {
    uint64_t a, b, scc;
} Inputs;

typedef struct Outputs {
    uint64_t value;
    bool scc;
} Outputs;

typedef struct ScalarShape {
    uint8_t result_bits, a_bits, b_bits;
    uint16_t traits; /* ScalarTrait */
} ScalarShape;

typedef Outputs Compute(uint64_t a, uint64_t b, uint64_t scc);

typedef struct ScalarSemantic {
    Handler *run;
    Compute *compute;
    ScalarShape shape;
} ScalarSemantic;

ALWAYS_INLINE uint64_t bit(uint64_t position) {
    return (uint64_t)1 << position;
}

ALWAYS_INLINE uint64_t keep_low(uint64_t value, unsigned width) {
    return width < 64 ? value & (bit(width) - 1) : value;
}

static unsigned field_width(uint64_t control) {
    return MIN(control >> 16 & 0x7f, 64);
}

static uint64_t unsigned_field(uint64_t shifted, uint64_t control) {
    return keep_low(shifted, field_width(control));
}

static int64_t signed_field(int64_t shifted, uint64_t control) {
    const unsigned spare = 64 - field_width(control);
    return spare == 64 ? 0 : (int64_t)((uint64_t)shifted << spare) >> spare;
}

static int first_one(uint64_t value) {
    return value ? __builtin_ctzll(value) : -1;
}

static int leading_zeros(uint64_t value) {
    return value ? __builtin_clzll(value) : -1;
}

/* In the low bit of each four. */
static uint64_t any_in_quad(uint64_t mask) {
    return (mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111111111111111;
}

static uint64_t quad_mask(uint64_t mask) {
    uint64_t quads = 0;
    FOR_EACH_ACTIVE_LANE (lane, mask)
        quads |= bit(lane / 4);
    return quads;
}

static uint64_t double_each_bit(uint64_t mask) {
    uint64_t doubled = 0;
    FOR_EACH_ACTIVE_LANE (lane, mask)
        doubled |= (uint64_t)3 << 2 * lane;
    return doubled;
}

ALWAYS_INLINE uint64_t read_source(const uint32_t *registers, const ScalarOp *op, int source, unsigned width) {
    const Reg reg = op->source[source];
    return width == 0 ? 0 : (width == 32 ? registers[reg] : pair_at(registers, reg)) & (int64_t)op->keep[source];
}

ALWAYS_INLINE Inputs read_inputs(const uint32_t *registers, const ScalarOp *op, ScalarShape shape) {
    return (Inputs){read_source(registers, op, 0, shape.a_bits), read_source(registers, op, 1, shape.b_bits),
                    shape.traits & USES_SCC ? registers[REG_SCC] & 1 : 0};
}

ALWAYS_INLINE Inputs read_values(const Wave *wave, const ScalarOp *op, ScalarShape shape) {
    const Inputs held = read_inputs(wave->scalar, op, shape);
    return (Inputs){keep_low(held.a | op->constant[0], shape.a_bits), keep_low(held.b | op->constant[1], shape.b_bits),
                    held.scc};
}

ALWAYS_INLINE void write_outputs(uint32_t *registers, const ScalarOp *op, ScalarShape shape, Inputs in, Outputs out) {
    if (shape.result_bits == 32)
        registers[op->result] = out.value;
    if (shape.result_bits == 64)
        *(RegisterPair *)&registers[op->result] = shape.traits & SAVES_EXEC ? in.b : out.value;
    if (shape.traits & WRITES_EXEC)
        *(RegisterPair *)&registers[REG_EXEC] = out.value;
    if (shape.traits & SETS_SCC)
        registers[REG_SCC] = out.scc;
}

/* What changes when the unset bits of each source, and of each set of sources, are flipped. */
static Outputs probe(Compute *compute, Inputs in, Inputs unset, Outputs out) {
    Outputs changed = {0};
    for (int flip = 1; flip < 8; flip++) {
        const Outputs other = compute(in.a ^ (flip & 1 ? unset.a : 0), in.b ^ (flip & 2 ? unset.b : 0),
                                      in.scc ^ (flip & 4 ? unset.scc : 0));
        changed.value |= other.value ^ out.value;
        changed.scc |= other.scc != out.scc;
    }
    return changed;
}

static Outputs unset_outputs(const ScalarSemantic *semantic, Inputs in, Inputs unset, Outputs out) {
    const unsigned traits = semantic->shape.traits;
    const uint64_t any = unset.a | unset.b | unset.scc;
    Outputs marks = {any ? UINT64_MAX : 0, any};
    if (traits & (BY_BIT | BY_PROBE) || (traits & SHIFTS && !(uint8_t)unset.b))
        marks = probe(semantic->compute, in, unset, out);
    if (traits & BY_PROBE && marks.value)
        marks.value = UINT64_MAX;
    if (traits & UPWARD && marks.value)
        marks.value = any | -any;
    if (traits & EQUALITY && (in.a ^ in.b) & ~any)
        marks.scc = false;
    if (traits & PACKS_HALVES && marks.value != UINT32_MAX)
        marks.value = 0;
    if (traits & TESTS_RESULT)
        marks.scc = marks.value && !(out.value & ~marks.value);
    return marks;
}

static void run_on(Wave *wave, const ScalarOp *op, Inputs in, Inputs unset) {
    const ScalarSemantic *semantic = op->semantic;
    const Outputs out = semantic->compute(in.a, in.b, in.scc);
    write_outputs(wave->scalar, op, semantic->shape, in, out);
    write_outputs(wave->scalar_unset, op, semantic->shape, unset, unset_outputs(semantic, in, unset, out));
}

static __attribute__((noinline)) void run_with_marks(Wave *wave, const ScalarOp *op) {
    const ScalarShape shape = op->semantic->shape;
    run_on(wave, op, read_values(wave, op, shape), read_inputs(wave->scalar_unset, op, shape));
}

static void run_with_derived_source(Wave *wave, const Op *op) {
    const ScalarOp *scalar = &op->alu.scalar;
    Inputs in = read_values(wave, scalar, scalar->semantic->shape);
    Inputs unset = read_inputs(wave->scalar_unset, scalar, scalar->semantic->shape);
    FOR_EACH_OPERAND (operand, op->inst)
        if (operand->count && is_derived(operand->reg)) {
            *(operand->role == ROLE_SRC0 ? &in.a : &in.b) = derived_value(wave, operand->reg);
            *(operand->role == ROLE_SRC0 ? &unset.a : &unset.b) = derived_is_unset(wave, operand->reg);
        }
    run_on(wave, scalar, in, unset);
}

ALWAYS_INLINE void run_row(Wave *wave, const ScalarOp *op, Compute *compute, ScalarShape shape) {
    const Inputs unset = read_inputs(wave->scalar_unset, op, shape);
    if (UNLIKELY(unset.a | unset.b | unset.scc)) {
        run_with_marks(wave, op);
        return;
    }
    const Inputs in = read_values(wave, op, shape);
    const ScalarOp copy = *op; /* so that the writes do not make the compiler read it again */
    write_outputs(wave->scalar, &copy, shape, in, compute(in.a, in.b, in.scc));
    write_outputs(wave->scalar_unset, &copy, shape, (Inputs){0}, (Outputs){0});
}

#define KEEPS_SCC(opcode, D, A, B, traits, value) ROW(opcode, D, A, B, traits, value, false)
#define NONZERO(opcode, D, A, B, traits, value) ROW(opcode, D, A, B, (traits) | SETS_SCC | TESTS_RESULT, value, d)
#define FLAGGED(opcode, traits, value, scc) ROW(opcode, 32, 32, 32, (traits) | SETS_SCC, value, scc)
#define TEST(opcode, A, B, traits, scc) ROW(opcode, 0, A, B, (traits) | SETS_SCC, 0, scc)
#define SETS_EXEC(opcode, traits, value) NONZERO(opcode, 64, 64, 64, (traits) | BY_BIT | WRITES_EXEC, value)

#define ROW(opcode, D, A, B, traits, value, new_scc)                                                                   \
    static inline Outputs compute_##opcode(G_GNUC_UNUSED uint64_t a, G_GNUC_UNUSED uint64_t b,                         \
                                           G_GNUC_UNUSED uint64_t scc) {                                               \
        const uint64_t d = keep_low(value, D);                                                                         \
        return (Outputs){d, (new_scc) != 0};                                                                           \
    }                                                                                                                  \
    static void run_##opcode(Wave *wave, const Op *op) {                                                               \
        run_row(wave, &op->alu.scalar, compute_##opcode, (ScalarShape){D, A, B, traits});                              \
    }                                                                                                                  \
    static const ScalarSemantic semantic_##opcode = {run_##opcode, compute_##opcode, {D, A, B, traits}};
#include "sim/alu/scalar/semantics.def"
#undef ROW

static const ScalarSemantic *find_semantic(Opcode opcode) {
    switch (opcode) {
/* clang-format off */
#define ROW(opcode, ...) case OP_##opcode: return &semantic_##opcode;
/* clang-format on */
#include "sim/alu/scalar/semantics.def"
    default: return NULL;
    }
}

static void bind_register(ScalarOp *scalar, int source, Reg reg) {
    scalar->source[source] = reg;
    scalar->keep[source] = -1;
}

/* The sources come in this order: those named, a SOPK immediate, then EXEC or the old result. */
bool scalar_prepare(Op *op) {
    const Inst *inst = op->inst;
    ScalarOp *scalar = &op->alu.scalar;
    scalar->semantic = find_semantic(inst->opcode);
    if (!scalar->semantic)
        return false;
    op->run = scalar->semantic->run;
    op->is_private = true;

    const Operand *result = inst_operand(inst, ROLE_DST), *operand;
    scalar->result = result ? result->reg : 0;
    int count = 0;
    for (; count < 2 && (operand = inst_operand(inst, ROLE_SRC0 + count)); count++) {
        if (operand_fixed_value(inst, operand, &scalar->constant[count]) || sources_cancel(inst))
            continue;
        if (is_derived(operand->reg))
            op->run = run_with_derived_source;
        else
            bind_register(scalar, count, operand->reg);
    }
    if (count < 2 && inst->format == FORMAT_SOPK)
        scalar->constant[count++] = (uint16_t)inst->immediate;
    if (count < 2)
        bind_register(scalar, count, scalar->semantic->shape.traits & WRITES_EXEC ? REG_EXEC : scalar->result);
    return true;
}
