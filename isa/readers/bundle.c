/* The layouts are those of clang's "Clang Offload Bundler" document. */
#include "isa/readers/bundle.h"

#include <ar.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/intern.h"
#include "isa/readers/elf/code_object.h"
#include "isa/readers/elf/object.h"

enum { ENTRY_LIMIT = 4096, ID_LIMIT = 1024, EXPANDED_LIMIT = 1 << 30, CHUNK_SIZE = 1 << 16 };

static const char plain_magic[] = "__CLANG_OFFLOAD_BUNDLE__", compressed_magic[] = "CCOB";

/* A bundle's bytes in order. What has been read past is not kept, beyond the compression's own window. */
typedef struct Stream {
    Compression compression;
    ZSTD_inBuffer input;
    uint64_t position;
    bool ended;
    z_stream zlib;
    ZSTD_DCtx *zstd;
} Stream;

static void stream_open(Stream *stream, GBytes *file, const BundleEntry *bundle) {
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    *stream = (Stream){bundle->compression, {bytes + bundle->bundle_offset, bundle->bundle_size}};
    if (stream->compression == COMPRESSION_ZLIB)
        inflateInit(&stream->zlib);
    if (stream->compression == COMPRESSION_ZSTD) {
        stream->zstd = ZSTD_createDCtx();
        ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }
}

static void stream_close(Stream *stream) {
    inflateEnd(&stream->zlib);
    ZSTD_freeDCtx(stream->zstd);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_close)

/* False if the stream is damaged. */
static bool stream_step(Stream *stream, ZSTD_outBuffer *output) {
    ZSTD_inBuffer *input = &stream->input;
    const uint8_t *next = (const uint8_t *)input->src + input->pos;
    if (stream->compression == COMPRESSION_ZSTD) {
        const size_t status = ZSTD_decompressStream(stream->zstd, output, input);
        stream->ended = status == 0;
        return !ZSTD_isError(status);
    }
    if (stream->compression == COMPRESSION_NONE) {
        const size_t size = MIN(output->size - output->pos, input->size - input->pos);
        memcpy((uint8_t *)output->dst + output->pos, next, size);
        input->pos += size;
        output->pos += size;
        return true;
    }
    z_stream *zlib = &stream->zlib;
    zlib->next_in = next;
    zlib->avail_in = MIN(input->size - input->pos, UINT_MAX);
    zlib->next_out = (uint8_t *)output->dst + output->pos;
    zlib->avail_out = output->size - output->pos;
    const int status = inflate(zlib, Z_NO_FLUSH);
    input->pos += zlib->next_in - next;
    output->pos = output->size - zlib->avail_out;
    stream->ended = status == Z_STREAM_END;
    return status == Z_OK || stream->ended;
}

static bool stream_read(Stream *stream, void *into, size_t size) {
    ZSTD_outBuffer output = {into, size};
    while (output.pos < size && !stream->ended) {
        const size_t progress = output.pos + stream->input.pos;
        if (!stream_step(stream, &output) || output.pos + stream->input.pos == progress)
            break;
    }
    stream->position += output.pos;
    return output.pos == size;
}

static bool stream_skip_to(Stream *stream, uint64_t position) {
    uint8_t chunk[CHUNK_SIZE];
    while (stream->position < position)
        if (!stream_read(stream, chunk, MIN(sizeof chunk, position - stream->position)))
            return false;
    return true;
}

typedef struct Scan {
    const char *path;
    GBytes *file;
    BundleEntries *entries;
    Diag *diag;
} Scan;

static bool fail_damaged(const char *path, uint64_t offset, Diag *diag) {
    return diag_fail(diag, (Span){path}, "the offload bundle at byte %" G_GUINT64_FORMAT " is cut short or damaged",
                     offset);
}

