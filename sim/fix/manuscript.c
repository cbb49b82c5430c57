#include "sim/fix/manuscript.h"

#include <string.h>

#include "isa/readers/assembly/statement.h"

#define NUMBER "(?:0x[0-9a-f]+|[0-9]+)"
#define COUNT "(?:vm|exp|lgkm)cnt(?:_sat)?[ \\t]*\\([ \\t]*" NUMBER "[ \\t]*\\)"
#define COMMENT_OR_END "[ \\t]*(?:$|;|//|/\\*)"
#define PLAIN_OPERANDS                                                                                                 \
    "^s_(?:nop|waitcnt|waitcnt_soft)[ \\t]+(" NUMBER "|" COUNT "(?:[ \\t&,]*" COUNT ")*)"                              \
    "(?=" COMMENT_OR_END "|, debug-location ![0-9]+" COMMENT_OR_END ")"

static const char byte_order_mark[] = "\xef\xbb\xbf";

static void decode(Manuscript *manuscript, GBytes *bytes) {
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size >= 2 && memcmp(data, "\xff\xfe", 2) == 0)
        manuscript->encoding = "UTF-16LE";
    else if (size >= 2 && memcmp(data, "\xfe\xff", 2) == 0)
        manuscript->encoding = "UTF-16BE";
    manuscript->text = manuscript->encoding
                           ? g_convert(data, (gssize)size, "UTF-8", manuscript->encoding, NULL, NULL, NULL)
                           : g_strndup(data, size);
}

static void find_lines(Manuscript *manuscript) {
    const char *text = manuscript->text;
    const char *cursor = text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0);
    g_autoptr(GString) buffer = g_string_new(NULL);
    bool in_comment = false;
    for (uint32_t start = cursor - text; next_line(&cursor, buffer); start = cursor - text) {
        const bool starts_in_comment = in_comment;
        const Statement statement = statement_parse(buffer->str, &in_comment);
        in_comment &= manuscript->kind != PROGRAM_MIR;
        const char *word = manuscript->kind == PROGRAM_MIR ? skip_blanks(buffer->str) : statement.start;
        *ARRAY_PUSH(&manuscript->lines) = (ManuscriptLine){start, start + (word - buffer->str), start + buffer->len,
                                                           cursor - text, starts_in_comment};
    }
}

void manuscript_open(Manuscript *manuscript, GBytes *bytes, const Program *program) {
    *manuscript = (Manuscript){
        .target = program->target,
        .kind = program->kind,
        .plain_operands = g_regex_new(PLAIN_OPERANDS, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL),
    };
    decode(manuscript, bytes);
    find_lines(manuscript);
}

void manuscript_clear(Manuscript *manuscript) {
    g_free(manuscript->text);
    ARRAY_FREE(&manuscript->lines);
    g_clear_pointer(&manuscript->plain_operands, g_regex_unref);
}

typedef struct Extent {
    size_t start, end;
} Extent;

/* Empty unless the line can be rewritten. */
static Extent find_operands(const Manuscript *manuscript, const ManuscriptLine *line) {
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0, end = 0;
    if (g_regex_match_full(manuscript->plain_operands, manuscript->text + line->word, line->end - line->word, 0, 0,
                           &match, NULL))
        g_match_info_fetch_pos(match, 1, &start, &end);
    return (Extent){line->word + start, line->word + end};
}

bool manuscript_can_rewrite(const Manuscript *manuscript, uint32_t line) {
    const Extent operands = find_operands(manuscript, &manuscript->lines.items[line - 1]);
    return operands.start < operands.end;
}

typedef struct Reviser {
    const Manuscript *manuscript;
    Revision *revision;
    size_t copied; /* how much of the old text has been dealt with */
} Reviser;

static void splice(Reviser *reviser, Extent old, const char *text) {
    Revision *revision = reviser->revision;
    g_string_append_len(revision->text, reviser->manuscript->text + reviser->copied,
                        (gssize)(old.start - reviser->copied));
    g_string_append(revision->text, text);
    *ARRAY_PUSH(&revision->splices) = (Splice){old.start, old.end - old.start, strlen(text)};
    reviser->copied = old.end;
}

static void append_instruction(GString *out, const Manuscript *manuscript, const Edit *edit) {
    padding_print(out, manuscript->kind, &manuscript->target, edit->opcode, edit->immediate);
}

