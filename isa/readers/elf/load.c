/* What a linker and a loader would do: give everything an address, and fill in the references. */
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/order.h"
#include "isa/readers/elf/object.h"

enum {
    IMAGE_LIMIT = 1 << 30,
    SECTION_ALIGNMENT = 256,
    LDS_SECTION = 0xff00, /* SHN_AMDGPU_LDS */
};

typedef enum Formula {
    FORMULA_UNKNOWN,
    FORMULA_NONE,
    FORMULA_ABSOLUTE,
    FORMULA_RELATIVE,  /* to the place */
    FORMULA_GOT_ENTRY, /* from the place to a word that holds the symbol's address */
    FORMULA_BRANCH,
    FORMULA_IMAGE, /* an offset into the image */
} Formula;

typedef struct RelocationKind {
    Formula formula;
    uint8_t size, shift;
} RelocationKind;

/* By R_AMDGPU_* number, from "Relocation Records" in LLVM's AMDGPUUsage. */
static const RelocationKind relocation_kinds[] = {
    [0] = {FORMULA_NONE},
    [1] = {FORMULA_ABSOLUTE, 4},      /* ABS32_LO */
    [2] = {FORMULA_ABSOLUTE, 4, 32},  /* ABS32_HI */
    [3] = {FORMULA_ABSOLUTE, 8},      /* ABS64 */
    [4] = {FORMULA_RELATIVE, 4},      /* REL32 */
    [5] = {FORMULA_RELATIVE, 8},      /* REL64 */
    [6] = {FORMULA_ABSOLUTE, 4},      /* ABS32 */
    [7] = {FORMULA_GOT_ENTRY, 4},     /* GOTPCREL */
    [8] = {FORMULA_GOT_ENTRY, 4},     /* GOTPCREL32_LO */
    [9] = {FORMULA_GOT_ENTRY, 4, 32}, /* GOTPCREL32_HI */
    [10] = {FORMULA_RELATIVE, 4},     /* REL32_LO */
    [11] = {FORMULA_RELATIVE, 4, 32}, /* REL32_HI */
    [13] = {FORMULA_IMAGE, 8},        /* RELATIVE64 */
    [14] = {FORMULA_BRANCH, 2, 2},    /* REL16 */
};

typedef struct Loader {
    Object *object;
    Program *program;
    uint64_t lds_end;
    uint64_t got_address; /* the table has a word for every symbol */
    bool uses_got;
    Diag *diag;
} Loader;

static bool fail_too_large(const Loader *loader) {
    return diag_fail(loader->diag, loader->object->at,
                     "the code object takes more than the limit of 1 GiB once loaded");
}

static bool allocate(Loader *loader, uint64_t *end, uint64_t size, uint64_t alignment, uint64_t *address) {
    if (size > IMAGE_LIMIT || alignment > IMAGE_LIMIT)
        return fail_too_large(loader);
    *address = ROUND_UP(*end, MAX(alignment, 1));
    *end = *address + size;
    return true;
}

/* Code goes first, so that a snippet starts at the base. */
static bool place_sections(Loader *loader, bool code) {
    Object *object = loader->object;
    for (Section *section = object->sections.items; section < object->sections.items + object->sections.count;
         section++) {
        const GElf_Shdr *header = &section->header;
        if (!section_is_loaded(section) || section_is_code(section) != code)
            continue;
        if (object->header.e_type == ET_REL) {
            const uint64_t alignment =
                code ? MAX(header->sh_addralign, 4) : MAX(header->sh_addralign, SECTION_ALIGNMENT);
            if (!allocate(loader, &object->end, header->sh_size, alignment, &section->address))
                return false;
        } else if (header->sh_size > IMAGE_LIMIT || header->sh_addr > IMAGE_LIMIT) {
            return fail_too_large(loader);
        } else {
            section->address = header->sh_addr;
            object->end = MAX(object->end, header->sh_addr + header->sh_size);
        }
    }
    return true;
}

/* A common or LDS symbol has no place yet, and holds its alignment where others hold their address. */
static bool place_symbol(Loader *loader, const GElf_Sym *entry, Symbol *symbol) {
    Object *object = loader->object;
    if (entry->st_shndx == LDS_SECTION)
        return allocate(loader, &loader->lds_end, entry->st_size, entry->st_value, &symbol->address);
    if (entry->st_shndx == SHN_COMMON) {
        if (!allocate(loader, &object->end, MAX(entry->st_size, 1), entry->st_value, &symbol->address))
            return false;
        *ARRAY_PUSH(&loader->program->segments) =
            (Segment){symbol->address, MAX(entry->st_size, 1), g_bytes_new(NULL, 0), true};
        symbol->is_in_image = true;
        return true;
    }
    symbol->address = entry->st_value;
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx >= MIN(object->sections.count, SHN_LORESERVE))
        return true;
    const Section *section = &object->sections.items[entry->st_shndx];
    if (object->header.e_type == ET_REL)
        symbol->address += section->address;
    symbol->is_in_image = section_is_loaded(section);
    if (symbol->is_in_image && symbol->address - section->address <= section->header.sh_size)
        symbol->section = section;
    return true;
}

