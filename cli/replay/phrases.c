#include <stdio.h>
#include <string.h>

#include "base/ranges.h"
#include "cli/replay/session.h"

bool number_parse(const char *text, uint64_t *number) {
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, ",", "", 0);
    return whole_number_parse(digits->str, number);
}

bool number_argument(Session *session, const Request *request, const char *what, uint64_t *number) {
    if (!*request->argument)
        return session_fail(session, "%s is missing", what);
    return number_parse(request->argument, number) || session_fail(session, "'%s' is not %s", request->argument, what);
}

void print_line(const Session *session, Ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_in(session->style, ink, "%s", text);
    putchar('\n');
}

char *inst_words(const Session *session, const Inst *inst) {
    const Program *program = session->trace->program;
    if (inst->size == 0)
        return g_strdup("(the end of the code)");
    char *line = program_line_is_plain(program, inst) && program->kind == PROGRAM_ASSEMBLY
                     ? program_line_text(program, program_line(program, inst->address))
                     : NULL;
    return line ? g_strstrip(line) : program_inst_text(program, inst);
}

char *inst_source(const Session *session, const Inst *inst) {
    const LineRow *row = program_source_line(session->trace->program, inst->address);
    g_autofree char *name = row ? g_path_get_basename(row->file) : NULL;
    return name ? g_strdup_printf("%s:%u", name, row->line) : NULL;
}

char *inst_sentence(const Session *session, const Inst *inst) {
    g_autofree char *words = inst_words(session, inst);
    if (inst->size == 0)
        return g_steal_pointer(&words);
    GString *text = g_string_new(NULL);
    append_inst_position(text, session->trace->program, inst);
    g_autofree char *source = inst_source(session, inst);
    if (source)
        g_string_append_printf(text, " (%s)", source);
    g_string_append_printf(text, ": %s", words);
    return g_string_free(text, FALSE);
}
