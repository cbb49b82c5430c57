#include "isa/readers/elf/code_object.h"

#include <string.h>

#include "base/intern.h"
#include "base/order.h"
#include "isa/readers/elf/object.h"

enum { NOTE_ISA = 3, MACHINE_MASK = 0xff, FIRST_GCN_MACHINE = 0x20, NEWEST_VERSION = 6 };

bool is_elf(GBytes *bytes) {
    const void *magic = g_bytes_get_region(bytes, 1, 0, SELFMAG);
    return magic && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

bool is_code_object(GBytes *bytes) {
    const uint8_t *machine = g_bytes_get_region(bytes, 1, offsetof(Elf64_Ehdr, e_machine), 2);
    return is_elf(bytes) && machine && machine[0] == EM_AMDGPU && machine[1] == 0;
}

/* The oldest files name their processor only in a note, and use the low flags for other things. */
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
    return isa.major ? intern(name) : "";
}

const char *code_object_target(const char *path, GBytes *bytes, Diag *diag) {
    g_auto(Object) object = {0};
    if (!object_open(&object, path, bytes, diag))
        return NULL;
    if ((object.header.e_flags & MACHINE_MASK) < FIRST_GCN_MACHINE)
        return target_from_note(&object);
    Target target;
    const char *name = NULL;
    const bool is_hsa = object.header.e_ident[EI_OSABI] == OS_ABI_HSA;
    if (target_from_elf(object.header.e_flags, is_hsa ? object.header.e_ident[EI_ABIVERSION] : 1, &target, &name))
        return target_name(&target);
    return intern(name);
}

static int compare_labels(const void *left, const void *right) {
    const Label *a = left, *b = right;
    return ORDER(a->address, b->address) ?: strcmp(b->name, a->name);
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
    if (object.has_line_table) {
        program->source_lines = g_new0(SourceLines, 1);
        program->source_lines->object = g_bytes_ref(object.bytes);
    }
    return g_steal_pointer(&program);
}
