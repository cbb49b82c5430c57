#include "base/files.h"
#include "base/intern.h"
#include "sim/memory/space_layout.h"
#include "traces/read/store.h"

static const Block *first_block(const TraceStore *store, BlockKind kind) {
    for (size_t i = 0; i < store->blocks.count; i++)
        if (store->blocks.items[i].key.kind == kind)
            return &store->blocks.items[i];
    return NULL;
}

static GVariant *unpack(const TraceStore *store, const Block *block, const char *type) {
    return block ? block_unpack_variant(store->unpacker, block, type) : NULL;
}

#define FOR_EACH_BLOCK(block, store, wanted)                                                                           \
    for (const Block *block = (store)->blocks.items; block < (store)->blocks.items + (store)->blocks.count; block++)   \
        if (block->key.kind == (wanted))

static bool read_summary(Trace *trace) {
    g_autoptr(GVariant) stored = unpack(trace->store, first_block(trace->store, BLOCK_END), END_TYPE);
    if (!stored)
        return false;
    const char *machine;
    gboolean stale, steered, partial;
    g_variant_get(stored, "(^&ayubbb)", &machine, &trace->clock_mhz, &stale, &steered, &partial);
    trace->machine = intern(machine);
    trace->stale = stale;
    trace->steered = steered;
    trace->partial = partial;
    return trace->clock_mhz > 0;
}

static bool read_program(Trace *trace) {
    TraceStore *store = trace->store;
    g_autoptr(GVariant) stored = unpack(store, first_block(store, BLOCK_PROGRAM), PROGRAM_TYPE);
    trace->program = store->program = stored ? program_load(stored) : NULL;
    store->regions = unpack(store, first_block(store, BLOCK_REGIONS), REGIONS_TYPE);
    return store->program && store->regions;
}

/* With `keep` the bytes go to their place; without it they are only checked. */
static bool read_memory(const TraceStore *store, const Launch *launch, bool keep) {
    FOR_EACH_BLOCK (block, store, BLOCK_MEMORY) {
        uint8_t *place = space_find(launch->space, block->key.place, block->size);
        g_autofree uint8_t *scratch = place && !keep ? g_malloc(block->size) : NULL;
        if (!place || !block_unpack(store->unpacker, block, keep ? place : scratch))
            return false;
    }
    return true;
}

Launch *trace_load_memory(const Trace *trace, Diag *diag) {
    const TraceStore *store = trace->store;
    Launch *launch = regions_load(store->regions, store->program, store->path, diag);
    if (launch)
        read_memory(store, launch, true);
    return launch;
}

static bool read_gaps(TraceStore *store) {
    const Block *block = first_block(store, BLOCK_GAPS);
    store->gaps = unpack(store, block, GAPS_TYPE);
    return store->gaps || !block;
}

bool trace_lacks_memory(const Trace *trace, uint64_t address, uint64_t size) {
    size_t count = 0;
    const Gap *gaps = trace->store->gaps ? g_variant_get_fixed_array(trace->store->gaps, &count, sizeof *gaps) : NULL;
    for (size_t i = 0; i < count; i++)
        if (address < gaps[i].end && gaps[i].start < address + size)
            return true;
    return false;
}

static bool read_jobs(Trace *trace) {
    TraceStore *store = trace->store;
    store->listing_of_job = g_new(uint32_t, store->blocks.count);
    FOR_EACH_BLOCK (block, store, BLOCK_JOB) {
        g_autoptr(GVariant) stored = unpack(store, block, JOB_TYPE);
        TraceJob job = {0};
        uint32_t *listing = &store->listing_of_job[trace->jobs.count];
        if (!stored || !job_load(stored, store->launch, &job, listing) || *listing > trace->jobs.count ||
            job.start < trace->cycles)
            return false;
        *ARRAY_PUSH(&trace->jobs) = job;
        trace->cycles = job.end;
    }
    return trace->jobs.count > 0;
}

