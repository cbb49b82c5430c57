/* The hardware does not remember a kill, so the program must keep a killed lane off. This follows what it meant. */
#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/storage.h"

enum { NULL_TARGET = 9, EARLY_EXIT_LENGTH = 4 };

/* Whether the code clears EXEC, exports nothing but that mask, and ends. The operations end in an OP_UNREACHABLE. */
static bool is_early_exit(const Op *op) {
    for (int i = 0; op && i < EARLY_EXIT_LENGTH && op[i].inst->opcode != OP_UNREACHABLE; i++) {
        const Inst *inst = op[i].inst;
        if (inst->opcode == OP_EXP)
            return i > 0 && inst->export.valid_mask && (inst->export.target == NULL_TARGET || !inst->export.enable);
        const Operand *result = inst_operand(inst, ROLE_DST);
        if (inst->opcode != OP_S_WAITCNT && (inst->opcode != OP_S_MOV_B64 || result->reg != REG_EXEC))
            return false;
    }
    return false;
}

/* LLVM's kill takes lanes out of a live mask, and leaves by the early exit when none remain. */
static bool narrows_live_mask(const Op *op) {
    const Inst *inst = op->inst;
    return (inst->opcode == OP_S_ANDN2_B64 || inst->opcode == OP_S_AND_B64) &&
           op[1].inst->opcode == OP_S_CBRANCH_SCC0 && is_early_exit(op[1].flow.target);
}

static void note_lanes(const Inst *by_lane[WAVE_LANES], LaneMask lanes, const Inst *inst) {
    FOR_EACH_ACTIVE_LANE (lane, lanes)
        by_lane[lane] = inst;
}

/* A v_cmpx with a jump back for the lanes that are left is the test of a loop. */
static bool ends_loop(const Op *op) {
    return op[1].inst->opcode == OP_S_CBRANCH_EXECNZ && op[1].flow.target && op[1].flow.target <= op;
}

static bool reads_pair(const Inst *inst, Reg first) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->flags & OPERAND_READ && operand->count == 2 && operand->reg == first)
            return true;
    return false;
}

/* A v_cmpx was an `if` where EXEC was copied just before it, a body followed, and that copy is what brings the lanes
 * back. Whatever else brings them back first leaves them dead. */
static void settle_returns(Pixels *pixels, LaneMask returning) {
    FOR_EACH_ACTIVE_LANE (lane, returning & pixels->saved & pixels->past_body)
        if (reads_pair(pixels->previous, pixels->saved_in[lane]))
            pixels->dead &= ~lane_bit(lane);
    pixels->saved &= ~returning;
    note_lanes(pixels->revivers, returning, pixels->previous);
}

static void settle_previous(const Wave *wave, Pixels *pixels) {
    settle_returns(pixels, pixels->dead & wave_exec(wave) & ~pixels->previous_exec);
    if (!pixels->previous_kills)
        return;
    const LaneMask killed = pixels->live_before & ~wave_pair(wave, pixels->live_register) & ~pixels->dead;
    note_lanes(pixels->killers, killed, pixels->previous);
    pixels->dead |= killed;
    pixels->past_body &= ~killed;
    FOR_EACH_ACTIVE_LANE (lane, pixels->exec_copy ? killed : 0) {
        pixels->saved |= lane_bit(lane);
        pixels->saved_in[lane] = pixels->exec_copy->reg;
    }
}

/* Where the instruction copies EXEC to, or NULL. */
static const Operand *copy_of_exec(const Inst *inst) {
    return inst->opcode == OP_S_MOV_B64 && inst_operand(inst, ROLE_SRC0)->reg == REG_EXEC ? inst_operand(inst, ROLE_DST)
                                                                                          : NULL;
}

static void follow_branching(const Wave *wave, Pixels *pixels, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    if (info->unit >= UNIT_VALU || (inst->opcode == OP_S_CBRANCH_EXECZ && !wave_exec(wave)))
        pixels->past_body = ALL_LANES;
    const bool is_compare = info->flags & OPF_CMPX && !(inst->flags & INST_KILL);
    if (pixels->previous && inst_info(pixels->previous)->unit != UNIT_INTERNAL)
        pixels->exec_copy = copy_of_exec(pixels->previous);
    if (!is_compare && info->unit != UNIT_INTERNAL)
        pixels->exec_copy = NULL;
}

