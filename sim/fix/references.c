#include "sim/fix/references.h"

#include "base/order.h"
#include "isa/encoding/decode.h"
#include "isa/flow/values.h"

enum { LONGEST_PC_SEQUENCE = 8 };

static const char branch_reason[] = "move the target of the branch";
static const char address_reason[] = "change the pc-relative address";

/* A register that may hold an address in the code, just before an instruction. */
typedef struct Holder {
    uint32_t index;
    Reg reg;
} Holder;

typedef struct Finder {
    const Flow *flow;
    Tracer tracer;
    ReferenceList references;
    PinList *pins;
    ARRAY(Holder) holders; /* those not yet followed */
} Finder;

int reference_order(const void *left, const void *right) {
    const Reference *a = left, *b = right;
    return ORDER(a->from, b->from) ?: ORDER(a->to, b->to);
}

Pin reference_pin(const Program *program, const Reference *reference) {
    return (Pin){MIN(reference->base, reference->to), MAX(reference->base, reference->to),
                 program_line(program, reference->from), reference->reason};
}

static const Segment *segment_at(const Program *program, uint64_t address) {
    for (size_t i = 0; i < program->segments.count; i++)
        if (address - program->segments.items[i].address <= program->segments.items[i].size)
            return &program->segments.items[i];
    return NULL;
}

/* Only a symbol can lead to another section, since the linker decides where that is. */
static bool is_in_same_section(const Finder *finder, const Inst *inst, uint64_t address) {
    const Segment *segment = segment_at(finder->flow->program, inst->address + 1);
    return segment && address - segment->address <= segment->size;
}

static void add_reference(Finder *finder, const Inst *inst, uint64_t base, uint64_t to, const char *reason) {
    if (is_in_same_section(finder, inst, to))
        *ARRAY_PUSH(&finder->references) = (Reference){inst->address, to, base, reason};
}

static void pin_section(const Finder *finder, const Inst *inst, const char *reason) {
    const Program *program = finder->flow->program;
    const Segment *segment = segment_at(program, inst->address + 1);
    *ARRAY_PUSH(finder->pins) =
        (Pin){segment->address, segment->address + segment->size, program_line(program, inst->address), reason};
}

/* In `sym@rel32@lo+4` and `sym@rel32@hi+12`, the constants are the distances from s_getpc. */
static void pin_pc_sequence(const Finder *finder, uint32_t getpc) {
    const Flow *flow = finder->flow;
    const Inst *first = &flow->insts[getpc];
    for (const Inst *inst = first; inst < flow->insts + MIN(flow->count, getpc + LONGEST_PC_SEQUENCE); inst++)
        if (inst->opcode == OP_S_ADDC_U32 || inst->opcode == OP_S_SUBB_U32) {
            *ARRAY_PUSH(finder->pins) = (Pin){first->address + first->size, inst->address + inst->size,
                                              program_line(flow->program, first->address), address_reason};
            return;
        }
}

static bool is_sum(const Inst *inst) {
    return inst->opcode == OP_S_ADD_U32 || inst->opcode == OP_S_ADD_I32 || inst->opcode == OP_S_SUB_U32 ||
           inst->opcode == OP_S_SUB_I32;
}

static bool is_bare_pc(const Finder *finder, uint64_t address) {
    const Function *function = program_function_at(finder->flow->program, address - 1);
    const uint8_t *bytes = function ? program_bytes(finder->flow->program, address - 4, 4) : NULL;
    Inst inst = {0};
    if (bytes)
        inst_decode(&finder->flow->program->target, bytes, 4, address - 4, &inst);
    return inst.opcode == OP_S_GETPC_B64;
}

/* A sum with an address in the code is a reference. Any other use of the pc itself cannot be followed. */
static void follow_use(Finder *finder, uint32_t index, Role role) {
    const Inst *inst = &finder->flow->insts[index];
    const ValueSet bases = tracer_operand(&finder->tracer, index, role);
    if (!bases.is_address || !bases.count || !is_in_same_section(finder, inst, bases.items[0]) ||
        inst_lacks_symbol(finder->flow->program, inst))
        return;
    const ValueSet sums = is_sum(inst) ? tracer_result(&finder->tracer, index) : (ValueSet){0};
    for (unsigned i = 0; sums.is_address && i < sums.count; i++)
        add_reference(finder, inst, bases.items[0], sums.items[i], address_reason);
    if (is_sum(inst) ? !sums.count || (sums.unknown && !bases.unknown) : is_bare_pc(finder, bases.items[0]))
        pin_section(finder, inst, "change what is worked out from the pc");
}

