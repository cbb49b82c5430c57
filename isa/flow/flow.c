#include "isa/flow/flow.h"

#include <string.h>

#include "base/order.h"
#include "isa/flow/values.h"

/* Each round follows the computed jumps that the last one's targets lead to. */
enum { MAX_ROUNDS = 8 };

bool inst_returns(const Inst *inst) {
    return inst->opcode == OP_S_SETPC_B64 && inst->operands[0].reg == REG_RETURN_ADDRESS;
}

bool inst_may_write(const Inst *inst, Reg reg) {
    return inst_writing(inst, reg) || inst->opcode == OP_S_MOVRELD_B32 || inst->opcode == OP_S_MOVRELD_B64 ||
           inst->opcode == OP_S_CBRANCH_I_FORK || inst->opcode == OP_S_CBRANCH_G_FORK;
}

static int by_departure(const void *left, const void *right) {
    const Jump *a = left, *b = right;
    return ORDER(a->from, b->from) ?: ORDER(a->to, b->to);
}

const Jump *flow_jump(const Flow *flow, uint32_t from, uint32_t to) {
    return bsearch(&(Jump){from, to}, flow->jumps.items, flow->jumps.count, sizeof(Jump), by_departure);
}

const Jump *flow_first_jump(const Flow *flow, uint32_t from) {
    size_t first;
    FIRST_WHERE(first, flow->jumps.count, flow->jumps.items[first].from >= from);
    return flow->jumps.items + first;
}

static bool find_inst(const Flow *flow, uint64_t address, uint32_t *index) {
    uint32_t low = 0;
    for (uint32_t count = flow->count; count > 1; count -= count / 2)
        low += flow->insts[low + count / 2].address <= address ? count / 2 : 0;
    *index = low;
    return flow->insts[low].address == address;
}

static bool is_call(const Inst *inst) {
    return inst_info(inst)->flags & OPF_CALL;
}

static void add_jump(Flow *flow, uint32_t from, uint32_t to, JumpKind kind) {
    *ARRAY_PUSH(&flow->jumps) = (Jump){from, to, kind};
    flow->marks.items[from] |= FLOW_JUMPS;
    flow->marks.items[to] |= FLOW_JOINS;
}

static bool note_outside(Flow *flow, uint32_t from, uint64_t address) {
    const Function *function = program_function_at(flow->program, address);
    if (!function || function == program_function_at(flow->program, flow->insts[from].address))
        return false;
    *ARRAY_PUSH(&flow->outside) = address;
    return true;
}

/* The end of the code is a place to go to: a snippet may finish with a label. */
static bool is_end_of_code(const Flow *flow, uint64_t address) {
    const Inst *last = &flow->insts[flow->count - 1];
    return address == last->address + last->size && !program_function_at(flow->program, address);
}

static void jump_to_address(Flow *flow, uint32_t from, uint64_t address) {
    const bool calls = is_call(&flow->insts[from]);
    uint32_t to;
    if (find_inst(flow, address, &to)) {
        add_jump(flow, from, to, calls ? JUMP_CALL : JUMP_BRANCH);
    } else if (!is_end_of_code(flow, address)) {
        note_outside(flow, from, address);
        flow->marks.items[from] |= calls ? FLOW_CALLS_UNKNOWN : FLOW_LOST;
    }
}

bool flow_goes_on_unseen(const Flow *flow, uint32_t index) {
    const uint8_t *marks = flow->marks.items;
    const Inst *inst = &flow->insts[index];
    if (marks[index] & FLOW_EXITS || flow->program->kind == PROGRAM_MIR)
        return marks[index] & FLOW_EXITS;
    const bool is_last = index + 1 == flow->count || marks[index + 1] & FLOW_ENTRY;
    return (is_last && marks[index] & FLOW_STOPS && inst_falls_through(inst)) ||
           (inst_info(inst)->flags & OPF_BRANCH && is_end_of_code(flow, inst->target));
}

static void mark_entry(Flow *flow, uint64_t address) {
    uint32_t index;
    if (find_inst(flow, address, &index))
        flow->marks.items[index] |= FLOW_ENTRY;
}

/* Returns the index after the function's last instruction. */
static uint32_t read_function(Flow *flow, uint32_t first, IndexList *computed) {
    const Function *function = program_function_at(flow->program, flow->insts[first].address);
    if (!function || flow->insts[first].size == 0) {
        flow->marks.items[first] |= FLOW_STOPS;
        return first + 1;
    }
    flow->marks.items[first] |= FLOW_ENTRY;
    if (function->kernel && function->kernel->preload_count)
        mark_entry(flow, function->address + PRELOAD_PROLOGUE_BYTES);
    const uint64_t end = function->address + function->size;
    uint32_t index = first;
    for (; index < flow->count && flow->insts[index].address < end; index++) {
        const Inst *inst = &flow->insts[index];
        const uint32_t flags = inst_info(inst)->flags;
        if (inst->opcode == OP_UNREACHABLE)
            flow->marks.items[index] |= FLOW_STOPS;
        if (!(flags & (OPF_BRANCH | OPF_CALL | OPF_INDIRECT | OPF_END)))
            continue;
        flow->marks.items[index] |= inst_falls_through(inst) ? 0 : FLOW_STOPS;
        if (flags & OPF_INDIRECT)
            *ARRAY_PUSH(computed) = index;
        else if (!(flags & OPF_END))
            jump_to_address(flow, index, inst->target);
    }
    const bool runs_on = !(flow->marks.items[index - 1] & FLOW_STOPS) && flow->program->kind != PROGRAM_MIR;
    if (!runs_on || index == flow->count || flow->insts[index].address != end) {
        flow->marks.items[index - 1] |= FLOW_STOPS;
        /* A compiler ends a function with nothing where it cannot return. */
        if (runs_on && function->kind == FUNCTION_ENTRY && !function->kernel)
            note_outside(flow, index - 1, end);
    }
    return index;
}

