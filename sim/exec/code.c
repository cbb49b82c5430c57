#include "sim/exec/code.h"

#include <string.h>

#include "base/bits.h"
#include "base/order.h"
#include "sim/exec/guards.h"
#include "sim/exec/observe.h"

enum { BLOCK_SIZE = 1 << 16, ALIGNMENT = _Alignof(Lanes) };

static void *aligned_zeros(size_t size) {
    return g_aligned_alloc0(1, size, ALIGNMENT);
}

void *op_allocate(const OpContext *context, size_t size) {
    Code *code = context->code;
    size = ROUND_UP(MAX(size, 1), ALIGNMENT);
    if (code->blocks->len == 0 || code->block_used + size > BLOCK_SIZE) {
        g_ptr_array_add(code->blocks, g_aligned_alloc(1, MAX(size, BLOCK_SIZE), ALIGNMENT));
        code->block_used = 0;
    }
    char *memory = (char *)code->blocks->pdata[code->blocks->len - 1] + code->block_used;
    code->block_used += size;
    return memset(memory, 0, size);
}

static bool has_target(const Inst *inst) {
    const uint32_t flags = inst_info(inst)->flags;
    return (flags & (OPF_BRANCH | OPF_CALL)) && !(flags & OPF_INDIRECT);
}

typedef struct Search {
    const Program *program;
    InstList *bodies; /* one for each function; empty if it is not reached */
    ARRAY(const Function *) waiting;
    bool *reached, calls_anything;
} Search;

static void reach(Search *search, const Function *function) {
    if (!function || search->reached[function - search->program->functions.items])
        return;
    search->reached[function - search->program->functions.items] = true;
    *ARRAY_PUSH(&search->waiting) = function;
}

static void follow(Search *search, const Function *function) {
    const Program *program = search->program;
    InstList *body = &search->bodies[function - program->functions.items];
    function_read(program, function, body);
    if (program->kind == PROGRAM_MIR)
        return; /* its functions stand alone */
    for (const Inst *inst = body->items; inst < body->items + body->count; inst++) {
        if (has_target(inst))
            reach(search, program_function_at(program, inst->target));
        if (inst == body->items + body->count - 1 && inst_falls_through(inst))
            reach(search, program_function_at(program, inst->address + inst->size));
        if (!(inst_info(inst)->flags & OPF_INDIRECT) || search->calls_anything)
            continue;
        search->calls_anything = true;
        for (size_t i = 0; i < program->functions.count; i++)
            if (!program->functions.items[i].kernel)
                reach(search, &program->functions.items[i]);
    }
}

static void close_stretch(InstList *insts, uint64_t end) {
    *ARRAY_PUSH(insts) = (Inst){.opcode = OP_UNREACHABLE, .address = end};
}

static void read_reachable(const Dispatch *dispatch, InstList *insts) {
    const Program *program = dispatch->program;
    Search search = {program, g_new0(InstList, program->functions.count),
                     .reached = g_new0(bool, program->functions.count)};
    reach(&search, dispatch->entry);
    while (search.waiting.count)
        follow(&search, search.waiting.items[--search.waiting.count]);

    uint64_t end = dispatch->entry_address;
    for (InstList *body = search.bodies; body < search.bodies + program->functions.count; body++) {
        for (const Inst *inst = body->items; inst < body->items + body->count; inst++) {
            if (insts->count && inst->address != end)
                close_stretch(insts, end);
            *ARRAY_PUSH(insts) = *inst;
            end = inst->address + inst->size;
        }
        ARRAY_FREE(body);
    }
    close_stretch(insts, end);
    ARRAY_FREE(&search.waiting);
    g_free(search.bodies);
    g_free(search.reached);
}

const Op *code_op_at(const Code *code, uint64_t address) {
    size_t index;
    FIRST_WHERE(index, code->insts.count - 1, code->insts.items[index].address >= address);
    return code->insts.items[index].address == address ? &code->ops[index] : NULL;
}

static bool moves_relative(Opcode opcode) {
    return opcode == OP_V_MOVRELS_B32 || opcode == OP_V_MOVRELD_B32 || opcode == OP_V_MOVRELSD_B32;
}

