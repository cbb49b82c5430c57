#include "sim/exec/guards.h"

#include "isa/encoding/print.h"
#include "sim/exec/observe.h"
#include "sim/exec/results.h"
#include "sim/stale/stale.h"

/* The first operand that lies beyond the kernel's registers, or NULL. */
static const Operand *undeclared_operand(const Kernel *kernel, const Inst *inst) {
    FOR_EACH_OPERAND (operand, inst) {
        const RegisterFile file = register_file_of(kernel, operand->reg);
        const bool is_in_file = operand->count && (operand->reg < SGPR_LIMIT || operand->reg >= REG_V0);
        if (is_in_file && operand->reg + operand->count > file.first + file.declared)
            return operand;
    }
    return NULL;
}

static void run_undeclared(Wave *wave, const Op *op) {
    Finding *finding = observe_finding(wave, KIND_OUT_OF_BOUNDS, "register-bounds", NULL, op->inst);
    if (finding) {
        const Kernel *kernel = wave->group->dispatch->entry->kernel;
        const Operand *operand = undeclared_operand(kernel, op->inst);
        const RegisterFile file = register_file_of(kernel, operand->reg);
        GString *message = g_string_new(NULL);
        registers_print(message, operand->reg, operand->count);
        g_string_append_printf(message, " is out of range: the kernel declares %u %cGPRs", file.declared,
                               g_ascii_toupper(file.letter));
        finding->message = g_string_free(message, FALSE);
        finding->advice = g_strdup("declare more registers in the kernel descriptor");
        finding->first.lanes = wave_exec(wave);
    }
    op->guarded->run(wave, op->guarded);
}

static void run_unless_skipped(Wave *wave, const Op *op) {
    if (!(wave->scalar[REG_MODE] & MODE_VSKIP)) {
        wave->next = op->guarded;
        wave_step(wave);
        wave->next = op + 1;
        return;
    }
    if (wave->stale && op->guarded->watched)
        stale_note_skip(wave);
    Footprint *footprint = wave->memory.footprint;
    footprint->bank_cycles = footprint->conflict_cycles = footprint->sector_count = 0;
}

Op *op_as_watched(Op *op) {
    return op->run == run_unless_skipped && op->guarded->watched ? (Op *)op->guarded : op;
}

static Op *guard(Op *op, Handler *check, const OpContext *context) {
    Op *guarded = op_allocate(context, sizeof *guarded);
    *guarded = *op;
    guarded->watched = NULL;
    guarded->follows_pixels = false;
    op->run = check;
    op->is_private = false;
    op->guarded = guarded;
    return guarded;
}

static void make_skippable(Op *op, const OpContext *context) {
    if (!vskip_applies(op->inst))
        return;
    Op *guarded = guard(op, run_unless_skipped, context);
    /* A skipped memory operation raises no counter, so the rules must not see it. */
    if (inst_info(op->inst)->unit != UNIT_VALU)
        guarded->watched = g_steal_pointer(&op->watched);
}

void guards_install(Code *code) {
    const Kernel *kernel = code->dispatch->entry->kernel;
    bool skips = false;
    for (const Inst *inst = code->insts.items; inst < code->insts.items + code->insts.count; inst++)
        skips |= inst->opcode == OP_S_SETVSKIP || inst_sets_mode(inst, MODE_VSKIP);
    for (Op *op = code->ops; op < code->ops + code->insts.count; op++) {
        if (kernel && undeclared_operand(kernel, op->inst))
            guard(op, run_undeclared, &code->context);
        if (skips)
            make_skippable(op, &code->context);
    }
}