/* Blanks as wide as what stands before the mnemonic. */
static void append_indent(GString *out, const Manuscript *manuscript, const ManuscriptLine *line) {
    for (uint32_t at = line->start; at < line->word; at++)
        g_string_append_c(out, manuscript->text[at] == '\t' ? '\t' : ' ');
}

/* The line's own ending. The last line may have none, and then it is that of the line before. */
static void append_ending(GString *out, const Manuscript *manuscript, const ManuscriptLine *line) {
    line -= line->end == line->next && line > manuscript->lines.items;
    if (line->end == line->next)
        g_string_append_c(out, '\n');
    else
        g_string_append_len(out, manuscript->text + line->end, line->next - line->end);
}

static bool is_blank(const Manuscript *manuscript, Extent extent) {
    return skip_blanks(manuscript->text + extent.start) >= manuscript->text + extent.end;
}

static void insert(Reviser *reviser, const ManuscriptLine *line, const Edit *edit) {
    const Manuscript *manuscript = reviser->manuscript;
    const bool splits_line = line->starts_in_comment || (edit->kind == EDIT_INSERT_AT_TARGET &&
                                                         !is_blank(manuscript, (Extent){line->start, line->word}));
    g_autoptr(GString) text = g_string_new(NULL);
    if (!splits_line)
        append_indent(text, manuscript, line);
    append_instruction(text, manuscript, edit);
    append_ending(text, manuscript, line);
    if (splits_line)
        append_indent(text, manuscript, line);
    const size_t offset = splits_line ? line->word : line->start;
    splice(reviser, (Extent){offset, offset}, text->str);
}

static void rewrite(Reviser *reviser, const ManuscriptLine *line, const Edit *edit) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_instruction(text, reviser->manuscript, edit);
    const Extent operands = find_operands(reviser->manuscript, line);
    if (edit->kind == EDIT_REPLACE)
        splice(reviser, (Extent){line->word, operands.end}, text->str);
    else
        splice(reviser, operands, strchr(text->str, ' ') + 1);
}

/* A label or comment keeps the line alive. Returns whether it does. */
static bool remove_instruction(Reviser *reviser, const ManuscriptLine *line) {
    const Manuscript *manuscript = reviser->manuscript;
    const char *text = manuscript->text;
    size_t start = line->word, end = find_operands(manuscript, line).end;
    if (text[end] == ',') /* MIR's debug location */
        end += strcspn(text + end, ";\r\n");
    end = skip_blanks(text + end) - text;
    while (end == line->end && start > line->start && is_blank(manuscript, (Extent){start - 1, start}))
        start--;
    const bool survives = start > line->start || end < line->end;
    splice(reviser, (Extent){start, survives ? end : line->next}, "");
    return survives;
}

void manuscript_revise(const Manuscript *manuscript, const EditList *edits, Revision *revision) {
    *revision = (Revision){g_string_new(NULL)};
    Reviser reviser = {manuscript, revision};
    size_t done = 0;
    for (uint32_t number = 1; number <= manuscript->lines.count; number++) {
        const ManuscriptLine *line = &manuscript->lines.items[number - 1];
        bool survives = true;
        for (; done < edits->count && edits->items[done].line == number; done++) {
            const Edit *edit = &edits->items[done];
            if (edit->kind == EDIT_REMOVE) {
                survives = remove_instruction(&reviser, line);
            } else if (edit->kind == EDIT_REWRITE || edit->kind == EDIT_REPLACE) {
                rewrite(&reviser, line, edit);
            } else {
                insert(&reviser, line, edit);
                *ARRAY_PUSH(&revision->lines) = (RevisedLine){number, .is_added = true};
            }
        }
        if (survives)
            *ARRAY_PUSH(&revision->lines) = (RevisedLine){number};
    }
    g_string_append(revision->text, manuscript->text + reviser.copied);
}

void revision_clear(Revision *revision) {
    if (revision->text)
        g_string_free(revision->text, TRUE);
    ARRAY_FREE(&revision->splices);
    ARRAY_FREE(&revision->lines);
    revision->text = NULL;
}

GBytes *revision_bytes(const Revision *revision, const Manuscript *manuscript) {
    const GString *text = revision->text;
    if (!manuscript->encoding)
        return g_bytes_new(text->str, text->len);
    gsize size;
    char *data = g_convert(text->str, (gssize)text->len, manuscript->encoding, "UTF-8", NULL, &size, NULL);
    return g_bytes_new_take(data, size);
}
