#include "traces/record/inputs.h"

#include <string.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "traces/format/description.h"

enum { MEMORY_BLOCK_BYTES = 1 << 22, FILL_BYTES = 8, SAMPLE_BYTES = 2048, WORTHWHILE_RATIO = 16 };

typedef struct MemoryWork {
    BlockWriter *writer;
    const Region *region;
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
    const size_t size = MIN(MEMORY_BLOCK_BYTES, work->region->size - offset);
    const uint8_t *bytes = work->region->bytes + offset;
    const BlockKey key = {BLOCK_MEMORY, .place = work->region->address + offset};
    const bool is_filled = repeats(bytes, size, FILL_BYTES);
    if (is_filled && memcmp(bytes, (uint8_t[FILL_BYTES]){0}, FILL_BYTES) == 0)
        return;
    if (!is_filled && is_worth_packing(work->writer, bytes, size))
        block_write(work->writer, key, bytes, size);
    else
        block_write_plain(work->writer, key, bytes, is_filled ? FILL_BYTES : size, size);
}

void inputs_store(BlockWriter *writer, const Launch *launch, unsigned threads) {
    block_write_variant(writer, (BlockKey){BLOCK_PROGRAM}, program_store(launch->program));
    block_write_variant(writer, (BlockKey){BLOCK_REGIONS}, regions_store(launch));
    for (size_t i = 0; i < launch->regions.count; i++) {
        MemoryWork work = {writer, launch->regions.items[i]};
        if (work.region->kind != REGION_IMAGE)
            parallel_for(DIVIDE_UP(work.region->size, MEMORY_BLOCK_BYTES), threads, store_memory_block, &work);
    }
}
