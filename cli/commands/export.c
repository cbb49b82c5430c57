#include <stdio.h>

#include "base/files.h"
#include "cli/commands.h"
#include "traces/export/perfetto.h"

/* Perfetto's manual gives 2 GB as a browser's usual limit, and importing alone takes nearly twice the file's size. */
enum { BYTES_FOR_BROWSER = 500 * 1000 * 1000 };

ExitStatus command_export(const Options *options) {
    Diag diag;
    const char *path = options->files[0];
    if (!options->output)
        return fail_saying((Span){0}, "export needs -o FILE, the JSON file to write");
    g_autoptr(Trace) trace = trace_open(path, &diag);
    uint64_t size = 0;
    const bool exported = trace && excerpt_require_wave(&options->excerpt, trace, path, &diag) &&
                          file_require_other(options->output, path, &diag) &&
                          perfetto_export(trace, &options->excerpt, options->output, &size, &diag);
    if (!exported)
        return fail_with(&diag);
    if (size > BYTES_FOR_BROWSER) {
        g_autofree char *amount = g_format_size(size);
        fprintf(stderr,
                "%s: note: %s may be more than Perfetto can open in a browser; --waves and --cycles export a part\n",
                options->output, amount);
    }
    return EXIT_CLEAN;
}
