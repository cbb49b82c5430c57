/* Executes each instruction with the values that were chosen for it. */
#include <string.h>

#include "sim/exec/guards.h"
#include "sim/memory/transfer.h"
#include "sim/stale/state.h"

void stale_record(Stale *stale, SubstitutionKind kind, bool after, uint64_t number, const void *bytes, size_t size) {
    if (stale->keeps_log)
        *ARRAY_PUSH(&stale->log) = (Substitution){kind, stale->op, after, number, size, g_memdup2(bytes, size)};
}

void stale_record_cause(Stale *stale, StaleEffect effect, const Wave *earlier_wave, const Inst *earlier,
                        uint64_t number, Reg reg, LaneMask lanes) {
    const StaleCause cause = {effect, index_of(stale, earlier), earlier_wave->index, number - 1, reg, lanes};
    stale_record(stale, SUBSTITUTE_CAUSE, effect == STALE_LANDS, 0, &cause, sizeof cause);
}

void stale_set_register(Wave *wave, Reg reg, const uint32_t *values, bool after) {
    if (memcmp(values_of(wave, reg), values, size_of(reg)) == 0)
        return;
    memcpy(values_of(wave, reg), values, size_of(reg));
    stale_record(wave->stale, SUBSTITUTE_REGISTER, after, reg, values, size_of(reg));
}

static Loan *loan_of(const Stale *stale, Reg reg) {
    for (size_t i = 0; i < stale->loans.count; i++)
        if (stale->loans.items[i].reg == reg)
            return &stale->loans.items[i];
    return NULL;
}

Loan *stale_lend(Wave *wave, Reg reg) {
    Stale *stale = wave->stale;
    Loan *loan = loan_of(stale, reg) ?: ARRAY_PUSH(&stale->loans);
    *loan = (Loan){reg};
    memcpy(loan->owned, values_of(wave, reg), size_of(reg));
    memcpy(loan->lent, loan->owned, size_of(reg));
    past_undo_missed(past_of(stale, reg), reg, loan->lent);
    return loan;
}

void stale_open_loans(Wave *wave, bool after) {
    for (size_t i = 0; i < wave->stale->loans.count; i++)
        stale_set_register(wave, wave->stale->loans.items[i].reg, wave->stale->loans.items[i].lent, after);
}

void stale_close_loans(Wave *wave) {
    Stale *stale = wave->stale;
    for (size_t i = 0; i < stale->loans.count; i++) {
        Loan *loan = &stale->loans.items[i];
        copy_lanes(loan->owned, values_of(wave, loan->reg), loan->kept_lanes);
        stale_set_register(wave, loan->reg, loan->owned, true);
    }
    stale->loans.count = 0;
}

static void withhold_missed(Wave *wave, Reg reg) {
    Stale *stale = wave->stale;
    bool misses = false;
    FOR_EACH_WRITE (write, past_of(stale, reg)) {
        if (!write->missed_bits)
            continue;
        misses = true;
        write->missed_by = stale->count;
        stale_record_cause(stale, STALE_MISSES, wave, write->inst, write->number, reg, write->lanes);
    }
    if (misses)
        stale_lend(wave, reg);
}

static void remember_write(Wave *wave, Reg reg, const Write *model) {
    Stale *stale = wave->stale;
    if (!has_register(stale, reg))
        return;
    Loan *loan = loan_of(stale, reg);
    Write *write = past_add(wave, reg, model);
    memcpy(write->before, loan ? loan->owned : values_of(wave, reg), size_of(reg));
    if (loan)
        loan->kept_lanes |= write->lanes;
    if (stale->faulty.count || stale->landings.count)
        landings_plan(wave, reg, write);
    if (model->tickets[QUEUE_FLAT])
        *ARRAY_PUSH(&stale->fresh_writes) = write;
}

static void remember_results(Wave *wave, const Op *op) {
    const Stale *stale = wave->stale;
    const WatchStep *step = op->watched;
    Write model;
    memset(&model, 0, offsetof(Write, before)); /* past_add takes no more */
    model.inst = op->inst;
    model.number = stale->count;
    model.clock = stale->clock;
    model.is_suspect = step && step->produces;
    FOR_EACH_BIT (queue, step ? step->queues & ((1U << RESULT_QUEUE_COUNT) - 1) : 0)
        model.tickets[queue] = wave->ledger.issued[queue];
    FOR_EACH_OPERAND (operand, op->inst) {
        if (!(operand->flags & OPERAND_WRITE))
            continue;
        const Result result = operand_result(wave, op->inst, operand);
        model.lanes = result.lanes;
        for (unsigned i = 0; i < result.count; i++)
            remember_write(wave, result.reg + i, &model);
    }
    model.lanes = 1;
    if (inst_writes_mode(op->inst))
        remember_write(wave, REG_MODE, &model);
}

/* As tracker_resolve_flat is about to. */
static void resolve_flat(Wave *wave) {
    Stale *stale = wave->stale;
    const Footprint *footprint = wave->memory.footprint;
    while (stale->fresh_writes.count) {
        Write *write = stale->fresh_writes.items[--stale->fresh_writes.count];
        if (footprint->sector_count || !footprint->bank_cycles)
            write->tickets[QUEUE_VMEM] = wave->ledger.issued[QUEUE_VMEM] + 1;
        if (!footprint->bank_cycles)
            write->tickets[QUEUE_FLAT] = 0;
    }
}

