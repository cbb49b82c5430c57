#include "sim/fix/fix.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/commands.h"
#include "cli/formats/wording.h"
#include "sim/fix/patch.h"

static void append_change(GString *text, size_t count, const char *noun, const char *verb) {
    if (!count)
        return;
    append_count(g_string_append(text, text->len ? ", " : ""), count, noun);
    g_string_append_printf(text, " %s", verb);
}

static void print_totals(const char *path, const FixTotals *totals) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_change(text, totals->repaired, "finding", "repaired");
    append_change(text, totals->states_added, "wait state", "added");
    append_change(text, totals->states_removed, "wait state", "removed");
    append_change(text, totals->waits_added, "wait", "added");
    append_change(text, totals->waits_tightened, "wait", "tightened");
    append_change(text, totals->waits_loosened, "wait", "loosened");
    append_change(text, totals->waits_removed, "wait", "removed");
    fprintf(stderr, "%s: %s\n", path, text->len ? text->str : "nothing changed");
}

/* Standard output is then the result alone: the report that follows goes to standard error. */
static bool print_result(const void *data, size_t size, Diag *diag) {
    if (!file_write("-", data, size, diag))
        return false;
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return true;
}

static bool deliver(const Fix *fix, const char *path, const char *output, bool as_patch, Diag *diag) {
    if (as_patch && fix->manuscript.encoding)
        return diag_fail(diag, (Span){path}, "no tool applies a patch to UTF-16: use -o without --diff");
    g_autoptr(GBytes) bytes = revision_bytes(&fix->revision, &fix->manuscript);
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    if (output && !file_write(output, data, size, diag))
        return false;
    if (!as_patch)
        return output || print_result(data, size, diag);
    g_autofree char *patch = revision_patch(&fix->revision, &fix->manuscript, path);
    return print_result(patch, strlen(patch), diag);
}

static bool is_same_file(const char *path, const char *other) {
    g_autofree char *first = realpath(path, NULL);
    g_autofree char *second = other ? realpath(other, NULL) : NULL;
    return first && g_strcmp0(first, second) == 0;
}

ExitStatus command_fix(const Options *options) {
    Diag diag;
    const char *path = options->files[0];
    const char *output = g_strcmp0(options->output, "-") == 0 ? NULL : options->output;
    const FixOptions how = {&options->read,  &options->filter, options->function,
                            options->strict, options->trim,    options->threads};
    g_autoptr(GBytes) bytes = file_read(path, &diag);
    g_auto(Fix) fix = {0};
    if (!bytes || !fix_file(path, bytes, &how, &fix, &diag) || !deliver(&fix, path, output, options->diff, &diag))
        return fail_with(&diag);
    print_totals(path, &fix.totals);
    if (!is_same_file(path, output))
        fix_use_old_lines(&fix);
    return finish_filtered(&fix.remaining, options);
}
