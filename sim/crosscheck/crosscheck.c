#include "sim/crosscheck/crosscheck.h"

#include <string.h>

#include "base/intern.h"
#include "sim/crosscheck/passes.h"

void crosscheck_pass_over(Report *report, const char *file, const char *mcpu, char *reason) {
    *ARRAY_PUSH(&report->skipped) = (Skipped){intern(file), NULL, mcpu, reason, .unsupported_target = true};
}

static RunLine with_settled_passes(RunLine line, bool is_ir) {
    if (is_ir)
        line.passes = intern("");
    else if (!*line.passes && !strstr(line.options, "start-"))
        line.passes = intern(HAZARD_PASS);
    return line;
}

static bool is_picked(const RunLine *line, const Target *wanted) {
    Target offered;
    Diag ignored;
    return target_parse(run_line_target(line), &offered, (Span){0}, &ignored) && target_picks(wanted, &offered);
}

/* --mcpu picks among the RUN lines. If none is for that target, it takes the place of theirs. */
static void retarget(RunLines *lines, const Target *wanted) {
    RunLines given = *lines;
    *lines = (RunLines){0};
    if (!given.count)
        run_lines_add(&given, run_line_empty());
    for (size_t i = 0; i < given.count; i++)
        if (is_picked(&given.items[i], wanted))
            run_lines_add(lines, run_line_for(given.items[i], target_name(wanted)));
    const bool none_picked = !lines->count;
    for (size_t i = 0; none_picked && i < given.count; i++) {
        given.items[i].features = run_line_empty().features;
        run_lines_add(lines, run_line_for(given.items[i], target_name(wanted)));
    }
    ARRAY_FREE(&given);
}

/* Otherwise llc would follow one target's rules and be judged by another's. */
static bool agrees_with_attributes(const char *file, const char *text, const Target *target, Diag *diag) {
    const char *cpu = attribute_cpu(text);
    Target own;
    return !cpu || (target_parse(cpu, &own, (Span){0}, diag) && own.processor->family == target->processor->family) ||
           diag_fail(diag, (Span){file}, "cannot judge it for %s: llc would go by its \"target-cpu\", which is %s",
                     target->processor->name, cpu);
}

static bool can_be_judged(const char *file, const char *text, const RunLine *line, Report *report) {
    Target target;
    Diag diag;
    const char *name = run_line_target(line);
    if (target_is_unsupported(name))
        report_unsupported(report, file, (const char *[]){name, NULL});
    else if (!passes_are_judged(line->passes))
        crosscheck_pass_over(report, file, NULL,
                             g_strdup_printf("-run-pass=%s has no pass that gcnsim judges", line->passes));
    else if (!target_parse(name, &target, (Span){file}, &diag) || !agrees_with_attributes(file, text, &target, &diag))
        report_unreadable(report, file, &diag);
    else
        return true;
    return false;
}

RunLines crosscheck_plan(const char *file, const char *text, bool is_ir, const char *mcpu, Report *report) {
    RunLines lines = {0}, plan = {0};
    Target wanted;
    Diag diag;
    if (mcpu && !target_parse(mcpu, &wanted, (Span){0}, &diag)) {
        report_unreadable(report, file, &diag);
        return plan;
    }
    run_lines_read(text, &lines);
    if (mcpu) {
        retarget(&lines, &wanted);
    } else if (!lines.count && strstr(text, "RUN:")) {
        crosscheck_pass_over(report, file, NULL,
                             g_strdup("no RUN line has llc compile it for amdgcn; give a target with --mcpu"));
    } else if (!lines.count) {
        diag_fail(&diag, (Span){file}, "the file has no RUN line and names no target; give one with --mcpu");
        report_unreadable(report, file, &diag);
    }
    for (size_t i = 0; i < lines.count; i++) {
        const RunLine line = with_settled_passes(lines.items[i], is_ir);
        if (can_be_judged(file, text, &line, report))
            run_lines_add(&plan, line);
    }
    ARRAY_FREE(&lines);
    return plan;
}

/* What one llc did with one function. */
typedef struct Outcome {
    const CrossResult *result;
    GString *misses; /* their rules and lines */
} Outcome;

static void outcome_free(void *outcome) {
    g_string_free(((Outcome *)outcome)->misses, TRUE);
    g_free(outcome);
}

/* By the interned name of the function, or NULL for the file as a whole. */
static GHashTable *outcomes_of(const Report *report) {
    GHashTable *outcomes = g_hash_table_new_full(NULL, NULL, NULL, outcome_free);
    for (size_t i = 0; i < report->results.count; i++) {
        const Outcome outcome = {&report->results.items[i], g_string_new(NULL)};
        g_hash_table_insert(outcomes, (void *)outcome.result->function, g_memdup2(&outcome, sizeof outcome));
    }
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *miss = &report->findings.items[i];
        const Outcome *outcome = g_hash_table_lookup(outcomes, miss->function);
        if (miss->kind != KIND_NEEDLESS)
            g_string_append_printf(outcome->misses, "%s %d %u\n", miss->rule, miss->severity, miss->consumer.line);
    }
    return outcomes;
}

static const Outcome *outcome_for(GHashTable *outcomes, const char *function) {
    return g_hash_table_lookup(outcomes, function) ?: g_hash_table_lookup(outcomes, NULL);
}

static bool has_changed(GHashTable *before, GHashTable *after, const char *function) {
    const Outcome *old = outcome_for(before, function), *new = outcome_for(after, function);
    return !old || old->result->verdict != new->result->verdict || !g_string_equal(old->misses, new->misses);
}

static void keep_changes(const Report *base, Report *patched, Report *into) {
    g_autoptr(GHashTable) before = outcomes_of(base), after = outcomes_of(patched);
    for (size_t i = 0; i < patched->results.count; i++) {
        CrossResult result = patched->results.items[i];
        if (!has_changed(before, after, result.function))
            continue;
        const Outcome *old = outcome_for(before, result.function);
        result.reason = old ? g_strdup_printf("%s; the base llc had `%s`: %s", result.reason,
                                              verdict_names[old->result->verdict], old->result->reason)
                            : g_strdup_printf("%s; the base llc had no such result", result.reason);
        *ARRAY_PUSH(&into->results) = result;
    }
    for (size_t i = 0; i < patched->findings.count; i++)
        if (has_changed(before, after, patched->findings.items[i].function))
            report_add(into, &patched->findings.items[i]);
    report_clear(&(Report){.findings = patched->findings, .results = patched->results});
    memset(&patched->findings, 0, sizeof patched->findings);
    memset(&patched->results, 0, sizeof patched->results);
    report_absorb(into, patched);
}

void crosscheck_subject(const LlcSubject *subject, const JudgeOptions *options, Report *report) {
    if (!options->base.path) {
        judge_subject(&options->llc, subject, options, report);
        return;
    }
    g_auto(Report) base = {0}, patched = {0};
    judge_subject(&options->base, subject, options, &base);
    if (base.results.count)
        judge_subject(&options->llc, subject, options, &patched);
    keep_changes(&base, &patched, report);
}
