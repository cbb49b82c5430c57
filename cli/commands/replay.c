#include <inttypes.h>
#include <stdio.h>

#include "base/interrupt.h"
#include "cli/commands.h"
#include "cli/replay/prompt.h"
#include "cli/replay/session.h"
#include "cli/terminal.h"

static bool explore(Survey *survey, const Replay *replay, const Trace *trace) {
    Progress progress;
    progress_start(&progress, "replaying", trace->issue_count);
    while (replay_position(replay) < trace->issue_count && !interrupt_requested())
        progress_advance(&progress, survey_advance(survey));
    progress_end(&progress);
    return !interrupt_requested();
}

static void print_summary(const Session *session) {
    const Trace *trace = session->trace;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s (%s, %s): ", trace->program->file, target_name(&trace->program->target), trace->machine);
    append_count(text, trace->waves.count, "wave");
    append_count(g_string_append(text, ", "), trace->cycles, "cycle");
    append_count(g_string_append(text, ", "), trace->findings.count, "finding");
    print_line(session, INK_PLAIN, "%s", text->str);
    if (trace->steered)
        print_line(session, INK_PLAIN, "This is the path that `check` found: branches follow it, and inputs are zero.");
    if (trace->stale)
        print_line(session, INK_PLAIN,
                   "Recorded with --stale: what came too early got the worst that the rule allows.");
    if (trace->partial)
        print_line(session, INK_PLAIN,
                   "Only chosen workgroups were recorded: what others wrote shows once it is read.");
    if (trace->findings_left_out)
        print_line(session, INK_PLAIN, "Findings that only the others had are left out: %" PRIu64 ".",
                   trace->findings_left_out);
}

static void warn_of_divergence(const Session *session, const char *path) {
    uint64_t cycle;
    fflush(stdout);
    if (replay_diverged(session->replay, &cycle))
        fprintf(stderr,
                "%s: warning: values may differ from the recorded run's from cycle %" PRIu64 " on: this gcnsim "
                "computes something differently, or workgroups raced in global memory\n",
                path, cycle);
}

/* False if a command failed that nobody was there to see. */
static bool converse(Session *session, Prompt *prompt) {
    g_autofree char *repeated = NULL;
    bool succeeded = true;
    for (char *line; !session->quits && (line = prompt_read(prompt)); g_free(line)) {
        const bool repeats = !*line && repeated;
        succeeded &= session_execute(session, repeats ? repeated : line);
        if (!repeats) {
            g_free(repeated);
            repeated = command_to_repeat(line);
        }
    }
    return (succeeded && !interrupt_requested()) || prompt_is_interactive(prompt);
}

static ExitStatus debug(Session *session, const Options *options) {
    const TraceIssue first = trace_issue_at(session->trace, 0);
    print_summary(session);
    warn_of_divergence(session, options->files[0]);
    session_go(session, (TraceSpot){first.wave, first.index});
    session_show(session);
    bool succeeded = true;
    for (char **command = options->commands; command && *command && !session->quits && !interrupt_requested();
         command++)
        succeeded &= session_execute(session, *command);
    if (options->batch || session->quits)
        return succeeded && !interrupt_requested() ? EXIT_CLEAN : EXIT_UNREADABLE;
    Prompt *prompt = prompt_open(&session->diag);
    if (!prompt)
        return fail_with(&session->diag);
    succeeded = converse(session, prompt) && (succeeded || prompt_is_interactive(prompt));
    prompt_close(prompt);
    return succeeded ? EXIT_CLEAN : EXIT_UNREADABLE;
}

ExitStatus command_replay(const Options *options) {
    Diag diag;
    const Span file = {options->files[0]};
    g_autoptr(Trace) trace = trace_open(file.file, &diag);
    g_autoptr(Replay) replay = trace ? replay_create(trace, &diag) : NULL;
    if (!replay)
        return fail_with(&diag);
    g_autoptr(Survey) survey = survey_create(replay);
    if (trace->issue_count == 0 || !explore(survey, replay, trace))
        return fail_saying(file, trace->issue_count ? "interrupted"
                                                    : "the run stopped before a recorded wave issued anything");
    Session session = {
        trace, replay, survey, {.colour = terminal_has_colour(stdout)}, .triggers = g_new(Trigger, MOST_TRIGGERS)};
    const ExitStatus status = debug(&session, options);
    do_delete(&session, &(Request){""});
    g_free(session.triggers);
    return status;
}
