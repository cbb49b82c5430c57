#include "cli/formats/rule_text.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

#include "base/bits.h"

static const char *const family_names[FAMILY_COUNT] = {"gfx6",   "gfx7",   "gfx8",   "gfx9",
                                                       "gfx908", "gfx90a", "gfx942", "gfx950"};

/* In the order of the bits of RuleSource. */
static const struct {
    const char *mark, *name;
} sources[] = {
    {"M", "AMD's ISA manuals"}, {"L", "LLVM 22"},         {"L+", "LLVM after 22"},
    {"A", "Mesa's ACO"},        {"R", "AMD's rocRoller"},
};

static bool is_picked(const Rule *rule, const char *id, const Target *target) {
    return (!id || strcmp(rule->id, id) == 0) && (!target || rule_cell(rule, target));
}

bool rule_opens_at(size_t index, const Target *target) {
    const Rule *rule = rule_at(index);
    for (size_t earlier = index; earlier-- && strcmp(rule_at(earlier)->id, rule->id) == 0;)
        if (is_picked(rule_at(earlier), NULL, target))
            return false;
    return is_picked(rule, NULL, target);
}

static bool counts_wait_states(const Rule *rule) {
    return rule->kind == KIND_WAIT_STATE && rule->first.is;
}

/* "5", "3/5/9/17", "ban", "yes"; with "?" where it is contested. The caller frees it. */
static char *cell_text(const Rule *rule, Cell cell) {
    const char *doubt = cell_is_contested(cell) ? "?" : "";
    if (!cell)
        return g_strdup("-");
    if (!counts_wait_states(rule))
        return g_strconcat(rule->kind == KIND_WAIT_STATE ? "ban" : "yes", doubt, NULL);
    if (!cell_depends_on_passes(cell))
        return g_strdup_printf("%u%s", cell_waits(cell, 0), doubt);
    if (!cell_has_four_passes(cell))
        return g_strdup_printf("%u/-/%u/%u%s", cell_waits(cell, 2), cell_waits(cell, 8), cell_waits(cell, 16), doubt);
    return g_strdup_printf("%u/%u/%u/%u%s", cell_waits(cell, 2), cell_waits(cell, 4), cell_waits(cell, 8),
                           cell_waits(cell, 16), doubt);
}

static char *sentence_of(const Rule *rule) {
    return rule->first.text ? g_strdup_printf("%s; then %s", rule->first.text, rule->then.text)
                            : g_strdup(rule->then.text);
}

static char *sources_text(const Rule *rule, bool in_full) {
    GString *text = g_string_new(NULL);
    FOR_EACH_BIT (source, rule->sources)
        g_string_append_printf(text, "%s%s",
                               !text->len ? ""
                               : in_full  ? ", "
                                          : " ",
                               in_full ? sources[source].name : sources[source].mark);
    return g_string_free(text, FALSE);
}

void rules_list_print(const Target *target) {
    const Rule *rule;
    FOR_EACH_RULE (rule, index) {
        if (!rule_opens_at(index, target))
            continue;
        g_autofree char *sentence = sentence_of(rule);
        printf("%-20s %-13s ", rule->id, kind_names[rule->kind]);
        if (target) {
            g_autofree char *cell = cell_text(rule, rule_cell(rule, target));
            printf("%-10s ", cell);
        }
        puts(sentence);
    }
    puts(target ? "\nA number is wait states; a/b/c/d is after an MFMA of 2, 4, 8 and 16 passes; ? is contested, so a "
                  "warning."
                : "\n--mcpu NAME lists one target's rules, with their wait states.");
    puts("`gcnsim rules ID` explains a rule, with all its cases.");
}

static void print_cells(const Rule *rule, const Target *target) {
    printf("  %-12s ", counts_wait_states(rule) ? "wait states:" : "holds on:");
    if (target) {
        g_autofree char *cell = cell_text(rule, rule_cell(rule, target));
        printf("%s: %s\n", target_name(target), cell);
        return;
    }
    const char *separator = "";
    for (Family first = 0, last; first < FAMILY_COUNT; first = last + 1) {
        for (last = first; last + 1 < FAMILY_COUNT && rule->cells[last + 1] == rule->cells[first];)
            last++;
        if (!rule->cells[first])
            continue;
        g_autofree char *cell = cell_text(rule, rule->cells[first]);
        printf("%s%s%s%s: %s", separator, family_names[first], last > first ? " to " : "",
               last > first ? family_names[last] : "", cell);
        separator = "; ";
    }
    putchar('\n');
}

