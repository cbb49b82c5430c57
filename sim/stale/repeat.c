/* An instruction that reads its sources late is executed again. */
#include "sim/exec/guards.h"
#include "sim/exec/observe.h"
#include "sim/stale/state.h"

static bool was_missed(const Wave *wave, const Write *write, uint64_t reader) {
    return write->missed_by == reader ||
           (write->missed_by > reader && write->number < reader && write_is_in_flight(wave, write));
}

/* Gives an operand of the instruction with this number the value that it got then, unless that is read late. A result
 * that has been overwritten since stays so. False if the value is no longer known. */
static bool lend_operand(Wave *wave, uint64_t number, Reg reg, bool is_read) {
    if (!has_register(wave->stale, reg))
        return true;
    Past *past = past_of(wave->stale, reg);
    const bool needs_past = is_read && past->late_reader != number;
    LaneMask own_lanes = 0;
    FOR_EACH_WRITE (write, past) {
        const bool is_missed = write->number == number || (needs_past && write->arrival >= number) ||
                               (is_read && was_missed(wave, write, number));
        write->missed_bits = is_missed ? ALL_BITS : 0;
        own_lanes = write->number == number ? own_lanes | write->lanes : own_lanes & ~write->lanes;
    }
    stale_lend(wave, reg)->kept_lanes = own_lanes;
    past_unmark(past);
    return !needs_past || past->forgotten < number;
}

static bool lend_operands(Wave *wave, const Inst *inst, uint64_t number) {
    bool known = true;
    for (int reading = 0; reading < 2; reading++) /* a later loan of one register wins */
        FOR_EACH_OPERAND (operand, inst)
            for (unsigned i = 0; !!(operand->flags & OPERAND_READ) == reading && i < operand->count; i++)
                known &= lend_operand(wave, number, operand->reg + i, reading);
    return known;
}

/* It has been judged and timed once, so what it finds and touches this time is kept apart. */
static void run_again(Wave *wave, size_t index) {
    Stale *stale = wave->stale;
    const Op *running = g_steal_pointer(&stale->op), *next = wave->next;
    Observations *observations = wave->observations;
    Footprint *footprint = wave->memory.footprint, own_footprint;
    g_auto(Report) report = {0};
    Observations *again = wave->observations = observations_create(&report);
    own_footprint.sector_count = 0;
    wave->memory.footprint = &own_footprint;
    stale->code->plain_handlers[index](wave, op_as_watched(&stale->code->ops[index]));
    wave->observations = observations;
    wave->memory.footprint = footprint;
    wave->next = next;
    stale->op = running;
    observe_amended_export(wave, again);
    observations_destroy(again);
    stale_record(stale, SUBSTITUTE_REPEAT, true, index, own_footprint.sectors,
                 own_footprint.sector_count * sizeof *own_footprint.sectors);
}

static void amend_landings(Wave *wave, uint64_t number) {
    for (size_t i = 0; i < wave->stale->landings.count; i++) {
        Landing *landing = &wave->stale->landings.items[i];
        if (landing->write.number == number)
            memcpy(landing->values, values_of(wave, landing->reg), size_of(landing->reg));
    }
}

void stale_repeat(Wave *wave, const Inst *inst) {
    Stale *stale = wave->stale;
    if (lend_operands(wave, inst, latest_of(stale, inst))) {
        stale_open_loans(wave, true);
        run_again(wave, index_of(stale, inst));
        amend_landings(wave, latest_of(stale, inst));
    } else {
        stale_admit_failure(wave, stale->op->inst);
    }
    stale_close_loans(wave);
}
