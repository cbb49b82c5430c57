#include "isa/mir/names.h"

/* YAML's escapes. After a backslash, any other letter stands for itself. */
static const struct {
    char letter;
    gunichar meaning;
    unsigned hex_digits; /* that follow, and give the meaning */
} escapes[] = {
    {'0', 0},    {'a', '\a'}, {'b', '\b'}, {'t', '\t'},   {'n', '\n'},   {'v', '\v'}, {'f', '\f'}, {'r', '\r'},
    {'e', 0x1b}, {'N', 0x85}, {'_', 0xa0}, {'L', 0x2028}, {'P', 0x2029}, {'x', 0, 2}, {'u', 0, 4}, {'U', 0, 8},
};

static gunichar take_hex(Slice *text, unsigned digits) {
    gunichar value = 0;
    for (; digits && !slice_is_empty(*text) && g_ascii_isxdigit(*text->start); digits--)
        value = value << 4 | g_ascii_xdigit_value(*text->start++);
    return value;
}

static void take_escape(Slice *text, GString *name) {
    const char letter = *text->start++;
    if (letter == '\r' || letter == '\n') {
        slice_skip_spaces(text);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        if (escapes[i].letter == letter) {
            const gunichar meaning = escapes[i].meaning | take_hex(text, escapes[i].hex_digits);
            g_string_append_unichar(name, g_unichar_validate(meaning) ? meaning : 0xfffd);
            return;
        }
    }
    g_string_append_c(name, letter);
}

/* Blanks within a line stay. One line break becomes a space, and of several the first is dropped. */
static void append_blanks(GString *name, Slice blanks) {
    unsigned breaks = 0;
    for (const char *blank = blanks.start; blank < blanks.end; blank++)
        if (*blank == '\n' && breaks++)
            g_string_append_c(name, '\n');
    if (breaks == 1)
        g_string_append_c(name, ' ');
    else if (!breaks)
        g_string_append_len(name, blanks.start, (gssize)slice_length(blanks));
}

char *name_from_yaml(Slice value) {
    GString *name = g_string_new(NULL);
    value = slice_trim(value);
    const bool has_escapes = slice_take(&value, "\"");
    const char *quote = has_escapes ? "\"" : slice_take(&value, "'") ? "'" : NULL;
    while (!slice_is_empty(value)) {
        const char *start = value.start;
        slice_skip_spaces(&value);
        if (!quote && value.start > start && slice_starts_with(value, "#"))
            break;
        if (value.start > start)
            append_blanks(name, (Slice){start, value.start});
        else if (has_escapes && slice_length(value) > 1 && slice_take(&value, "\\"))
            take_escape(&value, name);
        else if (quote && !has_escapes && slice_take(&value, "''"))
            g_string_append_c(name, '\'');
        else if (quote && slice_take(&value, quote))
            break;
        else
            g_string_append_c(name, *value.start++);
    }
    return g_string_free(name, FALSE);
}

char *name_from_ir(Slice spelt) {
    GString *name = g_string_new(NULL);
    while (!slice_is_empty(spelt)) {
        if (slice_take(&spelt, "\\\\"))
            g_string_append_c(name, '\\');
        else if (slice_take(&spelt, "\\"))
            g_string_append_c(name, (char)take_hex(&spelt, 2));
        else
            g_string_append_c(name, *spelt.start++);
    }
    return g_string_free(name, FALSE);
}
