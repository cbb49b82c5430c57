#include "isa/readers/assembly/statement.h"

#include <string.h>

#include "isa/program.h"

const char *next_line(const char **cursor, GString *buffer) {
    if (!**cursor)
        return NULL;
    const char *start = *cursor, *end = start + strcspn(start, "\r\n");
    *cursor = skip_line_ending(end);
    g_string_truncate(buffer, 0);
    return g_string_append_len(buffer, start, end - start)->str;
}

/* Past the closing quote, or at the end of the line. */
static const char *skip_quoted(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == '"');
}

char *next_quoted(const char **cursor) {
    const char *start = skip_blanks(*cursor), *end = *start == '"' ? skip_quoted(start) : start;
    if (end - start < 2 || end[-1] != '"')
        return NULL;
    *cursor = end;
    GString *contents = g_string_new(NULL);
    for (const char *at = start + 1; at < end - 1; at++) {
        if (at[0] == '\\' && strspn(at + 1, "01234567") >= 3) {
            g_string_append_c(contents, (at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else {
            at += *at == '\\';
            g_string_append_c(contents, *at);
        }
    }
    char *valid = g_utf8_make_valid(contents->str, contents->len);
    g_string_free(contents, TRUE);
    return valid;
}

size_t symbol_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '.' || text[length] == '$')
        length++;
    return length;
}

static const char *skip_space_and_comments(const char *at, bool *in_comment) {
    for (;;) {
        if (*in_comment) {
            const char *end = strstr(at, "*/");
            if (!end)
                return at + strlen(at);
            at = end + 2;
        }
        at = skip_blanks(at);
        *in_comment = at[0] == '/' && at[1] == '*';
        if (!*in_comment)
            return at;
        at += 2;
    }
}

static void follow_comments(const char *at, bool *in_comment) {
    while ((at = strpbrk(at, "\";/")) && *at != ';' && !(at[0] == '/' && at[1] == '/')) {
        if (*at == '"')
            at = skip_quoted(at);
        else
            at = at[1] == '*' ? skip_space_and_comments(at, in_comment) : at + 1;
    }
}

Statement statement_parse(const char *line, bool *in_comment) {
    Statement statement = {line, skip_space_and_comments(line, in_comment)};
    const char *at = statement.code;
    for (;;) {
        const char *end = *at == '"' ? skip_quoted(at) : at + symbol_length(at);
        if (end == at || *skip_blanks(end) != ':')
            break;
        at = skip_space_and_comments(skip_blanks(end) + 1, in_comment);
    }
    const size_t length = symbol_length(at);
    for (size_t i = 0; i < MIN(length, sizeof statement.word - 1); i++)
        statement.word[i] = g_ascii_tolower(at[i]);
    statement.start = at;
    statement.operands = skip_blanks(at + length);
    if (*at != '#')
        follow_comments(statement.operands, in_comment);
    return statement;
}

bool word_is_listed(const char *word, const char *names) {
    const size_t length = strlen(word);
    for (const char *at = names; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}
