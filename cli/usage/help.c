/* --help and the man page. */
#include <string.h>

#include "cli/usage/usage.h"

static const char *const status_meanings[] = {
    [EXIT_CLEAN] = "No error was found",
    [EXIT_FOUND] = "An error (with --strict, a warning too) or a wrong buffer",
    [EXIT_UNREADABLE] = "The input could not be read or simulated in full",
};

/* "-o, --output FILE". The caller frees it. */
static char *option_synopsis(const OptionRow *row) {
    const char letter[] = {'-', row->letter, ',', ' ', 0};
    return g_strconcat(row->letter ? letter : "", "--", row->name, row->value ? " " : NULL, row->value, NULL);
}

void print_overview(FILE *stream) {
    fputs("gcnsim is " PROGRAM_SUMMARY ".\n\nUsage: gcnsim COMMAND [OPTION...] FILE...\n\nCommands:\n", stream);
    FOR_EACH_COMMAND (command)
        fprintf(stream, "  %-11s %s\n", command->name, command->summary);
    fputs("\nExamples:\n", stream);
    FOR_EACH_COMMAND (command)
        fprintf(stream, "  gcnsim %s %s\n", command->name, command->examples[0].arguments);
    fputs("\nExit status:\n", stream);
    for (size_t status = 0; status < G_N_ELEMENTS(status_meanings); status++)
        fprintf(stream, "  %zu  %s\n", status, status_meanings[status]);
    fputs("\n`gcnsim COMMAND --help` lists a command's options. A FILE of - is standard input.\n", stream);
}

static size_t example_count(const Command *command) {
    size_t count = 0;
    while (count < MAX_EXAMPLES && command->examples[count].arguments)
        count++;
    return count;
}

void print_command_help(const Command *command) {
    printf("Usage: gcnsim %s [OPTION...] %s\n\n%s.\n\nOptions:\n", command->name, command->operands, command->summary);
    const OptionList rows = command_options(command);
    for (size_t i = 0; i < rows.count; i++) {
        g_autofree char *synopsis = option_synopsis(rows.items[i]);
        printf("  %-24s %s\n", synopsis, rows.items[i]->help);
    }
    printf("\nExamples:\n");
    for (size_t i = 0; i < example_count(command); i++)
        printf("  # %s\n  gcnsim %s %s\n", command->examples[i].purpose, command->name, command->examples[i].arguments);
}

/* A line of text, in which troff finds no request and leaves what is to be typed as it is. */
static void print_troff_line(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        const char *escape = *text == '-' ? "\\-" : *text == '\\' ? "\\e" : *text == '\'' ? "\\(aq" : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_man_entry(const char *term, const char *meaning) {
    puts(".TP\n.B");
    print_troff_line(term);
    print_troff_line(meaning);
}

static void print_man_command(const Command *command) {
    printf(".SS gcnsim %s [OPTION...] %s\n", command->name, command->operands);
    print_troff_line(command->summary);
    const OptionList rows = command_options(command);
    for (size_t i = 0; i < rows.count; i++) {
        g_autofree char *synopsis = option_synopsis(rows.items[i]);
        print_man_entry(synopsis, rows.items[i]->help);
    }
}

void print_man_page(void) {
    puts(".TH GCNSIM 1 \"\" \"gcnsim " GCNSIM_VERSION "\" \"User Commands\"\n"
         ".SH NAME\ngcnsim \\- " PROGRAM_SUMMARY "\n"
         ".SH SYNOPSIS\n.B gcnsim\n.I COMMAND\n.RI [ OPTION ...]\n.IR FILE ...\n"
         ".SH DESCRIPTION\n"
         "gcnsim reads assembly, code objects, host libraries with HIP code and MIR, for gfx6 to gfx950.\n"
         "Reports go to standard output, progress and errors to standard error.\n"
         "A FILE of \\- is standard input.\n"
         ".SH COMMANDS");
    FOR_EACH_COMMAND (command)
        print_man_command(command);
    puts(".SH EXIT STATUS");
    for (size_t status = 0; status < G_N_ELEMENTS(status_meanings); status++)
        print_man_entry((char[]){(char)('0' + status), 0}, status_meanings[status]);
    puts(".SH ENVIRONMENT");
    print_man_entry("NO_COLOR", "Turns colour off. Colour is used only on a terminal.");
    print_man_entry("ROCM_PATH", "Searched for LLVM's tools, as PATH is.");
    print_man_entry("GCNSIM_FONT", "The file of a monospaced font for view, in place of DejaVu Sans Mono.");
    print_man_entry("GCNSIM_VECTORS", "baseline or avx2, for narrower vector instructions than the host has.");
    puts(".SH EXAMPLES");
    FOR_EACH_COMMAND (command)
        for (size_t i = 0; i < example_count(command); i++) {
            g_autofree char *line = g_strdup_printf("gcnsim %s %s", command->name, command->examples[i].arguments);
            print_man_entry(line, command->examples[i].purpose);
        }
    puts(".SH SEE ALSO\nThe manual, in\n.IR share/doc/gcnsim .");
}
