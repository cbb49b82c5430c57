#include "sim/report/filter.h"

#include <string.h>

struct Baseline {
    GHashTable *counts; /* by fingerprint */
};

static GHashTable *counts_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static size_t count_of(GHashTable *counts, const char *key) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key));
}

/* Takes `key`, and returns its new count. */
static size_t count_up(GHashTable *counts, char *key) {
    const size_t count = count_of(counts, key) + 1;
    g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count));
    return count;
}

/* A branch's operand and a 32-bit literal may be distances, which change when code moves. */
static void append_instruction(GString *key, const Place *place) {
    g_string_append_c(key, '\n');
    if (!place->text)
        return;
    const bool is_branch = g_str_has_prefix(place->text, "s_cbranch") || g_str_has_prefix(place->text, "s_branch") ||
                           g_str_has_prefix(place->text, "s_call");
    const char *literal = g_str_has_prefix(place->text, "s_add") ? strstr(place->text, ", 0x") : NULL;
    const char *end = is_branch ? strchr(place->text, ' ') : literal;
    g_string_append_len(key, place->text, end ? end - place->text : -1);
}

char *finding_fingerprint(const Finding *finding) {
    g_autofree char *file = g_path_get_basename(finding->file ?: "");
    g_autoptr(GString) key = g_string_new(file);
    g_string_append_printf(key, "\n%s\n%s\n%s\n%s", finding->function ?: "", finding->mcpu ?: "", finding->rule,
                           severity_names[finding->severity]);
    append_instruction(key, &finding->producer);
    append_instruction(key, &finding->consumer);
    return g_utf8_make_valid(key->str, -1); /* as the names are in a JSON report */
}

Baseline *baseline_new(const Report *earlier) {
    Baseline *baseline = g_new(Baseline, 1);
    baseline->counts = counts_new();
    for (size_t i = 0; i < earlier->findings.count; i++)
        count_up(baseline->counts, finding_fingerprint(&earlier->findings.items[i]));
    return baseline;
}

void baseline_free(Baseline *baseline) {
    if (baseline)
        g_hash_table_unref(baseline->counts);
    g_free(baseline);
}

static bool is_ignored(const Filter *filter, const Finding *finding) {
    const char *const *ignored = (const char *const *)filter->ignored;
    return ignored && (g_strv_contains(ignored, finding->rule) || g_strv_contains(ignored, kind_names[finding->kind]));
}

static bool is_in_baseline(const Baseline *baseline, GHashTable *seen, const Finding *finding) {
    if (!baseline)
        return false;
    char *fingerprint = finding_fingerprint(finding);
    const size_t allowed = count_of(baseline->counts, fingerprint);
    return count_up(seen, fingerprint) <= allowed;
}

/* What comes after a hang was never run, so hiding the finding must not make the run look clean. */
static void list_unfinished_run(Report *report, const Finding *hang) {
    *ARRAY_PUSH(&report->skipped) = (Skipped){
        .file = hang->file,
        .function = hang->function,
        .mcpu = hang->mcpu,
        .reason = g_strdup_printf("the run did not finish: %s", hang->message),
    };
}

void report_filter(Report *report, const Filter *filter) {
    report_settle(report);
    g_autoptr(GHashTable) seen = counts_new();
    size_t kept = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        Finding *finding = &report->findings.items[i];
        const bool wanted = filter->kinds >> finding->kind & 1;
        if (wanted && !is_ignored(filter, finding) && !is_in_baseline(filter->baseline, seen, finding)) {
            report->findings.items[kept++] = *finding;
            continue;
        }
        if (finding->kind == KIND_HANG)
            list_unfinished_run(report, finding);
        if (wanted)
            report_silence(report, finding);
        else
            finding_clear(finding);
    }
    report->findings.count = kept;
}
