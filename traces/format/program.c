/* A program as its readers left it, so that a trace needs neither its files nor an assembler. */
#include <string.h>

#include "base/intern.h"
#include "isa/mir/mir.h"
#include "traces/format/codes.h"
#include "traces/format/description.h"

static GVariant *segments_store(const Program *program) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ttbay)"));
    for (size_t i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        GVariant *bytes = segment->bytes ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, segment->bytes, TRUE)
                                         : bytes_store(NULL, 0);
        g_variant_builder_add(&list, "(ttb@ay)", segment->address, segment->size, segment->writable, bytes);
    }
    return g_variant_builder_end(&list);
}

static GVariant *functions_store(const Program *program) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayttbm(uuuuuqqqb))"));
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        const Kernel *kernel = function->kernel ?: &(Kernel){0};
        g_variant_builder_add(&list, "(^ayttbm(uuuuuqqqb))", function->name, function->address, function->size,
                              function->kind == FUNCTION_CALLABLE, function->kernel != NULL, kernel->lds_bytes,
                              kernel->scratch_bytes, kernel->rsrc1, kernel->rsrc2, kernel->rsrc3, kernel->sgpr_count,
                              kernel->vgpr_count, kernel->agpr_count, kernel->dynamic_stack);
    }
    return g_variant_builder_end(&list);
}

static GVariant *labels_store(const Label *labels, size_t count) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tay)"));
    for (size_t i = 0; i < count; i++)
        g_variant_builder_add(&list, "(t^ay)", labels[i].address, labels[i].name);
    return g_variant_builder_end(&list);
}

static GVariant *lines_store(const LineTable *table) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tubbay)"));
    for (size_t i = 0; table && i < table->count; i++) {
        const LineRow *row = &table->items[i];
        g_variant_builder_add(&list, "(tubb^ay)", row->address, row->line, (row->flags & LINE_INLINE_ASSEMBLY) != 0,
                              (row->flags & LINE_EXPANDED) != 0, row->file ?: "");
    }
    return g_variant_builder_end(&list);
}

GVariant *program_store(const Program *program) {
    program_source_line(program, 0); /* which reads them all */
    return g_variant_new(
        "(^ayysu^ay*****@a(tubbay))", program->file, code_of(&program_kind_codes, program->kind),
        target_name(&program->target), program->code_object_version, program->text ?: "", segments_store(program),
        functions_store(program), labels_store(program->labels.items, program->labels.count),
        labels_store(program->unresolved.items, program->unresolved.count), lines_store(&program->lines),
        lines_store(program->source_lines ? &program->source_lines->rows : NULL));
}

/* Whether these bytes lie after `*end`, which then moves past them. */
static bool follows(uint64_t *end, uint64_t address, uint64_t size) {
    return address >= *end && g_uint64_checked_add(end, address, size);
}

static bool segments_load(GVariantIter *list, Program *program) {
    GVariant *bytes;
    gboolean writable;
    bool sorted = true;
    uint64_t end = 0;
    for (Segment segment; g_variant_iter_loop(list, "(ttb@ay)", &segment.address, &segment.size, &writable, &bytes);) {
        segment.writable = writable;
        segment.bytes = g_variant_get_size(bytes) ? g_variant_get_data_as_bytes(bytes) : NULL;
        *ARRAY_PUSH(&program->segments) = segment;
        sorted &= follows(&end, segment.address, 0);
    }
    return sorted;
}

static bool functions_load(GVariantIter *list, Program *program) {
    const char *name;
    gboolean callable, is_kernel, dynamic_stack;
    Function function = {0};
    Kernel kernel = {0};
    bool sorted = true;
    uint64_t end = 0;
    while (g_variant_iter_next(list, "(^&ayttbm(uuuuuqqqb))", &name, &function.address, &function.size, &callable,
                               &is_kernel, &kernel.lds_bytes, &kernel.scratch_bytes, &kernel.rsrc1, &kernel.rsrc2,
                               &kernel.rsrc3, &kernel.sgpr_count, &kernel.vgpr_count, &kernel.agpr_count,
                               &dynamic_stack)) {
        kernel.dynamic_stack = dynamic_stack;
        function.name = g_strdup(name);
        function.kind = callable ? FUNCTION_CALLABLE : FUNCTION_ENTRY;
        function.kernel = is_kernel ? g_memdup2(&kernel, sizeof kernel) : NULL;
        *ARRAY_PUSH(&program->functions) = function;
        sorted &= follows(&end, function.address, function.size);
    }
    return sorted;
}

static bool label_load(GVariantIter *list, Label *label) {
    return g_variant_iter_next(list, "(t^ay)", &label->address, &label->name);
}

static void lines_load(GVariantIter *list, LineTable *table) {
    const char *file;
    gboolean inline_assembly, expanded;
    for (LineRow row;
         g_variant_iter_next(list, "(tubb^&ay)", &row.address, &row.line, &inline_assembly, &expanded, &file);) {
        row.file = *file ? intern(file) : NULL;
        row.flags = (inline_assembly ? LINE_INLINE_ASSEMBLY : 0) | (expanded ? LINE_EXPANDED : 0);
        *ARRAY_PUSH(table) = row;
    }
}

Program *program_load(GVariant *stored) {
    const char *file, *mcpu, *stored_text;
    uint8_t kind;
    g_autoptr(GVariantIter) segments = NULL;
    g_autoptr(GVariantIter) functions = NULL;
    g_autoptr(GVariantIter) labels = NULL;
    g_autoptr(GVariantIter) unresolved = NULL;
    g_autoptr(GVariantIter) lines = NULL;
    g_autoptr(GVariantIter) source_lines = NULL;
    g_autoptr(Program) program = g_new0(Program, 1);
    g_variant_get(stored, "(^&ayy&su^&aya*a*a*a*a*a*)", &file, &kind, &mcpu, &program->code_object_version,
                  &stored_text, &segments, &functions, &labels, &unresolved, &lines, &source_lines);
    Diag unused;
    if (!target_parse(mcpu, &program->target, (Span){0}, &unused))
        return NULL;
    program->file = g_strdup(file);
    program->kind = value_of_code(&program_kind_codes, kind);
    if (*stored_text)
        program_set_text(program, text_load(stored_text));

    /* MIR has no encoding but its text, so that is read again. */
    if (program->kind == PROGRAM_MIR)
        return program->text ? mir_read(file, program->text, &program->target, &unused) : NULL;
    if (!segments_load(segments, program) || !functions_load(functions, program))
        return NULL;
    for (Label label; label_load(labels, &label);)
        *ARRAY_PUSH(&program->labels) = label;
    for (Label label; label_load(unresolved, &label);)
        *ARRAY_PUSH(&program->unresolved) = label;
    lines_load(lines, &program->lines);
    program->source_lines = g_new0(SourceLines, 1);
    lines_load(source_lines, &program->source_lines->rows);
    return g_steal_pointer(&program);
}
