#include "isa/flow/correlation.h"

#include "isa/flow/values.h"

enum { TRACKED = 4, RANGES = 16, LONGEST_LOOK_BACK = 32, MAX_PASSES = 32 };

/* In the order of the opcodes, which have these six for signed numbers and then for unsigned ones. */
typedef enum Relation { EQUAL, UNEQUAL, GREATER, AT_LEAST, LESS, AT_MOST, RELATION_COUNT } Relation;

/* A branch on the comparison of an SGPR with a constant. */
typedef struct Test {
    uint32_t branch, constant;
    Reg reg;
    Relation relation;
    bool is_signed;
} Test;

typedef ARRAY(Test) TestList;

/* The unsigned numbers, cut into ranges at these rising first values. No range holds both signs. */
typedef struct Ranges {
    unsigned count;
    uint32_t firsts[RANGES];
} Ranges;

static const Possible ALL_RANGES = (1U << RANGES) - 1;

bool is_possible(Possible possible) {
    for (unsigned slot = 0; slot < TRACKED; slot++)
        if (!(possible >> slot * RANGES & ALL_RANGES))
            return false;
    return true;
}

static bool may_write(const Inst *inst, Reg reg) {
    return inst_may_write(inst, reg) || inst_info(inst)->flags & OPF_CALL;
}

/* As the test that would pass after it. */
static bool read_assignment(const Inst *inst, Test *test) {
    if (inst->opcode != OP_S_MOV_B32 && inst->opcode != OP_S_MOVK_I32)
        return false;
    const Operand *source = inst_operand(inst, ROLE_SRC0);
    if (inst->operands[0].reg >= SGPR_LIMIT || (source && source->count))
        return false;
    test->reg = inst->operands[0].reg;
    test->constant = source ? constant_bits(inst, source) : (uint32_t)inst->immediate;
    test->relation = EQUAL;
    return true;
}

static bool read_comparison(const Inst *inst, Test *test) {
    const bool has_immediate = inst->opcode >= OP_S_CMPK_EQ_I32 && inst->opcode <= OP_S_CMPK_LE_U32;
    if (!has_immediate && (inst->opcode < OP_S_CMP_EQ_I32 || inst->opcode > OP_S_CMP_LE_U32))
        return false;
    const Operand *left = inst_operand(inst, ROLE_SRC0), *right = inst_operand(inst, ROLE_SRC1);
    if (!left->count || left->reg >= SGPR_LIMIT || (right && right->count))
        return false;
    const unsigned place = inst->opcode - (has_immediate ? OP_S_CMPK_EQ_I32 : OP_S_CMP_EQ_I32);
    test->reg = left->reg;
    test->constant = right ? constant_bits(inst, right) : (uint32_t)inst->immediate;
    test->relation = place % RELATION_COUNT;
    test->is_signed = place < RELATION_COUNT;
    return true;
}

/* The comparison must be on the only way to the branch, and its register must last until then. */
static bool read_test(const Flow *flow, uint32_t branch, Test *test) {
    uint32_t index = branch;
    do {
        if (!index || branch - index == LONGEST_LOOK_BACK || flow->marks.items[index] & (FLOW_JOINS | FLOW_ENTRY))
            return false;
    } while (!may_write(&flow->insts[--index], REG_SCC));
    test->branch = branch;
    if (!read_comparison(&flow->insts[index], test))
        return false;
    while (++index < branch)
        if (may_write(&flow->insts[index], test->reg))
            return false;
    return true;
}

static void cut_at(Ranges *ranges, uint32_t first) {
    unsigned at = 0;
    while (at < ranges->count && ranges->firsts[at] < first)
        at++;
    if (ranges->count == RANGES || (at < ranges->count && ranges->firsts[at] == first))
        return;
    for (unsigned i = ranges->count++; i > at; i--)
        ranges->firsts[i] = ranges->firsts[i - 1];
    ranges->firsts[at] = first;
}

/* Whether some value from `first` to `last` makes the comparison give `outcome`. */
static bool can_give(const Test *test, uint32_t first, uint32_t last, bool outcome) {
    static const Relation opposites[RELATION_COUNT] = {UNEQUAL, EQUAL, AT_MOST, LESS, AT_LEAST, GREATER};
    const uint32_t bias = test->is_signed ? 1U << 31 : 0;
    const uint32_t low = first ^ bias, high = last ^ bias, constant = test->constant ^ bias;
    switch (outcome ? test->relation : opposites[test->relation]) {
    case EQUAL: return low <= constant && constant <= high;
    case UNEQUAL: return low != constant || high != constant;
    case GREATER: return high > constant;
    case AT_LEAST: return high >= constant;
    case LESS: return low < constant;
    default: return low <= constant;
    }
}