static void print_remarks(const Rule *rule, const Target *target) {
    Cell cells = 0;
    for (Family family = 0; family < FAMILY_COUNT; family++)
        cells |= target ? rule_cell(rule, target) : rule->cells[family];
    const char *const remarks[] = {
        cell_depends_on_passes(cells) ? "The numbers are for a producer of 2, 4, 8 and 16 passes." : NULL,
        cell_is_contested(cells) ? "With ?, the sources disagree or the only one is weak, so a miss is a warning."
                                 : NULL,
        rule->flags & NEEDS_XNACK
            ? "It holds only with XNACK on. Where the program leaves that open, a miss is a warning."
            : NULL,
        rule->flags & SETTLED_BY_RUN ? "`check` cannot know the addresses, so it warns. `run` settles it." : NULL,
        rule->flags & DESCRIBES_ONLY && rule->kind != KIND_WAITCNT && rule->kind != KIND_NEEDLESS
            ? "Only `run` finds it."
            : NULL,
        rule->note,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (remarks[i])
            printf("  %s\n", remarks[i]);
}

static void print_example(const Rule *rule) {
    g_auto(GStrv) lines = g_strsplit(rule->example, "\n", -1);
    printf("  at fault, on %s:\n", rule_example_target(rule));
    for (char **line = lines; *line; line++)
        if (**line)
            printf("      %s\n", *line);
}

void rule_explanation_print(const char *id, const Target *target) {
    const Rule *rule;
    FOR_EACH_RULE (rule, index) {
        if (!is_picked(rule, id, target))
            continue;
        if (rule_opens_at(index, target))
            printf("%s (%s)\n", rule->id, kind_names[rule->kind]);
        if (rule->first.text)
            printf("\n  %-12s %s\n  %-12s %s\n", "first:", rule->first.text, "then:", rule->then.text);
        else
            printf("\n  %-12s %s\n", "when:", rule->then.text);
        print_cells(rule, target);
        g_autofree char *names = sources_text(rule, true);
        if (*names)
            printf("  %-12s %s\n", "sources:", names);
        print_remarks(rule, target);
        if (rule->example)
            print_example(rule);
    }
}

static void print_table_head(const RuleTable *table, FamilySet columns) {
    printf("\n## %s\n\n%s\n\n| Rule | Case |", table->title, table->preface);
    FOR_EACH_BIT (family, columns)
        printf(" %s |", family_names[family] + strlen("gfx"));
    printf(" Sources | Notes |\n| --- | --- |");
    for (int column = 0; column < __builtin_popcount(columns); column++)
        printf(" --- |");
    puts(" --- | --- |");
}

static void print_table(const RuleTable *table) {
    FamilySet columns = 0;
    for (const Rule *rule = table->rows; rule < table->rows + table->count; rule++)
        for (Family family = 0; family < FAMILY_COUNT; family++)
            columns |= rule->cells[family] ? ONLY(family) : 0;
    print_table_head(table, columns);
    for (const Rule *rule = table->rows; rule < table->rows + table->count; rule++) {
        g_autofree char *sentence = sentence_of(rule), *marks = sources_text(rule, false);
        printf("| `%s` | %s |", rule->id, sentence);
        FOR_EACH_BIT (family, columns) {
            g_autofree char *cell = cell_text(rule, rule->cells[family]);
            printf(" %s |", cell);
        }
        printf(" %s | %s |\n", marks, rule->note ?: "");
    }
}

void rules_markdown_print(void) {
    puts("# Rules\n\n"
         "These are the rows that `check` and `run` apply. `gcnsim rules --markdown` writes this page from them, and\n"
         "`gcnsim rules ID` shows one rule with an example. [Checking](checking.md) says how they are applied.\n"
         "None was measured on a GPU for gcnsim: each rests on the sources that its row names.\n\n"
         "| Mark | Meaning |\n| --- | --- |\n"
         "| 6 to 950 | The [target's family](targets.md). 9 is gfx900 to gfx906. |\n"
         "| a number | The wait states needed between the two instructions. |\n"
         "| a/b/c/d | The same, after an MFMA of 2, 4, 8 and 16 passes. |\n"
         "| ? | Contested: the sources disagree, the only one is weak, or shipping kernels ignore it. A miss is a "
         "warning. |\n"
         "| - | The rule does not hold there. |");
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        printf("| %s | %s |\n", sources[i].mark, sources[i].name);
    for (const RuleTable *const *table = rule_tables; *table; table++)
        print_table(*table);
}

static cJSON *json_of(const Rule *rule, const Target *target) {
    cJSON *object = cJSON_CreateObject();
    const char *const texts[][2] = {{"id", rule->id},
                                    {"kind", kind_names[rule->kind]},
                                    {"producer", rule->first.text},
                                    {"consumer", rule->then.text},
                                    {"note", rule->note},
                                    {"example", rule->example},
                                    {"example_mcpu", rule->example ? rule_example_target(rule) : NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1])
            cJSON_AddStringToObject(object, texts[i][0], texts[i][1]);
    cJSON *names = cJSON_AddArrayToObject(object, "sources"), *cells = cJSON_AddObjectToObject(object, "targets");
    FOR_EACH_BIT (source, rule->sources)
        cJSON_AddItemToArray(names, cJSON_CreateString(sources[source].name));
    FOR_EACH_BIT (family, target ? ONLY(target->processor->family) : ALL_FAMILIES) {
        const Cell cell = target ? rule_cell(rule, target) : rule->cells[family];
        g_autofree char *text = cell_text(rule, cell);
        if (cell)
            cJSON_AddStringToObject(cells, family_names[family], text);
    }
    return object;
}

void rules_json_print(const char *id, const Target *target) {
    cJSON *document = cJSON_CreateObject(), *rows = cJSON_AddArrayToObject(document, "rules");
    const Rule *rule;
    FOR_EACH_RULE (rule, index)
        if (is_picked(rule, id, target))
            cJSON_AddItemToArray(rows, json_of(rule, target));
    char *text = cJSON_Print(document);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(document);
}
