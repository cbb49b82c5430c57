/* Executes each instruction with the values that were chosen for it. */
#include <string.h>

#include "sim/exec/observe.h"
#include "sim/stale/state.h"

static size_t size_of(Reg reg) {
    return reg < REG_V0 ? sizeof(uint32_t) : sizeof(Lanes);
}

void stale_record(Stale *stale, SubstitutionKind kind, bool after, uint64_t number, const void *bytes, size_t size) {
    if (stale->keeps_log)
        *ARRAY_PUSH(&stale->log) = (Substitution){kind, stale->op, after, number, size, g_memdup2(bytes, size)};
}

void stale_record_cause(Stale *stale, const Inst *producer) {
    stale_record(stale, SUBSTITUTE_CAUSE, false, index_of(stale, producer), NULL, 0);
}

static void set_register(Wave *wave, Reg reg, const uint32_t *values, bool after) {
    if (memcmp(values_of(wave, reg), values, size_of(reg)) == 0)
        return;
    memcpy(values_of(wave, reg), values, size_of(reg));
    stale_record(wave->stale, SUBSTITUTE_REGISTER, after, reg, values, size_of(reg));
}

Loan *stale_lend(Wave *wave, Reg reg, const uint32_t *values) {
    Stale *stale = wave->stale;
    size_t index = 0;
    while (index < stale->loans.count && stale->loans.items[index].reg != reg)
        index++;
    Loan *loan = index < stale->loans.count ? &stale->loans.items[index] : ARRAY_PUSH(&stale->loans);
    *loan = (Loan){reg};
    memcpy(loan->owned, values_of(wave, reg), size_of(reg));
    memcpy(loan->lent, values, size_of(reg));
    return loan;
}

static void open_loans(Wave *wave, bool after) {
    for (size_t i = 0; i < wave->stale->loans.count; i++)
        set_register(wave, wave->stale->loans.items[i].reg, wave->stale->loans.items[i].lent, after);
}

static void close_loans(Wave *wave) {
    Stale *stale = wave->stale;
    for (size_t i = 0; i < stale->loans.count; i++) {
        Loan *loan = &stale->loans.items[i];
        const uint32_t *values = values_of(wave, loan->reg);
        if (loan->late_writer) { /* so until the result lands, the register is seen with what has just been written */
            Past *past = past_of(stale, loan->reg);
            past->writer = loan->late_writer;
            memcpy(past->values, values, size_of(loan->reg));
        }
        FOR_EACH_ACTIVE_LANE (lane, loan->reg < REG_V0 ? loan->kept_lanes & 1 : loan->kept_lanes)
            loan->owned[lane] = values[lane];
        set_register(wave, loan->reg, loan->owned, true);
    }
    stale->loans.count = 0;
}

static void remember_register(Wave *wave, Reg reg) {
    Stale *stale = wave->stale;
    Past *past = has_register(stale, reg) ? past_of(stale, reg) : NULL;
    if (!past || past->writer == stale->count)
        return;
    past->writer_before = past->writer;
    past->writer = stale->count;
    memcpy(past->values, values_of(wave, reg), size_of(reg));
}

static void remember_overwritten(Wave *wave, const Inst *inst) {
    FOR_EACH_OPERAND (operand, inst)
        for (unsigned i = 0; operand->flags & OPERAND_WRITE && i < operand->count; i++)
            remember_register(wave, operand->reg + i);
    if (inst_info(inst)->unit == UNIT_SALU && inst_writes(inst, REG_MODE))
        remember_register(wave, REG_MODE);
}

/* Gives an operand of the instruction with this number the value that it had then, unless that is read late. A result
 * that has been overwritten since stays so. False if the value is no longer known. */
static bool lend_for_repeat(Wave *wave, const Inst *inst, uint64_t number, Reg reg, bool is_read) {
    const Past *past = has_register(wave->stale, reg) ? past_of(wave->stale, reg) : NULL;
    if (!past || past->writer < number)
        return true;
    const bool needs_past = is_read && past->late_reader != number;
    Loan *loan = stale_lend(wave, reg, needs_past ? past->values : values_of(wave, reg));
    loan->kept_lanes = past->writer == number && inst_writes(inst, reg) ? ALL_LANES : 0;
    return !needs_past || past->writer_before < number;
}

