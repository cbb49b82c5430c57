#include "sim/crosscheck/fuzz/trial.h"

#include <string.h>

#include "base/intern.h"
#include "base/interrupt.h"
#include "isa/mir/mir.h"
#include "sim/check/check.h"
#include "sim/crosscheck/passes.h"

typedef struct Bench {
    const Llc *llc;
    const RunLine *line;
    const Filter *filter;
} Bench;

bool trial_shows(const Trial *trial, Symptom symptom) {
    for (const Symptom *shown = trial->symptoms; shown < trial->symptoms + trial->symptom_count; shown++)
        if (shown->rule == symptom.rule && shown->contested == symptom.contested && shown->is_fixed == symptom.is_fixed)
            return true;
    return false;
}

static void add_symptom(Trial *trial, Symptom symptom) {
    if (trial->symptom_count < MOST_SYMPTOMS && !trial_shows(trial, symptom))
        trial->symptoms[trial->symptom_count++] = symptom;
}

void misses_find(const Program *output, const RunLine *line, const Filter *filter, Report *misses) {
    g_auto(Report) found = {0};
    check_program(output, &(CheckOptions){.left_out = passes_leave_out(line->passes)}, &found);
    for (size_t i = 0; i < found.findings.count; i++)
        if (passes_answer_for(line->passes, &found.findings.items[i]))
            report_add(misses, &found.findings.items[i]);
    report_filter(misses, filter);
}

static void read_outcomes(const Bench *bench, const Program *output, Trial *trials) {
    g_auto(Report) misses = {0};
    misses_find(output, bench->line, bench->filter, &misses);
    for (size_t i = 0; i < output->functions.count; i++)
        trials[i].instructions = output->functions.items[i].insts.count;
    for (const Finding *miss = misses.findings.items; miss < misses.findings.items + misses.findings.count; miss++)
        add_symptom(&trials[program_function_at(output, miss->consumer.address) - output->functions.items],
                    (Symptom){miss->rule, .contested = miss->severity != SEVERITY_ERROR});
}

static void read_failure(const LlcFailure *failure, Trial *trial) {
    if (failure->kind == LLC_REFUSED)
        return;
    trial->instructions = trial->sample.count;
    add_symptom(trial, (Symptom){intern(failure->kind == LLC_HUNG ? HANG_RULE : CRASH_RULE)});
}

/* Forgets their outcomes, and gives their samples as one file. */
static char *start_trials(Trial *trials, size_t count) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        char name[32];
        g_snprintf(name, sizeof name, "f%zu", i);
        sample_print(text, &trials[i].sample, name);
        trials[i].symptom_count = trials[i].instructions = 0;
    }
    return g_string_free(text, FALSE);
}

void trials_screen(Trial *trials, size_t count, const RunLine *line) {
    Diag ignored;
    Target target;
    g_autofree char *text = start_trials(trials, count);
    g_autoptr(Program) program = target_parse(run_line_target(line), &target, (Span){0}, &ignored)
                                     ? mir_read("sample", text, &target, &ignored)
                                     : NULL;
    if (program)
        read_outcomes(&(Bench){.line = line, .filter = &(Filter){ALL_KINDS}}, program, trials);
}

/* Where llc fails, halves the list until the samples at fault are alone. */
static void try_all(const Bench *bench, Trial *trials, size_t count) {
    if (!count || interrupt_requested())
        return;
    g_autofree char *text = start_trials(trials, count);
    LlcFailure failure = {LLC_REFUSED};
    g_autoptr(Program) output = llc_compile(bench->llc, &(LlcSubject){"sample", text, .line = *bench->line}, &failure);
    if (output && output->functions.count == count) {
        read_outcomes(bench, output, trials);
    } else if (count == 1) {
        read_failure(&failure, trials);
    } else {
        try_all(bench, trials, count / 2);
        try_all(bench, trials + count / 2, count - count / 2);
    }
}

static void keep_differences(Trial *trial, const Trial *base) {
    const Trial patched = *trial;
    trial->symptom_count = 0;
    if (!base->instructions || !patched.instructions)
        return;
    for (unsigned i = 0; i < patched.symptom_count; i++)
        if (!trial_shows(base, patched.symptoms[i]))
            add_symptom(trial, patched.symptoms[i]);
    for (unsigned i = 0; i < base->symptom_count; i++)
        if (!trial_shows(&patched, base->symptoms[i]))
            add_symptom(trial, (Symptom){base->symptoms[i].rule, base->symptoms[i].contested, .is_fixed = true});
}

void trials_run(Trial *trials, size_t count, const RunLine *line, const JudgeOptions *options) {
    try_all(&(Bench){&options->llc, line, options->filter}, trials, count);
    if (!options->base.path)
        return;
    g_autofree Trial *base = g_memdup2(trials, count * sizeof *trials);
    try_all(&(Bench){&options->base, line, options->filter}, base, count);
    for (size_t i = 0; i < count; i++)
        keep_differences(&trials[i], &base[i]);
}
