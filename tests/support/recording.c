#include "tests/support/recording.h"

#include "sim/engine/run.h"
#include "tests/support/suite.h"
#include "traces/record/recorder.h"

Trace *record_trace(const char *path) {
    Diag diag;
    g_auto(Report) report = {0};
    g_autoptr(Launch) launch = launch_load(path, &(ReadOptions){0}, NULL, &diag);
    ck_assert_msg(launch, "%s", diag.text);
    g_autoptr(Recorder) recorder =
        recorder_create(launch, &(RecordOptions){scratch_path("recorded.trace"), .threads = 1}, &diag);
    ck_assert(run_launch(launch, &(RunOptions){.threads = 1, .observer = recorder_observer(recorder)}, &report, &diag));
    ck_assert(recorder_finish(recorder, &report, &(Filter){ALL_KINDS}, &diag));
    return trace_open(scratch_path("recorded.trace"), &diag);
}
