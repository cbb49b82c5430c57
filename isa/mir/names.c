#include "isa/mir/names.h"

#include <yaml.h>

char *name_from_yaml(Slice value) {
    value = slice_trim(value);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)value.start, slice_length(value));
    yaml_token_t start, token;
    yaml_parser_scan(&parser, &start);
    yaml_parser_scan(&parser, &token);
    char *name = token.type == YAML_SCALAR_TOKEN ? g_strdup((const char *)token.data.scalar.value)
                                                 : slice_copy(slice_trim(slice_take_line(&value)));
    yaml_token_delete(&token);
    yaml_parser_delete(&parser);
    return name;
}

static char take_hex_byte(Slice *text) {
    unsigned value = 0;
    for (int digits = 2; digits && !slice_is_empty(*text) && g_ascii_isxdigit(*text->start); digits--)
        value = value << 4 | g_ascii_xdigit_value(*text->start++);
    return (char)value;
}

char *name_from_ir(Slice spelt) {
    GString *name = g_string_new(NULL);
    while (!slice_is_empty(spelt)) {
        if (slice_take(&spelt, "\\\\"))
            g_string_append_c(name, '\\');
        else if (slice_take(&spelt, "\\"))
            g_string_append_c(name, take_hex_byte(&spelt));
        else
            g_string_append_c(name, *spelt.start++);
    }
    return g_string_free(name, FALSE);
}
