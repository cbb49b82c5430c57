#include "isa/flow/values.h"

#include "base/order.h"

enum { NO_LANE = -1, MAX_DEPTH = 12, STEPS_PER_INSTRUCTION = 32, BASE_STEPS = 1 << 16 };

static const ValueSet unknown = {.unknown = true};

static int by_arrival(const void *left, const void *right) {
    const Jump *a = left, *b = right;
    return ORDER(a->to, b->to) ?: ORDER(a->from, b->from);
}

Tracer tracer_make(const Flow *flow) {
    const size_t count = flow->jumps.count;
    Tracer tracer = {flow,
                     {g_memdup2(flow->jumps.items, count * sizeof(Jump)), count, count},
                     BASE_STEPS + (size_t)flow->count * STEPS_PER_INSTRUCTION};
    ARRAY_SORT(&tracer.arrivals, by_arrival);
    return tracer;
}

void tracer_clear(Tracer *tracer) {
    ARRAY_FREE(&tracer->arrivals);
}

static ValueSet one_value(uint32_t value, bool is_address) {
    return (ValueSet){.is_address = is_address, .count = 1, .items = {value}};
}

static void include(ValueSet *values, uint32_t value) {
    for (unsigned i = 0; i < values->count; i++)
        if (values->items[i] == value)
            return;
    if (values->count < MAX_VALUES)
        values->items[values->count++] = value;
    else
        values->unknown = true;
}

static void include_all(ValueSet *values, ValueSet more) {
    if (!more.count) {
        values->unknown |= more.unknown;
        return;
    }
    values->unknown |= more.unknown || (values->count && values->is_address != more.is_address);
    values->is_address = more.is_address;
    for (unsigned i = 0; i < more.count; i++)
        include(values, more.items[i]);
}

static ValueSet sums(ValueSet left, ValueSet right, bool subtract) {
    ValueSet result = {left.unknown || right.unknown, left.is_address != right.is_address};
    for (unsigned i = 0; i < left.count; i++)
        for (unsigned j = 0; j < right.count; j++)
            include(&result, subtract ? left.items[i] - right.items[j] : left.items[i] + right.items[j]);
    return result;
}

bool inst_lacks_symbol(const Program *program, const Inst *inst) {
    for (size_t i = 0; i < program->unresolved.count; i++)
        if (program->unresolved.items[i].address - inst->address < inst->size)
            return true;
    return false;
}

/* A scalar register, or the lane of a VGPR that one is spilled to. */
typedef struct Cell {
    Reg reg;
    int lane;
} Cell;

static ValueSet before(Tracer *tracer, uint32_t index, Cell cell, unsigned depth);

static int spill_lane(const Inst *inst) {
    const bool spills = inst->opcode == OP_V_READLANE_B32 || inst->opcode == OP_V_WRITELANE_B32;
    const Operand *lane = spills ? inst_operand(inst, ROLE_SRC1) : NULL;
    return lane && !lane->count ? (int)(constant_bits(inst, lane) & 63) : NO_LANE;
}

static ValueSet operand_values(Tracer *tracer, uint32_t index, Role role, unsigned depth) {
    const Inst *inst = &tracer->flow->insts[index];
    const Operand *operand = inst_operand(inst, role);
    if (!operand || depth > MAX_DEPTH)
        return unknown;
    if (operand->count)
        return before(tracer, index, (Cell){operand->reg, operand->reg < REG_V0 ? NO_LANE : spill_lane(inst)},
                      depth + 1);
    return inst_lacks_symbol(tracer->flow->program, inst) ? unknown : one_value(constant_bits(inst, operand), false);
}

static ValueSet result_of(Tracer *tracer, uint32_t index, unsigned depth) {
    const Inst *inst = &tracer->flow->insts[index];
    ValueSet values;
    switch (inst->opcode) {
    case OP_S_GETPC_B64: return one_value(inst->address + inst->size, true);
    case OP_S_MOVK_I32: return one_value(inst->immediate, false);
    case OP_V_READLANE_B32:
    case OP_V_WRITELANE_B32:
        return spill_lane(inst) == NO_LANE ? unknown : operand_values(tracer, index, ROLE_SRC0, depth);
    case OP_S_MOV_B32:
    case OP_S_MOV_B64: return operand_values(tracer, index, ROLE_SRC0, depth);
    case OP_S_ADD_U32:
    case OP_S_ADD_I32:
    case OP_S_SUB_U32:
    case OP_S_SUB_I32:
        return sums(operand_values(tracer, index, ROLE_SRC0, depth), operand_values(tracer, index, ROLE_SRC1, depth),
                    inst->opcode == OP_S_SUB_U32 || inst->opcode == OP_S_SUB_I32);
    case OP_S_CSELECT_B32:
    case OP_S_CSELECT_B64:
        values = operand_values(tracer, index, ROLE_SRC0, depth);
        include_all(&values, operand_values(tracer, index, ROLE_SRC1, depth));
        return values;
    case OP_S_ABS_I32:
        values = operand_values(tracer, index, ROLE_SRC0, depth);
        for (unsigned i = 0; i < values.count; i++)
            values.items[i] = (int32_t)values.items[i] < 0 ? -values.items[i] : values.items[i];
        return values;
    default: return unknown;
    }
}

static void push_jumpers(const Tracer *tracer, uint32_t to, IndexList *waiting) {
    const JumpList *arrivals = &tracer->arrivals;
    size_t at;
    FIRST_WHERE(at, arrivals->count, arrivals->items[at].to >= to);
    for (; at < arrivals->count && arrivals->items[at].to == to; at++)
        *ARRAY_PUSH(waiting) = arrivals->items[at].from;
}

static const Operand *cell_writer(const Inst *inst, Cell cell) {
    const Operand *written = inst_writing(inst, cell.reg);
    const int lane = written && cell.lane != NO_LANE ? spill_lane(inst) : NO_LANE;
    return lane == NO_LANE || lane == cell.lane ? written : NULL;
}

/* Searches back along every path for what last wrote the register. A call is taken to preserve it. */
static ValueSet before(Tracer *tracer, uint32_t index, Cell cell, unsigned depth) {
    const Flow *flow = tracer->flow;
    const uint8_t *marks = flow->marks.items;
    g_autoptr(GHashTable) joins_seen = NULL;
    IndexList waiting = {0};
    ValueSet values = {0};
    for (bool looks_back = true; !values.unknown;) {
        if (looks_back && marks[index] & FLOW_JOINS) {
            joins_seen = joins_seen ?: g_hash_table_new(NULL, NULL);
            looks_back = g_hash_table_add(joins_seen, GUINT_TO_POINTER(index));
            if (looks_back)
                push_jumpers(tracer, index, &waiting);
        }
        if (looks_back && index && !(marks[index - 1] & FLOW_STOPS))
            *ARRAY_PUSH(&waiting) = index - 1;
        values.unknown = (looks_back && marks[index] & FLOW_ENTRY) || !tracer->steps_left;
        if (values.unknown || !waiting.count)
            break;
        tracer->steps_left--;
        index = waiting.items[--waiting.count];
        const Operand *written = cell_writer(&flow->insts[index], cell);
        if (written)
            include_all(&values, written->reg == cell.reg ? result_of(tracer, index, depth) : unknown);
        looks_back = !written;
    }
    ARRAY_FREE(&waiting);
    return values;
}

ValueSet tracer_operand(Tracer *tracer, uint32_t index, Role role) {
    return operand_values(tracer, index, role, 0);
}

ValueSet tracer_result(Tracer *tracer, uint32_t index) {
    return result_of(tracer, index, 0);
}
