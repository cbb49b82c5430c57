#include "base/diag.h"

bool diag_fail(Diag *diag, Span at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (at.file && at.line)
        g_snprintf(diag->text, sizeof diag->text, "%s:%u: error: %s", at.file, at.line, cause);
    else if (at.file)
        g_snprintf(diag->text, sizeof diag->text, "%s: error: %s", at.file, cause);
    else
        g_snprintf(diag->text, sizeof diag->text, "error: %s", cause);
    return false;
}

bool diag_take(Diag *diag, Span at, GError *error) {
    diag_fail(diag, at, "%s", error->message);
    g_error_free(error);
    return false;
}