static bool read_symbols(Loader *loader, unsigned section_type, SymbolTable *table) {
    const Object *object = loader->object;
    for (size_t i = 0; i < object->sections.count && !table->count; i++) {
        const Section *section = &object->sections.items[i];
        Elf_Data *data = section->header.sh_type == section_type ? elf_getdata(section->handle, NULL) : NULL;
        GElf_Sym entry;
        for (int index = 0; data && gelf_getsym(data, index, &entry); index++) {
            const char *name = elf_strptr(object->elf, section->header.sh_link, entry.st_name);
            const unsigned binding = GELF_ST_BIND(entry.st_info);
            Symbol symbol = {name ? name : "", .size = entry.st_size, .type = GELF_ST_TYPE(entry.st_info),
                             .is_global = binding != STB_LOCAL,
                             .is_undefined = entry.st_shndx == SHN_UNDEF && binding == STB_GLOBAL};
            if (!place_symbol(loader, &entry, &symbol))
                return false;
            *ARRAY_PUSH(table) = symbol;
        }
    }
    return true;
}

static const Section *section_at(const Object *object, uint64_t address) {
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        if (section_is_loaded(section) && address - section->address < section->header.sh_size)
            return section;
    }
    return NULL;
}

/* The bytes that a relocation changes, or NULL if they are not in the file. */
static uint8_t *find_place(const Section *section, uint64_t address, unsigned size) {
    if (!section || section->header.sh_type == SHT_NOBITS)
        return NULL;
    const Elf_Data *data = elf_rawdata(section->handle, NULL);
    const uint64_t offset = address - section->address;
    return data && offset < data->d_size && size <= data->d_size - offset ? (uint8_t *)data->d_buf + offset : NULL;
}

static uint64_t loaded_address(const Symbol *symbol) {
    return symbol->address + (symbol->is_in_image ? IMAGE_ADDRESS : 0);
}

/* Less the addend. Debug information keeps the Program's own addresses, so its places are not `loaded`. */
static uint64_t relocated_value(Loader *loader, Formula formula, const SymbolTable *symbols, size_t index,
                                uint64_t place, bool loaded) {
    const uint64_t target = loaded ? loaded_address(&symbols->items[index]) : symbols->items[index].address;
    switch (formula) {
    case FORMULA_RELATIVE: return target - (IMAGE_ADDRESS + place);
    case FORMULA_BRANCH: return target - (IMAGE_ADDRESS + place + 4);
    case FORMULA_GOT_ENTRY: loader->uses_got = true; return loader->got_address + sizeof(uint64_t) * index - place;
    case FORMULA_IMAGE: return IMAGE_ADDRESS;
    default: return target;
    }
}

static bool relocate(Loader *loader, const Section *table, const GElf_Rela *entry) {
    const Object *object = loader->object;
    const size_t type = GELF_R_TYPE(entry->r_info), index = GELF_R_SYM(entry->r_info);
    const RelocationKind kind = type < G_N_ELEMENTS(relocation_kinds) ? relocation_kinds[type] : (RelocationKind){0};
    if (kind.formula == FORMULA_UNKNOWN)
        return diag_fail(loader->diag, object->at, "%s has a relocation of the unknown type %zu", table->name, type);
    if (kind.formula == FORMULA_NONE)
        return true;
    const bool linked = object->header.e_type != ET_REL;
    const SymbolTable *symbols = linked ? &object->dynamic_symbols : &object->symbols;
    const Section *section =
        linked ? section_at(object, entry->r_offset) : &object->sections.items[table->header.sh_info];
    const uint64_t address = linked ? entry->r_offset : section->address + entry->r_offset;
    uint8_t *place = find_place(section, address, kind.size);
    if (!place || index >= symbols->count)
        return diag_fail(loader->diag, object->at, "%s is damaged: a relocation points outside the file", table->name);

    int64_t addend = entry->r_addend;
    if (table->header.sh_type == SHT_REL) {
        const unsigned unused_bits = 64 - 8 * kind.size;
        memcpy(&addend, place, kind.size);
        addend = (int64_t)((uint64_t)addend << unused_bits) >> unused_bits;
    }
    const uint64_t value =
        (relocated_value(loader, kind.formula, symbols, index, address, section_is_loaded(section)) + addend) >>
        kind.shift;
    memcpy(place, &value, kind.size);
    if (symbols->items[index].is_undefined && section_is_loaded(section))
        *ARRAY_PUSH(&loader->program->unresolved) = (Label){address, g_strdup(symbols->items[index].name)};
    return true;
}

