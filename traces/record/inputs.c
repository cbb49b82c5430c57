#include "traces/record/inputs.h"

#include <stdatomic.h>
#include <string.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "traces/format/description.h"

enum { MEMORY_BLOCK_BYTES = 1 << 20 }; /* still in the cache from its checksum when it is written */
enum { PIECE_BYTES = 1 << 16 };        /* stored when a sector of it is reached */
enum { FILL_BYTES = 8, SAMPLE_BYTES = 2048, WORTHWHILE_RATIO = 16 };

/* A region's starting bytes. */
typedef struct Contents {
    BlockWriter *writer;
    uint64_t address, size;
    GBytes *bytes;
    atomic_bool *is_reached; /* for each piece; NULL if all are stored */
} Contents;

struct Inputs {
    BlockWriter *writer;
    ARRAY(Contents) waiting;
    GThread *storer; /* or NULL */
};

static bool repeats(const uint8_t *bytes, size_t size, size_t period) {
    return size >= period && memcmp(bytes, bytes + period, size - period) == 0;
}

/* zstd is quick only on what it can shrink a great deal. On other buffers it would take longer than the run. */
static bool is_worth_packing(BlockWriter *writer, const uint8_t *bytes, size_t size) {
    return size >= 2 * SAMPLE_BYTES &&
           block_packed_size(writer, bytes + size / 2, SAMPLE_BYTES) < SAMPLE_BYTES / WORTHWHILE_RATIO;
}

static void store_range(const Contents *contents, uint64_t offset, size_t most) {
    const size_t size = MIN(most, contents->size - offset);
    const uint8_t *bytes = g_bytes_get_region(contents->bytes, 1, offset, size);
    const BlockKey key = {BLOCK_MEMORY, .place = contents->address + offset};
    const bool is_filled = repeats(bytes, size, FILL_BYTES);
    if (is_filled && memcmp(bytes, (uint8_t[FILL_BYTES]){0}, FILL_BYTES) == 0)
        return;
    if (!is_filled && is_worth_packing(contents->writer, bytes, size))
        block_write(contents->writer, key, bytes, size);
    else
        block_write_plain(contents->writer, key, bytes, is_filled ? FILL_BYTES : size, size);
}

static void store_block(size_t index, G_GNUC_UNUSED unsigned thread, void *contents) {
    store_range(contents, (uint64_t)index * MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES);
}

static void store_whole(Contents *contents, unsigned threads) {
    parallel_for(DIVIDE_UP(contents->size, MEMORY_BLOCK_BYTES), threads, store_block, contents);
}

/* A file takes one writer at a time, so more threads would gain nothing. */
static void *store_waiting(void *data) {
    Inputs *inputs = data;
    for (size_t i = 0; i < inputs->waiting.count; i++)
        store_whole(&inputs->waiting.items[i], 1);
    return NULL;
}

Inputs *inputs_store(BlockWriter *writer, const Launch *launch, unsigned threads, bool only_reached) {
    block_write_variant(writer, (BlockKey){BLOCK_PROGRAM}, program_store(launch->program));
    block_write_variant(writer, (BlockKey){BLOCK_REGIONS}, regions_store(launch));
    Inputs *inputs = g_new(Inputs, 1);
    *inputs = (Inputs){writer};
    for (size_t i = 0; i < launch->regions.count; i++) {
        const Region *region = launch->regions.items[i];
        Contents contents = {writer, region->address, region->size};
        if (region->source && region->size >= MEMORY_BLOCK_BYTES && (only_reached || threads > 1)) {
            contents.bytes = g_bytes_ref(region->source);
            contents.is_reached = only_reached ? g_new0(atomic_bool, DIVIDE_UP(region->size, PIECE_BYTES)) : NULL;
            *ARRAY_PUSH(&inputs->waiting) = contents;
        } else if (region->kind != REGION_IMAGE) {
            contents.bytes = g_bytes_new_static(region->bytes, region->size);
            store_whole(&contents, threads);
            g_bytes_unref(contents.bytes);
        }
    }
    if (inputs->waiting.count && !only_reached)
        inputs->storer = g_thread_new("inputs", store_waiting, inputs);
    return inputs;
}

void inputs_reach(const Inputs *inputs, const uint64_t *sectors, size_t count) {
    for (size_t i = 0; i < inputs->waiting.count; i++) {
        const Contents *contents = &inputs->waiting.items[i];
        for (const uint64_t *sector = sectors; sector < sectors + count; sector++) {
            const uint64_t offset = (*sector << SECTOR_SHIFT) - contents->address, piece = offset / PIECE_BYTES;
            if (offset < contents->size && !contents->is_reached[piece] &&
                !atomic_exchange(&contents->is_reached[piece], true))
                store_range(contents, piece * PIECE_BYTES, PIECE_BYTES);
        }
    }
}

static void add_gaps(GapList *gaps, const Contents *contents) {
    for (uint64_t piece = 0; contents->is_reached && piece * PIECE_BYTES < contents->size; piece++) {
        if (contents->is_reached[piece])
            continue;
        if (piece == 0 || contents->is_reached[piece - 1])
            *ARRAY_PUSH(gaps) = (Gap){contents->address + piece * PIECE_BYTES};
        gaps->items[gaps->count - 1].end = contents->address + MIN((piece + 1) * PIECE_BYTES, contents->size);
    }
}

void inputs_finish(Inputs *inputs) {
    g_clear_pointer(&inputs->storer, g_thread_join);
    GapList gaps = {0};
    for (size_t i = 0; i < inputs->waiting.count; i++) {
        add_gaps(&gaps, &inputs->waiting.items[i]);
        g_bytes_unref(inputs->waiting.items[i].bytes);
        g_free(inputs->waiting.items[i].is_reached);
    }
    if (gaps.count)
        block_write_variant(
            inputs->writer, (BlockKey){BLOCK_GAPS},
            g_variant_new_fixed_array(G_VARIANT_TYPE(&GAPS_TYPE[1]), gaps.items, gaps.count, sizeof(Gap)));
    ARRAY_FREE(&gaps);
    ARRAY_FREE(&inputs->waiting);
    g_free(inputs);
}
