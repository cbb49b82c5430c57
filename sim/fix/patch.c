/* The splices say what changed, so there is nothing to search for. To `patch`, only LF ends a line. */
#include "sim/fix/patch.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

/* Whole lines of one of the two texts. */
typedef struct Lines {
    const char *start, *end;
} Lines;

typedef struct Change {
    Lines old, new;
} Change;

typedef ARRAY(Change) ChangeList;

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static const char *line_after(const char *at) {
    const char *end = strchrnul(at, '\n');
    return end + (*end == '\n');
}

static size_t count_lines(const char *start, const char *end) {
    size_t count = 0;
    for (; start < end; start = line_after(start))
        count++;
    return count;
}

/* Widens each splice to whole lines, and joins those that then touch. */
static ChangeList find_changes(const char *old, const Revision *revision) {
    const char *new = revision->text->str;
    ChangeList changes = {0};
    ptrdiff_t growth = 0;
    for (size_t i = 0; i < revision->splices.count; i++) {
        const Splice *splice = &revision->splices.items[i];
        const char *from = old + splice->offset, *to = from + splice->removed;
        if (!changes.count || from > changes.items[changes.count - 1].old.end) {
            const char *start = line_start(old, from);
            *ARRAY_PUSH(&changes) = (Change){{start, start}, {new + (start - old) + growth}};
        }
        Change *change = &changes.items[changes.count - 1];
        growth += (ptrdiff_t)splice->added - (ptrdiff_t)splice->removed;
        const char *new_to = new + (to - old) + growth;
        const bool ends_lines = (to == old || to[-1] == '\n') && (new_to == new || new_to[-1] == '\n');
        if (to >= change->old.end)
            change->old.end = ends_lines ? to : line_after(to);
        change->new.end = new + (change->old.end - old) + growth;
    }
    return changes;
}

static size_t append_lines(GString *out, char sign, Lines lines) {
    size_t count = 0;
    for (const char *line = lines.start, *next; line < lines.end; line = next, count++) {
        next = line_after(line);
        g_string_append_len(g_string_append_c(out, sign), line, next - line);
        if (next[-1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
    return count;
}

typedef struct Writer {
    GString *out;
    const char *old;
    const char *reached;         /* in the old text, by the hunks so far */
    size_t old_lines, new_lines; /* up to there */
} Writer;

static void append_hunk(Writer *writer, const Change *first, const Change *last) {
    Lines span = {first->old.start, last->old.end};
    for (int i = 0; i < CONTEXT_LINES; i++) {
        span.start = line_start(writer->old, span.start - (span.start > writer->old));
        span.end = line_after(span.end);
    }
    g_autoptr(GString) body = g_string_new(NULL);
    size_t kept = 0, removed = 0, added = 0;
    const char *at = span.start;
    for (const Change *change = first; change <= last; at = change++->old.end) {
        kept += append_lines(body, ' ', (Lines){at, change->old.start});
        removed += append_lines(body, '-', change->old);
        added += append_lines(body, '+', change->new);
    }
    kept += append_lines(body, ' ', (Lines){at, span.end});
    const size_t skipped = count_lines(writer->reached, span.start);
    g_string_append_printf(writer->out, "@@ -%zu,%zu +%zu,%zu @@\n%s", writer->old_lines + skipped + 1, kept + removed,
                           writer->new_lines + skipped + 1, kept + added, body->str);
    writer->reached = span.end;
    writer->old_lines += skipped + kept + removed;
    writer->new_lines += skipped + kept + added;
}

/* From the current folder if the file is under it, else from the root. Neither tool takes "..", nor git "./". */
static char *patched_name(const char *path) {
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *whole = g_canonicalize_filename(path, folder);
    const size_t length = strlen(folder);
    const bool is_inside = g_str_has_prefix(whole, folder) && whole[length] == '/';
    return g_strdup(whole + 1 + (is_inside ? length : 0));
}

/* As git writes it: odd characters quoted, and a tab to show where a name with spaces ends. */
static void append_header(GString *out, const char *lead, const char *side, const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *quote = strcmp(escaped, name) == 0 ? "" : "\"";
    g_string_append_printf(out, "%s %s%s/%s%s%s\n", lead, quote, side, escaped, quote, strchr(name, ' ') ? "\t" : "");
}

char *revision_patch(const Revision *revision, const Manuscript *manuscript, const char *path) {
    Writer writer = {g_string_new(NULL), manuscript->text, manuscript->text};
    ChangeList changes = find_changes(manuscript->text, revision);
    if (changes.count) {
        g_autofree char *name = patched_name(path);
        append_header(writer.out, "---", "a", name);
        append_header(writer.out, "+++", "b", name);
    }
    for (size_t first = 0, last = 0; first < changes.count; first = ++last) {
        while (last + 1 < changes.count &&
               count_lines(changes.items[last].old.end, changes.items[last + 1].old.start) <= 2 * CONTEXT_LINES)
            last++;
        append_hunk(&writer, &changes.items[first], &changes.items[last]);
    }
    ARRAY_FREE(&changes);
    return g_string_free(writer.out, FALSE);
}
