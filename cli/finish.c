/* How a command ends: its report, its errors and its exit status. */
#include <stdio.h>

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

/* Shards belong together only if they divide the same work. */
static Shard shard_of(const Options *options) {
    if (!options->sharded)
        return (Shard){0};
    g_autofree char *files = g_strjoinv("\n", options->files);
    g_autofree char *ignored = g_strjoinv(",", options->filter.ignored ?: (char *[]){NULL});
    g_autofree char *work =
        g_strdup_printf("%s\n%s\n%s\n%s\n%s\n%u %d %d %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, options->command,
                        files, options->read.mcpu ?: "", options->function ?: "", ignored, options->filter.kinds,
                        options->needless, options->filter.baseline != NULL, options->seed, options->count);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, work, -1);
    return (Shard){options->shard + 1, options->shard_count, g_intern_string(checksum)};
}

static bool analysed_nothing(const Report *report) {
    return !report->functions && !report->instructions && !report->findings.count && !report->results.count;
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
    else if (unsupported && analysed_nothing(report) && !options->sharded)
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
    return report->skipped.count && analysed_nothing(report);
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
    const bool found = report_count(report, SEVERITY_ERROR) || report_wrong_buffers(report) ||
                       (options->strict && report_count(report, SEVERITY_WARNING));
    return found ? EXIT_FOUND : EXIT_CLEAN;
}

ExitStatus finish_with(Report *report, const Options *options) {
    report_filter(report, &options->filter);
    return finish_filtered(report, options);
}
