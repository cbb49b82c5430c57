#include "traces/record/recorder.h"

#include "sim/exec/observe.h"
#include "sim/launch/buffer.h"
#include "sim/stale/stale.h"
#include "traces/format/description.h"
#include "traces/record/extras.h"
#include "traces/record/inputs.h"
#include "traces/record/seen.h"
#include "traces/record/selection.h"
#include "traces/record/strand.h"

/* What is gathered of a unit while it runs. */
typedef struct Share {
    Strand *recorded, *unrecorded; /* only the first unit has these, unless the job has a free order */
    Backlog backlog;               /* likewise */
    Observations *observations;    /* of the recorded workgroups, if they are not all */
    Report *report;
} Share;

struct Recorder {
    Observer observer;
    Scribe scribe;
    RecordOptions options;
    BlockWriter *writer;
    Inputs *inputs;
    GAsyncQueue *spare_strands;
    GHashTable *listings; /* from an entry to the job that stored its listing */
    Machine machine;

    const Job *job;
    uint32_t job_number, earlier_units; /* the latter of all earlier jobs */
    Share *shares;                      /* for each unit */

    /* These are for where only some workgroups are recorded. */
    Selection *selection;
    Outsiders *outsiders;
    GMutex seen_lock;
    Report seen;
    size_t findings_left_out;
};

static void begin_job(void *context, const Job *job) {
    Recorder *recorder = context;
    recorder->job = job;
    recorder->machine = *job->machine;
    recorder->shares = g_new0(Share, job->unit_count);
    if (recorder->outsiders)
        outsiders_keep_copies(recorder->outsiders, job->coupling == COMMUNICATING || recorder->options.stale);
    void *entry = (void *)job->code->dispatch->entry;
    if (g_hash_table_contains(recorder->listings, entry))
        return;
    g_hash_table_insert(recorder->listings, entry, GUINT_TO_POINTER(recorder->job_number));
    block_write_variant(recorder->writer, (BlockKey){BLOCK_LISTING, recorder->job_number}, listing_store(job));
    Bytes steps = {0};
    steps_store(job, &steps);
    block_write(recorder->writer, (BlockKey){BLOCK_STEPS, recorder->job_number}, steps.items, steps.count);
    ARRAY_FREE(&steps);
}

static bool is_recorded(const Recorder *recorder, const Wave *wave) {
    return !recorder->selection || selection_has(recorder->selection, wave->group);
}

static void start_wave(void *context, Wave *wave, unsigned unit, G_GNUC_UNUSED unsigned simd,
                       G_GNUC_UNUSED uint64_t cycle) {
    const Recorder *recorder = context;
    if (wave->stale)
        stale_keep_log(wave);
    if (!recorder->selection || !is_recorded(recorder, wave))
        return;
    Share *share = &recorder->shares[unit];
    if (!share->report) {
        share->report = g_new0(Report, 1);
        share->observations = observations_create(share->report);
    }
    wave->observations = share->observations;
}

static Bookmark open_track(void *context, const Wave *wave, Pace *pace, unsigned unit, unsigned simd) {
    const Recorder *recorder = context;
    const unsigned place = job_keeper_of(recorder->job, unit);
    const bool recorded = is_recorded(recorder, wave);
    Strand **strand = recorded ? &recorder->shares[place].recorded : &recorder->shares[place].unrecorded;
    if (!*strand) {
        *strand = g_async_queue_try_pop(recorder->spare_strands) ?: strand_create();
        strand_begin(*strand, recorded ? recorder->writer : NULL, (BlockKey){BLOCK_STINTS, recorder->job_number, place},
                     recorder->job->code, extras_kinds(recorder->options.stale, recorder->selection));
    }
    return strand_open_track(*strand, wave, pace, unit, simd);
}

static void note_step(void *context, Journal *journal, const Wave *wave, uint32_t op, unsigned issues) {
    const Recorder *recorder = context;
    uint32_t place;
    Bytes *extras = strand_extras(journal, &place);
    extras_gather(recorder->job, wave, op,
                  &(ExtraSink){recorder->outsiders, extras, 2 * issues, &recorder->shares[place].backlog,
                               recorder->earlier_units + place, recorder->inputs});
}

static void end_strands(const Recorder *recorder, Share *share) {
    outsiders_catch_up(recorder->outsiders, &share->backlog);
    ARRAY_FREE(&share->backlog);
    Strand *strands[] = {g_steal_pointer(&share->recorded), g_steal_pointer(&share->unrecorded)};
    for (size_t i = 0; i < G_N_ELEMENTS(strands); i++)
        if (strands[i]) {
            strand_flush(strands[i]);
            g_async_queue_push(recorder->spare_strands, strands[i]);
        }
}

static void pass_on_findings(Recorder *recorder, Share *share, Report *report) {
    observations_destroy(share->observations);
    g_mutex_lock(&recorder->seen_lock);
    seen_add(&recorder->seen, share->report);
    g_mutex_unlock(&recorder->seen_lock);
    report_absorb(report, share->report);
    g_free(share->report);
}

