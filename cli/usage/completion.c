/* Completion scripts for bash and zsh. */
#include <string.h>

#include "cli/usage/usage.h"

/* The words that an option's value is one of, with spaces between. NULL if it is free. The caller frees it. */
static char *choices_of(const OptionRow *row) {
    if (strcmp(row->name, "mcpu") != 0)
        return row->choices ? g_strjoinv(" ", (char **)row->choices) : NULL;
    size_t count;
    const Processor *processors = processor_list(&count);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(names, i ? " %s" : "%s", processors[i].name);
    return g_string_free(names, FALSE);
}

static void print_bash_values(void) {
    puts("    case $3 in");
    for (const OptionRow *row = option_table; row->name; row++) {
        g_autofree char *choices = choices_of(row);
        if (choices)
            printf("        --%s) words='%s' ;;\n", row->name, choices);
    }
    puts("    esac");
}

void print_bash_completion(void) {
    puts("_gcnsim() {\n    local words=\n    [[ $2 == -* ]] && case ${COMP_WORDS[1]} in");
    FOR_EACH_COMMAND (command) {
        printf("        %s) words='", command->name);
        const OptionList rows = command_options(command);
        for (size_t i = 0; i < rows.count; i++)
            printf(i ? " --%s" : "--%s", rows.items[i]->name);
        puts("' ;;");
    }
    puts("    esac");
    print_bash_values();
    fputs("    ((COMP_CWORD == 1)) && words='", stdout);
    FOR_EACH_COMMAND (command)
        printf("%s ", command->name);
    puts("--help --version'\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _gcnsim gcnsim");
}

static void print_zsh_word(const char *word) {
    g_autofree char *quoted = g_shell_quote(word);
    printf(" \\\n    %s", quoted);
}

static void print_zsh_option(const OptionRow *row) {
    g_autofree char *choices = choices_of(row);
    g_autoptr(GString) spec = g_string_new(NULL);
    g_string_printf(spec, "*--%s%s[%s]", row->name, row->value ? "=" : "", row->help);
    if (choices)
        g_string_append_printf(spec, ":%s:(%s)", row->value, choices);
    else if (row->value && strcmp(row->value, "DIR") == 0)
        g_string_append(spec, ":folder:_files -/");
    else if (row->value)
        g_string_append_printf(spec, ":%s:%s", row->value, strcmp(row->value, "FILE") == 0 ? "_files" : " ");
    print_zsh_word(spec->str);
}

void print_zsh_completion(void) {
    fputs("#compdef gcnsim\nif ((CURRENT == 2)); then\n  local -a known\n  set -A known", stdout);
    FOR_EACH_COMMAND (command) {
        g_autofree char *entry = g_strconcat(command->name, ":", command->summary, NULL);
        print_zsh_word(entry);
    }
    puts("\n  _describe command known\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in");
    FOR_EACH_COMMAND (command) {
        printf("  %s) _arguments", command->name);
        const OptionList rows = command_options(command);
        for (size_t i = 0; i < rows.count; i++)
            print_zsh_option(rows.items[i]);
        print_zsh_word("*:file:_files");
        puts(" ;;");
    }
    puts("esac");
}
