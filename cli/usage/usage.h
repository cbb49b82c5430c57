/* The commands and their options. Parsing, --help, the man page and shell completion all read these tables. */
#pragma once

#include <stdio.h>

#include "cli/options.h"

typedef struct OptionRow OptionRow;

/* Checks one value from the command line, which is interned, and stores it. */
typedef bool OptionTaker(const OptionRow *row, const char *value, Options *options, Diag *diag);

struct OptionRow {
    const char *name;
    const char *value; /* "FILE" and "DIR" complete as such; NULL for a flag */
    OptionTaker *take; /* NULL for a flag */
    size_t offset;     /* in Options */
    const char *help;
    char letter;
    const char *const *choices; /* or NULL */
};

typedef struct Example {
    const char *arguments, *purpose;
} Example;

enum { MAX_EXAMPLES = 4 };

typedef struct Command {
    const char *name;
    ExitStatus (*run)(const Options *options);
    const char *operands; /* "FILE" is one, "FILE..." one or more, "[ID]" at most one */
    const char *summary;
    const char *options; /* the names of rows in the option table, with spaces between */
    Example examples[MAX_EXAMPLES];
    bool stops_early; /* it asks interrupt_requested, so Ctrl-C need not kill it */
    bool prompts;     /* it goes on after Ctrl-C, so SIGTERM must kill it */
} Command;

/* Each ends in a row with no name. */
extern const Command command_table[];
extern const OptionRow option_table[];

#define FOR_EACH_COMMAND(command) for (const Command *command = command_table; command->name; command++)

#define PROGRAM_SUMMARY "a cycle-level simulator and hazard checker for AMD GCN and CDNA wavefronts"

/* NULL, naming the nearest, if there is none. */
const Command *command_find(const char *name, Diag *diag);

enum { MAX_COMMAND_OPTIONS = 32 };

typedef struct OptionList {
    const OptionRow *items[MAX_COMMAND_OPTIONS];
    size_t count;
} OptionList;

OptionList command_options(const Command *command);

/* `arguments` are those after the command's name. Whether or not it succeeds, options_clear must follow. */
bool options_parse(const Command *command, char **arguments, Options *options, Diag *diag);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Sets `index` to the place of `name` in `names`. If it is not there, fails and names the nearest. */
bool name_choose(const char *what, const char *name, const char *const *names, unsigned *index, Diag *diag);

void print_overview(FILE *stream);
void print_command_help(const Command *command);
void print_man_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);
