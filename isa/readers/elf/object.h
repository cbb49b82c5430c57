/* An AMDGPU ELF file while it is being read. Private to this folder. */
#pragma once

#include <gelf.h>

#include "isa/program.h"

enum {
    OS_ABI_HSA = 64,       /* ELFOSABI_AMDGPU_HSA */
    SYMBOL_V2_KERNEL = 10, /* STT_AMDGPU_HSA_KERNEL */
};

typedef struct Section {
    const char *name;
    Elf_Scn *handle;
    GElf_Shdr header;
    uint64_t address; /* in the loaded image */
} Section;

typedef struct Symbol {
    const char *name;
    uint64_t address, size;
    const Section *section; /* NULL unless it lies in a loaded one */
    uint8_t type;
    bool is_global, is_undefined, is_in_image;
} Symbol;

typedef ARRAY(Symbol) SymbolTable;

typedef struct Object {
    Span at;
    GBytes *bytes;
    Elf *elf;
    GElf_Ehdr header;
    ARRAY(Section) sections; /* by their number in the file */
    SymbolTable symbols, dynamic_symbols;
    uint64_t end; /* of the loaded image */
    bool has_line_table;
} Object;

typedef struct Note {
    const uint8_t *bytes;
    size_t size;
} Note;

/* Reads the header and the section table. Clear `object` afterwards, even if this fails. */
bool object_open(Object *object, const char *path, GBytes *bytes, Diag *diag);
void object_clear(Object *object);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Object, object_clear)

typedef ARRAY(Note) NoteList;

/* Appends each note of this owner and type. */
void object_notes(const Object *object, const char *owner, unsigned type, NoteList *notes);

/* Lays the sections out, from `base` if the file is relocatable, reads the symbols, applies the relocations, and fills
 * the program's segments. */
bool object_load(Object *object, uint64_t base, Program *program, Diag *diag);

static inline bool section_is_loaded(const Section *section) {
    return (section->header.sh_flags & SHF_ALLOC) && section->header.sh_size > 0;
}

static inline bool section_is_code(const Section *section) {
    return section_is_loaded(section) && (section->header.sh_flags & SHF_EXECINSTR) &&
           section->header.sh_type == SHT_PROGBITS;
}

/* The fullest table that the file has. */
static inline const SymbolTable *object_symbols(const Object *object) {
    return object->symbols.count ? &object->symbols : &object->dynamic_symbols;
}

/* Cuts the code into functions, and gives the kernels their descriptors. */
bool functions_find(const Object *object, Program *program, Diag *diag);

/* Adds what the metadata notes say to the kernels. */
bool metadata_read(const Object *object, Program *program, Diag *diag);
