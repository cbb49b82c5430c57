#include "isa/readers/elf/code_object.h"

#include <elfutils/libdw.h>
#include <string.h>

#include "isa/readers/elf/object.h"

enum { NOTE_ISA = 3, MACHINE_MASK = 0xff, NEWEST_VERSION = 6 };

bool is_elf(GBytes *bytes) {
    const void *magic = g_bytes_get_region(bytes, 1, 0, SELFMAG);
    return magic && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

bool is_code_object(GBytes *bytes) {
    const uint8_t *machine = g_bytes_get_region(bytes, 1, offsetof(Elf64_Ehdr, e_machine), 2);
    return is_elf(bytes) && machine && machine[0] == EM_AMDGPU && machine[1] == 0;
}

/* The oldest files name their processor only in a note. */
static const char *target_from_note(const Object *object) {
    struct {
        uint16_t vendor_size, architecture_size;
        uint32_t major, minor, stepping;
    } isa = {0};
    NoteList notes = {0};
    object_notes(object, "AMD", NOTE_ISA, &notes);
    if (notes.count && notes.items[0].size >= sizeof isa)
        memcpy(&isa, notes.items[0].bytes, sizeof isa);
    ARRAY_FREE(&notes);
    g_autofree char *name = g_strdup_printf("gfx%u%u%x", isa.major, isa.minor, isa.stepping);
    return isa.major ? g_intern_string(name) : "";
}

const char *code_object_target(const char *path, GBytes *bytes, Diag *diag) {
    g_auto(Object) object = {0};
    if (!object_open(&object, path, bytes, diag))
        return NULL;
    if ((object.header.e_flags & MACHINE_MASK) == 0)
        return target_from_note(&object);
    Target target;
    const char *name = NULL;
    const bool is_hsa = object.header.e_ident[EI_OSABI] == OS_ABI_HSA;
    if (target_from_elf(object.header.e_flags, is_hsa ? object.header.e_ident[EI_ABIVERSION] : 1, &target, &name))
        return target_name(&target);
    return g_intern_string(name);
}

static int compare_rows(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const LineRow *a = left, *b = right;
    /* The end of one stretch of code gives way to the start of the next. */
    return a->address != b->address ? (a->address > b->address) - (a->address < b->address)
                                    : (a->line > 0) - (b->line > 0);
}

void line_table_settle(LineTable *table) {
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(LineRow), table->count);
    g_array_append_vals(rows, table->items, table->count);
    g_array_sort_with_data(rows, compare_rows, NULL); /* stable, unlike qsort */
    table->count = 0;
    for (size_t i = 0; i < rows->len; i++) {
        const LineRow *row = &g_array_index(rows, LineRow, i);
        if (i + 1 == rows->len || row[1].address != row->address)
            table->items[table->count++] = *row;
    }
}

static void add_source_rows(Dwarf_Lines *lines, size_t count, LineTable *table) {
    const char *file = NULL, *interned = NULL;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr address;
        int number;
        bool is_end;
        if (dwarf_lineaddr(line, &address) || dwarf_lineno(line, &number) || dwarf_lineendsequence(line, &is_end))
            continue;
        const char *name = dwarf_linesrc(line, NULL, NULL);
        if (name != file) {
            g_autofree char *valid = name ? g_utf8_make_valid(name, -1) : NULL;
            file = name;
            interned = g_intern_string(valid);
        }
        *ARRAY_PUSH(table) = (LineRow){address, is_end || !file ? 0 : number, interned};
    }
}

/* Source lines only add to a report, so debug information that cannot be read is passed over. */
static void read_source_lines(const Object *object, LineTable *table) {
    Dwarf *dwarf = dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *lines;
    size_t count;
    for (Dwarf_Off at = 0; dwarf && dwarf_next_lines(dwarf, at, &at, &unit, NULL, NULL, &lines, &count) == 0;)
        add_source_rows(lines, count, table);
    dwarf_end(dwarf);
    line_table_settle(table);
}

static int compare_labels(const void *left, const void *right) {
    const Label *a = left, *b = right;
    return a->address != b->address ? (a->address > b->address) - (a->address < b->address) : strcmp(b->name, a->name);
}

static void read_labels(const Object *object, Program *program) {
    const SymbolTable *symbols = object_symbols(object);
    for (size_t i = 0; i < symbols->count; i++) {
        const Symbol *symbol = &symbols->items[i];
        const Section *section = symbol->section;
        if (!section || !*symbol->name || symbol->type == STT_SECTION)
            continue;
        if (!g_str_has_prefix(symbol->name, LINE_MARKER))
            *ARRAY_PUSH(&program->labels) = (Label){symbol->address, g_utf8_make_valid(symbol->name, -1)};
        else if (section_is_code(section) && symbol->address < section->address + section->header.sh_size)
            *ARRAY_PUSH(&program->lines) =
                (LineRow){symbol->address, strtoul(symbol->name + strlen(LINE_MARKER), NULL, 10)};
    }
    ARRAY_SORT(&program->labels, compare_labels);
    ARRAY_SORT(&program->unresolved, compare_labels);
}

static bool check_header(const Object *object, Program *program, Diag *diag) {
    const GElf_Ehdr *header = &object->header;
    if (!is_code_object(object->bytes) || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_ident[EI_DATA] != ELFDATA2LSB)
        return diag_fail(diag, object->at, "not a 64-bit AMDGPU code object");
    program->code_object_version = header->e_ident[EI_ABIVERSION] + 2;
    if (program->code_object_version > NEWEST_VERSION)
        return diag_fail(diag, object->at, "this is code object version %u; gcnsim reads versions 2 to %u",
                         program->code_object_version, NEWEST_VERSION);
    return true;
}

Program *code_object_read(const char *path, GBytes *bytes, const Target *target, uint64_t base, Diag *diag) {
    g_autoptr(Program) program = g_new0(Program, 1);
    *program = (Program){.file = g_strdup(path), .kind = PROGRAM_CODE_OBJECT, .target = *target};
    g_auto(Object) object = {0};
    if (!object_open(&object, path, bytes, diag) || !check_header(&object, program, diag) ||
        !object_load(&object, base, program, diag))
        return NULL;
    read_labels(&object, program);
    if (!functions_find(&object, program, diag) || !metadata_read(&object, program, diag))
        return NULL;
    if (object.has_line_table)
        read_source_lines(&object, &program->source_lines);
    return g_steal_pointer(&program);
}
