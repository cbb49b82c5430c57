#include "sim/crosscheck/fuzz/fuzz.h"

#include <errno.h>

#include "base/bits.h"
#include "base/files.h"
#include "base/intern.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "sim/crosscheck/crosscheck.h"
#include "sim/crosscheck/fuzz/lit.h"
#include "sim/crosscheck/fuzz/recombine.h"
#include "sim/crosscheck/fuzz/seeds.h"

enum { BATCH_SIZE = 500, REDRAWS = 5, STRINGS_BLOCK = 1 << 16 };

/* Its multiples spread evenly over the 64-bit numbers, so even a few batches cover the pools in proportion. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* The misses of one rule and shape. */
typedef struct Group {
    Reproducer reproducer;
    Miss shortest;
    const Pool *pool;
} Group;

struct Fuzzer {
    const FuzzOptions *options;
    Pools pools;
    uint64_t template_count;

    GMutex lock; /* for the rest */
    ARRAY(Group) groups;
    GStringChunk *strings; /* of their samples */
    uint64_t functions, instructions;
};

Fuzzer *fuzzer_create(char **files, const FuzzOptions *options, Report *report) {
    const Pools pools = seeds_read(files, options, report);
    Fuzzer *fuzzer = g_new(Fuzzer, 1);
    *fuzzer = (Fuzzer){options, pools, .strings = g_string_chunk_new(STRINGS_BLOCK)};
    g_mutex_init(&fuzzer->lock);
    for (size_t i = 0; i < pools.count; i++)
        fuzzer->template_count += pools.items[i].templates.count;
    if (!pools.count)
        g_clear_pointer(&fuzzer, fuzzer_free);
    return fuzzer;
}

void fuzzer_free(Fuzzer *fuzzer) {
    if (!fuzzer)
        return;
    for (size_t i = 0; i < fuzzer->pools.count; i++)
        pool_clear(&fuzzer->pools.items[i]);
    ARRAY_FREE(&fuzzer->pools);
    ARRAY_FREE(&fuzzer->groups);
    g_string_chunk_free(fuzzer->strings);
    g_mutex_clear(&fuzzer->lock);
    g_free(fuzzer);
}

uint64_t fuzzer_batch_count(const Fuzzer *fuzzer) {
    return DIVIDE_UP(fuzzer->options->count, BATCH_SIZE);
}

/* A pool gets batches in proportion to its size. */
static const Pool *pool_for(const Fuzzer *fuzzer, uint64_t batch) {
    uint64_t position = ((fuzzer->options->seed + batch + 1) * GOLDEN_RATIO >> 32) * fuzzer->template_count >> 32;
    const Pool *pool = fuzzer->pools.items;
    for (; position >= pool->templates.count; pool++)
        position -= pool->templates.count;
    return pool;
}

static const char *group_of(const Miss *miss) {
    g_autofree char *shape = sample_shape(&miss->sample);
    g_autofree char *name = g_strconcat(miss->symptom.rule, ".", shape, miss->symptom.contested ? ".contested" : "",
                                        miss->symptom.is_fixed ? ".fixed" : "", NULL);
    return intern(name);
}

static void record(Fuzzer *fuzzer, const Pool *pool, const Miss *miss) {
    g_autoptr(GString) text = g_string_new(NULL);
    sample_print(text, &miss->sample, "");
    Reproducer reproducer = {group_of(miss), .count = 1, .number = miss->number, .lines = miss->sample.count,
                             .bytes = text->len};
    Group *group = fuzzer->groups.items, *end = group + fuzzer->groups.count;
    while (group < end && group->reproducer.group != reproducer.group)
        group++;
    if (group == end) {
        group = ARRAY_PUSH(&fuzzer->groups);
    } else {
        reproducer.count = ++group->reproducer.count;
        if (reproducer_order(&group->reproducer, &reproducer) <= 0)
            return;
    }
    *group = (Group){reproducer, *miss, pool};
    for (SampleLine *line = group->shortest.sample.lines; line < group->shortest.sample.lines + reproducer.lines;
         line++)
        if (line->text)
            line->text = g_string_chunk_insert_const(fuzzer->strings, line->text);
}

