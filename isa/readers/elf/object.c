#include "isa/readers/elf/object.h"

#include <string.h>

static bool fail_damaged(const Object *object, const char *cause, Diag *diag) {
    return diag_fail(diag, object->at, "the ELF file is cut short or damaged: %s", cause);
}

static bool read_sections(Object *object, Diag *diag) {
    size_t count, names;
    if (elf_getshdrnum(object->elf, &count) != 0 || count == 0 || elf_getshdrstrndx(object->elf, &names) != 0)
        return fail_damaged(object, "it has no section table", diag);
    const size_t file_size = g_bytes_get_size(object->bytes);
    for (size_t i = 0; i < count; i++) {
        Section section = {.handle = elf_getscn(object->elf, i)};
        const GElf_Shdr *header = gelf_getshdr(section.handle, &section.header);
        section.name = header ? elf_strptr(object->elf, names, header->sh_name) : NULL;
        if (!section.name)
            return fail_damaged(object, "a section has no name", diag);
        if (header->sh_type != SHT_NOBITS &&
            (header->sh_offset > file_size || header->sh_size > file_size - header->sh_offset))
            return fail_damaged(object, "a section lies outside it", diag);
        object->has_line_table |= strcmp(section.name, ".debug_line") == 0;
        *ARRAY_PUSH(&object->sections) = section;
    }
    return true;
}

bool object_open(Object *object, const char *path, GBytes *bytes, Diag *diag) {
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    const bool aligned = (uintptr_t)data % _Alignof(GElf_Ehdr) == 0;
    *object = (Object){.at = {path}, .bytes = aligned ? g_bytes_ref(bytes) : g_bytes_new(data, size)};
    elf_version(EV_CURRENT);
    object->elf = elf_memory((char *)g_bytes_get_data(object->bytes, NULL), size);
    if (!object->elf || !gelf_getehdr(object->elf, &object->header))
        return fail_damaged(object, "its header cannot be read", diag);
    return read_sections(object, diag);
}

void object_clear(Object *object) {
    elf_end(object->elf);
    g_bytes_unref(object->bytes);
    ARRAY_FREE(&object->sections);
    ARRAY_FREE(&object->symbols);
    ARRAY_FREE(&object->dynamic_symbols);
    *object = (Object){0};
}

void object_notes(const Object *object, const char *owner, unsigned type, NoteList *notes) {
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        Elf_Data *data = section->header.sh_type == SHT_NOTE ? elf_getdata(section->handle, NULL) : NULL;
        GElf_Nhdr note;
        size_t name, contents;
        for (size_t next = 0; data && (next = gelf_getnote(data, next, &note, &name, &contents));) {
            const uint8_t *bytes = data->d_buf;
            if (note.n_type == type && note.n_namesz == strlen(owner) + 1 &&
                !memcmp(bytes + name, owner, note.n_namesz))
                *ARRAY_PUSH(notes) = (Note){bytes + contents, note.n_descsz};
        }
    }
}
