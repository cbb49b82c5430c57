#include <string.h>

#include "cli/commands.h"
#include "cli/usage/usage.h"

static const struct {
    const char *name;
    void (*print)(void);
} topics[] = {{"man", print_man_page}, {"bash", print_bash_completion}, {"zsh", print_zsh_completion}};

ExitStatus command_help(const Options *options) {
    const char *topic = options->files[0];
    if (!topic) {
        print_overview(stdout);
        return EXIT_CLEAN;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        if (strcmp(topic, topics[i].name) == 0) {
            topics[i].print();
            return EXIT_CLEAN;
        }
    Diag diag;
    const Command *command = command_find(topic, &diag);
    if (!command)
        return fail_with(&diag);
    print_command_help(command);
    return EXIT_CLEAN;
}