static void hold_after(Finder *finder, uint32_t index, Reg reg) {
    const Flow *flow = finder->flow;
    if (!(flow->marks.items[index] & FLOW_STOPS))
        *ARRAY_PUSH(&finder->holders) = (Holder){index + 1, reg};
    FOR_EACH_JUMP (jump, flow, index)
        *ARRAY_PUSH(&finder->holders) = (Holder){jump->to, reg};
}

static void hold_result(Finder *finder, uint32_t index) {
    const Inst *inst = &finder->flow->insts[index];
    const ValueSet results = tracer_result(&finder->tracer, index);
    const Operand *result = inst_operand(inst, ROLE_DST);
    if (results.is_address && results.count && is_in_same_section(finder, inst, results.items[0]) &&
        result->reg < SCALAR_REG_COUNT)
        hold_after(finder, index, result->reg);
}

/* Goes forward from each s_getpc, so that only instructions which its value reaches are traced. */
static void follow_holders(Finder *finder) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    while (finder->holders.count) {
        const Holder holder = finder->holders.items[--finder->holders.count];
        const Inst *inst = &finder->flow->insts[holder.index];
        if (!(finder->flow->marks.items[holder.index] & FLOW_REACHED) ||
            !g_hash_table_add(seen, GSIZE_TO_POINTER((size_t)holder.index * SCALAR_REG_COUNT + holder.reg)))
            continue;
        FOR_EACH_OPERAND (operand, inst)
            if (operand->flags & OPERAND_READ && operand->count && operand->reg == holder.reg &&
                operand->role != ROLE_IMPLICIT && !(inst_info(inst)->flags & OPF_INDIRECT)) {
                follow_use(finder, holder.index, operand->role);
                hold_result(finder, holder.index);
            }
        if (!finder->tracer.steps_left) {
            pin_section(finder, inst, "change a pc-relative address, as there are too many to follow");
            return;
        }
        if (!inst_writing(inst, holder.reg))
            hold_after(finder, holder.index, holder.reg);
    }
}

static void add_jumps(Finder *finder, uint32_t index) {
    const Flow *flow = finder->flow;
    const Inst *inst = &flow->insts[index];
    const uint32_t flags = inst_info(inst)->flags;
    const uint64_t next = inst->address + inst->size;
    if ((flow->marks.items[index] & (FLOW_LOST | FLOW_REACHED)) == (FLOW_LOST | FLOW_REACHED))
        pin_section(finder, inst, "move the unknown target of the jump");
    else if (flags & OPF_INDIRECT) {
        FOR_EACH_JUMP (jump, flow, index)
            if (jump->kind != JUMP_RETURN)
                add_reference(finder, inst, next, flow->insts[jump->to].address, branch_reason);
    } else if (flags & (OPF_BRANCH | OPF_CALL) && !(flow->marks.items[index] & FLOW_LOST))
        add_reference(finder, inst, next, inst->target, branch_reason);
}

/* Hardware that preloads arguments enters a kernel at a fixed distance from its start. */
static void add_second_entries(Finder *finder) {
    const Program *program = finder->flow->program;
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        const uint64_t start = function->address;
        if (function->kernel && function->kernel->preload_count)
            *ARRAY_PUSH(&finder->references) =
                (Reference){start, start + PRELOAD_PROLOGUE_BYTES, start, "move the second entry of the kernel"};
    }
}

ReferenceList references_find(const Flow *flow, PinList *pins) {
    Finder finder = {flow, tracer_make(flow), .pins = pins};
    const bool has_addresses = flow->program->kind != PROGRAM_MIR;
    for (uint32_t index = 0; index < flow->count; index++) {
        const Inst *inst = &flow->insts[index];
        if (has_addresses)
            add_jumps(&finder, index);
        if (inst->opcode != OP_S_GETPC_B64 || inst->operands[0].reg >= SCALAR_REG_COUNT)
            continue;
        pin_pc_sequence(&finder, index);
        hold_result(&finder, index);
    }
    if (has_addresses)
        follow_holders(&finder);
    ARRAY_FREE(&finder.holders);
    add_second_entries(&finder);
    tracer_clear(&finder.tracer);
    ARRAY_SORT(&finder.references, reference_order);
    return finder.references;
}
