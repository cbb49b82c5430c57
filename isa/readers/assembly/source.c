#include "isa/readers/assembly/source.h"

#include <string.h>

#include "base/files.h"
#include "base/intern.h"
#include "isa/readers/assembly/letter_case.h"
#include "isa/readers/elf/code_object.h"

/* Past these an .include is left to the assembler, and only its lines' numbers are lost. */
enum { INCLUDE_DEPTH_LIMIT = 16, INCLUDED_BYTES_LIMIT = 64 << 20 };

typedef enum Directive {
    DIRECTIVE_OTHER,
    DIRECTIVE_DATA, /* emits bytes */
    DIRECTIVE_SECTION,
    DIRECTIVE_MACRO,
    DIRECTIVE_MACRO_END,
    DIRECTIVE_REPEAT,
    DIRECTIVE_REPEAT_END,
    DIRECTIVE_BLOCK, /* what follows, up to its end, has a syntax of its own */
    DIRECTIVE_BLOCK_END,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_TARGET,
    DIRECTIVE_FILE,
    DIRECTIVE_LOCATION,
} Directive;

static const char *const directive_names[] = {
    [DIRECTIVE_DATA] = " .long .byte .short .quad .int .word .hword .value .2byte .4byte .8byte .octa .ascii .asciz "
                       ".string .uleb128 .sleb128 .zero .fill .skip .space .org .incbin .align .balign .balignl "
                       ".balignw .p2align .p2alignl .p2alignw .float .single .double ",
    [DIRECTIVE_SECTION] = " .section .text .data .bss .rodata .pushsection .popsection .previous .hsatext ",
    [DIRECTIVE_MACRO] = " .macro ",
    [DIRECTIVE_MACRO_END] = " .endm .endmacro ",
    [DIRECTIVE_REPEAT] = " .rept .rep .irp .irpc ",
    [DIRECTIVE_REPEAT_END] = " .endr ",
    [DIRECTIVE_BLOCK] =
        " .amdhsa_kernel .amdgpu_metadata .amd_kernel_code_t .amd_amdgpu_hsa_metadata .amdgpu_pal_metadata ",
    [DIRECTIVE_BLOCK_END] = " .end_amdhsa_kernel .end_amdgpu_metadata .end_amd_kernel_code_t "
                            ".end_amd_amdgpu_hsa_metadata .end_amdgpu_pal_metadata ",
    [DIRECTIVE_INCLUDE] = " .include ",
    [DIRECTIVE_TARGET] = " .amdgcn_target .amd_amdgpu_isa ",
    [DIRECTIVE_FILE] = " .file ",
    [DIRECTIVE_LOCATION] = " .loc ",
};

static const char version_2_directives[] = " .hsa_code_object_version .hsa_code_object_isa .amdgpu_hsa_kernel "
                                           ".amd_kernel_code_t .amd_amdgpu_hsa_metadata ";

typedef struct Preparer {
    AssemblySource *source;
    const char *path; /* interned */
    const ReadOptions *options;
    bool preprocessed;
    GHashTable *macros;       /* their names, in lower case */
    GHashTable *own_names;    /* symbols that must keep their upper case */
    GHashTable *source_files; /* interned names, by .file number */
    const char *open_files[INCLUDE_DEPTH_LIMIT];
    unsigned include_depth, macro_depth, repeat_depth;
    size_t included_bytes;
    bool in_comment, in_block, in_debug_section, in_inline_assembly;
    uint32_t line;
    Span written, location;
} Preparer;

static Directive classify(const Statement *statement) {
    if (statement->word[0] == '.')
        for (size_t directive = DIRECTIVE_DATA; directive < G_N_ELEMENTS(directive_names); directive++)
            if (word_is_listed(statement->word, directive_names[directive]))
                return directive;
    return DIRECTIVE_OTHER;
}

static void end_line(Preparer *preparer, bool is_instruction) {
    const bool is_included = preparer->written.file != preparer->path;
    LineOrigin origin = {preparer->line, .written = preparer->written, .source = preparer->location};
    if (is_included && !origin.source.line)
        origin.source = preparer->written;
    if (is_included || !is_instruction)
        origin.flags |= LINE_EXPANDED;
    if (preparer->in_inline_assembly)
        origin.flags |= LINE_INLINE_ASSEMBLY;
    *ARRAY_PUSH(&preparer->source->origins) = origin;
    g_string_append_c(preparer->source->text, '\n');
}

static void copy_line(Preparer *preparer, const Statement *statement) {
    g_string_append(preparer->source->text, statement->line);
    end_line(preparer, false);
}