static void report_revived(Wave *wave, const Inst *inst, uint64_t cycle, LaneMask lanes, const char *harm) {
    const Pixels *pixels = &wave->memory.storage->pixels;
    while (lanes) {
        const Inst *killer = pixels->killers[first_lane(lanes)], *reviver = pixels->revivers[first_lane(lanes)];
        LaneMask together = 0;
        FOR_EACH_ACTIVE_LANE (lane, lanes)
            together |= (LaneMask)(pixels->killers[lane] == killer) << lane;
        lanes &= ~together;
        Finding *finding = observe_finding(wave, KIND_KILL, "kill-revived", killer, inst);
        if (!finding)
            continue;
        finding->first.cycle = cycle;
        finding->first.lanes = together;
        finding->message =
            g_strdup_printf("%s %s lanes that %s killed", inst_name(wave, inst), harm, inst_name(wave, killer));
        finding->producer.note = g_strdup("kills them");
        finding->advice =
            g_strdup("keep a mask of the live lanes, and AND it into EXEC after restoring or widening EXEC");
        if (reviver) {
            Place *place = ARRAY_PUSH(&finding->path);
            *place = place_of(wave->group->dispatch->program, reviver);
            place->note = g_strdup("turns them back on");
        }
    }
}

void pixel_check_store(Wave *wave, const Inst *inst, LaneMask lanes) {
    report_revived(wave, inst, wave->cycle, lanes & wave->memory.storage->pixels.dead, "writes memory for");
}

static void follow_export(Wave *wave, Pixels *pixels, const Inst *inst) {
    Finding *finding = pixels->done ? observe_finding(wave, KIND_KILL, "export-after-done", pixels->done, inst) : NULL;
    if (finding) {
        finding->message = g_strdup("an export follows the one marked done");
        finding->advice = g_strdup("put `done` on the last export only");
        finding->first.lanes = wave_exec(wave);
    }
    if (inst->export.done && !pixels->done)
        pixels->done = inst;
    if (inst->export.valid_mask) {
        pixels->saved = 0; /* a lane that a valid mask leaves out was meant to die */
        pixels->last_mask = inst;
        pixels->mask_cycle = wave->cycle;
        pixels->masked_dead = pixels->dead & wave_exec(wave);
    }
}

static void follow_end(Wave *wave, const Pixels *pixels, const Inst *inst) {
    report_revived(wave, pixels->last_mask, pixels->mask_cycle, pixels->masked_dead, "gives the final valid mask with");
    if (pixels->done && pixels->last_mask)
        return;
    Finding *finding = observe_finding(wave, KIND_KILL, "no-final-export", NULL, inst);
    if (!finding)
        return;
    finding->message = g_strdup_printf("the pixel shader ends with no export marked %s", pixels->done ? "vm" : "done");
    if (pixels->done || pixels->last_mask)
        finding->advice = g_strdup("put `done vm` on the last export");
    else
        finding->fix = g_strdup("exp null off, off, off, off done vm");
}

void pixel_follow(Wave *wave, const Op *op) {
    Pixels *pixels = &wave->memory.storage->pixels;
    const Inst *inst = op->inst;
    settle_previous(wave, pixels);
    follow_branching(wave, pixels, inst);
    if (inst->opcode == OP_EXP)
        follow_export(wave, pixels, inst);
    if (inst_info(inst)->flags & OPF_END)
        follow_end(wave, pixels, inst);

    const bool narrows = narrows_live_mask(op);
    pixels->previous = inst;
    pixels->previous_exec = wave_exec(wave);
    pixels->previous_kills =
        narrows || (inst_info(inst)->flags & OPF_CMPX && !ends_loop(op)) || inst->flags & INST_KILL;
    pixels->live_register = narrows ? inst_operand(inst, ROLE_DST)->reg : REG_EXEC;
    pixels->live_before = wave_pair(wave, pixels->live_register);
}
