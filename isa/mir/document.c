/* Only top-level keys matter, and they start in the first column. Finding them by line is many times faster than a
 * YAML parser, and takes what LLVM's lenient one takes. */
#include "isa/mir/document.h"

#include "isa/mir/mir.h"
#include "isa/mir/names.h"

static const char *const entry_conventions[] = {" amdgpu_kernel ", " spir_kernel ", " amdgpu_ps ",
                                                " amdgpu_vs ",     " amdgpu_gs ",   " amdgpu_hs ",
                                                " amdgpu_es ",     " amdgpu_ls ",   " amdgpu_cs "};

/* A top-level key with its value, which takes in the indented lines after it. */
typedef struct Entry {
    Slice key, value;
    uint32_t line, further_lines;
} Entry;

typedef struct Scanner {
    Slice rest;
    uint32_t lines_taken;
} Scanner;

static bool continues_value(Slice rest) {
    return !slice_is_empty(rest) &&
           (g_ascii_isspace(*rest.start) || *rest.start == '#' || slice_starts_with(rest, "- "));
}

/* A document's marker is an entry too, with "---" or "..." as its key. */
static Entry take_entry(Scanner *scanner) {
    const Slice line = slice_take_line(&scanner->rest);
    Entry entry = {.key = line, .value.start = line.end, .line = ++scanner->lines_taken};
    const char *colon = memchr(line.start, ':', slice_length(line));
    if (slice_starts_with(line, "---") || slice_starts_with(line, "..."))
        entry.key.end = entry.value.start = line.start + 3;
    else if (colon)
        entry.key.end = colon, entry.value.start = colon + 1;
    for (; continues_value(scanner->rest); scanner->lines_taken++)
        slice_take_line(&scanner->rest);
    entry.value.end = scanner->rest.start;
    entry.further_lines = scanner->lines_taken - entry.line;
    return entry;
}

/* `text` is what follows the @. The caller frees the result. */
static char *defined_name(Slice text) {
    const bool quoted = slice_take(&text, "\"");
    return name_from_ir(slice_trim((Slice){text.start, slice_find(text, quoted ? "\"" : "(") ?: text.end}));
}

/* Maps the name of each function that the module defines to what stands before that name. */
static void read_definitions(Slice module, GHashTable *definitions) {
    while (!slice_is_empty(module)) {
        const Slice line = slice_trim(slice_take_line(&module));
        const char *at = slice_starts_with(line, "define ") ? slice_find(line, "@") : NULL;
        if (at)
            g_hash_table_insert(definitions, defined_name((Slice){at + 1, line.end}),
                                slice_copy((Slice){line.start, at}));
    }
}

static void apply_convention(MirFunction *function, const char *definition) {
    for (size_t i = 0; i < G_N_ELEMENTS(entry_conventions); i++)
        function->has_entry_convention |= strstr(definition, entry_conventions[i]) != NULL;
    function->is_pixel_shader = strstr(definition, " amdgpu_ps ");
}

static bool says_entry_function(Slice info) {
    const char *key = slice_find(info, "isEntryFunction:");
    return key && slice_starts_with(slice_trim((Slice){strchr(key, ':') + 1, info.end}), "true");
}

static void read_key(MirFunction *function, Entry entry) {
    if (slice_is(entry.key, "name") && !function->name) {
        function->name = name_from_yaml(entry.value);
        function->line = entry.line;
    } else if (slice_is(entry.key, "body")) {
        slice_take_line(&entry.value);
        function->body = entry.value;
        function->body_line = entry.line + 1;
        function->body_lines = entry.further_lines;
    } else if (slice_is(entry.key, "stack")) {
        function->stack = entry.value;
    } else if (slice_is(entry.key, "fixedStack")) {
        function->fixed_stack = entry.value;
    } else if (slice_is(entry.key, "machineFunctionInfo")) {
        function->is_entry = says_entry_function(entry.value);
    }
}

static bool close_function(const char *path, MirFunction *function, GHashTable *definitions, MirDocument *document,
                           Diag *diag) {
    if (!function->name && function->body.start)
        return diag_fail(diag, (Span){path, function->body_line - 1}, "this function has no `name:`");
    if (function->name) {
        const char *definition = g_hash_table_lookup(definitions, function->name);
        if (definition)
            apply_convention(function, definition);
        *ARRAY_PUSH(document) = *function;
    }
    *function = (MirFunction){0};
    return true;
}

/* Reports know a function by its name, and llc itself lets several have the empty one. */
static void number_namesakes(MirDocument *document) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (MirFunction *function = document->items; function < document->items + document->count; function++) {
        for (size_t count; (count = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, function->name)));) {
            char *taken = function->name;
            function->name = g_strdup_printf("%s#%zu", taken, count + 1);
            g_hash_table_insert(uses, taken, GSIZE_TO_POINTER(count + 1));
        }
        g_hash_table_insert(uses, g_strdup(function->name), GSIZE_TO_POINTER(1));
    }
}

bool mir_document_read(const char *path, const char *text, MirDocument *document, Diag *diag) {
    g_autoptr(GHashTable) definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    MirFunction function = {0};
    for (Scanner scanner = {slice_of(text)}; !slice_is_empty(scanner.rest);) {
        const Entry entry = take_entry(&scanner);
        const bool marker = slice_is(entry.key, "---") || slice_is(entry.key, "...");
        const bool second_name = slice_is(entry.key, "name") && function.name;
        if ((marker || second_name) && !close_function(path, &function, definitions, document, diag))
            return false;
        if (marker)
            read_definitions(entry.value, definitions);
        else
            read_key(&function, entry);
    }
    if (!close_function(path, &function, definitions, document, diag))
        return false;
    number_namesakes(document);
    return document->count ||
           diag_fail(diag, (Span){path}, "no machine function: expected `name:` and `body:` in the first column");
}

void mir_document_clear(MirDocument *document) {
    for (size_t i = 0; i < document->count; i++)
        g_free(document->items[i].name);
    ARRAY_FREE(document);
}

bool mir_recognize(const char *text) {
    for (const char *key = text; (key = strstr(key, "body:")); key++)
        if ((key == text || key[-1] == '\n' || key[-1] == '\r') && key[5 + strspn(key + 5, " \t")] == '|')
            return true;
    return false;
}
