#include "sim/timing/steps.h"

#include <string.h>

#include "base/bits.h"
#include "sim/exec/hardware_registers.h"
#include "sim/timing/occupancy.h"

enum { SLEEP_UNIT = 64, LDS_WRITE_PORT_BYTES = 64, DWORD_BYTES = 4 * WAVE_LANES };

const char *pipe_name(Pipe pipe) {
    static const char *const names[PIPE_COUNT] = {"internal", "valu", "matrix", "scalar",
                                                  "vmem",     "lds",  "branch", "export"};
    return names[pipe];
}

const char *cause_name(Cause cause) {
    static const char *const names[CAUSE_COUNT] = {
        "nop",     "sleep",        "barrier",       "branch",    "interlock",     "vmcnt",      "expcnt",
        "lgkmcnt", "counter-full", "scalar-result", "unit-busy", "bank-conflict", "arbitration"};
    return names[cause];
}

bool valu_has_scalar_result(const Inst *inst) {
    return inst_operand(inst, ROLE_SDST) || inst->opcode == OP_V_READLANE_B32 || inst->opcode == OP_V_READFIRSTLANE_B32;
}

bool inst_invalidates(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    return (info->unit == UNIT_VMEM || info->unit == UNIT_SMEM) && strstr(info->name, "INV");
}

static unsigned turns_of(unsigned cycles) {
    return DIVIDE_UP(cycles, TURN);
}

static unsigned whole_turns(unsigned cycles) {
    return ROUND_UP(cycles, TURN);
}

static unsigned registers_in(const Inst *inst, Role role) {
    const Operand *operand = inst_operand(inst, role);
    return operand ? operand->count : 0;
}

static unsigned valu_cycles(const Machine *machine, Rate rate) {
    const uint32_t cycles[RATE_COUNT] = {
        [RATE_FULL] = machine->valu_cycles,           [RATE_FMA32] = machine->fma32_cycles,
        [RATE_CONVERT32] = machine->convert32_cycles, [RATE_TRANS32] = machine->trans32_cycles,
        [RATE_MUL32] = machine->mul32_cycles,         [RATE_DIVIDE32] = machine->divide32_cycles,
        [RATE_SWAP] = machine->swap_cycles,           [RATE_INT64] = machine->int64_cycles,
        [RATE_ADD64] = machine->add64_cycles,         [RATE_FMA64] = machine->fma64_cycles,
        [RATE_TRANS64] = machine->trans64_cycles,     [RATE_ACCVGPR_WRITE] = machine->accvgpr_write_cycles,
    };
    return whole_turns(cycles[rate]);
}

static void time_valu(Step *step, const Inst *inst, const Target *target, const Machine *machine) {
    if (inst_info(inst)->flags & OPF_MATRIX) {
        const MatrixShape shape = matrix_shape(target, inst);
        const unsigned blocked = shape.sparse ? machine->sparse_matrix_valu_cycles : machine->dense_matrix_valu_cycles;
        step->kind = STEP_MATRIX;
        step->pipe = PIPE_MATRIX;
        step->flags |= STEP_SLOW;
        step->service = TURN * shape.passes;
        step->valu_turns = shape.class == MATRIX_XDL ? MIN(turns_of(blocked), shape.passes) : shape.passes;
        return;
    }
    step->kind = STEP_VALU;
    step->pipe = PIPE_VALU;
    step->cycles = valu_cycles(machine, inst_info(inst)->rate);
    if (valu_has_scalar_result(inst))
        step->scalar_lag = turns_of(MAX(machine->scalar_result_cycles, step->cycles) - step->cycles);
}

static void time_salu(Step *step, const Inst *inst, const Machine *machine) {
    step->kind = inst_probes(inst) ? STEP_PROBE : STEP_SALU;
    step->pipe = PIPE_SCALAR;
    step->flags |= STEP_NEEDS_SCALAR;
    if (strstr(inst_info(inst)->name, "SAVEEXEC") || g_str_has_prefix(inst_info(inst)->name, "S_SETREG"))
        step->cycles = whole_turns(machine->saveexec_cycles);
}

static bool is_access(const Inst *inst) {
    return inst_info(inst)->flags & (OPF_LOAD | OPF_STORE | OPF_ATOMIC);
}

static void time_fixed(Step *step, Queue queue, unsigned latency) {
    step->kind = STEP_FIXED_LATENCY;
    step->queue = queue;
    step->service = latency;
}