/* A wave gets room for every register that the code names, so that a kernel that declares too few still runs. */
static void size_registers(Code *code) {
    OpContext *context = &code->context;
    dispatch_registers_needed(code->dispatch, &context->vgpr_count, &context->agpr_count);
    bool any_register = false;
    for (const Inst *inst = code->insts.items; inst < code->insts.items + code->insts.count; inst++) {
        context->indexes_registers |= inst_may_index_registers(inst);
        any_register |= moves_relative(inst->opcode);
        FOR_EACH_OPERAND (operand, inst) {
            const unsigned end = operand->reg + operand->count;
            if (operand->reg >= REG_A0)
                context->agpr_count = MAX(context->agpr_count, end - REG_A0);
            else if (operand->reg >= REG_V0)
                context->vgpr_count = MAX(context->vgpr_count, end - REG_V0);
            else if (operand->count && operand->reg < SGPR_LIMIT)
                code->sgpr_count = MAX(code->sgpr_count, end);
        }
    }
    context->vgpr_count = MAX(context->vgpr_count, 3); /* the work-item ids */
    code->vgpr_count = context->vgpr_count;
    code->agpr_count = context->agpr_count;
    const Kernel *kernel = code->dispatch->entry->kernel;
    if (kernel) {
        code->sgpr_count = kernel->sgpr_count;
        code->vgpr_count = kernel->vgpr_count;
        code->agpr_count = kernel->agpr_count;
    }
    if (context->indexes_registers && (kernel || context->agpr_count))
        context->agpr_count = MAX(context->agpr_count, kernel ? kernel->agpr_count : VECTOR_FILE_SIZE);
    if (any_register || context->indexes_registers)
        context->vgpr_count = MAX(context->vgpr_count, VECTOR_FILE_SIZE);
}

/* Whether GPR indexing is on only from an s_set_gpr_idx_on to the next s_set_gpr_idx_off, as compilers have it. */
static bool indexing_is_bracketed(const InstList *insts) {
    bool on = false;
    for (const Inst *inst = insts->items; inst < insts->items + insts->count; inst++) {
        if (inst->opcode == OP_S_SET_GPR_IDX_ON || inst->opcode == OP_S_SET_GPR_IDX_OFF)
            on = inst->opcode == OP_S_SET_GPR_IDX_ON;
        else if (inst_may_index_registers(inst) ||
                 (on && (inst_info(inst)->unit == UNIT_BRANCH || inst->opcode == OP_EDGE)))
            return false;
    }
    return true;
}

static void run_unknown(Wave *wave, const Op *op) {
    if (op->inst->opcode == OP_INVALID)
        observe_failure(wave, op->inst, "is an unknown instruction on %s",
                        target_name(&wave->group->dispatch->program->target));
    else
        observe_failure(wave, op->inst, "cannot be simulated");
}

static void prepare(Op *op, const OpContext *context) {
    static bool (*const preparers[])(Op *, const OpContext *) = {control_prepare, memory_prepare, matrix_prepare,
                                                                 alu_prepare};
    const Op blank = *op;
    for (size_t i = 0; i < G_N_ELEMENTS(preparers); i++) {
        if (preparers[i](op, context))
            return;
        *op = blank;
    }
    op->run = run_unknown;
}

static void prepare_all(Code *code) {
    code->ops = aligned_zeros(code->insts.count * sizeof(Op));
    const bool bracketed = indexing_is_bracketed(&code->insts);
    code->context.indexes_registers = !bracketed;
    uint32_t position = 0;
    for (size_t i = 0; i < code->insts.count; i++) {
        const Inst *inst = &code->insts.items[i];
        if (bracketed && (inst->opcode == OP_S_SET_GPR_IDX_ON || inst->opcode == OP_S_SET_GPR_IDX_OFF))
            code->context.indexes_registers = inst->opcode == OP_S_SET_GPR_IDX_ON;
        code->ops[i] = (Op){.inst = inst, .position = position};
        prepare(&code->ops[i], &code->context);
        code->ops[i].follows_pixels = code->context.pixel;
        code->ops[i].is_private &= !code->context.pixel;
        position += inst_wait_states(code->context.target, inst);
    }
}

Code *code_create(const Dispatch *dispatch, VectorPath path, bool exhaustive) {
    Code *code = g_new0(Code, 1);
    code->dispatch = dispatch;
    code->context =
        (OpContext){.target = &dispatch->program->target, .path = path, .pixel = dispatch->pixel, .code = code};
    code->blocks = g_ptr_array_new_with_free_func(g_aligned_free);
    read_reachable(dispatch, &code->insts);
    size_registers(code);
    prepare_all(code);
    code->entry = code_op_at(code, dispatch->entry_address);
    if (!code->entry)
        code->entry = &code->ops[code->insts.count - 1];
    code->plan = watch_plan_create(dispatch->program, code->ops, code->insts.count, exhaustive);
    guards_install(code);
    return code;
}

void code_destroy(Code *code) {
    if (!code)
        return;
    watch_plan_destroy(code->plan);
    g_ptr_array_unref(code->blocks);
    g_aligned_free(code->ops);
    ARRAY_FREE(&code->insts);
    g_free(code);
}
