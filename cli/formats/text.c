/* The text report: findings, then what else there is to know, then one line that sums it up. */
#include "cli/formats/text.h"

#include <stdio.h>
#include <string.h>

#include "cli/terminal.h"
#include "sim/report/profile.h"

enum { EXPORTS_SHOWN = 8, SKIPPED_SHOWN = 20 };

static const char *const ink_codes[] = {
    [INK_BOLD] = "1",       [INK_FAINT] = "2", [INK_RED] = "1;31",
    [INK_MAGENTA] = "1;35", [INK_CYAN] = "36", [INK_GREEN] = "32",
};

void print_in(TextStyle style, Ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_blank_controls(text, false);
    if (style.colour && ink != INK_PLAIN)
        printf("\033[%sm%s\033[0m", ink_codes[ink], text);
    else
        fputs(text, stdout);
}

static void print_labelled(TextStyle style, Ink ink, const char *label, const char *text) {
    print_in(style, ink, "%s: ", label);
    print_in(style, INK_PLAIN, "%s", text);
    putchar('\n');
}

static void print_rest(size_t count, size_t shown, const char *label, TextStyle style) {
    if (count <= shown)
        return;
    g_autofree char *text = g_strdup_printf("%zu more, which --format json lists", count - shown);
    print_labelled(style, INK_CYAN, label, text);
}

static void print_buffers(const Report *report, TextStyle style) {
    for (size_t i = 0; i < report->buffers.count; i++) {
        const BufferResult *buffer = &report->buffers.items[i];
        g_autofree char *text = buffer_sentence(buffer);
        print_labelled(style, buffer->ok ? INK_GREEN : INK_RED, buffer->ok ? "ok" : "error", text);
    }
}

static void append_instruction(GString *text, const Place *place) {
    g_string_append_printf(text, "`%s` at ", place->text ?: "");
    append_position(text, place);
}

static void append_first_lane(GString *text, const Export *export) {
    const int lane = __builtin_ctzll(export->lanes);
    g_string_append_printf(text, "; lane %d has", lane);
    for (size_t channel = 0; channel < G_N_ELEMENTS(export->values); channel++) {
        const uint32_t bits = export->values[channel][lane];
        float value;
        memcpy(&value, &bits, sizeof value);
        if (export->compressed && channel < 2)
            g_string_append_printf(text, " 0x%08x", bits);
        else if (!export->compressed && export->enable >> channel & 1)
            g_string_append_printf(text, " %g", value);
        else if (!export->compressed)
            g_string_append(text, " off");
    }
}

static void print_exports(const Report *report, TextStyle style) {
    for (size_t i = 0; i < MIN(report->exports.count, EXPORTS_SHOWN); i++) {
        const Export *export = &report->exports.items[i];
        g_autoptr(GString) text = g_string_new(NULL);
        append_instruction(text, &export->place);
        append_wave(g_string_append(text, ", "), export->workgroup, export->wave);
        append_lanes(g_string_append(text, ", "), export->lanes);
        if (export->lanes && export->enable)
            append_first_lane(text, export);
        print_labelled(style, INK_CYAN, "export", text->str);
    }
    print_rest(report->exports.count, EXPORTS_SHOWN, "export", style);
}

/* One line for each reason, since a shader may sample a hundred times. */
static void print_approximations(const Report *report, TextStyle style) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const Approximation *items = report->approximations.items;
    for (size_t i = 0; i < report->approximations.count; i++) {
        if (!g_hash_table_add(seen, (void *)items[i].reason))
            continue;
        size_t others = 0;
        for (size_t j = i + 1; j < report->approximations.count; j++)
            others += strcmp(items[j].reason, items[i].reason) == 0;
        g_autoptr(GString) text = g_string_new(NULL);
        append_instruction(text, &items[i].place);
        if (others)
            append_count(g_string_append(text, " and "), others, "other");
        g_string_append_printf(text, ": %s", items[i].reason);
        print_labelled(style, INK_CYAN, "approximate", text->str);
    }
}

/* What could not be read at all goes to standard error instead. */
static void print_skipped(const Report *report, bool unsupported_target, TextStyle style) {
    size_t count = 0;
    for (size_t i = 0; i < report->skipped.count; i++) {
        const Skipped *skipped = &report->skipped.items[i];
        if (skipped->unreadable || skipped->unsupported_target != unsupported_target || ++count > SKIPPED_SHOWN)
            continue;
        g_autofree char *text = skipped_sentence(skipped);
        print_in(style, INK_BOLD, "%s: ", skipped->file);
        print_labelled(style, unsupported_target ? INK_CYAN : INK_MAGENTA, "skipped", text);
    }
    print_rest(count, SKIPPED_SHOWN, "skipped", style);
}

static void append_tally(GString *text, uint64_t count, const char *noun) {
    if (count)
        append_count(g_string_append(text, text->len ? ", " : ""), count, noun);
}

static void print_summary(const Report *report, TextStyle style) {
    const size_t errors = report_count(report, SEVERITY_ERROR), warnings = report_count(report, SEVERITY_WARNING);
    const size_t wrong_buffers = report_wrong_buffers(report);
    const bool failed = report_fails(report, style.strict), partial = report_is_partial(report);
    g_autoptr(GString) tally = g_string_new(errors || wrong_buffers ? "" : "no errors");
    append_tally(tally, errors, "error");
    append_tally(tally, wrong_buffers, "wrong buffer");
    append_tally(tally, warnings, "warning");
    append_tally(tally, report_count(report, SEVERITY_NOTE), "note");
    append_tally(tally, report->silenced, "silenced finding");
    print_in(style, failed ? INK_RED : partial ? INK_MAGENTA : INK_GREEN, "%s", tally->str);

    g_autoptr(GString) extent = g_string_new(NULL);
    append_tally(extent, report->functions, "function");
    append_tally(extent, report->instructions, "instruction");
    append_tally(extent, report->cycles, "cycle");
    printf(" (%s)", extent->len ? extent->str : "no code");
    if (partial)
        print_in(style, INK_MAGENTA, "; %s", report->interrupted ? "interrupted" : "some code was not analysed");
    puts(warnings && !style.strict ? "; --strict shows warnings in full" : "");
}

void text_report_print(const Report *report, TextStyle style) {
    for (size_t i = 0; i < report->profiles.count; i++)
        text_profile_print(&report->profiles.items[i], style);
    text_findings_print(&report->findings, style);
    text_results_print(report, style);
    print_exports(report, style);
    print_approximations(report, style);
    print_skipped(report, true, style);
    print_skipped(report, false, style);
    print_buffers(report, style);
    print_summary(report, style);
}
