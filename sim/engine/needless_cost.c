/* A run takes only some paths, so what is needless is still the static recognizer's to say. The profile adds the cost.
 */
#include "sim/engine/needless_cost.h"

#include <string.h>

#include "base/order.h"
#include "sim/check/check.h"
#include "sim/report/profile.h"
#include "sim/timing/steps.h"

static uint64_t stalls_by(const ProfileRow *row, Cause cause) {
    uint64_t cycles = 0;
    for (size_t i = 0; i < row->stalls.count; i++)
        cycles += strcmp(row->stalls.items[i].cause, cause_name(cause)) == 0 ? row->stalls.items[i].cycles : 0;
    return cycles;
}

/* A nop loses the share of its time that it does not need. A wait loses at most what it spent on the counters that
 * could be looser: a later wait may have to take some of that over. */
static uint64_t cycles_lost(const Finding *note, const ProfileRow *row) {
    if (!note->loose_counters)
        return (row->issue_cycles + stalls_by(row, CAUSE_NOP)) * (note->elapsed - note->required) / note->elapsed;
    uint64_t cycles = note->fix ? 0 : row->issue_cycles;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        cycles += note->loose_counters >> counter & 1 ? stalls_by(row, (Cause)(CAUSE_VMCNT + counter)) : 0;
    return cycles + (note->loose_counters >> COUNTER_LGKM & 1 ? stalls_by(row, CAUSE_BANK_CONFLICT) : 0);
}

static int row_order(const void *key, const void *item) {
    const uint64_t address = *(const uint64_t *)key, own = ((const ProfileRow *)item)->place.address;
    return ORDER(address, own);
}

/* Returns whether its function ran. */
static bool add_cost(const Report *run, Finding *note) {
    bool has_run = false;
    for (size_t i = 0; i < run->profiles.count; i++) {
        const RunProfile *profile = &run->profiles.items[i];
        const ProfileRow *row = profile->rows.count ? bsearch(&note->consumer.address, profile->rows.items,
                                                              profile->rows.count, sizeof *row, row_order)
                                                    : NULL;
        note->cycles_lost += row ? cycles_lost(note, row) : 0;
        has_run |= row != NULL;
    }
    return has_run;
}

static void move_notes(FindingList *notes, Report *report, void (*add)(Report *, Finding *)) {
    for (size_t i = 0; i < notes->count; i++)
        if (add_cost(report, &notes->items[i]))
            add(report, &notes->items[i]);
}

void needless_report_run(const Program *program, unsigned threads, Report *report) {
    g_auto(Report) checked = {0};
    check_program(program, &(CheckOptions){.needless = true, .threads = threads, .left_out = ~(1U << KIND_NEEDLESS)},
                  &checked);
    move_notes(&checked.findings, report, report_add);
    move_notes(&checked.silenced_findings, report, report_silence);
}
