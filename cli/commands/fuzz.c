#include "sim/crosscheck/fuzz/fuzz.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/judging.h"
#include "cli/terminal.h"

#include <stdatomic.h>

enum { DEFAULT_COUNT = 20000 };

#define DEFAULT_FOLDER "gcnsim-fuzz"

typedef struct Campaign {
    const Options *options;
    Fuzzer *fuzzer;
    atomic_uint_fast64_t next_batch;
    Progress progress;
} Campaign;

/* Each thread takes batches until none is left, so that Ctrl-C ends a count that was never meant to be reached. */
static void work(G_GNUC_UNUSED size_t index, G_GNUC_UNUSED unsigned thread, void *context) {
    Campaign *campaign = context;
    const uint64_t count = fuzzer_batch_count(campaign->fuzzer);
    for (uint64_t batch; (batch = campaign->next_batch++) < count && !interrupt_requested();) {
        if (shard_takes(campaign->options, batch))
            fuzzer_run_batch(campaign->fuzzer, batch);
        progress_advance(&campaign->progress, 1);
    }
}

ExitStatus command_fuzz(const Options *options) {
    Diag diag;
    FuzzOptions fuzz = {.mcpu = options->read.mcpu,
                        .folder = options->output ?: DEFAULT_FOLDER,
                        .seed = options->seed,
                        .count = options->count ?: DEFAULT_COUNT,
                        .threads = options->threads};
    g_auto(GStrv) files = files_within(options->files, (const char *[]){".mir", NULL}, &diag);
    if (!files || !judge_options_from(options, true, &fuzz.judge, &diag))
        return fail_with(&diag);
    if (g_file_test(fuzz.folder, G_FILE_TEST_IS_REGULAR))
        return fail_saying((Span){fuzz.folder}, "this is a file, but fuzz writes its tests into a folder");
    g_auto(Report) report = {0};
    g_autoptr(Fuzzer) fuzzer = fuzzer_create(files, &fuzz, &report);
    if (fuzzer) {
        Campaign campaign = {options, fuzzer};
        progress_start(&campaign.progress, "fuzzing", fuzzer_batch_count(fuzzer));
        parallel_for(options->threads, options->threads, work, &campaign);
        progress_end(&campaign.progress);
        fuzzer_finish(fuzzer, &report);
    } else if (!interrupt_requested() && !report_is_partial(&report)) {
        return fail_saying((Span){0}, "the files have no instruction to start from%s%s",
                           report.skipped.count ? ": " : "",
                           report.skipped.count ? report.skipped.items[0].reason : "");
    }
    return finish_filtered(&report, options);
}
