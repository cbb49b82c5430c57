/* Plans edits, reads the edited text back, and plans again around whatever that shows them to break. */
#include "sim/fix/fix.h"

#include <string.h>

#include "sim/fix/plan.h"
#include "sim/fix/proof.h"

/* Each attempt runs the assembler. After this many, no code is moved at all. */
enum { MAX_ATTEMPTS = 12, INSTRUCTION_BYTES = 4 };

typedef enum Attempt { ATTEMPT_DONE, ATTEMPT_AGAIN, ATTEMPT_FAILED } Attempt;

typedef struct Fixer {
    const char *path;
    const FixOptions *options;
    Fix *fix;
    const Program *program;
    Planning planning;
    Proof proof;
} Fixer;

static Program *read_program(const char *path, GBytes *bytes, const ReadOptions *options, Diag *diag) {
    g_autoptr(Input) input = input_from_bytes(path, bytes, options, diag);
    return input ? input_only_program(input, diag) : NULL;
}

static void check(const Program *program, const FixOptions *options, bool needless, Report *report) {
    check_program(program, &(CheckOptions){options->function, needless, options->threads}, report);
    Filter filter = *options->filter;
    filter.kinds |= 1 << KIND_NEEDLESS;
    report_filter(report, &filter);
}

/* A repair in one function may be for a hazard that starts in another. */
static void read_whole(CodeRegion *region, const Program *program) {
    static const CheckOptions no_findings = {.left_out = ALL_KINDS};
    *region = (CodeRegion){program, &no_findings};
    IndexList functions = {0};
    for (uint32_t i = 0; i < program->functions.count; i++)
        *ARRAY_PUSH(&functions) = i;
    region_read(region, functions.items, functions.count);
    ARRAY_FREE(&functions);
}

static size_t count_due(const Report *report, bool strict) {
    return report_count(report, SEVERITY_ERROR) + (strict ? report_count(report, SEVERITY_WARNING) : 0);
}

static char *key_of(const Finding *finding, const Revision *revision) {
    const uint32_t line = finding->consumer.line;
    return finding_key(finding->rule, revision ? revision_line(revision, line).old_line : line);
}

/* A finding of the revision that the original did not have, or had only as a warning; or NULL. */
static const Finding *find_news(const Report *before, const Report *after, const Revision *revision) {
    g_autoptr(GHashTable) gravest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Severity severity = SEVERITY_WARNING; (int)severity >= SEVERITY_ERROR; severity--)
        for (size_t i = 0; i < before->findings.count; i++)
            if (before->findings.items[i].severity == severity)
                g_hash_table_insert(gravest, key_of(&before->findings.items[i], NULL), &before->findings.items[i]);
    for (size_t i = 0; i < after->findings.count; i++) {
        const Finding *finding = &after->findings.items[i];
        g_autofree char *key = key_of(finding, revision);
        const Finding *known = g_hash_table_lookup(gravest, key);
        if (!known || finding->severity < known->severity)
            return finding;
    }
    return NULL;
}

/* Returns whether the plan had foreseen all that is still due. */
static bool explain_remaining(const Fixer *fixer, const EditPlan *plan) {
    bool is_foreseen = true;
    const FindingList *findings = &fixer->fix->remaining.findings;
    for (Finding *finding = findings->items; finding != findings->items + findings->count; finding++) {
        if (!finding_is_due(finding, fixer->options->strict))
            continue;
        g_autofree char *key = key_of(finding, &fixer->fix->revision);
        const char *reason = g_hash_table_lookup(plan->refusals, key);
        is_foreseen &= reason != NULL;
        g_free(finding->advice);
        finding->advice = g_strdup(reason ?: "not repaired: padding that should have done so had no effect");
    }
    return is_foreseen;
}

static Attempt judge(Fixer *fixer, const EditPlan *plan, const Program *revised, Diag *diag) {
    Fix *fix = fixer->fix;
    const Report *before = fixer->planning.report;
    report_clear(&fix->remaining);
    check(revised, fixer->options, false, &fix->remaining);
    const Finding *news = find_news(before, &fix->remaining, &fix->revision);
    const bool is_foreseen = explain_remaining(fixer, plan);
    if ((news || !is_foreseen) && !fixer->planning.distrusts_alignment) {
        fixer->planning.distrusts_alignment = true;
        return ATTEMPT_AGAIN;
    }
    if (news) {
        diag_fail(diag, (Span){fixer->path, revision_line(&fix->revision, news->consumer.line).old_line},
                  "nothing was written, since the edits would break %s here: %s", news->rule, news->message);
        return ATTEMPT_FAILED;
    }
    const size_t due = count_due(before, fixer->options->strict);
    fix->totals = plan->totals;
    fix->totals.repaired = due - MIN(due, count_due(&fix->remaining, fixer->options->strict));
    return ATTEMPT_DONE;
}

