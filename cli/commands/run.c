#include "sim/engine/run.h"
#include "base/interrupt.h"
#include "cli/commands.h"
#include "sim/engine/needless_cost.h"
#include "sim/engine/profiler.h"
#include "traces/record/recorder.h"

static bool start_recording(const Options *options, const Launch *launch, Recorder **recorder, Diag *diag) {
    if (!options->trace)
        return !options->trace_workgroups || diag_fail(diag, (Span){0}, "--trace-workgroups needs --trace");
    const RecordOptions record = {options->trace, options->trace_workgroups, options->threads, options->stale};
    *recorder = recorder_create(launch, &record, diag);
    return *recorder;
}

ExitStatus command_run(const Options *options) {
    Diag diag;
    const char *path = options->files[0];
    g_autoptr(Launch) launch = launch_load(path, &options->read, options->function, &diag);
    g_auto(Report) report = {0};
    if (!launch) {
        report_unreadable(&report, path, &diag);
        return finish_filtered(&report, options);
    }
    g_autoptr(Recorder) recorder = NULL;
    if (!start_recording(options, launch, &recorder, &diag))
        return fail_with(&diag);
    const Observer *recording = recorder ? recorder_observer(recorder) : NULL;
    Profiler profiler;
    profiler_init(&profiler, &report, recording);
    const RunOptions run = {
        .machine = options->machine,
        .threads = options->threads,
        .max_cycles = options->max_cycles,
        .stale = options->stale,
        .observer = options->profile || options->needless ? &profiler.observer : recording,
    };
    if (!run_launch(launch, &run, &report, &diag))
        return fail_with(&diag);
    if (options->needless)
        needless_report_run(launch->program, options->threads, &report);
    if (!options->profile)
        report_drop_profiles(&report);
    /* Half-finished buffers are neither judged nor saved over earlier results. */
    if (!interrupt_requested() && !launch_finish(launch, options->threads, &report, &diag))
        report_unreadable(&report, path, &diag);
    if (!recorder)
        return finish_with(&report, options);
    const bool recorded = recorder_finish(recorder, &report, &options->filter, &diag);
    const ExitStatus status = finish_filtered(&report, options);
    return recorded ? status : fail_with(&diag);
}
