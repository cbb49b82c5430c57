#include "isa/program.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "base/pages.h"
#include "isa/encoding/decode.h"
#include "isa/encoding/print.h"
#include "isa/opcodes/image_address.h"
#include "isa/readers/elf/debug_lines.h"

/* The C++ ABI's demangler, which has no C header. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

void kernel_free(Kernel *kernel) {
    if (!kernel)
        return;
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        g_free(kernel->arguments.items[i].name);
        g_free(kernel->arguments.items[i].kind);
        g_free(kernel->arguments.items[i].type_name);
        g_free(kernel->arguments.items[i].value_type);
    }
    ARRAY_FREE(&kernel->arguments);
    g_free(kernel);
}

static void function_clear(Function *function) {
    g_free(function->name);
    g_free(function->unreadable);
    kernel_free(function->kernel);
    ARRAY_FREE(&function->insts);
}

static void labels_free(Label *labels, size_t count) {
    for (size_t i = 0; i < count; i++)
        g_free(labels[i].name);
    g_free(labels);
}

static void source_lines_free(SourceLines *lines) {
    if (!lines)
        return;
    g_bytes_unref(lines->object);
    ARRAY_FREE(&lines->rows);
    g_free(lines);
}

void program_free(Program *program) {
    if (!program)
        return;
    for (size_t i = 0; i < program->segments.count; i++)
        g_bytes_unref(program->segments.items[i].bytes);
    for (size_t i = 0; i < program->functions.count; i++)
        function_clear(&program->functions.items[i]);
    labels_free(program->labels.items, program->labels.count);
    labels_free(program->unresolved.items, program->unresolved.count);
    ARRAY_FREE(&program->segments);
    ARRAY_FREE(&program->functions);
    ARRAY_FREE(&program->line_starts);
    ARRAY_FREE(&program->stated_widths);
    ARRAY_FREE(&program->lines);
    source_lines_free(program->source_lines);
    g_free(program->file);
    g_free(program->text);
    g_free(program);
}

void program_set_text(Program *program, char *text) {
    g_free(program->text);
    program->text = text;
    program->line_starts.count = 0;
    for (const char *line = text; *line; line = skip_line_ending(line + strcspn(line, "\r\n")))
        *ARRAY_PUSH(&program->line_starts) = line - text;
}

/* The last of the sorted items, each with its address at `key_offset`, that is not past `address`. NULL if none. */
static const void *find_at_or_before(const void *items, size_t count, size_t item_size, size_t key_offset,
                                     uint64_t address) {
    const char *bytes = items;
    size_t later;
    FIRST_WHERE(later, count, *(const uint64_t *)(bytes + later * item_size + key_offset) > address);
    return later ? bytes + (later - 1) * item_size : NULL;
}

#define AT_OR_BEFORE(Type, array, wanted)                                                                              \
    find_at_or_before((array)->items, (array)->count, sizeof(Type), offsetof(Type, address), wanted)

const uint8_t *program_bytes(const Program *program, uint64_t address, uint64_t size) {
    const Segment *segment = AT_OR_BEFORE(Segment, &program->segments, address);
    if (!segment || !segment->bytes)
        return NULL;
    return g_bytes_get_region(segment->bytes, 1, address - segment->address, size);
}

const Function *program_function_at(const Program *program, uint64_t address) {
    const Function *function = AT_OR_BEFORE(Function, &program->functions, address);
    return function && address - function->address < function->size ? function : NULL;
}

const char *program_label_at(const Program *program, uint64_t address) {
    const Label *label = AT_OR_BEFORE(Label, &program->labels, address);
    return label && label->address == address ? label->name : NULL;
}

static int compare_rows(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const LineRow *a = left, *b = right;
    /* The end of one stretch of code gives way to the start of the next. */
    return ORDER(a->address, b->address) ?: (a->line > 0) - (b->line > 0);
}

void line_table_settle(LineTable *table) {
    LineRow *rows = table->items;
    ARRAY_SORT_STABLY(table, compare_rows, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++)
        if (i + 1 == table->count || rows[i + 1].address != rows[i].address)
            rows[kept++] = rows[i];
    table->count = kept;
}

const LineRow *line_table_find(const LineTable *table, uint64_t address) {
    const LineRow *row = AT_OR_BEFORE(LineRow, table, address);
    return row && row->line ? row : NULL;
}

const LineRow *program_source_line(const Program *program, uint64_t address) {
    SourceLines *lines = program->source_lines;
    if (lines && lines->object && g_once_init_enter(&lines->is_read)) {
        debug_lines_read(lines->object, &lines->rows);
        g_once_init_leave(&lines->is_read, 1);
    }
    return lines ? line_table_find(&lines->rows, address) : NULL;
}

uint32_t program_line(const Program *program, uint64_t address) {
    const LineRow *row = line_table_find(&program->lines, address);
    return row ? row->line : 0;
}

bool program_line_is_plain(const Program *program, const Inst *inst) {
    const LineRow *row = line_table_find(&program->lines, inst->address);
    return row && row->address == inst->address && !(row->flags & LINE_EXPANDED) &&
           row == line_table_find(&program->lines, inst->address + inst->size - 1) &&
           row != line_table_find(&program->lines, inst->address + inst->size);
}

char *program_line_text(const Program *program, uint32_t line) {
    if (line == 0 || line > program->line_starts.count)
        return NULL;
    const char *start = program->text + program->line_starts.items[line - 1];
    return g_strndup(start, strcspn(start, "\r\n"));
}

