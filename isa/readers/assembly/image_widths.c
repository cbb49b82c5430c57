#include "isa/readers/assembly/image_widths.h"

#include <string.h>

#include "isa/encoding/print.h"
#include "isa/opcodes/image_address.h"
#include "isa/readers/assembly/assembler.h"
#include "isa/readers/assembly/listing.h"
#include "isa/readers/assembly/statement.h"
#include "isa/readers/elf/code_object.h"

#define IMAGE_PREFIX "image_"

enum { IMAGE_BYTES = 8 };

/* An image instruction in the assembler's expansion. */
typedef struct Spelt {
    uint8_t bytes[IMAGE_BYTES];
    unsigned width;
} Spelt;

static void find_images(const Program *program, InstList *images) {
    InstList insts = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        function_read(program, &program->functions.items[i], &insts);
        for (size_t j = 0; j < insts.count; j++)
            if (insts.items[j].format == FORMAT_MIMG)
                *ARRAY_PUSH(images) = insts.items[j];
    }
    ARRAY_FREE(&insts);
}

/* image_load v0, v[2:3], s[0:7] dmask:0x1 ; encoding: [0x00,0x01,0x00,0xf0,0x02,0x00,0x00,0x00] */
static bool parse_image(const char *line, Spelt *spelt) {
    const char *byte = g_str_has_prefix(skip_blanks(line), IMAGE_PREFIX) ? strstr(line, "encoding: [") : NULL;
    g_auto(GStrv) operands = byte ? g_strsplit(line, ", ", 3) : NULL;
    if (!byte || !operands[1] || !registers_parse(operands[1], &(Reg){0}, &spelt->width))
        return false;
    for (size_t i = 0; i < IMAGE_BYTES; i++) {
        if (!(byte = strpbrk(byte, "[,")))
            return false;
        spelt->bytes[i] = strtoul(++byte, NULL, 16);
    }
    return true;
}

/* The image instructions after each marker, in order: a GArray of Spelt for the marker's number. */
static GHashTable *parse_expansion(const char *text) {
    GHashTable *by_marker = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GString) line = g_string_new(NULL);
    unsigned marker = 0;
    for (Spelt spelt; next_line(&text, line);) {
        if (g_str_has_prefix(line->str, LINE_MARKER))
            marker = strtoul(line->str + strlen(LINE_MARKER), NULL, 10);
        if (!parse_image(line->str, &spelt))
            continue;
        GArray *spelts = g_hash_table_lookup(by_marker, GUINT_TO_POINTER(marker));
        if (!spelts)
            g_hash_table_insert(by_marker, GUINT_TO_POINTER(marker), spelts = g_array_new(FALSE, FALSE, sizeof spelt));
        g_array_append_val(spelts, spelt);
    }
    return by_marker;
}

static uint32_t marker_of(const Program *program, const Inst *image) {
    return program_line(program, image->address);
}

/* They differ where a macro writes an image instruction as data, or into another section. */
static bool are_same(const Program *program, const GArray *spelts, const Inst *images, size_t count) {
    if (!spelts || spelts->len != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (memcmp(g_array_index(spelts, Spelt, i).bytes, program_bytes(program, images[i].address, IMAGE_BYTES),
                   IMAGE_BYTES) != 0)
            return false;
    return true;
}

static bool is_disassembled(const Program *program, const AssemblySource *source, uint32_t marker) {
    const uint32_t line = marker - 1 < source->origins.count ? source->origins.items[marker - 1].line : 0;
    g_autofree char *text = program_line_text(program, line);
    return program->kind == PROGRAM_LISTING || (text && listing_line_has_address(text));
}

static void state_widths(Program *program, const AssemblySource *source, const InstList *images,
                         const char *expansion) {
    g_autoptr(GHashTable) by_marker = parse_expansion(expansion);
    for (size_t first = 0, end = 0; first < images->count; first = end) {
        const uint32_t marker = marker_of(program, &images->items[first]);
        while (end < images->count && marker_of(program, &images->items[end]) == marker)
            end++;
        const GArray *spelts = g_hash_table_lookup(by_marker, GUINT_TO_POINTER(marker));
        if (!are_same(program, spelts, &images->items[first], end - first))
            continue;
        /* A disassembler had only the encoding, so its width counts only if someone has changed it. */
        const bool was_listed = is_disassembled(program, source, marker);
        for (size_t i = first; i < end; i++) {
            const unsigned width = g_array_index(spelts, Spelt, i - first).width;
            if (!was_listed || width != image_listed_addresses(&images->items[i]))
                *ARRAY_PUSH(&program->stated_widths) = (StatedWidth){images->items[i].address, width};
        }
    }
}

void image_widths_read(Program *program, const AssemblySource *source, const ReadOptions *options) {
    InstList images = {0};
    if (opcode_exists(&program->target, OP_IMAGE_LOAD) && strcasestr(source->text->str, IMAGE_PREFIX))
        find_images(program, &images);
    Target target = program->target;
    Diag unused;
    g_autoptr(GBytes) output =
        images.count ? assemble(program->file, source, OUTPUT_EXPANSION, &target, options, &unused) : NULL;
    if (output) {
        g_autofree char *expansion = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));
        state_widths(program, source, &images, expansion ?: "");
    }
    ARRAY_FREE(&images);
}