static void end_unit(void *context, unsigned unit, Report *report) {
    Recorder *recorder = context;
    Share *share = &recorder->shares[unit];
    if (job_has_free_order(recorder->job))
        end_strands(recorder, share);
    if (share->report)
        pass_on_findings(recorder, share, report);
}

static void end_job(void *context, const Job *job, uint64_t end_cycle, unsigned counted_units) {
    Recorder *recorder = context;
    end_strands(recorder, &recorder->shares[0]);
    if (counted_units < job->unit_count)
        block_write(recorder->writer, (BlockKey){BLOCK_VOID, recorder->job_number, counted_units}, "", 0);
    const uint32_t listing = GPOINTER_TO_UINT(g_hash_table_lookup(recorder->listings, job->code->dispatch->entry));
    block_write_variant(recorder->writer, (BlockKey){BLOCK_JOB, recorder->job_number++},
                        job_store(job, listing, end_cycle));
    g_free(recorder->shares);
    recorder->earlier_units += job->unit_count;
}

/* The inputs are as they were stored. What is void stays in the file, which may be a pipe. */
static void start_over(void *context, G_GNUC_UNUSED const Launch *launch) {
    Recorder *recorder = context;
    block_write(recorder->writer, (BlockKey){BLOCK_VOID}, "", 0);
    g_hash_table_remove_all(recorder->listings);
    recorder->job_number = 0;
    report_clear(&recorder->seen);
    outsiders_forget(recorder->outsiders);
}

static bool spares_saved_buffers(const Launch *launch, const char *path, Diag *diag) {
    g_autofree char *trace = g_canonicalize_filename(path, NULL);
    for (size_t i = 0; i < launch->buffers.count; i++) {
        const Buffer *buffer = &launch->buffers.items[i];
        g_autofree char *saved = buffer->save ? g_canonicalize_filename(buffer->save, NULL) : NULL;
        if (g_strcmp0(saved, trace) == 0)
            return diag_fail(diag, (Span){path}, "buffer %s is saved here; choose another name", buffer->name);
    }
    return true;
}

Recorder *recorder_create(const Launch *launch, const RecordOptions *options, Diag *diag) {
    const bool needs_one_thread = options->stale && options->workgroups; /* for outsiders_keep_copies */
    g_autoptr(Recorder) recorder = g_new(Recorder, 1);
    *recorder = (Recorder){
        .observer = {recorder, begin_job, start_wave, .end_job = end_job, .end_unit = end_unit,
                     .start_over = needs_one_thread ? NULL : start_over, .scribe = &recorder->scribe},
        .scribe = {recorder, open_track, note_step, strand_attend},
        .options = *options,
        .spare_strands = g_async_queue_new_full((GDestroyNotify)strand_destroy),
        .listings = g_hash_table_new(NULL, NULL),
    };
    g_mutex_init(&recorder->seen_lock);
    if (options->workgroups) {
        recorder->selection = selection_parse(options->workgroups, launch, diag);
        if (!recorder->selection)
            return NULL;
        recorder->outsiders = outsiders_create(launch->space);
    }
    recorder->writer =
        spares_saved_buffers(launch, options->path, diag) ? block_writer_open(options->path, diag) : NULL;
    if (!recorder->writer)
        return NULL;
    recorder->inputs = inputs_store(recorder->writer, launch, MAX(options->threads, 1), recorder->selection);
    return g_steal_pointer(&recorder);
}

void recorder_destroy(Recorder *recorder) {
    if (!recorder)
        return;
    g_clear_pointer(&recorder->inputs, inputs_finish);
    block_writer_abandon(recorder->writer);
    g_async_queue_unref(recorder->spare_strands);
    g_hash_table_destroy(recorder->listings);
    selection_free(recorder->selection);
    outsiders_destroy(recorder->outsiders);
    g_mutex_clear(&recorder->seen_lock);
    report_clear(&recorder->seen);
    g_free(recorder);
}

const Observer *recorder_observer(const Recorder *recorder) {
    return &recorder->observer;
}

bool recorder_commit(Recorder *recorder, const Finding *findings, size_t count, Diag *diag) {
    g_clear_pointer(&recorder->inputs, inputs_finish);
    block_write_variant(recorder->writer, (BlockKey){BLOCK_FINDINGS, .place = recorder->findings_left_out},
                        findings_store(findings, count));
    block_write_variant(recorder->writer, (BlockKey){BLOCK_END},
                        g_variant_new("(^ayubbb)", recorder->machine.name ?: "", recorder->machine.clock_mhz,
                                      recorder->options.stale, recorder->options.steered, recorder->selection != NULL));
    return block_writer_commit(g_steal_pointer(&recorder->writer), diag);
}

bool recorder_finish(Recorder *recorder, Report *report, const Filter *filter, Diag *diag) {
    report_filter(report, filter);
    FindingList kept = seen_among(&recorder->seen, report);
    const FindingList *stored = recorder->selection ? &kept : &report->findings;
    recorder->findings_left_out = report->findings.count - stored->count;
    const bool committed = recorder_commit(recorder, stored->items, stored->count, diag);
    ARRAY_FREE(&kept);
    return committed;
}
