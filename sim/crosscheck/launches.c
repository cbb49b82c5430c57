/* gcnsim's static recognizer against its own engine. */
#include "base/intern.h"
#include "base/order.h"
#include "sim/check/check.h"
#include "sim/crosscheck/crosscheck.h"
#include "sim/engine/run.h"
#include "sim/steer/confirm.h"

/* Whether control can leave the function for another. */
static bool leaves(const Program *program, const Function *function) {
    InstList insts = {0};
    function_read(program, function, &insts);
    bool found = insts.count && inst_falls_through(&insts.items[insts.count - 1]);
    for (const Inst *inst = insts.items; inst < insts.items + insts.count; inst++)
        found |= inst_info(inst)->flags & (OPF_CALL | OPF_INDIRECT) ||
                 (inst_info(inst)->flags & OPF_BRANCH && program_function_at(program, inst->target) != function);
    ARRAY_FREE(&insts);
    return found && program->kind != PROGRAM_MIR;
}

/* The interned names of the launch's kernels and, if one of them calls, of all functions that are not kernels. */
static GHashTable *runnable_functions(const Launch *launch) {
    const Program *program = launch->program;
    GHashTable *names = g_hash_table_new(NULL, NULL);
    bool calls = false;
    for (const Dispatch *dispatch = launch->dispatches.items;
         dispatch < launch->dispatches.items + launch->dispatches.count; dispatch++)
        if (g_hash_table_add(names, (void *)intern(dispatch->entry->name)))
            calls |= leaves(program, dispatch->entry);
    for (size_t i = 0; calls && i < program->functions.count; i++)
        if (!program->functions.items[i].kernel)
            g_hash_table_add(names, (void *)intern(program->functions.items[i].name));
    return names;
}

static void check_launch(const Launch *launch, unsigned threads, Report *report) {
    g_auto(Report) whole = {0};
    g_autoptr(GHashTable) runnable = runnable_functions(launch);
    check_program(launch->program, &(CheckOptions){.threads = threads}, &whole);
    for (Finding *finding = whole.findings.items; finding < whole.findings.items + whole.findings.count; finding++)
        if (g_hash_table_contains(runnable, finding->function))
            report_add(report, finding);
    for (Skipped *skipped = whole.skipped.items; skipped < whole.skipped.items + whole.skipped.count; skipped++) {
        if (!skipped->function || g_hash_table_contains(runnable, skipped->function)) {
            *ARRAY_PUSH(&report->skipped) = *skipped;
            skipped->reason = NULL;
        }
    }
}

static int consumer_order(const void *left, const void *right) {
    const uint64_t a = ((const Finding *)left)->consumer.address, b = ((const Finding *)right)->consumer.address;
    return ORDER(a, b);
}

/* `others` is sorted by consumer. A wait that is missing is one fault, whichever of several producers is named. */
static bool is_among(const Finding *finding, const FindingList *others) {
    size_t first;
    FIRST_WHERE(first, others->count, consumer_order(&others->items[first], finding) >= 0);
    for (const Finding *other = others->items + first;
         other < others->items + others->count && consumer_order(other, finding) == 0; other++)
        if (findings_coincide(finding, other) || (finding->kind == KIND_WAITCNT && finding->rule == other->rule))
            return true;
    return false;
}

static void add_result(Report *report, const char *file, const Finding *finding, Verdict verdict, const char *status) {
    g_autofree char *summary = finding_summary(finding);
    *ARRAY_PUSH(&report->results) = (CrossResult){intern(file), finding->function, finding->mcpu, verdict,
                                                  g_strdup_printf("%s: %s", status, summary)};
}

static void compare(const char *file, FindingList *checked, FindingList *ran, Report *report) {
    ARRAY_SORT(checked, consumer_order);
    ARRAY_SORT(ran, consumer_order);
    for (const Finding *finding = checked->items; finding < checked->items + checked->count; finding++)
        if (is_among(finding, ran))
            add_result(report, file, finding, VERDICT_AGREE, "confirmed");
        else
            add_result(report, file, finding, VERDICT_EXCESS, "not reached with these inputs");
    for (const Finding *finding = ran->items; finding < ran->items + ran->count; finding++)
        if (!is_among(finding, checked))
            add_result(report, file, finding, VERDICT_MISSED, "seen only at run time");
}

static void note_clean_kernels(const char *file, const Launch *launch, Report *report) {
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < report->results.count; i++)
        g_hash_table_add(named, (void *)report->results.items[i].function);
    for (size_t i = 0; i < launch->dispatches.count; i++) {
        const char *name = intern(launch->dispatches.items[i].entry->name);
        const bool whole = !report_is_partial(report);
        if (g_hash_table_add(named, (void *)name))
            *ARRAY_PUSH(&report->results) = (CrossResult){
                intern(file), name, target_name(&launch->program->target), whole ? VERDICT_AGREE : VERDICT_SKIPPED,
                g_strdup(whole ? "neither check nor run finds anything" : "not all of it was checked and run")};
    }
}

void crosscheck_launch(const char *file, const ReadOptions *read, const JudgeOptions *options, unsigned threads,
                       Report *report) {
    Diag diag;
    g_auto(Report) checked = {0}, ran = {0};
    g_autoptr(Launch) launch = launch_load(file, read, options->function, &diag);
    if (!launch || !run_launch(launch, &(RunOptions){.threads = threads}, &ran, &diag)) {
        report_unreadable(report, file, &diag);
        return;
    }
    check_launch(launch, threads, &checked);
    report_filter(&checked, options->filter);
    report_filter(&ran, options->filter);
    if (!ran.interrupted)
        compare(file, &checked.findings, &ran.findings, &ran);
    report_absorb(&ran, &checked);
    note_clean_kernels(file, launch, &ran);
    report_absorb(report, &ran);
}
