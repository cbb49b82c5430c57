/* The verdicts of a cross-check, and their table by file. */
#include <stdio.h>
#include <string.h>

#include "cli/formats/text.h"

enum { VERDICT_COUNT = VERDICT_SKIPPED + 1, FEW_RESULTS = 20 };

static const Ink verdict_inks[VERDICT_COUNT] = {
    [VERDICT_AGREE] = INK_GREEN,
    [VERDICT_MISSED] = INK_RED,
    [VERDICT_EXCESS] = INK_CYAN,
    [VERDICT_SKIPPED] = INK_MAGENTA,
};

static void print_result(const CrossResult *result, TextStyle style) {
    g_autoptr(GString) function = g_string_new(NULL);
    append_function(function, result->function, result->mcpu);
    const bool has_reason = result->reason && *result->reason;
    print_in(style, INK_BOLD, "%s: ", result->file);
    print_in(style, verdict_inks[result->verdict], "%s", verdict_names[result->verdict]);
    print_in(style, INK_PLAIN, "%s%s%s%s", function->len ? ": " : "", function->str, has_reason ? ": " : "",
             has_reason ? result->reason : "");
    putchar('\n');
}

static void print_table_row(const char *label, const size_t counts[VERDICT_COUNT], TextStyle style) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        print_in(style, counts[verdict] ? verdict_inks[verdict] : INK_FAINT, "%8zu", counts[verdict]);
    print_in(style, INK_PLAIN, "  %s", label);
    putchar('\n');
}

static void print_table(const CrossResult *results, size_t count, TextStyle style) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        print_in(style, INK_BOLD, "%8s", verdict_names[verdict]);
    putchar('\n');
    size_t totals[VERDICT_COUNT] = {0}, files = 0;
    for (size_t i = 0; i < count; files++) {
        const char *file = results[i].file;
        size_t counts[VERDICT_COUNT] = {0};
        for (; i < count && g_strcmp0(results[i].file, file) == 0; i++) {
            counts[results[i].verdict]++;
            totals[results[i].verdict]++;
        }
        print_table_row(file, counts, style);
    }
    if (files > 1)
        print_table_row("in all", totals, style);
}

static void print_reproducers(const Report *report, TextStyle style) {
    print_in(style, INK_BOLD, "%8s%8s  %s", "misses", "lines", "shortest test of the group");
    putchar('\n');
    for (size_t i = 0; i < report->reproducers.count; i++) {
        const Reproducer *reproducer = &report->reproducers.items[i];
        print_in(style, INK_PLAIN, "%8" G_GUINT64_FORMAT "%8u  %s", reproducer->count, reproducer->lines,
                 reproducer->file);
        putchar('\n');
    }
}

/* One that was skipped is listed with the rest of what was skipped. */
static bool is_worth_a_line(const CrossResult *result, const Report *report) {
    if (report->reproducers.count)
        return result->verdict == VERDICT_AGREE || result->verdict == VERDICT_EXCESS;
    return result->verdict == VERDICT_AGREE ? report->results.count <= FEW_RESULTS : result->verdict != VERDICT_SKIPPED;
}

void text_results_print(const Report *report, TextStyle style) {
    const CrossResult *results = report->results.items;
    const size_t count = report->results.count;
    size_t shown = 0;
    for (size_t i = 0; i < count; i++)
        if (is_worth_a_line(&results[i], report)) {
            print_result(&results[i], style);
            shown++;
        }
    if (shown)
        putchar('\n');
    if (report->reproducers.count)
        print_reproducers(report, style);
    else if (count)
        print_table(results, count, style);
    if (count)
        putchar('\n');
}
