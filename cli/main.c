#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "cli/usage/usage.h"

enum { SECONDS_TO_END = 5 };

/* A second Ctrl-C ends the program at once. Only the terminal's counts, since `timeout` sends each signal twice. */
static void on_interrupt(G_GNUC_UNUSED int number, siginfo_t *origin, G_GNUC_UNUSED void *context) {
    if (interrupt_requested() && origin->si_code == SI_KERNEL)
        _exit(EXIT_UNREADABLE);
    interrupt_request();
}

/* `timeout`, a CI service or Slurm wants the job ended. That leaves no temporary file, unless it takes too long. */
static void on_termination(G_GNUC_UNUSED int number) {
    if (!interrupt_requested())
        alarm(SECONDS_TO_END);
    interrupt_request();
}

/* The write then fails, and is reported. Unlike SIG_IGN, a handler does not pass to the tools that we start. */
static void on_failed_write(G_GNUC_UNUSED int number) {}

static void catch_signals(const Command *command) {
    const struct sigaction failed_write = {.sa_handler = on_failed_write};
    sigaction(SIGPIPE, &failed_write, NULL);
    sigaction(SIGXFSZ, &failed_write, NULL);
    if (command->stops_early)
        sigaction(SIGINT, &(struct sigaction){.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    if (command->stops_early && !command->prompts)
        sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_termination, .sa_flags = SA_RESTART}, NULL);
}

/* By default the heap can shrink and grow again for each launch, which doubles the time of a thousand small ones. */
static void steady_heap(void) {
    enum { LEAST_MAPPED_BYTES = 4 << 20, MOST_SPARE_BYTES = 16 << 20 };
    mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE_BYTES);
}

static ExitStatus run_command(const char *name, char **arguments) {
    Diag diag;
    g_auto(Options) options = {0};
    const Command *command = command_find(name, &diag);
    if (!command || !options_parse(command, arguments, &options, &diag))
        return fail_with(&diag);
    catch_signals(command);
    steady_heap();
    if (options.version)
        puts("gcnsim " GCNSIM_VERSION);
    else if (options.help)
        print_command_help(command);
    else
        return command->run(&options);
    return EXIT_CLEAN;
}

static ExitStatus run_arguments(char **arguments) {
    if (!arguments[0]) {
        print_overview(stderr);
        return EXIT_UNREADABLE;
    }
    if (strcmp(arguments[0], "--help") == 0 || strcmp(arguments[0], "-h") == 0)
        return run_command("help", arguments + 1);
    if (strcmp(arguments[0], "--version") == 0)
        return run_command("help", arguments);
    if (arguments[0][0] != '-')
        return run_command(arguments[0], arguments + 1);
    return fail_saying((Span){0}, "a command must come before '%s'; see gcnsim --help", arguments[0]);
}

int main(int count, char **arguments) {
    const ExitStatus status = run_arguments(arguments + MIN(count, 1));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    return fail_saying((Span){0}, "cannot write to standard output: %s", g_strerror(errno));
}