static void time_smem(Step *step, const Inst *inst, const Machine *machine) {
    step->kind = STEP_SMEM;
    step->pipe = PIPE_SCALAR;
    step->queue = QUEUE_SMEM;
    step->cycles = whole_turns(MAX(registers_in(inst, ROLE_DST), 1)); /* a dword a cycle */
    if (inst->flags & INST_GLC)
        step->flags |= STEP_BYPASSES_L1;
    if (!is_access(inst))
        time_fixed(step, QUEUE_SMEM, machine->scalar_latency);
}

static void time_vmem(Step *step, const Inst *inst, const Target *target, const Machine *machine) {
    const unsigned dwords = MAX(MAX(registers_in(inst, ROLE_DST), registers_in(inst, ROLE_DATA)),
                                inst->flags & INST_LDS ? inst_info(inst)->access.count : 1);
    const unsigned least = step->flags & STEP_WRITES ? machine->vmem_store_cycles : machine->vmem_load_cycles;
    step->kind = STEP_VMEM;
    step->pipe = PIPE_VMEM;
    step->queue = inst->format == FORMAT_FLAT ? QUEUE_FLAT : QUEUE_VMEM;
    step->service = MAX(256 * least, 256 * dwords * DWORD_BYTES / machine->l1_bytes_per_clock);
    if (inst->flags & (target_in(target, SINCE(GFX942)) ? INST_SCC : INST_GLC))
        step->flags |= STEP_BYPASSES_L1;
    if (!is_access(inst) && inst->format != FORMAT_MIMG)
        time_fixed(step, QUEUE_VMEM, machine->l2_latency);
}

/* Addresses and stored data share the port's input; three dwords come out as slowly as four. */
static void time_lds(Step *step, const Inst *inst, const Machine *machine) {
    const unsigned stored = registers_in(inst, ROLE_DATA) + registers_in(inst, ROLE_DATA1);
    const unsigned loaded = registers_in(inst, ROLE_DST) == 3 ? 4 : registers_in(inst, ROLE_DST);
    step->kind = STEP_LDS;
    step->pipe = PIPE_LDS;
    step->queue = QUEUE_LDS;
    step->service =
        MAX((1 + stored) * DWORD_BYTES / LDS_WRITE_PORT_BYTES, loaded * DWORD_BYTES / machine->lds_read_port_bytes);
    if (inst->flags & INST_GDS || inst_info(inst)->flags & OPF_GWS) {
        step->pipe = PIPE_EXPORT;
        time_fixed(step, QUEUE_GDS, machine->gds_latency);
    }
}

/* The middle of the range that the manuals give. */
static unsigned sleep_cycles(const Target *target, unsigned amount) {
    if (target_in(target, BETWEEN(GFX6, GFX8)))
        return SLEEP_UNIT * (amount & 7);
    if (target_in(target, BETWEEN(GFX9, GFX90A)))
        return SLEEP_UNIT * (amount & 127) + SLEEP_UNIT / 2;
    return amount & 127 ? SLEEP_UNIT * (amount & 127) - SLEEP_UNIT / 2 : 0;
}

static void time_internal(Step *step, const Inst *inst, const Target *target, const Machine *machine) {
    switch (inst->opcode) {
    case OP_S_NOP:
        step->delay = inst_wait_states(target, inst) - 1;
        step->delay_cause = CAUSE_NOP;
        break;
    case OP_S_SLEEP:
        step->delay = MAX(sleep_cycles(target, inst->immediate) / TURN, 1) - 1;
        step->delay_cause = CAUSE_SLEEP;
        break;
    case OP_S_WAITCNT: step->limits = waitcnt_decode(target, inst->immediate); break;
    case OP_S_TRAP: step->limits = (WaitCounts){0}; break;
    case OP_S_SENDMSG:
    case OP_S_SENDMSGHALT: time_fixed(step, QUEUE_MESSAGE, machine->message_latency); break;
    case OP_S_SETPRIO: step->kind = STEP_PRIORITY; break;
    case OP_S_WAKEUP: step->kind = STEP_WAKEUP; break;
    default: break;
    }
}

