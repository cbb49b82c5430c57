#include "traces/record/recorder.h"

#include <string.h>

#include "base/bits.h"
#include "base/parallel.h"
#include "sim/exec/observe.h"
#include "sim/stale/stale.h"
#include "sim/steer/confirm.h"
#include "traces/format/description.h"
#include "traces/record/extras.h"
#include "traces/record/selection.h"
#include "traces/record/strand.h"

enum { MEMORY_BLOCK_BYTES = 1 << 18 };

struct Recorder {
    Observer observer;
    RecordOptions options;
    BlockWriter *writer;
    GAsyncQueue *spare_strands;
    GHashTable *listings; /* from an entry to the job that stored its listing */
    Machine machine;
    bool has_extras; /* any issue may */

    const Job *job;
    uint32_t job_number;
    Strand **strands;    /* for each unit that is running; only the first, unless the job is independent */
    Resident *residents; /* UNIT_WAVES for each unit */

    /* Where only some workgroups are recorded, they keep their findings apart, to know where they first had each. */
    Selection *selection;
    Outsiders *outsiders;
    Observations *observations;
    Report report;
};

static void begin_job(void *context, const Job *job) {
    Recorder *recorder = context;
    recorder->job = job;
    recorder->machine = *job->machine;
    recorder->strands = g_new0(Strand *, job->unit_count);
    recorder->residents = g_new0(Resident, (size_t)job->unit_count * UNIT_WAVES);
    recorder->observations = observations_create(&recorder->report);
    void *entry = (void *)job->code->dispatch->entry;
    if (g_hash_table_contains(recorder->listings, entry))
        return;
    g_hash_table_insert(recorder->listings, entry, GUINT_TO_POINTER(recorder->job_number));
    block_write_variant(recorder->writer, (BlockKey){BLOCK_LISTING, recorder->job_number}, listing_store(job));
}

static Strand *strand_of(Recorder *recorder, unsigned unit) {
    const unsigned place = recorder->job->independent ? unit : 0;
    Strand **strand = &recorder->strands[place];
    if (!*strand) {
        *strand = g_async_queue_try_pop(recorder->spare_strands) ?: strand_create(recorder->writer);
        strand_begin(*strand, (BlockKey){BLOCK_SCHEDULE, recorder->job_number, place}, recorder->job->code);
    }
    return *strand;
}

static void start_wave(void *context, Wave *wave, unsigned unit, unsigned simd, uint64_t cycle) {
    Recorder *recorder = context;
    Resident *resident = &recorder->residents[unit * UNIT_WAVES + wave->slot];
    resident->strand = NULL;
    if (wave->stale)
        stale_keep_log(wave);
    if (recorder->selection && !selection_has(recorder->selection, wave->group))
        return;
    if (recorder->selection)
        wave->observations = recorder->observations;
    strand_start_wave(strand_of(recorder, unit), resident, wave, unit, simd, cycle);
}

G_GNUC_NO_INLINE static void issue_with_extras(const Recorder *recorder, Resident *resident, const Issue *issue) {
    extras_gather(issue, recorder->job->code, recorder->outsiders, resident->strand ? &resident->strand->extras : NULL);
    if (resident->strand && resident->strand->extras.count)
        strand_add(resident, issue);
    else if (resident->strand)
        strand_add_quickly(resident, issue);
}

static void issue(void *context, const Issue *issue) {
    const Recorder *recorder = context;
    Resident *resident = &recorder->residents[issue->unit * UNIT_WAVES + issue->wave->slot];
    if (G_UNLIKELY(recorder->has_extras || issue->step->flags & STEP_PROBES))
        issue_with_extras(recorder, resident, issue);
    else
        strand_add_quickly(resident, issue);
}

static void end_strand(Recorder *recorder, unsigned place) {
    Strand *strand = g_steal_pointer(&recorder->strands[place]);
    if (!strand)
        return;
    strand_flush(strand);
    g_async_queue_push(recorder->spare_strands, strand);
}

static void end_unit(void *context, unsigned unit) {
    Recorder *recorder = context;
    if (recorder->job->independent)
        end_strand(recorder, unit);
}

static void end_job(void *context, const Job *job, uint64_t end_cycle) {
    Recorder *recorder = context;
    end_strand(recorder, 0);
    const uint32_t listing = GPOINTER_TO_UINT(g_hash_table_lookup(recorder->listings, job->code->dispatch->entry));
    block_write_variant(recorder->writer, (BlockKey){BLOCK_JOB, recorder->job_number++},
                        job_store(job, listing, end_cycle));
    observations_destroy(recorder->observations);
    g_free(recorder->strands);
    g_free(recorder->residents);
}

/* The inputs are as they were stored. What is void stays in the file, which may be a pipe. */
static void start_over(void *context, G_GNUC_UNUSED const Launch *launch) {
    Recorder *recorder = context;
    block_write(recorder->writer, (BlockKey){BLOCK_VOID}, "", 0);
    g_hash_table_remove_all(recorder->listings);
    recorder->job_number = 0;
}

