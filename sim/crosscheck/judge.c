#include "sim/crosscheck/judge.h"

#include <string.h>

#include "base/intern.h"
#include "base/interrupt.h"
#include "isa/mir/mir.h"
#include "sim/check/check.h"
#include "sim/crosscheck/inline_assembly.h"
#include "sim/crosscheck/origins.h"
#include "sim/crosscheck/passes.h"
#include "sim/steer/confirm.h"

/* Each confirmation prepares the whole function for the engine. */
enum { MOST_CONFIRMED = 200 };

static const char *const doubt_phrases[] = {
    [DOUBT_NONE] = "",
    [DOUBT_CONTESTED] = ", as the sources disagree",
    [DOUBT_XNACK] = ", as it holds only with XNACK on",
    [DOUBT_ADDRESSES] = ", as it depends on addresses",
    [DOUBT_INLINE_ASSEMBLY] = ", as it rests on unread inline assembly",
};

/* How IR and MIR ask for a nop or a wait. In a code object it looks like one of llc's. */
static const char *const requests_for_padding[] = {"@llvm.amdgcn.s.nop", "@llvm.amdgcn.s.waitcnt", "S_NOP",
                                                   "S_WAITCNT"};

/* A function of llc's output. */
typedef struct Docket {
    const Function *before; /* in the input; NULL where that is not MIR that gcnsim can read */
    const char *refusal;    /* why it was not checked, or NULL */
    bool is_unasked;        /* llc made it for an IR function that has no MIR */
    Report misses;
    FindingList excesses;
} Docket;

typedef struct Hearing {
    const Program *input, *output; /* `input` is NULL unless both are MIR */
    const LlcSubject *subject;
    const JudgeOptions *options;
    Docket *dockets;
    const Diag *unflagged; /* why inline assembly could not be told from the rest, or NULL */
} Hearing;

static void add_result(Report *report, const LlcSubject *subject, const char *function, Verdict verdict, char *reason) {
    if (*subject->line.options) {
        g_autofree char *plain = reason;
        reason = g_strdup_printf("%s (with %s)", plain, subject->line.options);
    }
    const CrossResult result = {intern(subject->file), intern(function), run_line_target(&subject->line), verdict,
                                reason};
    *ARRAY_PUSH(&report->results) = result;
    if (verdict == VERDICT_SKIPPED)
        *ARRAY_PUSH(&report->skipped) = (Skipped){result.file, result.function, result.mcpu, g_strdup(reason)};
}

static GHashTable *functions_by_name(const Program *program) {
    GHashTable *functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; program && i < program->functions.count; i++)
        g_hash_table_insert(functions, program->functions.items[i].name, &program->functions.items[i]);
    return functions;
}

static void open_dockets(const Hearing *hearing, const Report *found) {
    const Function *functions = hearing->output->functions.items;
    g_autoptr(GHashTable) given = functions_by_name(hearing->input), made = functions_by_name(hearing->output);
    for (size_t i = 0; i < found->skipped.count; i++) {
        const char *name = found->skipped.items[i].function;
        const Function *function = name ? g_hash_table_lookup(made, name) : NULL;
        if (function)
            hearing->dockets[function - functions].refusal = found->skipped.items[i].reason;
    }
    for (size_t i = 0; hearing->input && i < hearing->output->functions.count; i++) {
        Docket *docket = &hearing->dockets[i];
        const Function *before = g_hash_table_lookup(given, functions[i].name);
        docket->is_unasked = !before;
        if (before && before->insts.count)
            docket->before = before;
        else if (before && before->unreadable && docket->refusal)
            docket->refusal = before->unreadable; /* which names a line of the user's file */
    }
}

/* Takes the findings that are llc's doing, and deals them to their functions. */
static void file_findings(const Hearing *hearing, FindingList *findings) {
    for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
        const Function *function = program_function_at(hearing->output, finding->consumer.address);
        Docket *docket = &hearing->dockets[function - hearing->output->functions.items];
        if (!passes_answer_for(hearing->subject->line.passes, finding))
            continue;
        FindingList *list = finding->kind == KIND_NEEDLESS ? &docket->excesses : &docket->misses.findings;
        *ARRAY_PUSH(list) = *finding;
        *finding = (Finding){0};
    }
}

