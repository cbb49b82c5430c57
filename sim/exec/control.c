/* Branches, calls, barriers, and the instructions that change no data. */
#include "sim/exec/code.h"
#include "sim/exec/group.h"
#include "sim/exec/hardware_registers.h"
#include "sim/exec/observe.h"

enum { TRAP_ABORT = 2, BRANCH_STACK_SHIFT = 29 };

static void run_nothing(G_GNUC_UNUSED Wave *wave, G_GNUC_UNUSED const Op *op) {}

static void run_branch(Wave *wave, const Op *op) {
    if (op->flow.target)
        wave_jump(wave, op, op->flow.target);
    else
        observe_failure(wave, op->inst, "jumps to where no instruction starts");
}

/* A mask that has a lane surely on is not zero, whatever its unset lanes hold. */
static void branch_on(Wave *wave, const Op *op, uint64_t bits, uint64_t unset, bool when_zero) {
    if (UNLIKELY(unset) && !(bits & ~unset))
        observe_unset(wave, op->inst, unset > 1 ? unset : 0, "a branch");
    if ((bits == 0) == when_zero)
        run_branch(wave, op);
}

#define BRANCH(name, Type, reg, when_zero)                                                                             \
    static void name(Wave *wave, const Op *op) {                                                                       \
        branch_on(wave, op, *(const Type *)&wave->scalar[reg], *(const Type *)&wave->scalar_unset[reg], when_zero);    \
    }
BRANCH(run_cbranch_scc0, uint32_t, REG_SCC, true)
BRANCH(run_cbranch_scc1, uint32_t, REG_SCC, false)
BRANCH(run_cbranch_vccz, uint64_t, REG_VCC, true)
BRANCH(run_cbranch_vccnz, uint64_t, REG_VCC, false)

/* Each lane goes its own way by its bit of EXEC, so one unset bit is a fault whichever way the wave goes. */
static void run_cbranch_exec(Wave *wave, const Op *op, bool when_zero) {
    if (UNLIKELY(wave_exec_unset(wave)))
        observe_unset_exec(wave, op->inst, "a branch");
    branch_on(wave, op, wave_exec(wave), 0, when_zero);
}

static void run_cbranch_execz(Wave *wave, const Op *op) {
    run_cbranch_exec(wave, op, true);
}

static void run_cbranch_execnz(Wave *wave, const Op *op) {
    run_cbranch_exec(wave, op, false);
}

static uint64_t address_after(const Op *op) {
    return IMAGE_ADDRESS + op->inst->address + op->inst->size;
}

static uint64_t source_value(Wave *wave, const Inst *inst, Role role) {
    const Operand *source = inst_operand(inst, role);
    if (!source || source->reg + source->count > SCALAR_REG_COUNT)
        return source && !source->count ? constant_bits(inst, source) : 0;
    if (source->count == 0)
        return constant_bits(inst, source);
    if (wave->scalar_unset[source->reg] | wave->scalar_unset[source->reg + source->count - 1])
        observe_unset(wave, inst, 0, "a branch");
    return source->count > 1 ? wave_pair(wave, source->reg) : wave->scalar[source->reg];
}

static void run_end(Wave *wave, G_GNUC_UNUSED const Op *op) {
    wave_end(wave);
}

static void jump_to_address(Wave *wave, const Op *op, uint64_t address) {
    const Op *target = code_op_at(op->flow.code, address - IMAGE_ADDRESS);
    if (target)
        wave_jump(wave, op, target);
    else if (!wave->group->dispatch->bare || (address && wave->group->dispatch->program->kind != PROGRAM_MIR))
        observe_failure(wave, op->inst, "jumps to 0x%" G_GINT64_MODIFIER "x, where no instruction starts", address);
    else if (inst_info(op->inst)->flags & OPF_CALL)
        observe_approximation(wave, op->inst, "the callee is not in the program, and is passed over");
    else
        run_end(wave, op); /* a bare function returns to a caller that is not there */
}

static void run_getpc(Wave *wave, const Op *op) {
    scalar_result(wave, op->inst, address_after(op));
}

/* Both s_setpc_b64 and s_swappc_b64: only the second has a result. */
static void run_setpc(Wave *wave, const Op *op) {
    const uint64_t address = source_value(wave, op->inst, ROLE_SRC0);
    run_getpc(wave, op);
    jump_to_address(wave, op, address);
}

static void run_call(Wave *wave, const Op *op) {
    run_getpc(wave, op);
    run_branch(wave, op);
}

/* The branch stack has four SGPRs an entry from s0, the mask and then the address; MODE holds its depth. */
static uint64_t *branch_stack_top(Wave *wave) {
    return (uint64_t *)&wave->scalar[4 * (wave->scalar[REG_MODE] >> BRANCH_STACK_SHIFT)];
}

static void run_fork(Wave *wave, const Op *op) {
    const uint64_t target = op->inst->opcode == OP_S_CBRANCH_G_FORK ? source_value(wave, op->inst, ROLE_SRC1)
                                                                    : IMAGE_ADDRESS + op->inst->target;
    const LaneMask passing = source_value(wave, op->inst, ROLE_SRC0) & wave_exec(wave),
                   failing = wave_exec(wave) & ~passing;
    bool jumps = !failing;
    if (passing && failing) {
        jumps = __builtin_popcountll(failing) >= __builtin_popcountll(passing); /* the fewer lanes go first */
        uint64_t *entry = branch_stack_top(wave);
        entry[0] = jumps ? failing : passing;
        entry[1] = jumps ? address_after(op) : target;
        uint64_t *unset = (uint64_t *)wave->scalar_unset + (entry - (uint64_t *)wave->scalar);
        unset[0] = unset[1] = 0;
        wave->scalar[REG_MODE] += 1U << BRANCH_STACK_SHIFT;
        *(uint64_t *)&wave->scalar[REG_EXEC] = jumps ? passing : failing;
    }
    if (jumps)
        jump_to_address(wave, op, target);
}