typedef struct MemoryWork {
    BlockWriter *writer;
    const Region *region;
} MemoryWork;

static void store_memory_block(size_t index, G_GNUC_UNUSED unsigned thread, void *context) {
    const MemoryWork *work = context;
    const uint64_t offset = (uint64_t)index * MEMORY_BLOCK_BYTES;
    const size_t size = MIN(MEMORY_BLOCK_BYTES, work->region->size - offset);
    const uint8_t *bytes = work->region->bytes + offset;
    if (bytes[0] != 0 || memcmp(bytes, bytes + 1, size - 1) != 0)
        block_write(work->writer, (BlockKey){BLOCK_MEMORY, .place = work->region->address + offset}, bytes, size);
}

static void store_inputs(BlockWriter *writer, const Launch *launch, unsigned threads) {
    block_write_variant(writer, (BlockKey){BLOCK_PROGRAM}, program_store(launch->program));
    block_write_variant(writer, (BlockKey){BLOCK_REGIONS}, regions_store(launch));
    for (size_t i = 0; i < launch->regions.count; i++) {
        MemoryWork work = {writer, launch->regions.items[i]};
        if (work.region->kind != REGION_IMAGE)
            parallel_for(DIVIDE_UP(work.region->size, MEMORY_BLOCK_BYTES), threads, store_memory_block, &work);
    }
}

Recorder *recorder_create(const Launch *launch, const RecordOptions *options, Diag *diag) {
    g_autoptr(Recorder) recorder = g_new(Recorder, 1);
    *recorder = (Recorder){
        .observer = {recorder, begin_job, start_wave, issue, end_job, .end_unit = end_unit,
                     .start_over = options->workgroups ? NULL : start_over},
        .options = *options,
        .has_extras = options->stale || options->workgroups,
        .spare_strands = g_async_queue_new_full((GDestroyNotify)strand_destroy),
        .listings = g_hash_table_new(NULL, NULL),
    };
    if (options->workgroups) {
        recorder->selection = selection_parse(options->workgroups, launch, diag);
        if (!recorder->selection)
            return NULL;
        recorder->outsiders = outsiders_create(launch->space);
    }
    recorder->writer = block_writer_open(options->path, diag);
    if (!recorder->writer)
        return NULL;
    store_inputs(recorder->writer, launch, MAX(options->threads, 1));
    return g_steal_pointer(&recorder);
}

void recorder_destroy(Recorder *recorder) {
    if (!recorder)
        return;
    block_writer_abandon(recorder->writer);
    g_async_queue_unref(recorder->spare_strands);
    g_hash_table_destroy(recorder->listings);
    selection_free(recorder->selection);
    outsiders_destroy(recorder->outsiders);
    report_clear(&recorder->report);
    g_free(recorder);
}

const Observer *recorder_observer(const Recorder *recorder) {
    return &recorder->observer;
}

bool recorder_commit(Recorder *recorder, const Finding *findings, size_t count, Diag *diag) {
    block_write_variant(recorder->writer, (BlockKey){BLOCK_FINDINGS}, findings_store(findings, count));
    block_write_variant(recorder->writer, (BlockKey){BLOCK_END},
                        g_variant_new("(^ayubbb)", recorder->machine.name ?: "", recorder->machine.clock_mhz,
                                      recorder->options.stale, recorder->options.steered, recorder->selection != NULL));
    return block_writer_commit(g_steal_pointer(&recorder->writer), diag);
}

/* Shallow copies of the report's findings that are among `seen`, each as it happened there. */
static FindingList findings_as_seen(const Report *report, const FindingList *seen) {
    FindingList kept = {0};
    for (size_t i = 0; i < report->findings.count; i++)
        for (size_t k = 0; k < seen->count; k++)
            if (findings_coincide(&report->findings.items[i], &seen->items[k])) {
                Finding *copy = ARRAY_PUSH(&kept);
                *copy = report->findings.items[i];
                copy->first = seen->items[k].first;
                copy->message = seen->items[k].message;
            }
    return kept;
}

bool recorder_finish(Recorder *recorder, Report *report, const Filter *filter, Diag *diag) {
    FindingList seen = {0};
    report_settle(&recorder->report);
    for (size_t i = 0; i < recorder->report.findings.count; i++) {
        Finding *copy = ARRAY_PUSH(&seen);
        *copy = recorder->report.findings.items[i];
        copy->message = g_strdup(copy->message); /* the only string of it that is read */
    }
    report_absorb(report, &recorder->report);
    report_filter(report, filter);
    FindingList kept = findings_as_seen(report, &seen);
    const FindingList *stored = recorder->selection ? &kept : &report->findings;
    const bool committed = recorder_commit(recorder, stored->items, stored->count, diag);
    for (size_t i = 0; i < seen.count; i++)
        g_free(seen.items[i].message);
    ARRAY_FREE(&seen);
    ARRAY_FREE(&kept);
    return committed;
}