static bool lend_operands(Wave *wave, const Inst *inst, uint64_t number) {
    bool known = true;
    for (int reading = 0; reading < 2; reading++) /* a later loan of one register wins */
        FOR_EACH_OPERAND (operand, inst)
            for (unsigned i = 0; !!(operand->flags & OPERAND_READ) == reading && i < operand->count; i++)
                known &= lend_for_repeat(wave, inst, number, operand->reg + i, reading);
    return known;
}

/* It has been judged and timed once, so what it finds and touches this time is kept apart. */
static void run_again(Wave *wave, const Op *op) {
    Stale *stale = wave->stale;
    const Op *running = g_steal_pointer(&stale->op), *next = wave->next;
    Observations *observations = wave->observations;
    Footprint *footprint = wave->memory.footprint, own_footprint;
    g_auto(Report) report = {0};
    Observations *again = wave->observations = observations_create(&report);
    own_footprint.sector_count = 0;
    wave->memory.footprint = &own_footprint;
    stale->code->plain_handlers[op - stale->code->ops](wave, op);
    wave->observations = observations;
    wave->memory.footprint = footprint;
    wave->next = next;
    stale->op = running;
    observe_amended_export(wave, again);
    observations_destroy(again);
    stale_record(stale, SUBSTITUTE_REPEAT, true, op - stale->code->ops, own_footprint.sectors,
                 own_footprint.sector_count * sizeof *own_footprint.sectors);
}

static void repeat(Wave *wave, const Op *op) {
    Stale *stale = wave->stale;
    if (lend_operands(wave, op->inst, stale->latest[op - stale->code->ops])) {
        open_loans(wave, true);
        run_again(wave, op);
    } else {
        stale_admit_failure(wave, stale->op->inst);
    }
    close_loans(wave);
}

static void run_stale(Wave *wave, const Op *op) {
    Stale *stale = wave->stale;
    const size_t index = op - stale->code->ops;
    Handler *handler = stale->code->plain_handlers[index];
    const bool loads_to_lds = op->inst->flags & INST_LDS && !(inst_info(op->inst)->flags & OPF_STORE);
    stale->op = op;
    stale->count++;
    for (size_t i = 0; i < stale->causes.count; i++)
        stale_record_cause(stale, stale->causes.items[i]);
    remember_overwritten(wave, op->inst);
    open_loans(wave, false);
    if (loads_to_lds)
        stale_run_lds_load(wave, op, handler);
    else
        handler(wave, op);
    close_loans(wave);
    stale_return_lds(wave);
    for (size_t i = 0; i < stale->repeats.count && wave->state != WAVE_ENDED; i++)
        repeat(wave, stale->repeats.items[i]);
    stale->latest[index] = stale->count;
    stale->causes.count = stale->repeats.count = 0;
    stale->op = NULL;
}

void stale_install(Code *code) {
    code->plain_handlers = op_allocate(&code->context, code->insts.count * sizeof *code->plain_handlers);
    for (size_t i = 0; i < code->insts.count; i++) {
        code->plain_handlers[i] = code->ops[i].run;
        code->ops[i].run = run_stale;
    }
}

void stale_start(Wave *wave, const Code *code) {
    const size_t register_count = SCALAR_REG_COUNT + wave->vector_count;
    Stale *stale = wave->stale;
    if (!stale) {
        stale = wave->stale = g_new(Stale, 1);
        *stale = (Stale){code, .latest = g_new0(uint64_t, code->insts.count), .pasts = g_new0(Past, register_count)};
    }
    stale_forget_lds(stale, UINT64_MAX); /* the count goes on, so all else that is kept is too old to matter */
}

void stale_clear(Wave *wave) {
    Stale *stale = g_steal_pointer(&wave->stale);
    if (!stale)
        return;
    stale_forget_lds(stale, UINT64_MAX);
    ARRAY_FREE(&stale->lds_pasts);
    ARRAY_FREE(&stale->causes);
    ARRAY_FREE(&stale->loans);
    ARRAY_FREE(&stale->repeats);
    ARRAY_FREE(&stale->log);
    g_free(stale->latest);
    g_free(stale->pasts);
    g_free(stale);
}

void stale_keep_log(Wave *wave) {
    wave->stale->keeps_log = true;
}

SubstitutionList *stale_log(const Wave *wave) {
    return &wave->stale->log;
}
