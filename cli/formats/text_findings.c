/* Findings in the style of a compiler's messages, so that editors and CI pick them up. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/formats/missing_waits.h"
#include "cli/formats/text.h"

enum { OTHERS_SHOWN = 8, GUTTER_WIDTH = 5, NOTE_COLUMN_LIMIT = 72, LONGEST_ROW = 160 };

static const Ink severity_inks[] = {
    [SEVERITY_ERROR] = INK_RED,
    [SEVERITY_WARNING] = INK_MAGENTA,
    [SEVERITY_NOTE] = INK_CYAN,
};

static void print_location(const Finding *finding, Ink ink, TextStyle style) {
    const Place *place = &finding->consumer;
    if (place->line)
        print_in(style, ink, "%s:%u:%u", finding->file, place->line, place_column(place));
    else
        print_in(style, ink, "%s:0x%" PRIx64, finding->file, place->address);
}

static void print_headline(const Finding *finding, const char *aside, TextStyle style) {
    print_location(finding, INK_BOLD, style);
    print_in(style, INK_BOLD, ": ");
    print_in(style, severity_inks[finding->severity], "%s: ", severity_names[finding->severity]);
    print_in(style, INK_BOLD, "%s", finding->message ?: kind_meanings[finding->kind]);
    if (aside)
        print_in(style, INK_PLAIN, " (%s)", aside);
    print_in(style, INK_PLAIN, " [%s]", finding->rule);
    putchar('\n');
}

static char *gutter_of(const Place *place) {
    return place->line ? g_strdup_printf("%u", place->line) : g_strdup_printf("0x%" PRIx64, place->address);
}

/* Whether the line shows its instruction, as a macro's call or a `.long` does not. */
static bool spells_instruction(const char *line, const Place *place) {
    int length;
    const char *start = place_mnemonic(place, &length);
    g_autofree char *mnemonic = g_strndup(start, length);
    char *suffix = strrchr(mnemonic, '_'); /* such as _e32, which the user may leave out */
    if (suffix && suffix != strchr(mnemonic, '_'))
        *suffix = 0;
    return strcasestr(line, mnemonic);
}

static char *row_of(const Place *place) {
    if (!place->written)
        return g_strdup(place->text ?: "");
    g_autofree char *line = g_strstrip(g_utf8_make_valid(place->written, -1));
    if (g_utf8_strlen(line, -1) > LONGEST_ROW)
        g_strlcpy(g_utf8_offset_to_pointer(line, LONGEST_ROW - 3), "...", sizeof "...");
    return spells_instruction(line, place) ? g_strdup(line) : g_strdup_printf("%s  =>  %s", line, place->text);
}

typedef struct Columns {
    int gutter, code;
} Columns;

static Columns columns_of(const Finding *finding) {
    Columns columns = {GUTTER_WIDTH};
    for (size_t i = 0; i < finding_step_count(finding); i++) {
        const Place *place = finding_step(finding, i);
        g_autofree char *gutter = gutter_of(place), *row = row_of(place);
        const int width = (int)g_utf8_strlen(row, -1);
        columns.gutter = MAX(columns.gutter, (int)strlen(gutter) + 2);
        if (width <= NOTE_COLUMN_LIMIT)
            columns.code = MAX(columns.code, width);
    }
    return columns;
}

static void print_row(const Finding *finding, const Place *place, Columns columns, TextStyle style) {
    const bool at_fault = place == &finding->consumer, is_end = at_fault || place == &finding->producer;
    g_autofree char *gutter = gutter_of(place), *row = row_of(place);
    print_in(style, INK_FAINT, "%*s |   ", columns.gutter, gutter);
    print_in(style, is_end ? INK_PLAIN : INK_FAINT, "%s", row);
    if (place->note)
        print_in(style, at_fault ? severity_inks[finding->severity] : INK_CYAN, "%*s   <- %s",
                 MAX(columns.code - (int)g_utf8_strlen(row, -1), 0), "", place->note);
    putchar('\n');
}

