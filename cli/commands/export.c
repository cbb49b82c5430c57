#include "base/files.h"
#include "cli/commands.h"
#include "traces/export/perfetto.h"

ExitStatus command_export(const Options *options) {
    Diag diag;
    const char *path = options->files[0];
    if (!options->output)
        return fail_saying((Span){0}, "export needs -o FILE, the JSON file to write");
    g_autoptr(Trace) trace = trace_open(path, &diag);
    const bool exported = trace && excerpt_require_wave(&options->excerpt, trace, path, &diag) &&
                          file_require_other(options->output, path, &diag) &&
                          perfetto_export(trace, &options->excerpt, options->output, &diag);
    return exported ? EXIT_CLEAN : fail_with(&diag);
}