/* A linked file may keep relocations that the linker has applied already; only the loaded ones are still to do. */
static bool is_pending_relocations(const Object *object, const Section *section) {
    if (section->header.sh_type != SHT_RELA && section->header.sh_type != SHT_REL)
        return false;
    if (object->header.e_type != ET_REL)
        return section_is_loaded(section);
    if (section->header.sh_info >= object->sections.count)
        return false;
    const Section *changed = &object->sections.items[section->header.sh_info];
    const bool is_data = changed->header.sh_type == SHT_PROGBITS && !(changed->header.sh_flags & SHF_COMPRESSED);
    return is_data && (section_is_loaded(changed) || strcmp(changed->name, ".debug_line") == 0);
}

static bool read_relocation(const Section *table, Elf_Data *data, int index, GElf_Rela *entry) {
    if (table->header.sh_type == SHT_RELA)
        return gelf_getrela(data, index, entry);
    GElf_Rel plain;
    if (!gelf_getrel(data, index, &plain))
        return false;
    *entry = (GElf_Rela){plain.r_offset, plain.r_info};
    return true;
}

static bool apply_relocations(Loader *loader) {
    const Object *object = loader->object;
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *table = &object->sections.items[i];
        Elf_Data *data = is_pending_relocations(object, table) ? elf_getdata(table->handle, NULL) : NULL;
        GElf_Rela entry;
        for (int index = 0; data && read_relocation(table, data, index, &entry); index++)
            if (!relocate(loader, table, &entry))
                return false;
    }
    return true;
}

/* A file is copied only if relocations will write to it. */
static bool make_writable(Object *object, Diag *diag) {
    bool needed = false;
    for (size_t i = 0; i < object->sections.count; i++)
        needed |= is_pending_relocations(object, &object->sections.items[i]);
    if (!needed)
        return true;
    const char *path = object->at.file;
    g_autoptr(GBytes) copy = g_bytes_new(g_bytes_get_data(object->bytes, NULL), g_bytes_get_size(object->bytes));
    object_clear(object);
    return object_open(object, path, copy, diag);
}

static void add_got(const Loader *loader) {
    const SymbolTable *symbols = &loader->object->symbols;
    const size_t size = symbols->count * sizeof(uint64_t);
    uint64_t *addresses = g_malloc(size);
    for (size_t i = 0; i < symbols->count; i++)
        addresses[i] = loaded_address(&symbols->items[i]);
    *ARRAY_PUSH(&loader->program->segments) = (Segment){loader->got_address, size, g_bytes_new_take(addresses, size)};
}

static int compare_segments(const void *left, const void *right) {
    const Segment *a = left, *b = right;
    return ORDER(a->address, b->address);
}

static bool add_segments(const Loader *loader) {
    const Object *object = loader->object;
    Program *program = loader->program;
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        const GElf_Shdr *header = &section->header;
        if (!section_is_loaded(section))
            continue;
        GBytes *bytes = header->sh_type == SHT_NOBITS
                            ? g_bytes_new(NULL, 0)
                            : g_bytes_new_from_bytes(object->bytes, header->sh_offset, header->sh_size);
        *ARRAY_PUSH(&program->segments) =
            (Segment){section->address, header->sh_size, bytes, header->sh_flags & SHF_WRITE};
    }
    if (loader->uses_got && object->symbols.count)
        add_got(loader);
    ARRAY_SORT(&program->segments, compare_segments);
    for (size_t i = 1; i < program->segments.count; i++) {
        const Segment *before = &program->segments.items[i - 1];
        if (before->address + before->size > program->segments.items[i].address)
            return diag_fail(loader->diag, object->at, "the code object is damaged: two of its sections overlap");
    }
    return true;
}

bool object_load(Object *object, uint64_t base, Program *program, Diag *diag) {
    if (!make_writable(object, diag))
        return false;
    Loader loader = {object, program, .diag = diag};
    object->end = base;
    if (!place_sections(&loader, true) || !place_sections(&loader, false) ||
        !read_symbols(&loader, SHT_SYMTAB, &object->symbols) ||
        !read_symbols(&loader, SHT_DYNSYM, &object->dynamic_symbols))
        return false;
    if (object->end - base > IMAGE_LIMIT)
        return fail_too_large(&loader);
    loader.got_address = ROUND_UP(object->end, SECTION_ALIGNMENT);
    return apply_relocations(&loader) && add_segments(&loader);
}