/* Leaves out the statement, but not a label before it or the part of a block comment that shares its line. */
static void drop_statement(Preparer *preparer, const Statement *statement) {
    g_string_append_len(preparer->source->text, statement->line, statement->start - statement->line);
    g_string_append(preparer->source->text, preparer->in_comment ? "/*" : "");
    end_line(preparer, false);
}

static void mark_line(Preparer *preparer, const Statement *statement, bool is_instruction) {
    GString *text = preparer->source->text;
    g_string_append_len(text, statement->line, statement->code - statement->line);
    g_string_append_printf(text, LINE_MARKER "%zu: ", preparer->source->origins.count + 1);
    g_string_append(text, statement->code);
    end_line(preparer, is_instruction);
}

/* .file 1 "folder" "name", or .file 1 "name" */
static void note_source_file(Preparer *preparer, const char *operands) {
    char *rest;
    const unsigned number = strtoul(operands, &rest, 10);
    const char *cursor = rest;
    g_autofree char *first = next_quoted(&cursor);
    g_autofree char *second = next_quoted(&cursor);
    g_autofree char *joined = second && !g_path_is_absolute(second) ? g_build_filename(first, second, NULL) : NULL;
    const char *name = joined ?: second ?: first;
    g_hash_table_insert(preparer->source_files, GUINT_TO_POINTER(number), (char *)intern(name));
}

static void note_location(Preparer *preparer, const char *operands) {
    char *rest;
    const char *file = g_hash_table_lookup(preparer->source_files, GUINT_TO_POINTER(strtoul(operands, &rest, 10)));
    preparer->location = (Span){file, file ? strtoul(rest, NULL, 10) : 0};
}

/* "amdgcn-amd-amdhsa--gfx906" */
static void note_triple(AssemblySource *source, const char *operands) {
    static const char *const systems[] = {"amdhsa", "amdpal", "mesa3d"};
    source->system = "unknown";
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (strcasestr(operands, systems[i]))
            source->system = systems[i];
}

/* # 12 "file" says what the next line is. False if the line is no such marker. */
static bool follow_line_marker(Preparer *preparer, const char *line) {
    if (line[0] != '#' || !g_ascii_isdigit(*skip_blanks(line + 1)))
        return false;
    char *rest;
    const uint32_t next = strtoul(line + 1, &rest, 10);
    g_autofree char *file = next_quoted(&(const char *){rest});
    if (file && preparer->preprocessed && preparer->include_depth == 0) {
        /* The preprocessor has caught up with the #include line by the time it enters the file. */
        if (preparer->written.file == preparer->path)
            preparer->line = preparer->written.line;
        preparer->written = (Span){strcmp(file, STANDARD_INPUT) == 0 ? preparer->path : intern(file), next - 1};
    }
    return file != NULL;
}

static void add_text(Preparer *preparer, const char *text);

/* As the assembler searches, and then beside the file given and beside the one that includes it. */
static const char *find_include(const Preparer *preparer, const char *name) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(""));
    for (char **folder = preparer->options->include_folders; folder && *folder; folder++)
        g_ptr_array_add(folders, g_strdup(*folder));
    g_ptr_array_add(folders, g_path_get_dirname(preparer->path));
    g_ptr_array_add(folders, g_path_get_dirname(preparer->written.file));
    for (size_t i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return intern(path);
    }
    return NULL;
}

/* Puts the included file in place of the directive, so that its lines get markers too. */
static bool add_include(Preparer *preparer, const Statement *statement) {
    if (preparer->include_depth == INCLUDE_DEPTH_LIMIT || preparer->included_bytes > INCLUDED_BYTES_LIMIT ||
        preparer->in_comment)
        return false;
    g_autofree char *name = next_quoted(&(const char *){statement->operands});
    const char *path = name ? find_include(preparer, name) : NULL;
    for (unsigned i = 0; i < preparer->include_depth; i++)
        if (preparer->open_files[i] == path)
            return false;
    Diag unused; /* the assembler will say what is wrong, if it gets this far */
    g_autoptr(GBytes) bytes = path ? file_read(path, &unused) : NULL;
    g_autofree char *text = bytes ? text_from_bytes(bytes, path, &unused) : NULL;
    if (!text)
        return false;
    drop_statement(preparer, statement);
    const Span includer = preparer->written;
    preparer->included_bytes += strlen(text);
    preparer->open_files[preparer->include_depth++] = path;
    preparer->written = (Span){path};
    add_text(preparer, text);
    preparer->written = includer;
    preparer->include_depth--;
    return true;
}