static Possible allowed_by(const Test *test, const Ranges *ranges, unsigned slot, bool outcome) {
    Possible allowed = 0;
    for (unsigned i = 0; i < ranges->count; i++) {
        const uint32_t last = i + 1 < ranges->count ? ranges->firsts[i + 1] - 1 : UINT32_MAX;
        allowed |= (Possible)can_give(test, ranges->firsts[i], last, outcome) << i;
    }
    return allowed << slot * RANGES | ~(ALL_RANGES << slot * RANGES);
}

static void track(const Flow *flow, const TestList *tests, Reg reg, unsigned slot, Effect *effects) {
    Ranges ranges = {2, {0, 1U << 31}};
    for (const Test *test = tests->items; test < tests->items + tests->count; test++) {
        if (test->reg == reg) {
            cut_at(&ranges, test->constant);
            cut_at(&ranges, test->constant + 1);
        }
    }
    for (const Test *test = tests->items; test < tests->items + tests->count; test++) {
        if (test->reg == reg) {
            const bool jumps_if = flow->insts[test->branch].opcode == OP_S_CBRANCH_SCC1;
            effects[test->branch].taken = allowed_by(test, &ranges, slot, jumps_if);
            effects[test->branch].not_taken = allowed_by(test, &ranges, slot, !jumps_if);
        }
    }
    for (uint32_t index = 0; index < flow->count; index++) {
        Test assigned = {0};
        if (!may_write(&flow->insts[index], reg))
            continue;
        effects[index].freed |= ALL_RANGES << slot * RANGES;
        if (read_assignment(&flow->insts[index], &assigned) && !inst_lacks_symbol(flow->program, &flow->insts[index]))
            effects[index].not_taken = allowed_by(&assigned, &ranges, slot, true);
    }
}

static bool widen(Effect *effect, Possible arriving) {
    const Possible before = effect->after;
    effect->after |= is_possible(arriving) ? arriving | effect->freed : 0;
    return effect->after != before;
}

/* False if it does not settle soon. */
static bool propagate(const Flow *flow, Effect *effects) {
    bool changed = true;
    for (unsigned pass = 0; changed && pass < MAX_PASSES; pass++) {
        changed = false;
        for (uint32_t index = 0; index < flow->count; index++) {
            const Effect *effect = &effects[index];
            const unsigned marks = flow->marks.items[index];
            if (marks & FLOW_ENTRY)
                widen(&effects[index], ANYTHING_POSSIBLE);
            if (!(marks & FLOW_STOPS))
                widen(&effects[index + 1], effect->after & effect->not_taken);
            if (marks & FLOW_JUMPS)
                FOR_EACH_JUMP (jump, flow, index)
                    changed |= widen(&effects[jump->to], effect->after & effect->taken) && jump->to <= index;
        }
    }
    return !changed;
}

Effect *correlate_branches(const Flow *flow) {
    TestList tests = {0};
    unsigned counts[SGPR_LIMIT] = {0};
    for (size_t i = 0; i < flow->jumps.count; i++) {
        const uint32_t from = flow->jumps.items[i].from;
        const Opcode opcode = flow->insts[from].opcode;
        Test test;
        if ((opcode == OP_S_CBRANCH_SCC0 || opcode == OP_S_CBRANCH_SCC1) && read_test(flow, from, &test))
            counts[(*ARRAY_PUSH(&tests) = test).reg]++;
    }
    Effect *effects = NULL;
    for (unsigned slot = 0; slot < TRACKED; slot++) {
        Reg best = 0;
        for (unsigned reg = 0; reg < SGPR_LIMIT; reg++)
            best = counts[reg] > counts[best] ? reg : best;
        if (!counts[best])
            break;
        if (!effects) {
            effects = g_new(Effect, flow->count);
            for (uint32_t index = 0; index < flow->count; index++)
                effects[index] = NO_EFFECT;
        }
        track(flow, &tests, best, slot, effects);
        counts[best] = 0;
    }
    ARRAY_FREE(&tests);
    if (effects && !propagate(flow, effects))
        g_clear_pointer(&effects, g_free);
    return effects;
}