static void forget_faults(Stale *stale) {
    while (stale->faulty.count)
        past_unmark(past_of(stale, stale->faulty.items[--stale->faulty.count]));
}

static void execute(Wave *wave, const Op *op, bool remembers) {
    Stale *stale = wave->stale;
    const size_t index = index_of(stale, op->inst);
    stale->op = op_of(stale, op->inst);
    stale->count++;
    stale->clock = clock_at(wave, op) + inst_wait_states(stale->code->context.target, op->inst);
    for (size_t i = 0; i < stale->faulty.count; i++)
        withhold_missed(wave, stale->faulty.items[i]);
    stale_open_loans(wave, false);
    if (remembers)
        remember_results(wave, op);
    forget_faults(stale);

    const bool is_skipped = wave->scalar[REG_MODE] & MODE_VSKIP && vskip_applies(op->inst);
    if (is_skipped && op != stale->op) /* a stale MODE, which its check did not see */
        footprint_clear(wave->memory.footprint);
    else
        stale->code->plain_handlers[index](wave, op);
    if (wave->scalar[REG_MODE] & MODE_VSKIP)
        stale->repeats.count = 0;
    resolve_flat(wave);
    for (size_t i = 0; i < stale->repeats.count; i++) {
        const Inst *reader = stale->repeats.items[i];
        stale_record_cause(stale, STALE_REACHES, wave, reader, latest_of(stale, reader), STALE_NO_REGISTER, ALL_LANES);
    }
    stale_close_loans(wave);
    if (stale->touches_lds_writes)
        stale_finish_lds(wave);
    for (size_t i = 0; i < stale->repeats.count && wave->state != WAVE_ENDED; i++)
        stale_repeat(wave, stale->repeats.items[i]);
    if (stale->landings.count)
        landings_complete(wave);
    stale->latest[index] = is_skipped ? 0 : stale->count;
    stale->repeats.count = 0;
    stale->op = NULL;
}

static void run_with_past(Wave *wave, const Op *op) {
    execute(wave, op, true);
}

static void run_without_past(Wave *wave, const Op *op) {
    execute(wave, op, false);
}

/* A result may be due to land after any instruction. */
static void run_counted(Wave *wave, const Op *op) {
    Stale *stale = wave->stale;
    if (UNLIKELY(stale->landings.count)) {
        run_without_past(wave, op);
        return;
    }
    stale->count++;
    stale->code->plain_handlers[index_of(stale, op->inst)](wave, op);
}

void stale_note_skip(Wave *wave) {
    wave->stale->count++;
}

void stale_install(Code *code) {
    static Handler *const handlers[] = {
        [NEEDS_ALL] = run_with_past, [NEEDS_NO_PAST] = run_without_past, [NEEDS_NUMBER] = run_counted};
    code->plain_handlers = op_allocate(&code->context, code->insts.count * sizeof *code->plain_handlers);
    g_autofree Need *needs = find_needs(code);
    for (size_t i = 0; i < code->insts.count; i++) {
        Op *op = op_as_watched(&code->ops[i]);
        code->plain_handlers[i] = op->run;
        op->run = handlers[needs[i]];
    }
}

static size_t register_count(const Wave *wave) {
    return SCALAR_REG_COUNT + wave->vector_count;
}

static void forget_all(Wave *wave) {
    Stale *stale = wave->stale;
    for (size_t i = 0; i < register_count(wave); i++)
        past_forget(stale, &stale->pasts[i]);
    stale_forget_lds(wave);
    stale->count = stale->landings.count = 0;
}

void stale_start(Wave *wave, const Code *code) {
    if (!wave->stale) {
        wave->stale = g_new(Stale, 1);
        *wave->stale =
            (Stale){code, .latest = g_new0(uint64_t, code->insts.count), .pasts = g_new0(Past, register_count(wave))};
    }
    forget_all(wave);
}

void stale_clear(Wave *wave) {
    Stale *stale = wave->stale;
    if (!stale)
        return;
    forget_all(wave);
    for (size_t i = 0; i < register_count(wave); i++)
        ARRAY_FREE(&stale->pasts[i].writes);
    for (size_t i = 0; i < stale->spare_writes.count; i++)
        g_free(stale->spare_writes.items[i]);
    ARRAY_FREE(&stale->spare_writes);
    ARRAY_FREE(&stale->landings);
    ARRAY_FREE(&stale->faulty);
    ARRAY_FREE(&stale->fresh_writes);
    ARRAY_FREE(&stale->loans);
    ARRAY_FREE(&stale->repeats);
    ARRAY_FREE(&stale->lds_writes);
    ARRAY_FREE(&stale->log);
    g_free(stale->latest);
    g_free(stale->pasts);
    g_clear_pointer(&wave->stale, g_free);
}

void stale_keep_log(Wave *wave) {
    wave->stale->keeps_log = true;
}

SubstitutionList *stale_log(const Wave *wave) {
    return &wave->stale->log;
}
