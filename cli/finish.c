/* How a command ends: its report, its errors and its exit status. */
#include <inttypes.h>
#include <stdio.h>

#include "base/files.h"
#include "base/intern.h"
#include "base/interrupt.h"
#include "cli/formats/formats.h"
#include "cli/options.h"
#include "cli/terminal.h"

static void print_error(const char *text) {
    fflush(stdout);
    fprintf(stderr, "%s%s\n", g_str_has_prefix(text, "error: ") ? "gcnsim: " : "", text);
}

ExitStatus fail_with(const Diag *diag) {
    print_error(diag->text);
    return EXIT_UNREADABLE;
}

ExitStatus fail_saying(Span at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Diag diag;
    diag_fail(&diag, at, "%s", cause);
    return fail_with(&diag);
}

/* Shards belong together only if they divide the same work. That is dealt by size, so the files' sizes count too. */
static Shard shard_of(const Options *options) {
    if (!options->sharded)
        return (Shard){0};
    g_autoptr(GString) work = g_string_new(options->command);
    for (char **file = options->files; *file; file++)
        g_string_append_printf(work, "\n%s %" PRIu64, *file, file_size(*file));
    for (char **rule = options->filter.ignored; rule && *rule; rule++)
        g_string_append_printf(work, "\n%s", *rule);
    g_string_append_printf(work, "\n%s %s %u %d %d %" PRIu64 " %" PRIu64, options->read.mcpu ?: "",
                           options->function ?: "", options->filter.kinds, options->needless,
                           options->filter.baseline != NULL, options->seed, options->count);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, work->str, -1);
    return (Shard){options->shard + 1, options->shard_count, intern(checksum), options->function};
}

/* Says on standard error why the report does not cover the whole input. False if it does. */
static bool explain_gaps(const Report *report, const Options *options) {
    const Skipped *unsupported = NULL, *unanalysed = NULL;
    for (size_t i = 0; i < report->skipped.count; i++) {
        const Skipped *skipped = &report->skipped.items[i];
        if (skipped->unreadable)
            print_error(skipped->reason);
        else if (skipped->unsupported_target)
            unsupported = unsupported ?: skipped;
        else
            unanalysed = unanalysed ?: skipped;
    }
    Diag diag;
    if (report->interrupted)
        diag_fail(&diag, (Span){0}, "interrupted, so the report is partial");
    else if (unanalysed)
        diag_fail(&diag, (Span){unanalysed->file}, "not analysed in full: %s", unanalysed->reason);
    else if (unsupported && report_is_vacuous(report) && !options->sharded)
        diag_fail(&diag, (Span){unsupported->file}, "nothing to analyse: %s", unsupported->reason);
    else
        return report_is_partial(report);
    print_error(diag.text);
    return true;
}

static bool nothing_was_readable(const Report *report) {
    for (size_t i = 0; i < report->skipped.count; i++)
        if (!report->skipped.items[i].unreadable)
            return false;
    return report_is_vacuous(report);
}

ExitStatus finish_filtered(Report *report, const Options *options) {
    report_settle(report);
    report->interrupted |= interrupt_requested();
    if (options->format == REPORT_JSON)
        json_report_print(report, shard_of(options));
    else if (options->format == REPORT_SARIF)
        sarif_report_print(report);
    else if (!nothing_was_readable(report))
        text_report_print(report, (TextStyle){.strict = options->strict, .colour = terminal_has_colour(stdout)});
    if (explain_gaps(report, options))
        return EXIT_UNREADABLE;
    return report_fails(report, options->strict) ? EXIT_FOUND : EXIT_CLEAN;
}

ExitStatus finish_with(Report *report, const Options *options) {
    report_filter(report, &options->filter);
    return finish_filtered(report, options);
}