static bool has_magic(GBytes *file, uint64_t offset, const char *magic) {
    const void *bytes = g_bytes_get_region(file, 1, offset, strlen(magic));
    return bytes && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-" gives its end. Code for other devices keeps its whole name. */
static const char *target_of(const char *id) {
    const char *processor = strstr(id, "-gfx");
    g_autofree char *name = g_utf8_make_valid(processor ? processor + 1 : id, -1);
    return intern(name);
}

/* Lists the entries, none of which may pass `limit`, and says where the last one ends. */
static bool read_table(const Scan *scan, Stream *stream, BundleEntry entry, uint64_t limit, uint64_t *end) {
    char magic[sizeof plain_magic] = "";
    uint64_t count;
    if (!stream_read(stream, magic, strlen(plain_magic)) || strcmp(magic, plain_magic) != 0 ||
        !stream_read(stream, &count, sizeof count) || count > ENTRY_LIMIT)
        return false;
    *end = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct {
            uint64_t offset, size, id_length;
        } row;
        char id[ID_LIMIT] = "";
        if (!stream_read(stream, &row, sizeof row) || row.id_length >= sizeof id ||
            !stream_read(stream, id, row.id_length))
            return false;
        if (row.size == 0)
            continue;
        if (row.offset > limit || row.size > limit - row.offset)
            return false;
        *end = MAX(*end, row.offset + row.size);
        entry.target = target_of(id);
        entry.offset = row.offset;
        entry.size = row.size;
        if (!g_str_has_prefix(id, "host-"))
            *ARRAY_PUSH(scan->entries) = entry;
    }
    *end = MAX(*end, stream->position);
    return true;
}

static bool read_plain(const Scan *scan, uint64_t *offset, uint64_t end) {
    const BundleEntry bundle = {.bundle_offset = *offset, .bundle_size = end - *offset};
    g_auto(Stream) stream;
    stream_open(&stream, scan->file, &bundle);
    uint64_t size;
    if (!read_table(scan, &stream, bundle, bundle.bundle_size, &size))
        return fail_damaged(scan->path, *offset, scan->diag);
    *offset += size;
    return true;
}

static uint64_t take_number(const uint8_t **cursor, size_t size) {
    uint64_t number = 0;
    memcpy(&number, *cursor, size);
    *cursor += size;
    return number;
}

/* After the magic: version, method, the size of the whole (not in version 1), the expanded size, a hash. */
static bool read_compressed(const Scan *scan, uint64_t *offset, uint64_t end) {
    enum { LONGEST_HEADER = 32, HASH_SIZE = 8, NEWEST_VERSION = 3, METHOD_ZSTD = 1 };
    if (end - *offset < LONGEST_HEADER)
        return fail_damaged(scan->path, *offset, scan->diag);
    const uint8_t *start = (const uint8_t *)g_bytes_get_data(scan->file, NULL) + *offset;
    const uint8_t *cursor = start + strlen(compressed_magic);
    const unsigned version = take_number(&cursor, 2), method = take_number(&cursor, 2);
    if (version == 0 || version > NEWEST_VERSION || method > METHOD_ZSTD)
        return diag_fail(scan->diag, (Span){scan->path},
                         "a compressed offload bundle has version %u and method %u; gcnsim reads versions 1 to %d, "
                         "with zlib or zstd",
                         version, method, NEWEST_VERSION);
    const size_t width = version == 3 ? 8 : 4;
    const uint64_t total = version == 1 ? end - *offset : take_number(&cursor, width);
    const uint64_t expanded = take_number(&cursor, width), header_size = cursor + HASH_SIZE - start;
    if (total < header_size || total > end - *offset)
        return fail_damaged(scan->path, *offset, scan->diag);

    const BundleEntry bundle = {.compression = method == METHOD_ZSTD ? COMPRESSION_ZSTD : COMPRESSION_ZLIB,
                                .bundle_offset = *offset + header_size,
                                .bundle_size = total - header_size};
    g_auto(Stream) stream;
    stream_open(&stream, scan->file, &bundle);
    uint64_t unused;
    /* In version 1, only reading on past the last byte finds where the bundle ends. */
    if (!read_table(scan, &stream, bundle, expanded, &unused) ||
        (version == 1 && (stream_skip_to(&stream, expanded + 1) || !stream.ended)))
        return fail_damaged(scan->path, *offset, scan->diag);
    *offset += version == 1 ? header_size + stream.input.pos : total;
    return true;
}

