#include <string.h>

#include "base/intern.h"
#include "base/nearest.h"
#include "cli/usage/usage.h"

const Command *command_find(const char *name, Diag *diag) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    FOR_EACH_COMMAND (command)
        g_strv_builder_add(builder, command->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR) && !g_strv_contains((const char *const *)names, name)) {
        diag_fail(diag, (Span){0}, "a command must come before the file, as in: gcnsim check %s", name);
        return NULL;
    }
    unsigned index;
    return name_choose("command", name, (const char *const *)names, &index, diag) ? &command_table[index] : NULL;
}

static const OptionRow *option_named(const char *name) {
    for (const OptionRow *row = option_table; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

OptionList command_options(const Command *command) {
    OptionList list = {0};
    g_autofree char *all = g_strconcat(command->options, " help version", NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);
    for (char **name = names; *name; name++) {
        if (!**name)
            continue;
        g_assert(option_named(*name) && list.count < MAX_COMMAND_OPTIONS);
        list.items[list.count++] = option_named(*name);
    }
    return list;
}

static bool fail_with_unknown(const Command *command, const OptionList *rows, const char *argument, const char *name,
                              Diag *diag) {
    if (option_named(name))
        return diag_fail(diag, (Span){0}, "%s does not take --%s; see gcnsim %s --help", command->name, name,
                         command->name);
    const char *names[MAX_COMMAND_OPTIONS + 1] = {0};
    for (size_t i = 0; i < rows->count; i++)
        names[i] = rows->items[i]->name;
    return diag_fail(diag, (Span){0}, "unknown option '%s'; the nearest is '--%s'", argument,
                     nearest_name(name, names));
}

/* The option that an argument starts, and the value attached to it, if any. Besides GNU's spellings it takes those of
 * gdb, LLVM and compilers: -ex, -mcpu=gfx906, -Ifolder. */
static const OptionRow *option_in(const Command *command, const OptionList *rows, const char *argument,
                                  const char **attached, Diag *diag) {
    const char *start = argument + (argument[1] == '-' ? 2 : 1), *equals = strchr(start, '=');
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    const OptionRow *named = option_named(name);
    for (size_t i = 0; i < rows->count; i++) {
        const OptionRow *row = rows->items[i];
        const bool by_letter = !named && row->letter == argument[1] && (row->take || !argument[2]);
        if (row == named || by_letter) {
            *attached = by_letter ? (argument[2] ? argument + 2 : NULL) : (equals ? equals + 1 : NULL);
            return row;
        }
    }
    fail_with_unknown(command, rows, argument, name, diag);
    return NULL;
}

/* Rewrites each option as --name or --name=value, the forms that GOption reads. NULL on failure. */
static char **spell_out(const Command *command, const OptionList *rows, char **arguments, Diag *diag) {
    g_autoptr(GStrvBuilder) spelt = g_strv_builder_new();
    g_strv_builder_add(spelt, command->name);
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (arguments[0][0] != '-' || !arguments[0][1]) {
            g_strv_builder_add(spelt, *arguments);
            continue;
        }
        const char *value = NULL;
        const OptionRow *row = option_in(command, rows, *arguments, &value, diag);
        if (!row)
            return NULL;
        if (row->take && !value)
            value = *++arguments;
        if (!row->take != !value) {
            diag_fail(diag, (Span){0}, "--%s takes %s", row->name, row->take ? row->value : "no value");
            return NULL;
        }
        g_autofree char *option = g_strconcat("--", row->name, value ? "=" : NULL, value, NULL);
        g_strv_builder_add(spelt, option);
    }
    g_strv_builder_addv(spelt, (const char **)arguments);
    return g_strv_builder_end(spelt);
}

/* Sets the flags and the operands, and leaves each other option's values in `given`. They are all read as file names,
 * which GOption does not recode. */
static bool gather(const OptionList *rows, char ***arguments, char **given[], Options *options, Diag *diag) {
    GOptionEntry entries[MAX_COMMAND_OPTIONS + 2] = {
        {G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &options->files}};
    for (size_t i = 0; i < rows->count; i++) {
        const OptionRow *row = rows->items[i];
        entries[i + 1] = (GOptionEntry){
            row->name,
            .arg = row->take ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
            .arg_data = row->take ? (void *)&given[i] : G_STRUCT_MEMBER_P(options, row->offset),
        };
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    return g_option_context_parse_strv(context, arguments, &error) || diag_take(diag, (Span){0}, error);
}

static bool check_operands(const Command *command, const Options *options, Diag *diag) {
    const size_t count = g_strv_length(options->files);
    if (count == 0 && command->operands[0] != '[')
        return diag_fail(diag, (Span){0}, "%s needs %s; see gcnsim %s --help", command->name, command->operands,
                         command->name);
    if (count > 1 && !strstr(command->operands, "..."))
        return diag_fail(diag, (Span){0}, "%s takes one %s, and '%s' is a second", command->name, command->operands,
                         options->files[1]);
    return true;
}

bool options_parse(const Command *command, char **arguments, Options *options, Diag *diag) {
    *options = (Options){.command = command->name, .shard_count = 1};
    const OptionList rows = command_options(command);
    g_auto(GStrv) spelt = spell_out(command, &rows, arguments, diag);
    char **given[MAX_COMMAND_OPTIONS] = {0};
    bool ok = spelt && gather(&rows, &spelt, given, options, diag);
    for (size_t i = 0; i < rows.count; i++) {
        for (char **value = given[i]; ok && value && *value; value++)
            ok = rows.items[i]->take(rows.items[i], intern(*value), options, diag);
        g_strfreev(given[i]);
    }
    options->files = options->files ?: g_new0(char *, 1);
    options->filter.kinds = options->filter.kinds ?: ALL_KINDS;
    options->threads = options->threads ?: g_get_num_processors();
    return ok && (options->help || options->version || check_operands(command, options, diag));
}