static Step step_of(const Inst *inst, const Target *target, const Machine *machine) {
    const OpInfo *info = inst_info(inst);
    Step step = {.kind = STEP_INTERNAL, .length = 1, .cycles = TURN, .raises = inst_raises(target, inst)};
    step.flags = (info->flags & (OPF_STORE | OPF_ATOMIC) ? STEP_WRITES : 0) | (inst_probes(inst) ? STEP_PROBES : 0) |
                 (inst_invalidates(inst) ? STEP_INVALIDATES : 0);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) /* a full counter stalls issue */
        step.limits.count[counter] = counter_limit(target, counter) - step.raises.count[counter];

    switch ((Unit)info->unit) {
    case UNIT_VALU: time_valu(&step, inst, target, machine); break;
    case UNIT_SALU: time_salu(&step, inst, machine); break;
    case UNIT_SMEM: time_smem(&step, inst, machine); break;
    case UNIT_VMEM: time_vmem(&step, inst, target, machine); break;
    case UNIT_LDS: time_lds(&step, inst, machine); break;
    case UNIT_INTERNAL: time_internal(&step, inst, target, machine); break;
    case UNIT_BRANCH:
        step.kind = STEP_BRANCH;
        step.pipe = PIPE_BRANCH;
        break;
    case UNIT_EXPORT:
        step.pipe = PIPE_EXPORT;
        step.cycles = whole_turns(machine->export_cycles);
        time_fixed(&step, QUEUE_EXPORT, machine->export_latency);
        break;
    default:
        step.kind = STEP_META;
        step.cycles = 0;
        break;
    }
    if (inst->opcode == OP_EDGE)
        step.kind = STEP_EDGE;
    step.turns = step.cycles / TURN;
    if (kind_branches(step.kind)) {
        step.delay = turns_of(machine->taken_branch_cycles) - step.turns;
        step.delay_cause = CAUSE_BRANCH;
    }
    if (step.turns > 1)
        step.flags |= STEP_SLOW;
    if (inst_writes_exec(inst))
        step.flags |= STEP_SETS_EXEC | STEP_STREAK_SETS_EXEC;
    if (info->flags & OPF_END || inst->opcode == OP_UNREACHABLE)
        step.limits = (WaitCounts){0};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (step.limits.count[counter] < counter_limit(target, counter))
            step.counters |= 1U << counter;
    return step;
}

static bool feeds(const Inst *writer, const Inst *reader, Reg least) {
    FOR_EACH_OPERAND (written, writer)
        FOR_EACH_OPERAND (read, reader)
            if (written->flags & OPERAND_WRITE && read->flags & OPERAND_READ && read->count && read->reg >= least &&
                operands_overlap(written, read))
                return true;
    return false;
}

/* The stalls that the hardware itself puts between an ALU instruction and the one after it. */
static unsigned interlock_turns(const Inst *inst, const Inst *next, const Machine *machine) {
    if (inst_info(next)->flags & OPF_CONDITIONAL && feeds(inst, next, REG_S0))
        return turns_of(machine->fresh_condition_cycles);
    if (inst_info(next)->unit == UNIT_VMEM && feeds(inst, next, REG_V0))
        return turns_of(machine->fresh_vgpr_cycles);
    return 0;
}

/* Makes the single instruction's step the start of the streak that follows it. */
static void join_streak(Step *first) {
    const Step *rest = first + 1;
    const unsigned own_lag = MAX(first->scalar_lag, rest->turns) - rest->turns;
    first->scalar_lag = MAX(own_lag, rest->scalar_lag);
    first->scalar_producer = own_lag > rest->scalar_lag ? 0 : 1 + rest->scalar_producer;
    first->length += rest->length;
    first->turns += rest->turns;
    first->delay = rest->delay;
    first->kind = MAX(first->kind, rest->kind);
    first->flags |= rest->flags & (STEP_SLOW | STEP_STREAK_SETS_EXEC);
}

/* With either of these, a younger wave can change what an older one does. */
unsigned window_of(const Code *code, const Machine *machine, unsigned unit_waves) {
    for (const Inst *inst = code->insts.items; inst < code->insts.items + code->insts.count; inst++)
        if ((inst->opcode == OP_S_SETPRIO && unit_waves > SIMD_COUNT) ||
            (inst->opcode == OP_S_WAKEUP && unit_waves > 1))
            return TURN;
    return machine->window_cycles;
}

Step *steps_create(const Code *code, const Machine *machine, unsigned window) {
    const Inst *insts = code->insts.items;
    Step *steps = g_new(Step, code->insts.count + 1);
    steps[code->insts.count] = (Step){.index = code->insts.count};
    const unsigned longest = MIN(LONGEST_STREAK, window / TURN);
    for (size_t i = code->insts.count; i-- > 0;) {
        Step *step = &steps[i];
        *step = step_of(&insts[i], code->context.target, machine);
        step->index = i;
        if (!kind_is_streak(step->kind))
            continue;
        step->delay = interlock_turns(&insts[i], &insts[i + 1], machine);
        step->delay_cause = CAUSE_INTERLOCK;
        if (!code->ops[i].is_private || code->ops[i].watched)
            step->kind = STEP_WATCHED;
        if (!step->delay && kind_is_streak(step[1].kind) && step[1].pipe == step->pipe && step[1].length < longest)
            join_streak(step);
    }
    return steps;
}
