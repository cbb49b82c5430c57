#include "traces/format/blocks.h"

#include <string.h>
#include <zlib.h>

#include "base/files.h"
#include "traces/format/checksum.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* The same in every version, so that a newer trace can be told from a damaged one. */
typedef struct FileHeader {
    char signature[8];
    uint32_t version, crc;
} FileHeader;

typedef struct BlockHeader {
    BlockKey key;
    uint32_t packed_size, size;
    uint32_t plain_sum; /* of plain bytes, which repeat up to `size`; 0 for a zstd frame, which has its own */
    uint32_t crc;       /* goes on from the header before, so that no block can be lost or moved */
} BlockHeader;

static const char signature[] = "\x89gcnsim\n";

/* Against level 1, these take two thirds of the time on a schedule, and leave it an eighth larger. */
enum { LEVEL = -1, SHORTEST_MATCH = 7 };
enum { LEAST_PACKED_BYTES = 512 };

#define HEADER_CRC(before, header) crc32(before, (const Bytef *)(header), sizeof *(header) - sizeof(header)->crc)

struct BlockWriter {
    OutputFile *file;
    GAsyncQueue *packers; /* those that no thread is using */
    GMutex lock;          /* for the file and what follows */
    uint32_t crc;
    bool overflowed;
};

typedef struct Packer {
    ZSTD_CCtx *context;
    ARRAY(uint8_t) packed;
} Packer;

