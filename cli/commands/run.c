#include "sim/engine/run.h"
#include "base/interrupt.h"
#include "cli/commands.h"
#include "sim/engine/profiler.h"

ExitStatus command_run(const Options *options) {
    Diag diag;
    const char *path = options->files[0];
    g_autoptr(Launch) launch = launch_load(path, &options->read, options->function, &diag);
    if (!launch)
        return fail_with(&diag);
    g_auto(Report) report = {0};
    Profiler profiler;
    profiler_init(&profiler, &report, NULL);
    const RunOptions run = {
        .machine = options->machine,
        .threads = options->threads,
        .max_cycles = options->max_cycles,
        .observer = options->profile ? &profiler.observer : NULL,
    };
    if (!run_launch(launch, &run, &report, &diag))
        return fail_with(&diag);
    /* Half-finished buffers are neither judged nor saved over earlier results. */
    if (!interrupt_requested() && !launch_finish(launch, &report, &diag))
        report_unreadable(&report, path, &diag);
    return finish_with(&report, options);
}