static void forget_line(Place *place) {
    place->line = 0;
    g_clear_pointer(&place->written, g_free);
}

/* Lines of llc's output would be taken for the user's. */
static void relocate(const Hearing *hearing, const Function *function, const Origin *origins, Finding *finding) {
    if (origins) {
        origins_apply(origins, hearing->input, function, finding);
        return;
    }
    forget_line(&finding->producer);
    forget_line(&finding->consumer);
    for (size_t i = 0; i < finding->path.count; i++)
        forget_line(&finding->path.items[i]);
}

static void weigh_misses(const Hearing *hearing, const Function *function, const Origin *origins, Report *misses) {
    FindingList found = misses->findings;
    misses->findings = (FindingList){0};
    for (size_t i = 0; i < found.count; i++) {
        relocate(hearing, function, origins, &found.items[i]);
        report_add(misses, &found.items[i]);
    }
    ARRAY_FREE(&found);
    report_filter(misses, hearing->options->filter);
    for (size_t i = 0; i < MIN(misses->findings.count, MOST_CONFIRMED) && !interrupt_requested(); i++)
        finding_confirm(hearing->output, &misses->findings.items[i]);
}

/* A nop or a wait that the input had already is not llc's. */
static void weigh_excesses(const Hearing *hearing, const Function *function, const Origin *origins,
                           FindingList *excesses) {
    size_t kept = 0;
    for (Finding *note = excesses->items; note < excesses->items + excesses->count; note++) {
        if (note->consumer.inline_assembly ||
            (origins && !origins[mir_index(function, note->consumer.address)].is_new)) {
            finding_clear(note);
            continue;
        }
        relocate(hearing, function, origins, note);
        excesses->items[kept++] = *note;
    }
    excesses->count = kept;
}

static GString *describe(const Hearing *hearing, const Finding *finding, size_t count) {
    g_autofree char *summary = finding_summary(finding);
    GString *text = g_string_new(summary);
    if (count > 1)
        g_string_append_printf(text, " (and %zu more)", count - 1);
    if (finding->producer.inline_assembly || finding->consumer.inline_assembly)
        g_string_append(text, "; it involves inline assembly, which llc does not look into");
    else if (hearing->unflagged)
        g_string_append_printf(text, "; it may involve inline assembly, which could not be located (%s)",
                               hearing->unflagged->text);
    return text;
}

static bool may_hide_own_padding(const Hearing *hearing) {
    for (size_t i = 0; hearing->output->kind != PROGRAM_MIR && i < G_N_ELEMENTS(requests_for_padding); i++)
        if (strstr(hearing->subject->text, requests_for_padding[i]))
            return true;
    return false;
}

static char *reason_for_excess(const Hearing *hearing, const FindingList *excesses) {
    GString *text = describe(hearing, excesses->items, excesses->count);
    if (may_hide_own_padding(hearing))
        g_string_append(text, "; it may be one that the input asks for");
    return g_string_free(text, FALSE);
}

static char *reason_for_miss(const Hearing *hearing, const FindingList *misses) {
    const Finding *worst = misses->items;
    size_t confirmed = 0;
    for (const Finding *miss = misses->items; miss < misses->items + misses->count; miss++) {
        worst = miss->severity < worst->severity ? miss : worst;
        confirmed += miss->first.count > 0;
    }
    GString *text = describe(hearing, worst, misses->count);
    if (worst->severity != SEVERITY_ERROR)
        g_string_append_printf(text, "; contested%s", doubt_phrases[worst->doubt]);
    if (confirmed && confirmed < misses->count)
        g_string_append_printf(text, "; %zu of %zu confirmed on the engine", confirmed, misses->count);
    else
        g_string_append(text,
                        confirmed ? "; confirmed on the engine" : "; the engine, given no inputs, did not see it");
    return g_string_free(text, FALSE);
}

