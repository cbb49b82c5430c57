#include "sim/report/report.h"

#include <string.h>

#include "base/intern.h"
#include "sim/report/profile.h"

#define BLANKS " \t\r"

static void findings_clear(FindingList *findings) {
    for (size_t i = 0; i < findings->count; i++)
        finding_clear(&findings->items[i]);
    ARRAY_FREE(findings);
}

void report_drop_profiles(Report *report) {
    for (size_t i = 0; i < report->profiles.count; i++)
        profile_clear(&report->profiles.items[i]);
    ARRAY_FREE(&report->profiles);
}

void report_clear(Report *report) {
    findings_clear(&report->findings);
    findings_clear(&report->silenced_findings);
    for (size_t i = 0; i < report->buffers.count; i++) {
        g_free(report->buffers.items[i].name);
        g_free(report->buffers.items[i].got);
        g_free(report->buffers.items[i].wanted);
    }
    for (size_t i = 0; i < report->skipped.count; i++)
        g_free(report->skipped.items[i].reason);
    for (size_t i = 0; i < report->approximations.count; i++)
        place_clear(&report->approximations.items[i].place);
    for (size_t i = 0; i < report->exports.count; i++)
        place_clear(&report->exports.items[i].place);
    for (size_t i = 0; i < report->results.count; i++)
        g_free(report->results.items[i].reason);
    report_drop_profiles(report);
    ARRAY_FREE(&report->buffers);
    ARRAY_FREE(&report->skipped);
    ARRAY_FREE(&report->approximations);
    ARRAY_FREE(&report->exports);
    ARRAY_FREE(&report->results);
    ARRAY_FREE(&report->reproducers);
    *report = (Report){0};
}

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && g_ascii_strncasecmp(text, word, length) == 0;
}

/* The comment is `gcnsim: ignore RULE[, RULE]`, and any words may follow. A kind stands for all its rules. */
static bool comment_ignores(const char *line, const Finding *finding) {
    const char *at = line && strchr(line, ':') ? strcasestr(line, "gcnsim:") : NULL;
    if (!at)
        return false;
    at += strlen("gcnsim:");
    at += strspn(at, BLANKS);
    if (!is_word(at, strcspn(at, BLANKS), "ignore"))
        return false;
    for (at += strlen("ignore");; at++) {
        at += strspn(at, BLANKS);
        const size_t length = strcspn(at, BLANKS ",;:.*/()");
        if (is_word(at, length, finding->rule) || is_word(at, length, kind_names[finding->kind]))
            return true;
        at += length + strspn(at + length, BLANKS);
        if (*at != ',')
            return false;
    }
}

void report_silence(Report *report, Finding *finding) {
    *ARRAY_PUSH(&report->silenced_findings) = *finding;
    *finding = (Finding){0};
    report->silenced++;
}

void report_add(Report *report, Finding *finding) {
    if (comment_ignores(finding->consumer.written, finding) || comment_ignores(finding->producer.written, finding)) {
        report_silence(report, finding);
        return;
    }
    *ARRAY_PUSH(&report->findings) = *finding;
    *finding = (Finding){0};
}

void report_skip(Report *report, const Program *program, const Function *function, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    *ARRAY_PUSH(&report->skipped) = (Skipped){
        .file = intern(program->file),
        .function = function ? intern(function->name) : NULL,
        .mcpu = target_name(&program->target),
        .reason = g_strdup_vprintf(format, arguments),
    };
    va_end(arguments);
}

void report_unreadable(Report *report, const char *file, const Diag *diag) {
    *ARRAY_PUSH(&report->skipped) = (Skipped){.file = intern(file), .reason = g_strdup(diag->text), .unreadable = true};
}

void report_unsupported(Report *report, const char *file, const char *const *targets) {
    for (; *targets; targets++)
        *ARRAY_PUSH(&report->skipped) = (Skipped){
            .file = intern(file),
            .mcpu = intern(*targets),
            .reason = g_strdup_printf("%s is not a supported target", *targets),
            .unsupported_target = true,
        };
}

#define MOVE_ITEMS(into, from)                                                                                         \
    do {                                                                                                               \
        ARRAY_APPEND(into, (from)->items, (from)->count);                                                              \
        ARRAY_FREE(from);                                                                                              \
    } while (0)

void report_absorb(Report *into, Report *from) {
    MOVE_ITEMS(&into->findings, &from->findings);
    MOVE_ITEMS(&into->silenced_findings, &from->silenced_findings);
    MOVE_ITEMS(&into->buffers, &from->buffers);
    MOVE_ITEMS(&into->skipped, &from->skipped);
    MOVE_ITEMS(&into->approximations, &from->approximations);
    MOVE_ITEMS(&into->exports, &from->exports);
    MOVE_ITEMS(&into->results, &from->results);
    MOVE_ITEMS(&into->profiles, &from->profiles);
    MOVE_ITEMS(&into->reproducers, &from->reproducers);
    into->functions += from->functions;
    into->instructions += from->instructions;
    into->cycles += from->cycles;
    into->silenced += from->silenced;
    into->interrupted |= from->interrupted;
    *from = (Report){0};
}

size_t report_count(const Report *report, Severity severity) {
    size_t count = 0;
    for (size_t i = 0; i < report->findings.count; i++)
        count += report->findings.items[i].severity == severity;
    return count;
}

size_t report_wrong_buffers(const Report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->buffers.count; i++)
        count += !report->buffers.items[i].ok;
    return count;
}

bool report_is_partial(const Report *report) {
    for (size_t i = 0; i < report->skipped.count; i++)
        if (!report->skipped.items[i].unsupported_target)
            return true;
    return report->interrupted;
}

bool report_is_vacuous(const Report *report) {
    return report->skipped.count && !report->functions && !report->instructions && !report->findings.count &&
           !report->results.count;
}

bool report_fails(const Report *report, bool strict) {
    return report_count(report, SEVERITY_ERROR) || report_wrong_buffers(report) ||
           (strict && report_count(report, SEVERITY_WARNING));
}

bool report_require_match(const Report *report, const char *glob, Diag *diag) {
    return !glob || report->functions || report_is_partial(report) ||
           diag_fail(diag, (Span){0}, "no function matches '%s'; `gcnsim disasm --list` names the kernels", glob);
}
