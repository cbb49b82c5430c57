/* Just enough of the assembler's syntax to tell what each line is. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Statement {
    const char *line;     /* without its ending */
    const char *code;     /* where a label may be put in front: after any comment that it starts in */
    const char *start;    /* of `word` in the line */
    char word[64];        /* the mnemonic, macro or directive after any labels, in lower case; or empty */
    const char *operands; /* all after that */
} Statement;

/* `in_comment` carries an open block comment from one line to the next. */
Statement statement_parse(const char *line, bool *in_comment);

/* A copy of the line at `*cursor` without its ending, good until the next call; NULL at the end of the text. */
const char *next_line(const char **cursor, GString *buffer);

/* The contents of the next quoted string, or NULL. Moves `*cursor` past it. The caller frees the result. */
char *next_quoted(const char **cursor);

/* `names` has a space on both sides of each. */
bool word_is_listed(const char *word, const char *names);

/* The length of the symbol, or number, that `text` starts with. */
size_t symbol_length(const char *text);

static inline const char *skip_blanks(const char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}