static void follow_nesting(Preparer *preparer, const Statement *statement, Directive directive) {
    if (directive == DIRECTIVE_MACRO) {
        g_hash_table_add(preparer->macros, g_ascii_strdown(statement->operands, symbol_length(statement->operands)));
        preparer->macro_depth++;
    }
    preparer->macro_depth -= directive == DIRECTIVE_MACRO_END && preparer->macro_depth;
    if (preparer->macro_depth)
        return;
    preparer->repeat_depth += directive == DIRECTIVE_REPEAT;
    preparer->repeat_depth -= directive == DIRECTIVE_REPEAT_END && preparer->repeat_depth;
    preparer->in_block = directive == DIRECTIVE_BLOCK || (preparer->in_block && directive != DIRECTIVE_BLOCK_END);
    if (directive == DIRECTIVE_SECTION) {
        const char *name = statement->operands + (*statement->operands == '"');
        preparer->in_debug_section = g_ascii_strncasecmp(name, ".debug", strlen(".debug")) == 0;
        preparer->location = (Span){0};
    }
}

/* Takes note of what we read ourselves. The assembler would only find fault with these once a file has been edited, or
 * is checked for another target. */
static bool absorb(Preparer *preparer, const Statement *statement, Directive directive) {
    switch (directive) {
    case DIRECTIVE_TARGET: note_triple(preparer->source, statement->operands); return true;
    case DIRECTIVE_FILE: note_source_file(preparer, statement->operands); return true;
    case DIRECTIVE_LOCATION: note_location(preparer, statement->operands); return true;
    case DIRECTIVE_DATA: return preparer->in_debug_section && !preparer->macro_depth;
    default: return g_str_has_prefix(statement->word, ".cfi_");
    }
}

static void follow_inline_assembly(Preparer *preparer, const char *code) {
    if (*code == ';' && strcasestr(code, "#ASMSTART"))
        preparer->in_inline_assembly = true;
    else if (*code == ';' && strcasestr(code, "#ASMEND"))
        preparer->in_inline_assembly = false;
}

static void add_line(Preparer *preparer, char *line) {
    if (!preparer->in_comment && follow_line_marker(preparer, line))
        return;
    const Statement statement = statement_parse(line, &preparer->in_comment);
    const Directive directive = classify(&statement);
    const bool can_mark = !preparer->macro_depth && !preparer->repeat_depth && !preparer->in_block;
    const bool is_directive = statement.word[0] == '.';
    const bool is_macro = g_hash_table_contains(preparer->macros, statement.word);
    const bool is_instruction = statement.word[0] && !is_directive && !is_macro && *statement.operands != '=';
    const bool emits = is_instruction || is_macro || directive == DIRECTIVE_DATA || directive == DIRECTIVE_REPEAT ||
                       directive == DIRECTIVE_INCLUDE;
    preparer->source->has_version_2 |= is_directive && word_is_listed(statement.word, version_2_directives);
    follow_inline_assembly(preparer, statement.code);
    follow_nesting(preparer, &statement, directive);
    if (is_instruction && !preparer->in_block)
        fold_operands(line + (statement.operands - line), preparer->own_names);

    if (!preparer->in_block && absorb(preparer, &statement, directive))
        drop_statement(preparer, &statement);
    else if (!can_mark || !emits)
        copy_line(preparer, &statement);
    else if (directive != DIRECTIVE_INCLUDE || !add_include(preparer, &statement))
        mark_line(preparer, &statement, is_instruction);
}

static void add_text(Preparer *preparer, const char *text) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    note_own_names(text, preparer->own_names);
    while (next_line(&text, buffer)) {
        preparer->written.line++;
        if (preparer->written.file == preparer->path && preparer->include_depth == 0)
            preparer->line = preparer->written.line;
        add_line(preparer, buffer->str);
    }
}

void source_prepare(AssemblySource *source, const char *path, const char *text, bool preprocessed,
                    const ReadOptions *options) {
    *source = (AssemblySource){.text = g_string_new(NULL), .system = "amdhsa"};
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) source_files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) own_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **symbol = options->symbols; symbol && *symbol; symbol++)
        note_own_names(*symbol, own_names);
    Preparer preparer = {source, intern(path), options, preprocessed, macros, own_names, source_files};
    preparer.written.file = preparer.path;
    add_text(&preparer, text);
}

void source_clear(AssemblySource *source) {
    if (source->text)
        g_string_free(source->text, TRUE);
    ARRAY_FREE(&source->origins);
}

bool names_version_2_directive(const char *line) {
    const Statement statement = statement_parse(line, &(bool){false});
    return word_is_listed(statement.word, version_2_directives);
}
