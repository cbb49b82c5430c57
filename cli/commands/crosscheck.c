#include "sim/crosscheck/crosscheck.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/judging.h"
#include "cli/terminal.h"
#include "isa/mir/mir.h"

typedef struct Survey {
    const Options *options;
    JudgeOptions judge;
    char **files;
    size_t file_count;
    Report *reports; /* one for each thread */
    Progress progress;
} Survey;

static bool is_launch_file(const char *file) {
    return g_ascii_strcasecmp(strrchr(file, '.') ?: "", ".json") == 0;
}

static bool is_ir(const char *file, const char *text) {
    return g_str_has_suffix(file, ".ll") || g_str_has_prefix(text, "define ") || strstr(text, "\ndefine ");
}

static void judge_text(const Survey *survey, const char *file, const char *text, bool is_ir, Report *report) {
    RunLines plan = crosscheck_plan(file, text, is_ir, survey->options->read.mcpu, report);
    for (size_t i = 0; i < plan.count && !interrupt_requested(); i++)
        crosscheck_subject(&(LlcSubject){file, text, is_ir, plan.items[i]}, &survey->judge, report);
    ARRAY_FREE(&plan);
}

static void judge_file(const Survey *survey, const char *file, Report *report) {
    Diag diag;
    g_autoptr(GBytes) bytes = file_read(file, &diag);
    g_autofree char *text = bytes ? text_from_bytes(bytes, file, &diag) : NULL;
    const bool is_mir = text && mir_recognize(text);
    if (is_mir || (text && is_ir(file, text))) {
        judge_text(survey, file, text, !is_mir, report);
        return;
    }
    if (bytes)
        diag_fail(&diag, (Span){file},
                  "not MIR with a `body:`, LLVM IR or a launch file (.json); `gcnsim check` reads other programs");
    report_unreadable(report, file, &diag);
}

static void survey_file(size_t index, unsigned thread, void *context) {
    Survey *survey = context;
    const Options *options = survey->options;
    const char *file = survey->files[index];
    if (!shard_takes(options, index) || interrupt_requested())
        return;
    if (is_launch_file(file))
        crosscheck_launch(file, &options->read, &survey->judge, MAX(options->threads / survey->file_count, 1),
                          &survey->reports[thread]);
    else
        judge_file(survey, file, &survey->reports[thread]);
    progress_advance(&survey->progress, 1);
}

static void survey_files(Survey *survey, Report *report) {
    const Options *options = survey->options;
    survey->reports = g_new0(Report, options->threads);
    progress_start(&survey->progress, "cross-checking", (survey->file_count - 1) / options->shard_count + 1);
    parallel_for(survey->file_count, options->threads, survey_file, survey);
    progress_end(&survey->progress);
    for (unsigned thread = 0; thread < options->threads; thread++)
        report_absorb(report, &survey->reports[thread]);
    g_free(survey->reports);
}

ExitStatus command_crosscheck(const Options *options) {
    Diag diag;
    g_auto(GStrv) files = files_within(options->files, (const char *[]){".mir", ".ll", NULL}, &diag);
    if (!files)
        return fail_with(&diag);
    Survey survey = {options, .files = files, .file_count = g_strv_length(files)};
    bool needs_llc = false;
    for (char **file = files; *file; file++)
        needs_llc |= !is_launch_file(*file);
    if (!judge_options_from(options, needs_llc, &survey.judge, &diag))
        return fail_with(&diag);
    g_auto(Report) report = {0};
    survey_files(&survey, &report);
    const bool saw_everything = !options->sharded && !interrupt_requested();
    if (saw_everything && !report_require_match(&report, options->function, &diag))
        return fail_with(&diag);
    return finish_filtered(&report, options);
}