static Attempt attempt(Fixer *fixer, Diag *diag) {
    Fix *fix = fixer->fix;
    g_auto(EditPlan) plan;
    plan_make(&fixer->planning, &plan);
    revision_clear(&fix->revision);
    manuscript_revise(&fix->manuscript, &plan.edits, &fix->revision);
    if (!plan.edits.count)
        return judge(fixer, &plan, fixer->program, diag);

    Diag cause;
    g_autoptr(GBytes) bytes = revision_bytes(&fix->revision, &fix->manuscript);
    g_autoptr(Program) revised = read_program(fixer->path, bytes, fixer->options->read, &cause);
    if (!revised) {
        diag_fail(diag, (Span){fixer->path}, "nothing was written, since the edited text cannot be read: %s",
                  cause.text);
        return proof_pin_long_branches(&fixer->proof, plan.edits.count * INSTRUCTION_BYTES) ? ATTEMPT_AGAIN
                                                                                            : ATTEMPT_FAILED;
    }
    CodeRegion region;
    read_whole(&region, revised);
    const bool holds = proof_holds(&fixer->proof, &region.dataflow.flow, &fix->revision);
    region_clear(&region);
    if (holds)
        return judge(fixer, &plan, revised, diag);
    diag_fail(diag, (Span){fixer->path}, "nothing was written, since every edit tried changes where a branch goes");
    return ATTEMPT_AGAIN;
}

static bool fix_program(Fixer *fixer, const Report *report, Diag *diag) {
    CodeRegion region;
    read_whole(&region, fixer->program);
    g_auto(Report) gaps = {0};
    region_check(&region, &gaps);
    proof_init(&fixer->proof, &region.dataflow.flow);
    const Sites sites = {fixer->program, region.insts.items, &fixer->fix->manuscript, &fixer->proof.pins};
    fixer->planning = (Planning){fixer->options, &region, report, sites};
    Attempt outcome = ATTEMPT_AGAIN;
    for (unsigned count = 0; outcome == ATTEMPT_AGAIN && count < MAX_ATTEMPTS + 2; count++) {
        const PinList *pins = &fixer->proof.pins;
        if (count == MAX_ATTEMPTS && pins->count)
            proof_pin_all(&fixer->proof, pins->items[0].line, pins->items[0].reason);
        outcome = attempt(fixer, diag);
    }
    proof_clear(&fixer->proof);
    region_clear(&region);
    return outcome == ATTEMPT_DONE;
}

bool fix_file(const char *path, GBytes *bytes, const FixOptions *options, Fix *fix, Diag *diag) {
    *fix = (Fix){0};
    g_autoptr(Program) program = read_program(path, bytes, options->read, diag);
    if (!program)
        return false;
    if (program->kind != PROGRAM_ASSEMBLY && program->kind != PROGRAM_MIR)
        return diag_fail(diag, (Span){path}, "this is %s, and only assembly and MIR can be repaired: give its source",
                         program->text ? "a disassembler's listing" : "machine code");
    g_auto(Report) report = {0};
    check(program, options, options->trim, &report);
    if (!report_require_match(&report, options->function, diag))
        return false;
    if (!program->functions.count)
        return diag_fail(diag, (Span){path}, "the file has no functions");
    manuscript_open(&fix->manuscript, bytes, program);
    return fix_program(&(Fixer){path, options, fix, program}, &report, diag);
}

void fix_clear(Fix *fix) {
    manuscript_clear(&fix->manuscript);
    revision_clear(&fix->revision);
    report_clear(&fix->remaining);
}

static void use_old_line(const Revision *revision, Place *place) {
    place->line = revision_line(revision, place->line).old_line;
}

void fix_use_old_lines(Fix *fix) {
    for (size_t i = 0; i < fix->remaining.findings.count; i++) {
        Finding *finding = &fix->remaining.findings.items[i];
        use_old_line(&fix->revision, &finding->producer);
        use_old_line(&fix->revision, &finding->consumer);
        for (size_t j = 0; j < finding->path.count; j++)
            use_old_line(&fix->revision, &finding->path.items[j]);
    }
}
