#include "isa/readers/assembly/assembly.h"

#include <string.h>

#include "base/order.h"
#include "isa/readers/assembly/assembler.h"
#include "isa/readers/assembly/image_widths.h"
#include "isa/readers/assembly/listing.h"
#include "isa/readers/assembly/statement.h"
#include "isa/readers/elf/code_object.h"

static char *target_in_directive(const Statement *statement) {
    if (strcmp(statement->word, ".amdgcn_target") == 0 || strcmp(statement->word, ".amd_amdgpu_isa") == 0)
        return next_quoted(&(const char *){statement->operands});
    if (strcmp(statement->word, ".hsa_code_object_isa") != 0 || !g_ascii_isdigit(*statement->operands))
        return NULL;
    g_auto(GStrv) version = g_strsplit(statement->operands, ",", 4);
    if (g_strv_length(version) < 3)
        return NULL;
    return g_strdup_printf("gfx%lu%lu%lx", strtoul(version[0], NULL, 0), strtoul(version[1], NULL, 0),
                           strtoul(version[2], NULL, 0));
}

static char *target_in_comment(const char *line) {
    static const char key[] = "mcpu:";
    const char *comment = strpbrk(line, ";#/");
    const char *words = comment ? comment + strspn(comment, ";#/* \t") : "";
    if (g_ascii_strncasecmp(words, key, strlen(key)) != 0)
        return NULL;
    const char *name = skip_blanks(words + strlen(key));
    return g_strndup(name, strcspn(name, " \t,;*"));
}

char *assembly_target(const char *text, uint32_t *line) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autofree char *commented = NULL;
    bool in_comment = false;
    for (uint32_t number = 1; next_line(&text, buffer); number++) {
        const Statement statement = statement_parse(buffer->str, &in_comment);
        char *directed = target_in_directive(&statement);
        if (directed || (!commented && (commented = target_in_comment(buffer->str))))
            *line = number;
        if (directed)
            return directed;
    }
    return g_steal_pointer(&commented);
}

static bool needs_preprocessor(const char *path, const char *text) {
    return (g_str_has_suffix(path, ".S") || g_str_has_suffix(path, ".sx")) &&
           g_regex_match_simple("^[ \\t]*#[ \\t]*(include|define|if|ifdef|ifndef)\\b", text, G_REGEX_MULTILINE, 0);
}

static int compare_markers(const void *left, const void *right) {
    const LineRow *a = left, *b = right;
    return ORDER(a->line, b->line);
}

/* Of the lines that share an address, only the last has emitted anything. */
static void settle_markers(LineTable *lines) {
    ARRAY_SORT(lines, compare_markers);
    line_table_settle(lines);
}

/* Turns the markers, which number the assembler's lines, into the user's lines. */
static void resolve_markers(const AssemblySource *source, Program *program) {
    LineTable *lines = &program->lines;
    if (!program->source_lines)
        program->source_lines = g_new0(SourceLines, 1);
    g_clear_pointer(&program->source_lines->object, g_bytes_unref);
    Span last = {0};
    for (size_t i = 0; i < lines->count; i++) {
        LineRow *row = &lines->items[i];
        const LineOrigin origin =
            row->line - 1 < source->origins.count ? source->origins.items[row->line - 1] : (LineOrigin){0};
        *row = (LineRow){row->address, origin.line, .flags = origin.flags};
        if (origin.source.file != last.file || origin.source.line != last.line)
            *ARRAY_PUSH(&program->source_lines->rows) = (LineRow){row->address, origin.source.line, origin.source.file};
        last = origin.source;
    }
    if (lines->count) {
        const Function *function = &program->functions.items[program->functions.count - 1];
        const uint64_t end = function->address + function->size;
        if (end > lines->items[lines->count - 1].address)
            *ARRAY_PUSH(lines) = (LineRow){end};
    }
}

Program *assembly_read(const char *path, const char *text, const Target *target, const ReadOptions *options,
                       Diag *diag) {
    const bool is_listing = listing_recognize(text);
    uint64_t base = 0;
    g_autofree char *rewritten = is_listing ? listing_to_assembly(text, target, &base) : NULL;
    if (!is_listing && needs_preprocessor(path, text) && !(rewritten = preprocess(path, text, target, options, diag)))
        return NULL;
    g_auto(AssemblySource) source;
    source_prepare(&source, path, rewritten ?: text, rewritten != NULL, options);
    Target settled = *target;
    g_autoptr(GBytes) object = assemble(path, &source, OUTPUT_OBJECT, &settled, options, diag);
    g_autoptr(Program) program = object ? code_object_read(path, object, &settled, base, diag) : NULL;
    if (!program)
        return NULL;
    if (!program->functions.count) {
        diag_fail(diag, (Span){path}, "the file has no instructions in any code section");
        return NULL;
    }
    program->kind = is_listing ? PROGRAM_LISTING : PROGRAM_ASSEMBLY;
    program_set_text(program, g_strdup(text));
    settle_markers(&program->lines);
    image_widths_read(program, &source, options);
    resolve_markers(&source, program);
    return g_steal_pointer(&program);
}
