/* The library's calls that load, check and run. */
#include "api/public_report.h"
#include "base/intern.h"
#include "sim/check/check.h"
#include "sim/engine/needless_cost.h"
#include "sim/engine/profiler.h"
#include "sim/engine/run.h"
#include "sim/launch/entry.h"

/* The caller's options, in the forms that the core takes. The strings are interned and the lists owned. */
typedef struct Settings {
    ReadOptions read;
    CheckOptions check;
    RunOptions run;
} Settings;

struct GcnsimCode {
    char *name;
    Settings settings;
    Input *input;
};

static Settings settings_of(const GcnsimOptions *given) {
    const GcnsimOptions options = given ? *given : (GcnsimOptions){0};
    return (Settings){
        .read = {.mcpu = intern(options.mcpu),
                 .llvm = intern(options.llvm),
                 .include_folders = g_strdupv((char **)options.include_folders),
                 .symbols = g_strdupv((char **)options.symbols)},
        .check = {.function = intern(options.function), .needless = options.needless, .threads = options.threads},
        .run = {.machine = intern(options.machine), .threads = options.threads, .max_cycles = options.max_cycles},
    };
}

static void settings_clear(Settings *settings) {
    g_strfreev(settings->read.include_folders);
    g_strfreev(settings->read.symbols);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)

static void *fail(const Diag *diag, GcnsimError *error) {
    if (error)
        g_strlcpy(error->text, diag->text, sizeof error->text);
    return NULL;
}

/* From `bytes`, or from the file called `name` if that is NULL. */
static GcnsimCode *load(const char *name, GBytes *bytes, const GcnsimOptions *options, GcnsimError *error) {
    Diag diag;
    GcnsimCode *code = g_new(GcnsimCode, 1);
    *code = (GcnsimCode){g_strdup(name), settings_of(options)};
    const ReadOptions *read = &code->settings.read;
    code->input = bytes ? input_from_bytes(name, bytes, read, &diag) : input_open(name, read, &diag);
    if (code->input)
        return code;
    gcnsim_code_free(code);
    return fail(&diag, error);
}

GcnsimCode *gcnsim_load_file(const char *path, const GcnsimOptions *options, GcnsimError *error) {
    return load(path, NULL, options, error);
}

GcnsimCode *gcnsim_load_memory(const char *name, const void *bytes, size_t size, const GcnsimOptions *options,
                               GcnsimError *error) {
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    return load(name, copy, options, error);
}

void gcnsim_code_free(GcnsimCode *code) {
    if (!code)
        return;
    input_close(code->input);
    settings_clear(&code->settings);
    g_free(code->name);
    g_free(code);
}

GcnsimReport *gcnsim_check(const GcnsimCode *code, GcnsimError *error) {
    Diag diag;
    g_auto(Report) report = {0};
    for (size_t i = 0; i < input_count(code->input); i++) {
        g_autoptr(Program) program = input_read(code->input, i, &diag);
        if (!program)
            return fail(&diag, error);
        check_program(program, &code->settings.check, &report);
    }
    report_unsupported(&report, code->name, input_unsupported(code->input));
    return report_require_match(&report, code->settings.check.function, &diag) ? public_report_new(&report)
                                                                               : fail(&diag, error);
}

/* A NULL launch is a failure that `diag` already describes. */
static GcnsimReport *run(Launch *launch, const Settings *settings, Diag *diag, GcnsimError *error) {
    g_auto(Report) report = {0};
    Profiler profiler;
    profiler_init(&profiler, &report, NULL);
    RunOptions options = settings->run;
    options.observer = settings->check.needless ? &profiler.observer : NULL;
    if (!launch || !run_launch(launch, &options, &report, diag) ||
        !launch_finish(launch, options.threads, &report, diag))
        return fail(diag, error);
    if (settings->check.needless)
        needless_report_run(launch->program, options.threads, &report);
    return public_report_new(&report);
}

GcnsimReport *gcnsim_run(const GcnsimCode *code, GcnsimError *error) {
    Diag diag;
    const Span at = {code->name};
    const char *function = code->settings.check.function;
    g_autoptr(Program) program = entry_find_program(code->input, function, at, &diag);
    const Function *entry = program ? entry_find(program, function, at, &diag) : NULL;
    g_autoptr(Launch) launch = entry ? launch_bare(program, entry, &diag) : NULL;
    return run(launch, &code->settings, &diag, error);
}

GcnsimReport *gcnsim_run_launch(const char *path, const GcnsimOptions *options, GcnsimError *error) {
    Diag diag;
    g_auto(Settings) settings = settings_of(options);
    g_autoptr(Launch) launch = launch_load(path, &settings.read, settings.check.function, &diag);
    return run(launch, &settings, &diag, error);
}