/* Most samples have no hazard for llc to miss, and drawing again is cheaper than asking it. */
static void draw_samples(const Pool *pool, uint64_t seed, uint64_t first, GStringChunk *strings, Trial *trials,
                         size_t count) {
    g_autofree size_t *waiting = g_new(size_t, count);
    g_autofree Trial *drawn = g_new(Trial, count);
    for (size_t i = 0; i < count; i++)
        waiting[i] = i;
    for (unsigned attempt = 0; attempt <= REDRAWS && count; attempt++) {
        for (size_t i = 0; i < count; i++)
            recombine(pool, seed, first + waiting[i], attempt, strings, &drawn[i].sample);
        trials_screen(drawn, count, &pool->line);
        size_t harmless = 0;
        for (size_t i = 0; i < count; i++) {
            trials[waiting[i]] = drawn[i];
            if (!drawn[i].symptom_count)
                waiting[harmless++] = waiting[i];
        }
        count = harmless;
    }
}

void fuzzer_run_batch(Fuzzer *fuzzer, uint64_t batch) {
    const FuzzOptions *options = fuzzer->options;
    const Pool *pool = pool_for(fuzzer, batch);
    const uint64_t first = batch * BATCH_SIZE, count = MIN(options->count - first, BATCH_SIZE);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(STRINGS_BLOCK);
    g_autofree Trial *trials = g_new0(Trial, count);
    draw_samples(pool, options->seed, first, strings, trials, count);
    trials_run(trials, count, &pool->line, &options->judge);
    ARRAY(Miss) misses = {0};
    for (size_t i = 0; i < count; i++)
        for (unsigned j = 0; j < trials[i].symptom_count; j++)
            *ARRAY_PUSH(&misses) = (Miss){trials[i].sample, trials[i].symptoms[j], first + i};
    misses_shrink(misses.items, misses.count, &pool->line, &options->judge);

    if (!interrupt_requested()) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fuzzer->lock);
        for (size_t i = 0; i < misses.count; i++)
            record(fuzzer, pool, &misses.items[i]);
        for (size_t i = 0; i < count; i++) {
            fuzzer->functions += trials[i].instructions > 0;
            fuzzer->instructions += trials[i].instructions;
        }
    }
    ARRAY_FREE(&misses);
}

typedef struct Harvest {
    const Fuzzer *fuzzer;
    const char *release, *base_release;
    Report *reports; /* one for each thread */
} Harvest;

static bool write_test(const char *folder, const char *path, const char *text, Diag *diag) {
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return diag_fail(diag, (Span){folder}, "cannot make this folder: %s", g_strerror(errno));
    return file_write(path, text, strlen(text), diag);
}

/* The number in a file's name keeps shards from overwriting each other's tests. */
static void report_group(size_t index, unsigned thread, void *context) {
    const Harvest *harvest = context;
    const FuzzOptions *options = harvest->fuzzer->options;
    const Group *group = &harvest->fuzzer->groups.items[index];
    Reproducer reproducer = group->reproducer;
    g_autofree char *name = g_strdelimit(g_strdup(reproducer.group), "-.", '_');
    g_autofree char *file = g_strdup_printf("%s.%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT ".mir", reproducer.group,
                                            options->seed, reproducer.number);
    g_autofree char *path = g_build_filename(options->folder, file, NULL);
    g_autofree char *text = lit_test(&group->shortest, name, &group->pool->line, &options->judge,
                                     group->shortest.symptom.is_fixed ? harvest->base_release : harvest->release);
    Report *report = &harvest->reports[thread];
    Diag diag;
    if (!write_test(options->folder, path, text, &diag))
        report_unreadable(report, options->folder, &diag);
    reproducer.file = intern(path);
    *ARRAY_PUSH(&report->reproducers) = reproducer;
    crosscheck_subject(&(LlcSubject){path, text, .line = group->pool->line}, &options->judge, report);
    report->functions = report->instructions = 0; /* which count the programs made, not the tests kept */
}

void fuzzer_finish(const Fuzzer *fuzzer, Report *report) {
    const FuzzOptions *options = fuzzer->options;
    g_autofree char *release = llc_release(&options->judge.llc);
    g_autofree char *base_release = options->judge.base.path ? llc_release(&options->judge.base) : NULL;
    g_autofree Report *reports = g_new0(Report, options->threads);
    parallel_for(fuzzer->groups.count, options->threads, report_group,
                 &(Harvest){fuzzer, release, base_release, reports});
    for (unsigned thread = 0; thread < options->threads; thread++)
        report_absorb(report, &reports[thread]);
    report->functions += fuzzer->functions;
    report->instructions += fuzzer->instructions;
}
