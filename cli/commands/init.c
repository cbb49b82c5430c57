#include <string.h>

#include "base/files.h"
#include "cli/commands.h"
#include "sim/launch/template.h"

ExitStatus command_init(const Options *options) {
    Diag diag;
    const char *output = g_strcmp0(options->output, "-") == 0 ? NULL : options->output;
    /* A launch file is finished by hand, and Triton's metadata has the name that one would choose for it. */
    if (output && g_file_test(output, G_FILE_TEST_IS_REGULAR))
        return fail_saying((Span){output}, "it exists already; remove it or choose another name");
    g_autofree char *text = launch_template(options->files[0], &options->read, options->function, output, &diag);
    if (!text || !file_write(output ?: "-", text, strlen(text), &diag))
        return fail_with(&diag);
    return EXIT_CLEAN;
}