static void settle_jumps(Flow *flow) {
    JumpList *jumps = &flow->jumps;
    ARRAY_SORT(jumps, by_departure);
    size_t kept = 0;
    for (size_t i = 0; i < jumps->count; i++)
        if (!kept || by_departure(&jumps->items[kept - 1], &jumps->items[i]))
            jumps->items[kept++] = jumps->items[i];
    jumps->count = kept;
}

/* Kernel generators write a long branch as two, one for each sign of its constant offset. Only one can run. */
static void fold_sign_tests(Flow *flow) {
    Tracer tracer = tracer_make(flow);
    size_t kept = 0;
    for (size_t i = 0; i < flow->jumps.count; i++) {
        const Jump jump = flow->jumps.items[kept++] = flow->jumps.items[i];
        const Inst *branch = &flow->insts[jump.from];
        if (branch->opcode != OP_S_CBRANCH_SCC1 || jump.from < 2 || branch[-1].opcode != OP_S_CMP_GE_I32 ||
            branch[-2].opcode != OP_S_ADD_I32 || branch[-2].operands[0].reg != branch[-1].operands[0].reg ||
            branch[-1].operands[1].reg != CONSTANT_ZERO || branch[-2].operands[1].count ||
            branch[-2].operands[2].count || flow->marks.items[jump.from] & FLOW_JOINS)
            continue;
        const ValueSet offset = tracer_operand(&tracer, jump.from - 1, ROLE_SRC0);
        if (offset.unknown || offset.count != 1)
            continue;
        if ((int32_t)offset.items[0] >= 0)
            flow->marks.items[jump.from] |= FLOW_STOPS;
        else
            kept--;
    }
    flow->jumps.count = kept;
    tracer_clear(&tracer);
}

static void follow_computed(Flow *flow, Tracer *tracer, uint32_t index) {
    const Inst *inst = &flow->insts[index];
    ValueSet targets = {.unknown = true};
    if (flow->program->kind != PROGRAM_MIR && inst->opcode != OP_S_CBRANCH_JOIN)
        targets = tracer_operand(tracer, index, inst->opcode == OP_S_CBRANCH_G_FORK ? ROLE_SRC1 : ROLE_SRC0);
    if (targets.unknown || (targets.count && !targets.is_address))
        flow->marks.items[index] |= is_call(inst) ? FLOW_CALLS_UNKNOWN : FLOW_LEAVES;
    for (unsigned i = 0; targets.is_address && i < targets.count; i++)
        jump_to_address(flow, index, (inst->address & ~(uint64_t)UINT32_MAX) | targets.items[i]);
}

static void resolve_computed(Flow *flow, const IndexList *computed) {
    fold_sign_tests(flow);
    size_t known = SIZE_MAX;
    for (unsigned round = 0; round < MAX_ROUNDS && known != flow->jumps.count; round++) {
        known = flow->jumps.count;
        Tracer tracer = tracer_make(flow);
        for (size_t i = 0; i < computed->count; i++)
            if (!(flow->marks.items[computed->items[i]] & FLOW_EXITS))
                follow_computed(flow, &tracer, computed->items[i]);
        tracer_clear(&tracer);
        settle_jumps(flow);
    }
}

/* Sets FLOW_REACHED in `marks` for all that the instructions in `waiting` lead to. Lists in `exits` the FLOW_LEAVES
 * met. */
static void flood(const Flow *flow, IndexList *waiting, bool into_calls, uint8_t *marks, IndexList *exits) {
    while (waiting->count) {
        for (uint32_t index = waiting->items[--waiting->count]; !(marks[index] & FLOW_REACHED); index++) {
            const unsigned own = flow->marks.items[index];
            marks[index] |= FLOW_REACHED;
            if (own & FLOW_JUMPS)
                FOR_EACH_JUMP (jump, flow, index)
                    if (into_calls || jump->kind == JUMP_BRANCH)
                        *ARRAY_PUSH(waiting) = jump->to;
            if (own & FLOW_LEAVES && exits)
                *ARRAY_PUSH(exits) = index;
            if (own & FLOW_STOPS)
                break;
        }
    }
}