static bool is_adjacent(const Place *before, const Place *after) {
    enum { LONGEST_INSTRUCTION = 8 };
    return after->line ? after->line - before->line <= 1 : after->address - before->address <= LONGEST_INSTRUCTION;
}

static void print_excerpt(const Finding *finding, TextStyle style) {
    const Columns columns = columns_of(finding);
    for (size_t i = 0; i < finding_step_count(finding); i++) {
        const Place *place = finding_step(finding, i);
        if (i && !is_adjacent(finding_step(finding, i - 1), place)) {
            print_in(style, INK_FAINT, "%*s |", columns.gutter, "...");
            putchar('\n');
        }
        print_row(finding, place, columns, style);
    }
}

static void append_remedy(GString *text, const Finding *finding) {
    if (finding->fix && *finding->fix)
        append_fix(g_string_append(text, ": "), finding);
    else if (finding->kind == KIND_NEEDLESS)
        g_string_append(text, ": it can go");
    if (finding->cycles_lost)
        append_count(g_string_append(text, "; "), finding->cycles_lost, "cycle");
}

static void print_others(const GPtrArray *group, TextStyle style) {
    for (guint i = 1; i < MIN(group->len, 1 + OTHERS_SHOWN); i++) {
        const Finding *finding = group->pdata[i];
        g_autoptr(GString) details = g_string_new(NULL);
        if (finding->producer.text)
            append_position(g_string_append(details, ", after "), &finding->producer);
        append_function(g_string_append(details, ", in "), finding->function, finding->mcpu);
        append_remedy(details, finding);
        print_in(style, INK_PLAIN, "  also at ");
        print_location(finding, INK_BOLD, style);
        print_in(style, INK_PLAIN, "%s", details->str);
        putchar('\n');
    }
    if (group->len > 1 + OTHERS_SHOWN) {
        g_autoptr(GString) rest = g_string_new(NULL);
        append_count(rest, group->len - 1 - OTHERS_SHOWN, "more place");
        printf("  and at %s, which --format json lists\n", rest->str);
    }
}

static void print_group(const GPtrArray *group, TextStyle style) {
    const Finding *first = group->pdata[0];
    print_headline(first, NULL, style);
    print_excerpt(first, style);
    g_auto(GStrv) remarks = finding_remarks(first);
    for (char **remark = remarks; *remark; remark++) {
        print_in(style, g_str_has_prefix(*remark, "fix: ") ? INK_GREEN : INK_PLAIN, "  %s", *remark);
        putchar('\n');
    }
    print_others(group, style);
    putchar('\n');
}

static void print_group_briefly(const GPtrArray *group, TextStyle style) {
    const Finding *first = group->pdata[0];
    g_autoptr(GString) aside = g_string_new(doubt_labels[first->doubt]);
    if (group->len > 1)
        append_count(g_string_append(aside, aside->len ? "; first of " : "first of "), group->len, "place");
    print_headline(first, aside->len ? aside->str : NULL, style);
}

static char *group_key(const Finding *finding, bool by_rule_alone) {
    if (by_rule_alone)
        return g_strdup(finding->rule);
    int first_length, last_length;
    const char *first = place_mnemonic(&finding->producer, &first_length);
    const char *last = place_mnemonic(&finding->consumer, &last_length);
    return g_strdup_printf("%s %d %.*s %.*s", finding->rule, finding->doubt, first_length, first, last_length, last);
}

/* Lists of findings, in the order of their first members. */
static GPtrArray *groups_of(const FindingList *findings, Severity severity, bool by_rule_alone) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (finding->severity != severity)
            continue;
        g_autofree char *key = group_key(finding, by_rule_alone);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_key, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, finding);
    }
    return groups;
}

void text_findings_print(const FindingList *findings, TextStyle style) {
    g_auto(Digest) digest = digest_missing_waits(findings);
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        const bool brief = severity == SEVERITY_WARNING && !style.strict;
        g_autoptr(GPtrArray) groups = groups_of(brief ? findings : &digest.findings, severity, brief);
        for (guint i = 0; i < groups->len; i++)
            (brief ? print_group_briefly : print_group)(groups->pdata[i], style);
        if (brief && groups->len)
            putchar('\n');
    }
}