static Packer *packer_create(void) {
    Packer *packer = g_new0(Packer, 1);
    packer->context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(packer->context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(packer->context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(packer->context, ZSTD_c_minMatch, SHORTEST_MATCH);
    return packer;
}

static void packer_destroy(void *data) {
    Packer *packer = data;
    ZSTD_freeCCtx(packer->context);
    ARRAY_FREE(&packer->packed);
    g_free(packer);
}

bool trace_may_replace(const char *path, Diag *diag) {
    if (strcmp(path, "-") == 0)
        return diag_fail(diag, (Span){0}, "--trace needs a file, since standard output has the report");
    return file_may_replace(path, &(OutputKind){"a trace", signature, ".trace"}, diag);
}

BlockWriter *block_writer_open(const char *path, Diag *diag) {
    OutputFile *file = trace_may_replace(path, diag) ? output_open(path, diag) : NULL;
    if (!file)
        return NULL;
    FileHeader header = {.version = TRACE_VERSION};
    memcpy(header.signature, signature, sizeof header.signature);
    header.crc = HEADER_CRC(0, &header);
    output_write(file, &header, sizeof header);
    BlockWriter *writer = g_new(BlockWriter, 1);
    *writer = (BlockWriter){file, g_async_queue_new_full(packer_destroy), .crc = header.crc};
    g_mutex_init(&writer->lock);
    return writer;
}

static size_t pack(Packer *packer, const void *bytes, size_t size) {
    ARRAY_RESERVE(&packer->packed, ZSTD_compressBound(size));
    const size_t packed = ZSTD_compress2(packer->context, packer->packed.items, packer->packed.capacity, bytes, size);
    g_assert(!ZSTD_isError(packed));
    return packed;
}

static void put_block(BlockWriter *writer, BlockHeader header, const void *stored) {
    g_mutex_lock(&writer->lock);
    writer->overflowed |= header.size > MOST_BLOCK_BYTES;
    writer->crc = header.crc = HEADER_CRC(writer->crc, &header);
    output_write(writer->file, &header, sizeof header);
    output_write(writer->file, stored, header.packed_size);
    g_mutex_unlock(&writer->lock);
}

static Packer *take_packer(BlockWriter *writer) {
    return g_async_queue_try_pop(writer->packers) ?: packer_create();
}

size_t block_write(BlockWriter *writer, BlockKey key, const void *bytes, size_t size) {
    if (size > 0 && size < LEAST_PACKED_BYTES) {
        block_write_plain(writer, key, bytes, size, size);
        return size;
    }
    Packer *packer = take_packer(writer);
    const size_t packed = pack(packer, bytes, size);
    put_block(writer, (BlockHeader){key, packed, MIN(size, UINT32_MAX)}, packer->packed.items);
    g_async_queue_push(writer->packers, packer);
    return packed;
}

void block_write_plain(BlockWriter *writer, BlockKey key, const void *bytes, size_t period, size_t size) {
    put_block(writer, (BlockHeader){key, period, size, plain_sum(bytes, period)}, bytes);
}

size_t block_packed_size(BlockWriter *writer, const void *bytes, size_t size) {
    Packer *packer = take_packer(writer);
    const size_t packed = pack(packer, bytes, size);
    g_async_queue_push(writer->packers, packer);
    return packed;
}

void block_write_variant(BlockWriter *writer, BlockKey key, GVariant *floating) {
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    block_write(writer, key, g_variant_get_data(value), g_variant_get_size(value));
}

bool block_writer_commit(BlockWriter *writer, Diag *diag) {
    const bool committed = writer->overflowed
                               ? diag_fail(diag, (Span){0}, "a trace cannot hold a program of more than 1 GiB")
                               : output_commit(g_steal_pointer(&writer->file), diag);
    block_writer_abandon(writer);
    return committed;
}

void block_writer_abandon(BlockWriter *writer) {
    if (!writer)
        return;
    output_abandon(writer->file);
    g_async_queue_unref(writer->packers);
    g_mutex_clear(&writer->lock);
    g_free(writer);
}

bool trace_damaged(Diag *diag, const char *path, const char *part) {
    return diag_fail(diag, (Span){path}, "the trace is damaged in %s", part);
}

static bool cut_short(Diag *diag, const char *path, size_t size) {
    return diag_fail(diag, (Span){path}, "the trace is cut short after %zu bytes", size);
}

static bool read_file_header(const char *path, const uint8_t *bytes, size_t size, FileHeader *header, Diag *diag) {
    if (size >= sizeof(uint32_t) && memcmp(bytes, &(uint32_t){ZSTD_MAGICNUMBER}, sizeof(uint32_t)) == 0)
        return diag_fail(diag, (Span){path}, "this file is compressed; `zstd -d` gives the trace back");
    if (size == 0 || memcmp(bytes, signature, MIN(size, strlen(signature))) != 0)
        return diag_fail(diag, (Span){path}, "not a gcnsim trace; make one with `gcnsim run FILE --trace OUT`");
    if (size < sizeof *header)
        return cut_short(diag, path, size);
    memcpy(header, bytes, sizeof *header);
    if (header->crc != HEADER_CRC(0, header) || header->version == 0)
        return trace_damaged(diag, path, "its header");
    if (header->version > TRACE_VERSION)
        return diag_fail(diag, (Span){path},
                         "the trace has format version %u, from a newer gcnsim; this one reads up to version %d",
                         header->version, TRACE_VERSION);
    return true;
}

static bool makes_void(BlockKey voider, BlockKey key) {
    static const char of_run[] = {BLOCK_LISTING, BLOCK_STEPS, BLOCK_STINTS, BLOCK_STREAKS, BLOCK_JOB, BLOCK_VOID};
    if (!voider.place)
        return memchr(of_run, (int)key.kind, sizeof of_run);
    return key.kind == BLOCK_STINTS && key.job == voider.job && key.place >= voider.place;
}

static void drop_void(BlockList *blocks, BlockKey voider) {
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count; i++)
        if (!makes_void(voider, blocks->items[i].key))
            blocks->items[kept++] = blocks->items[i];
    blocks->count = kept;
}

bool blocks_list(const char *path, GBytes *file, BlockList *blocks, Diag *diag) {
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    FileHeader first = {0};
    if (!read_file_header(path, bytes, size, &first, diag))
        return false;
    BlockHeader header = {.crc = first.crc};
    size_t offset = sizeof first;
    while (header.key.kind != BLOCK_END) {
        const uint32_t crc_before = header.crc;
        if (size - offset < sizeof header)
            return cut_short(diag, path, size);
        memcpy(&header, bytes + offset, sizeof header);
        offset += sizeof header;
        if (header.crc != HEADER_CRC(crc_before, &header) || header.size > MOST_BLOCK_BYTES)
            return trace_damaged(diag, path, "the header of a block");
        if (size - offset < header.packed_size)
            return cut_short(diag, path, size);
        *ARRAY_PUSH(blocks) = (Block){header.key, bytes + offset, header.packed_size, header.size, header.plain_sum};
        offset += header.packed_size;
        if (header.key.kind == BLOCK_VOID)
            drop_void(blocks, header.key);
    }
    return offset == size || trace_damaged(diag, path, "its end, which other bytes follow");
}

bool block_unpack(ZSTD_DCtx *context, const Block *block, void *bytes) {
    if (!block->plain_sum)
        return ZSTD_decompressDCtx(context, bytes, block->size, block->packed, block->packed_size) == block->size;
    if (block->packed_size == 0 || block->packed_size > block->size ||
        block->plain_sum != plain_sum(block->packed, block->packed_size))
        return false;
    memcpy(bytes, block->packed, block->packed_size);
    for (size_t done = block->packed_size; done < block->size; done *= 2)
        memcpy((uint8_t *)bytes + done, bytes, MIN(done, block->size - done));
    return true;
}

GVariant *block_unpack_variant(ZSTD_DCtx *context, const Block *block, const char *type) {
    g_autofree void *bytes = g_malloc(block->size);
    if (!block_unpack(context, block, bytes))
        return NULL;
    g_autoptr(GBytes) contents = g_bytes_new_take(g_steal_pointer(&bytes), block->size);
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), contents, FALSE));
    return g_variant_is_normal_form(value) ? g_steal_pointer(&value) : NULL;
}
