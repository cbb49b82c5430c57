#include "cli/replay/prompt.h"

#include <dlfcn.h>
#include <editline/readline.h>
#include <locale.h>
#include <unistd.h>

#include "base/interrupt.h"

enum { HISTORY_LINES = 1000 };

#define EDITOR_FUNCTIONS(X) X(readline) X(add_history) X(read_history) X(write_history) X(stifle_history)

struct Prompt {
    char *history_path; /* NULL unless it is interactive */
#define DECLARE(name) __typeof__(name) *name;
    EDITOR_FUNCTIONS(DECLARE)
};

Prompt *prompt_open(Diag *diag) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return g_new0(Prompt, 1);
    void *library = dlopen(LIBEDIT, RTLD_NOW);
    if (!library) {
        diag_fail(diag, (Span){0}, "the prompt needs libedit: %s", dlerror());
        return NULL;
    }
    Prompt *prompt = g_new0(Prompt, 1);
#define LOAD(name) prompt->name = dlsym(library, #name);
    EDITOR_FUNCTIONS(LOAD)
    setlocale(LC_CTYPE, "");
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "gcnsim", NULL);
    g_mkdir_with_parents(folder, 0700);
    prompt->history_path = g_build_filename(folder, "history", NULL);
    prompt->stifle_history(HISTORY_LINES);
    prompt->read_history(prompt->history_path);
    return prompt;
}

void prompt_close(Prompt *prompt) {
    if (prompt->history_path)
        prompt->write_history(prompt->history_path);
    g_free(prompt->history_path);
    g_free(prompt);
}

bool prompt_is_interactive(const Prompt *prompt) {
    return prompt->history_path;
}

static char *read_plainly(void) {
    char *line = NULL;
    if (interrupt_requested() || ferror(stdout) || getline(&line, &(size_t){0}, stdin) < 0)
        g_clear_pointer(&line, g_free);
    return line;
}

char *prompt_read(Prompt *prompt) {
    fflush(stdout);
    if (!prompt_is_interactive(prompt))
        return read_plainly();
    interrupt_forget();
    char *line = prompt->readline("(gcnsim) ");
    if (line && *line)
        prompt->add_history(line);
    if (!line)
        putchar('\n');
    return line ?: interrupt_requested() ? g_strdup("#") : NULL; /* Ctrl-C drops the line, and Ctrl-D ends */
}