/* The linker joins the bundles of all object files, with zeros between them. */
static bool scan_range(const Scan *scan, uint64_t offset, uint64_t end) {
    const uint8_t *bytes = g_bytes_get_data(scan->file, NULL);
    while (offset < end) {
        if (bytes[offset] == 0)
            offset++;
        else if (!(has_magic(scan->file, offset, compressed_magic) ? read_compressed : read_plain)(scan, &offset, end))
            return false;
    }
    return true;
}

/* An object built with -fgpu-rdc has a section for each entry, named after it. */
static bool scan_elf(const Scan *scan, uint64_t offset, uint64_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new_from_bytes(scan->file, offset, size);
    g_auto(Object) object = {0};
    if (!object_open(&object, scan->path, bytes, scan->diag))
        return false;
    for (size_t i = 0; i < object.sections.count; i++) {
        const Section *section = &object.sections.items[i];
        const uint64_t start = offset + section->header.sh_offset, length = section->header.sh_size;
        if (section->header.sh_type == SHT_NOBITS)
            continue;
        if (strcmp(section->name, ".hip_fatbin") == 0 && !scan_range(scan, start, start + length))
            return false;
        if (g_str_has_prefix(section->name, plain_magic) && strstr(section->name, "-gfx"))
            *ARRAY_PUSH(scan->entries) =
                (BundleEntry){target_of(section->name), COMPRESSION_NONE, start, length, 0, length};
    }
    return true;
}

static bool scan_member(const Scan *scan, uint64_t offset, uint64_t size) {
    if (has_magic(scan->file, offset, ELFMAG))
        return scan_elf(scan, offset, size);
    const bool is_bundle =
        has_magic(scan->file, offset, plain_magic) || has_magic(scan->file, offset, compressed_magic);
    return !is_bundle || scan_range(scan, offset, offset + size);
}

static bool scan_archive(const Scan *scan) {
    const uint64_t file_size = g_bytes_get_size(scan->file);
    for (uint64_t offset = SARMAG; offset < file_size;) {
        const struct ar_hdr *header = g_bytes_get_region(scan->file, sizeof *header, offset, 1);
        g_autofree char *digits = header ? g_strndup(header->ar_size, sizeof header->ar_size) : NULL;
        const uint64_t size = digits ? g_ascii_strtoull(digits, NULL, 10) : 0;
        offset += sizeof *header;
        if (!header || size > file_size - offset)
            return diag_fail(scan->diag, (Span){scan->path}, "the archive is cut short or damaged");
        if (!scan_member(scan, offset, size))
            return false;
        offset += size + size % 2;
    }
    return true;
}

bool may_hold_bundles(GBytes *file) {
    return is_elf(file) || has_magic(file, 0, plain_magic) || has_magic(file, 0, compressed_magic) ||
           has_magic(file, 0, ARMAG);
}

bool bundles_list(const char *path, GBytes *file, BundleEntries *entries, Diag *diag) {
    const Scan scan = {path, file, entries, diag};
    return has_magic(file, 0, ARMAG) ? scan_archive(&scan) : scan_member(&scan, 0, g_bytes_get_size(file));
}

GBytes *bundle_extract(const char *path, GBytes *file, const BundleEntry *entry, Diag *diag) {
    if (entry->compression == COMPRESSION_NONE)
        return g_bytes_new_from_bytes(file, entry->bundle_offset + entry->offset, entry->size);
    if (entry->size > EXPANDED_LIMIT) {
        diag_fail(diag, (Span){path}, "the compressed code for %s expands to more than the limit of 1 GiB",
                  entry->target);
        return NULL;
    }
    g_auto(Stream) stream;
    stream_open(&stream, file, entry);
    g_autofree uint8_t *bytes = g_try_malloc(entry->size);
    if (bytes && stream_skip_to(&stream, entry->offset) && stream_read(&stream, bytes, entry->size))
        return g_bytes_new_take(g_steal_pointer(&bytes), entry->size);
    fail_damaged(path, entry->bundle_offset, diag);
    return NULL;
}