static bool read_listings(Trace *trace) {
    TraceStore *store = trace->store;
    const Dispatch *dispatches = store->launch->dispatches.items;
    store->listings = g_new0(Listing, trace->jobs.count);
    FOR_EACH_BLOCK (block, store, BLOCK_LISTING) {
        const uint32_t job = block->key.job;
        g_autoptr(GVariant) stored = unpack(store, block, LISTING_TYPE);
        if (!stored || job >= trace->jobs.count || store->listings[job].ops.count)
            return false;
        listing_load(stored, &dispatches[job], &store->listings[job]);
    }
    FOR_EACH_BLOCK (block, store, BLOCK_STEPS) {
        g_autofree uint8_t *bytes = g_malloc(block->size + 1);
        if (block->key.job >= trace->jobs.count || !block_unpack(store->unpacker, block, bytes) ||
            !steps_load((Cursor){bytes, bytes + block->size}, &store->listings[block->key.job]))
            return false;
    }
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const Listing *listing = &store->listings[store->listing_of_job[i]];
        TraceJob *job = &trace->jobs.items[i];
        job->dispatch = &dispatches[i];
        job->ops = listing->ops.items;
        job->steps = listing->steps.items;
        job->op_count = listing->ops.count;
        if (job->op_count == 0)
            return false;
    }
    return true;
}

static bool read_findings(Trace *trace) {
    const Block *block = first_block(trace->store, BLOCK_FINDINGS);
    g_autoptr(GVariant) stored = unpack(trace->store, block, FINDINGS_TYPE);
    if (!stored)
        return false;
    trace->findings_left_out = block->key.place;
    trace_place_findings(trace, stored);
    return true;
}

static bool read_blocks(Trace *trace, Diag *diag) {
    TraceStore *store = trace->store;
    const char *path = store->path;
    if (!read_summary(trace))
        return trace_damaged(diag, path, "its last block");
    if (!read_program(trace))
        return trace_damaged(diag, path, "its program");
    store->launch = regions_load(store->regions, store->program, path, diag);
    if (!store->launch)
        return false;
    if (!read_memory(store, store->launch, false) || !read_gaps(store))
        return trace_damaged(diag, path, "its buffers");
    if (!read_jobs(trace) || !read_listings(trace))
        return trace_damaged(diag, path, "its launches");
    if (!trace_index(trace))
        return trace_damaged(diag, path, "its schedule");
    return read_findings(trace) || trace_damaged(diag, path, "its findings");
}

Trace *trace_from_bytes(const char *path, GBytes *bytes, Diag *diag) {
    g_autoptr(Trace) trace = g_new0(Trace, 1);
    TraceStore *store = trace->store = g_new0(TraceStore, 1);
    store->path = g_strdup(path);
    store->file = g_bytes_ref(bytes);
    store->unpacker = ZSTD_createDCtx();
    return blocks_list(path, bytes, &store->blocks, diag) && read_blocks(trace, diag) ? g_steal_pointer(&trace) : NULL;
}

Trace *trace_open(const char *path, Diag *diag) {
    g_autoptr(GBytes) bytes = file_read(path, diag);
    return bytes ? trace_from_bytes(path, bytes, diag) : NULL;
}

static void store_free(TraceStore *store, size_t job_count) {
    for (size_t i = 0; store->listings && i < job_count; i++)
        listing_clear(&store->listings[i]);
    for (size_t i = 0; i < store->stretches.count; i++)
        g_free(store->stretches.items[i].issued);
    for (size_t i = 0; i < CACHED_STRETCHES; i++)
        ARRAY_FREE(&store->cache[i].issues);
    schedule_clear(&store->schedule);
    ARRAY_FREE(&store->stretches);
    ARRAY_FREE(&store->tracks);
    ARRAY_FREE(&store->wave_tracks);
    ARRAY_FREE(&store->first_tracks);
    ARRAY_FREE(&store->blocks);
    g_free(store->listings);
    g_free(store->listing_of_job);
    launch_free(store->launch);
    g_clear_pointer(&store->regions, g_variant_unref);
    g_clear_pointer(&store->gaps, g_variant_unref);
    program_free(store->program);
    ZSTD_freeDCtx(store->unpacker);
    g_bytes_unref(store->file);
    g_free(store->path);
    g_free(store);
}

void trace_close(Trace *trace) {
    if (!trace)
        return;
    for (size_t i = 0; i < trace->findings.count; i++)
        finding_clear(&trace->findings.items[i].finding);
    store_free(trace->store, trace->jobs.count);
    ARRAY_FREE(&trace->findings);
    ARRAY_FREE(&trace->waves);
    ARRAY_FREE(&trace->jobs);
    g_free(trace);
}
