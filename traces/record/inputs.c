#include "traces/record/inputs.h"

#include <string.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "traces/format/description.h"

enum { MEMORY_BLOCK_BYTES = 1 << 20 }; /* still in the cache from its checksum when it is written */
enum { FILL_BYTES = 8, SAMPLE_BYTES = 2048, WORTHWHILE_RATIO = 16 };

typedef struct MemoryWork {
    BlockWriter *writer;
    uint64_t address;
    GBytes *bytes;
} MemoryWork;

static bool repeats(const uint8_t *bytes, size_t size, size_t period) {
    return size >= period && memcmp(bytes, bytes + period, size - period) == 0;
}

/* zstd is quick only on what it can shrink a great deal. On other buffers it would take longer than the run. */
static bool is_worth_packing(BlockWriter *writer, const uint8_t *bytes, size_t size) {
    return size >= 2 * SAMPLE_BYTES &&
           block_packed_size(writer, bytes + size / 2, SAMPLE_BYTES) < SAMPLE_BYTES / WORTHWHILE_RATIO;
}

static void store_memory_block(size_t index, G_GNUC_UNUSED unsigned thread, void *context) {
    const MemoryWork *work = context;
    const uint64_t offset = (uint64_t)index * MEMORY_BLOCK_BYTES;
    const size_t size = MIN(MEMORY_BLOCK_BYTES, g_bytes_get_size(work->bytes) - offset);
    const uint8_t *bytes = g_bytes_get_region(work->bytes, 1, offset, size);
    const BlockKey key = {BLOCK_MEMORY, .place = work->address + offset};
    const bool is_filled = repeats(bytes, size, FILL_BYTES);
    if (is_filled && memcmp(bytes, (uint8_t[FILL_BYTES]){0}, FILL_BYTES) == 0)
        return;
    if (!is_filled && is_worth_packing(work->writer, bytes, size))
        block_write(work->writer, key, bytes, size);
    else
        block_write_plain(work->writer, key, bytes, is_filled ? FILL_BYTES : size, size);
}

static void store_memory(MemoryWork work, unsigned threads) {
    parallel_for(DIVIDE_UP(g_bytes_get_size(work.bytes), MEMORY_BLOCK_BYTES), threads, store_memory_block, &work);
    g_bytes_unref(work.bytes);
}

/* A file takes one writer at a time, so more threads would gain nothing. */
static void *store_deferred(void *data) {
    g_autoptr(GArray) deferred = data;
    for (guint i = 0; i < deferred->len; i++)
        store_memory(g_array_index(deferred, MemoryWork, i), 1);
    return NULL;
}

GThread *inputs_store(BlockWriter *writer, const Launch *launch, unsigned threads) {
    block_write_variant(writer, (BlockKey){BLOCK_PROGRAM}, program_store(launch->program));
    block_write_variant(writer, (BlockKey){BLOCK_REGIONS}, regions_store(launch));
    g_autoptr(GArray) deferred = g_array_new(FALSE, FALSE, sizeof(MemoryWork));
    for (size_t i = 0; i < launch->regions.count; i++) {
        const Region *region = launch->regions.items[i];
        if (threads > 1 && region->source && region->size >= MEMORY_BLOCK_BYTES)
            g_array_append_vals(deferred, &(MemoryWork){writer, region->address, g_bytes_ref(region->source)}, 1);
        else if (region->kind != REGION_IMAGE)
            store_memory((MemoryWork){writer, region->address, g_bytes_new_static(region->bytes, region->size)},
                         threads);
    }
    return deferred->len ? g_thread_new("inputs", store_deferred, g_steal_pointer(&deferred)) : NULL;
}