static bool is_callable(const Flow *flow, uint32_t index) {
    return program_function_at(flow->program, flow->insts[index].address)->kind == FUNCTION_CALLABLE;
}

/* Compiled functions may move the return address to other registers. */
static bool returns_from(const Flow *flow, uint32_t exit, const Inst *call) {
    const Inst *inst = &flow->insts[exit];
    return inst->opcode == OP_S_SETPC_B64 &&
           (inst->operands[0].reg == call->operands[0].reg || is_callable(flow, exit));
}

static void add_returns(Flow *flow) {
    Tracer calls = tracer_make(flow);
    g_autofree uint8_t *seen = g_malloc(flow->count);
    IndexList waiting = {0}, exits = {0};
    JumpList returns = {0};
    uint32_t callee = UINT32_MAX;
    for (const Jump *call = calls.arrivals.items; call != calls.arrivals.items + calls.arrivals.count; call++) {
        if (call->kind != JUMP_CALL || flow->marks.items[call->from] & FLOW_STOPS)
            continue;
        if (call->to != callee) {
            *ARRAY_PUSH(&waiting) = callee = call->to;
            exits.count = 0;
            flood(flow, &waiting, false, memset(seen, 0, flow->count), &exits);
        }
        for (size_t i = 0; i < exits.count; i++)
            if (returns_from(flow, exits.items[i], &flow->insts[call->from]))
                *ARRAY_PUSH(&returns) = (Jump){exits.items[i], call->from + 1};
    }
    bool has_unknown_calls = false; /* which may reach any callable function, so that it has other callers too */
    for (uint32_t index = 0; index < flow->count; index++)
        has_unknown_calls |= flow->marks.items[index] & FLOW_CALLS_UNKNOWN;
    for (size_t i = 0; i < calls.arrivals.count; i++) {
        uint8_t *marks = &flow->marks.items[calls.arrivals.items[i].from];
        if (calls.arrivals.items[i].kind == JUMP_CALL && !(*marks & FLOW_CALLS_UNKNOWN))
            *marks |= FLOW_STOPS;
    }
    for (size_t i = 0; i < returns.count; i++) {
        add_jump(flow, returns.items[i].from, returns.items[i].to, JUMP_RETURN);
        if (!has_unknown_calls || !is_callable(flow, returns.items[i].from))
            flow->marks.items[returns.items[i].from] &= ~FLOW_LEAVES;
    }
    settle_jumps(flow);
    ARRAY_FREE(&waiting);
    ARRAY_FREE(&exits);
    ARRAY_FREE(&returns);
    tracer_clear(&calls);
}

/* What is neither resolved nor covered by the calling convention is lost. */
static void judge_exits(Flow *flow, const IndexList *computed) {
    for (size_t i = 0; i < computed->count; i++) {
        const uint32_t index = computed->items[i];
        const Inst *inst = &flow->insts[index];
        const bool ends_handler = inst->opcode == OP_S_RFE_B64 || inst->opcode == OP_S_RFE_RESTORE_B64;
        const bool is_conventional =
            ends_handler || inst->flags & INST_RETURN || inst_returns(inst) ||
            (inst->opcode == OP_S_SETPC_B64 && (is_callable(flow, index) || flow->program->kind == PROGRAM_MIR));
        if (flow->marks.items[index] & FLOW_LEAVES && !is_conventional)
            flow->marks.items[index] = (flow->marks.items[index] & ~FLOW_LEAVES) | FLOW_LOST;
    }
}

static bool has_calls(const Flow *flow) {
    for (size_t i = 0; i < flow->jumps.count; i++)
        if (flow->jumps.items[i].kind == JUMP_CALL)
            return true;
    return false;
}

void flow_build(Flow *flow, const Program *program, const Inst *insts, size_t count) {
    flow->program = program;
    flow->insts = insts;
    flow->count = flow->marks.count = count;
    flow->jumps.count = flow->outside.count = flow->all_marks = 0;
    ARRAY_RESERVE(&flow->marks, count + 1);
    ARRAY_RESERVE(&flow->jumps, 1);
    memset(flow->marks.items, 0, count);

    IndexList computed = {0}, entries = {0};
    for (uint32_t index = 0; index < count;)
        index = read_function(flow, index, &computed);
    if (computed.count)
        resolve_computed(flow, &computed);
    for (uint32_t index = 0; index < count; index++)
        if (flow->marks.items[index] & FLOW_ENTRY)
            *ARRAY_PUSH(&entries) = index;
    flood(flow, &entries, true, flow->marks.items, NULL);
    if (has_calls(flow))
        add_returns(flow);
    judge_exits(flow, &computed);

    unsigned all_marks = 0;
    for (uint32_t index = 0; index < count; index++)
        all_marks |= flow->marks.items[index] & FLOW_REACHED ? flow->marks.items[index] : 0;
    flow->all_marks = all_marks;
    ARRAY_FREE(&computed);
    ARRAY_FREE(&entries);
}

void flow_clear(Flow *flow) {
    ARRAY_FREE(&flow->marks);
    ARRAY_FREE(&flow->jumps);
    ARRAY_FREE(&flow->outside);
}