static void run_join(Wave *wave, const Op *op) {
    if (wave->scalar[REG_MODE] >> BRANCH_STACK_SHIFT == source_value(wave, op->inst, ROLE_SRC0))
        return;
    wave->scalar[REG_MODE] -= 1U << BRANCH_STACK_SHIFT;
    const uint64_t *entry = branch_stack_top(wave);
    *(uint64_t *)&wave->scalar[REG_EXEC] = entry[0];
    jump_to_address(wave, op, entry[1]);
}

static void run_past_end(Wave *wave, const Op *op) {
    if (wave->group->dispatch->bare)
        run_end(wave, op);
    else
        observe_failure(wave, op == op->flow.code->ops ? op->inst : op[-1].inst,
                        "is the last instruction, and the wave runs past it: s_endpgm is missing");
}

static void run_barrier(Wave *wave, const Op *op) {
    wave_memory_arrive(wave, op->inst);
    wave->state = WAVE_AT_BARRIER;
}

static void run_setkill(Wave *wave, const Op *op) {
    if (op->inst->immediate & 1)
        run_end(wave, op);
}

static void run_sethalt(Wave *wave, const Op *op) {
    if (op->inst->immediate & 1)
        wave->state = WAVE_HALTED;
}

static void run_sendmsghalt(Wave *wave, const Op *op) {
    observe_approximation(wave, op->inst, "the host is taken to resume the wave at once");
}

static void run_setprio(Wave *wave, const Op *op) {
    wave->priority = op->inst->immediate & 3;
}

/* With no handler a trap does nothing. The HSA runtime has one, which ends the dispatch for llvm.trap. */
static void run_trap(Wave *wave, const Op *op) {
    if (!wave->group->dispatch->bare && (op->inst->immediate & 0xff) == TRAP_ABORT)
        observe_failure(wave, op->inst, "aborts the kernel");
}

static Handler *const handlers[OPCODE_COUNT] = {
    [OP_META] = run_nothing,
    [OP_PSEUDO] = run_nothing,
    [OP_INLINE_ASM] = run_nothing,
    [OP_EDGE] = run_nothing,
    [OP_UNEXPANDED_FLOW] = run_nothing,
    [OP_UNREACHABLE] = run_past_end,

    [OP_S_BRANCH] = run_branch,
    [OP_S_CBRANCH_SCC0] = run_cbranch_scc0,
    [OP_S_CBRANCH_SCC1] = run_cbranch_scc1,
    [OP_S_CBRANCH_VCCZ] = run_cbranch_vccz,
    [OP_S_CBRANCH_VCCNZ] = run_cbranch_vccnz,
    [OP_S_CBRANCH_EXECZ] = run_cbranch_execz,
    [OP_S_CBRANCH_EXECNZ] = run_cbranch_execnz,
    [OP_S_CBRANCH_CDBGSYS] = run_nothing, /* no debugger is attached */
    [OP_S_CBRANCH_CDBGUSER] = run_nothing,
    [OP_S_CBRANCH_CDBGSYS_OR_USER] = run_nothing,
    [OP_S_CBRANCH_CDBGSYS_AND_USER] = run_nothing,
    [OP_S_CBRANCH_I_FORK] = run_fork,
    [OP_S_CBRANCH_G_FORK] = run_fork,
    [OP_S_CBRANCH_JOIN] = run_join,
    [OP_S_GETPC_B64] = run_getpc,
    [OP_S_SETPC_B64] = run_setpc,
    [OP_S_SWAPPC_B64] = run_setpc,
    [OP_S_RFE_B64] = run_setpc,
    [OP_S_RFE_RESTORE_B64] = run_setpc,
    [OP_S_CALL_B64] = run_call,
    [OP_S_ENDPGM] = run_end,
    [OP_S_ENDPGM_SAVED] = run_end,
    [OP_S_ENDPGM_ORDERED_PS_DONE] = run_end,

    [OP_S_GETREG_B32] = run_getreg,
    [OP_S_SETREG_B32] = run_setreg,
    [OP_S_SETREG_IMM32_B32] = run_setreg,
    [OP_S_MEMTIME] = run_memtime,
    [OP_S_MEMREALTIME] = run_memrealtime,

    [OP_S_BARRIER] = run_barrier,
    [OP_S_SETKILL] = run_setkill,
    [OP_S_SETHALT] = run_sethalt,
    [OP_S_SENDMSGHALT] = run_sendmsghalt,
    [OP_S_SETPRIO] = run_setprio,
    [OP_S_TRAP] = run_trap,

    /* These take time or raise a counter, which is the engine's business. */
    [OP_S_NOP] = run_nothing,
    [OP_S_WAITCNT] = run_nothing,
    [OP_S_SLEEP] = run_nothing,
    [OP_S_WAKEUP] = run_nothing,
    [OP_S_SENDMSG] = run_nothing,
    [OP_S_ICACHE_INV] = run_nothing,
    [OP_S_INCPERFLEVEL] = run_nothing,
    [OP_S_DECPERFLEVEL] = run_nothing,
    [OP_S_TTRACEDATA] = run_nothing,
};

bool control_prepare(Op *op, const OpContext *context) {
    op->run = handlers[op->inst->opcode];
    if (!op->run)
        return false;
    op->is_private = op->run == run_nothing || op->run == run_getpc;
    op->flow.code = context->code;
    op->flow.target = code_op_at(context->code, op->inst->target);
    return true;
}