uint32_t program_next_pseudo(const Program *program, const Inst *inst, uint32_t line) {
    enum { FARTHEST_LINE = 8 };
    static const char *const comments[] = {"; kill:", "; implicit-def:", "; wave barrier", "; sched_", "; iglp_opt"};
    const uint32_t first = program->kind == PROGRAM_ASSEMBLY ? program_line(program, inst[-1].address) : 0;
    const uint32_t end = first ? MIN(program_line(program, inst->address), first + FARTHEST_LINE) : 0;
    for (line = MAX(line, first) + 1; line < end; line++) {
        g_autofree char *text = program_line_text(program, line);
        for (size_t i = 0; text && i < G_N_ELEMENTS(comments); i++)
            if (g_str_has_prefix(g_strchug(text), comments[i]))
                return line;
    }
    return 0;
}

char *program_inst_text(const Program *program, const Inst *inst) {
    char *line = program->kind == PROGRAM_MIR ? program_line_text(program, program_line(program, inst->address)) : NULL;
    if (line)
        return g_strstrip(line);
    GString *text = g_string_new(NULL);
    inst_print(text, &program->target, inst, NULL);
    return g_string_free(text, FALSE);
}

void padding_print(GString *out, ProgramKind kind, const Target *target, Opcode opcode, uint16_t immediate) {
    if (kind == PROGRAM_MIR)
        g_string_append_printf(out, "%s %u", op_table[opcode].name, immediate);
    else
        inst_print(out, target, &(Inst){.opcode = opcode, .format = FORMAT_SOPP, .immediate = immediate}, NULL);
}

bool word_is_padding(uint32_t word) {
    const uint32_t s_nop_0 = 0xbf800000, s_code_end = 0xbf9f0000;
    return word == 0 || word == s_nop_0 || word == s_code_end;
}

bool inst_falls_through(const Inst *inst) {
    const uint32_t flags = inst_info(inst)->flags;
    return (flags & (OPF_CONDITIONAL | OPF_CALL)) || !(flags & (OPF_BRANCH | OPF_INDIRECT | OPF_END));
}

static bool inst_is_padding(const Inst *inst, const Function *function, const uint8_t *code) {
    const uint64_t offset = inst->address - function->address;
    uint32_t word = 0;
    memcpy(&word, code + offset, MIN(sizeof word, function->size - offset));
    return word_is_padding(word);
}

static void drop_padding(const Function *function, const uint8_t *code, InstList *list) {
    size_t count = list->count;
    while (count > 0 && inst_is_padding(&list->items[count - 1], function, code))
        count--;
    if (count == 0 || count == list->count || inst_falls_through(&list->items[count - 1]))
        return;
    const uint64_t padding = list->items[count].address, end = function->address + function->size;
    for (const Inst *inst = list->items; inst < list->items + count; inst++)
        if ((inst_info(inst)->flags & (OPF_BRANCH | OPF_CALL)) && inst->target >= padding && inst->target < end)
            return;
    list->count = count;
}

static void mark_inline_assembly(const LineTable *lines, InstList *list) {
    for (Inst *inst = list->items; inst < list->items + list->count; inst++) {
        const LineRow *row = AT_OR_BEFORE(LineRow, lines, inst->address); /* a row with no line counts too */
        if (row && (row->flags & LINE_INLINE_ASSEMBLY))
            inst->flags |= INST_INLINE_ASSEMBLY;
    }
}

static void apply_stated_widths(const Program *program, InstList *list) {
    for (Inst *inst = list->items; inst < list->items + list->count; inst++) {
        const StatedWidth *stated =
            inst->format == FORMAT_MIMG ? AT_OR_BEFORE(StatedWidth, &program->stated_widths, inst->address) : NULL;
        if (stated && stated->address == inst->address)
            image_size_address(inst, stated->registers);
    }
}

void function_read(const Program *program, const Function *function, InstList *list) {
    list->count = 0;
    if (function->insts.count) {
        ARRAY_RESERVE(list, function->insts.count);
        prefer_huge_pages(list->items, function->insts.count * sizeof(Inst));
        memcpy(list->items, function->insts.items, function->insts.count * sizeof(Inst));
        list->count = function->insts.count;
        return;
    }
    const uint8_t *code = program_bytes(program, function->address, function->size);
    if (!code || !function->size)
        return;
    code_decode(&program->target, code, function->size, function->address, list);
    drop_padding(function, code, list);
    if (program->lines.count)
        mark_inline_assembly(&program->lines, list);
    if (program->stated_widths.count)
        apply_stated_widths(program, list);
}

char *name_demangle(const char *name) {
    /* Without the prefix, a kernel called "f" would come out as the type "float". */
    char *demangled = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    return demangled ?: g_strdup(name);
}

static bool name_matches(const char *name, const char *glob) {
    return strcmp(name, glob) == 0 || fnmatch(glob, name, 0) == 0;
}

/* Ends "void f<int>(int*)" before its parameters. */
static void cut_parameters(char *name) {
    int depth = 0;
    for (size_t i = strlen(name); i-- > 0;) {
        depth += (name[i] == ')') - (name[i] == '(');
        if (name[i] == '(' && depth == 0) {
            name[i] = '\0';
            return;
        }
    }
}

bool function_matches(const Function *function, const char *glob) {
    if (name_matches(function->name, glob))
        return true;
    g_autofree char *name = name_demangle(function->name);
    if (name_matches(name, glob))
        return true;
    cut_parameters(name);
    return name_matches(g_str_has_prefix(name, "void ") ? name + strlen("void ") : name, glob);
}