static void give_verdict(const Hearing *hearing, const Function *function, Docket *docket, Report *report) {
    const bool has_findings = docket->misses.findings.count || docket->excesses.count;
    g_autofree Origin *origins =
        docket->before && has_findings ? origins_find(hearing->input, docket->before, function) : NULL;
    weigh_misses(hearing, function, origins, &docket->misses);
    weigh_excesses(hearing, function, origins, &docket->excesses);
    const LlcSubject *subject = hearing->subject;
    const FindingList *excesses = &docket->excesses;
    if (docket->misses.findings.count)
        add_result(report, subject, function->name, VERDICT_MISSED, reason_for_miss(hearing, &docket->misses.findings));
    else if (docket->refusal)
        add_result(report, subject, function->name, VERDICT_SKIPPED, g_strdup(docket->refusal));
    else if (excesses->count)
        add_result(report, subject, function->name, VERDICT_EXCESS, reason_for_excess(hearing, excesses));
    else
        add_result(report, subject, function->name, VERDICT_AGREE, g_strdup("no hazard is left"));
    if (docket->refusal && docket->misses.findings.count)
        report_skip(report, hearing->output, function, "%s", docket->refusal);
    report_absorb(report, &docket->misses);
    for (size_t i = 0; hearing->options->needless && i < excesses->count; i++)
        report_add(report, &excesses->items[i]);
}

static void docket_clear(Docket *docket) {
    report_clear(&docket->misses);
    report_clear(&(Report){.findings = docket->excesses});
}

static bool is_wanted(const Hearing *hearing, const Function *function) {
    return !hearing->options->function || function_matches(function, hearing->options->function);
}

static void list_lost_functions(const Hearing *hearing, Report *report) {
    g_autoptr(GHashTable) made = functions_by_name(hearing->output);
    for (size_t i = 0; hearing->input && i < hearing->input->functions.count; i++) {
        const Function *function = &hearing->input->functions.items[i];
        if (is_wanted(hearing, function) && !g_hash_table_contains(made, function->name))
            add_result(report, hearing->subject, function->name, VERDICT_SKIPPED,
                       g_strdup("llc's output has no function of this name"));
    }
}

static void judge_output(const Program *output, const Diag *unflagged, const LlcSubject *subject,
                         const JudgeOptions *options, Report *report) {
    Diag ignored;
    g_autoptr(Program) input =
        output->kind == PROGRAM_MIR ? mir_read(subject->file, subject->text, &output->target, &ignored) : NULL;
    g_autofree Docket *dockets = g_new0(Docket, output->functions.count);
    const Hearing hearing = {input, output, subject, options, dockets, unflagged};
    g_auto(Report) found = {0};
    check_program(
        output,
        &(CheckOptions){options->function, .needless = true, .left_out = passes_leave_out(subject->line.passes)},
        &found);
    open_dockets(&hearing, &found);
    file_findings(&hearing, &found.findings);
    for (size_t i = 0; i < output->functions.count; i++) {
        const Function *function = &output->functions.items[i];
        if (!dockets[i].is_unasked && is_wanted(&hearing, function))
            give_verdict(&hearing, function, &dockets[i], report);
        docket_clear(&dockets[i]);
    }
    list_lost_functions(&hearing, report);
    report->functions += found.functions;
    report->instructions += found.instructions;
    report->interrupted |= found.interrupted;
}

void judge_subject(const Llc *llc, const LlcSubject *subject, const JudgeOptions *options, Report *report) {
    LlcFailure failure;
    Diag unflagged;
    g_autoptr(Program) output = llc_compile(llc, subject, &failure);
    if (output)
        judge_output(output, inline_assembly_flag(llc, subject, output, &unflagged) ? NULL : &unflagged, subject,
                     options, report);
    else if (!interrupt_requested()) /* Ctrl-C ends llc too, which is no fault of its own */
        add_result(report, subject, NULL, VERDICT_SKIPPED, g_strdup(failure.cause));
}
