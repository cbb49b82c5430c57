/* One order for everything in a report, whichever thread or shard found it first. */
#include <string.h>

#include "base/order.h"
#include "sim/report/report.h"

static int text_order(const char *a, const char *b) {
    return a == b ? 0 : g_strcmp0(a, b);
}

static int place_order(const Place *a, const Place *b) {
    return ORDER(a->line, b->line) ?: ORDER(a->address, b->address) ?: text_order(a->text, b->text);
}

static int wave_order(const uint32_t a_group[3], uint32_t a_wave, const uint32_t b_group[3], uint32_t b_wave) {
    for (int axis = 2; axis >= 0; axis--)
        if (a_group[axis] != b_group[axis])
            return ORDER(a_group[axis], b_group[axis]);
    return ORDER(a_wave, b_wave);
}

static int occurrence_order(const Occurrence *a, const Occurrence *b) {
    return ORDER(!a->count, !b->count)
               ?: ORDER(a->cycle, b->cycle)
               ?: wave_order(a->workgroup, a->wave, b->workgroup, b->wave)
               ?: ORDER(a->address, b->address)
               ?: ORDER(a->lanes, b->lanes) ?: ORDER(a->other_wave, b->other_wave);
}

/* 0 for findings that are to be joined. */
static int identity_order(const Finding *a, const Finding *b) {
    return text_order(a->file, b->file)
               ?: text_order(a->mcpu, b->mcpu)
               ?: ORDER(a->consumer.line, b->consumer.line)
               ?: text_order(a->function, b->function)
               ?: place_order(&a->consumer, &b->consumer)
               ?: text_order(a->rule, b->rule) ?: place_order(&a->producer, &b->producer);
}

/* Larger where the repair has to be stronger. */
static int shortfall(const Finding *finding) {
    return finding->kind == KIND_WAITCNT ? -finding->required : finding->required - finding->elapsed;
}

static int path_order(const Finding *a, const Finding *b) {
    int order = ORDER(a->path.count, b->path.count);
    for (size_t i = 0; !order && i < a->path.count; i++)
        order = place_order(&a->path.items[i], &b->path.items[i]);
    return order;
}

/* Of findings to be joined, the worst comes first. */
static int finding_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Finding *a = left, *b = right;
    return identity_order(a, b)
               ?: ORDER(a->severity, b->severity)
               ?: shortfall(b) - shortfall(a)
               ?: occurrence_order(&a->first, &b->first)
               ?: text_order(a->message, b->message)
               ?: text_order(a->consumer.source, b->consumer.source) ?: path_order(a, b);
}

static int skipped_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Skipped *a = left, *b = right;
    return text_order(a->file, b->file)
               ?: text_order(a->mcpu, b->mcpu)
               ?: text_order(a->function, b->function) ?: text_order(a->reason, b->reason);
}

static int approximation_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Approximation *a = left, *b = right;
    return place_order(&a->place, &b->place) ?: text_order(a->reason, b->reason);
}

/* The sort is stable, so a wave's exports stay in the order that it made them. */
static int export_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Export *a = left, *b = right;
    return wave_order(a->workgroup, a->wave, b->workgroup, b->wave);
}

static int result_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const CrossResult *a = left, *b = right;
    return text_order(a->file, b->file)
               ?: text_order(a->function, b->function)
               ?: text_order(a->mcpu, b->mcpu)
               ?: ORDER(a->verdict, b->verdict) ?: text_order(a->reason, b->reason);
}

int reproducer_order(const Reproducer *a, const Reproducer *b) {
    return text_order(a->group, b->group) ?: ORDER(a->lines, b->lines) ?: ORDER(a->bytes, b->bytes) ?: ORDER(a->number, b->number);
}

static int group_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    return reproducer_order(left, right);
}

/* Sorts, and keeps each item that `join(kept, item)` does not take into the one before it. */
#define SORT_AND_JOIN(array, order, join)                                                                              \
    do {                                                                                                               \
        ARRAY_SORT_STABLY(array, order, NULL);                                                                         \
        size_t kept = 0;                                                                                               \
        for (size_t i = 0; i < (array)->count; i++)                                                                    \
            if (!kept || !join(&(array)->items[kept - 1], &(array)->items[i]))                                         \
                (array)->items[kept++] = (array)->items[i];                                                            \
        (array)->count = kept;                                                                                         \
    } while (0)

static bool join_findings(Finding *kept, Finding *other) {
    if (identity_order(kept, other) != 0)
        return false;
    const uint64_t count = kept->first.count + other->first.count;
    if (occurrence_order(&other->first, &kept->first) < 0)
        kept->first = other->first;
    kept->first.count = count;
    kept->cycles_lost += other->cycles_lost;
    finding_clear(other);
    return true;
}

static bool join_skipped(const Skipped *kept, Skipped *other) {
    if (skipped_order(kept, other, NULL) != 0)
        return false;
    g_free(other->reason);
    return true;
}

static bool join_approximations(const Approximation *kept, Approximation *other) {
    if (approximation_order(kept, other, NULL) != 0)
        return false;
    place_clear(&other->place);
    return true;
}

/* Removes the items whose file is in the set `files`, giving each to `clear`. */
#define DROP_FILES(array, files, clear)                                                                                \
    do {                                                                                                               \
        size_t kept = 0;                                                                                               \
        for (size_t i = 0; i < (array)->count; i++)                                                                    \
            if (g_hash_table_contains(files, (array)->items[i].file))                                                  \
                clear(&(array)->items[i]);                                                                             \
            else                                                                                                       \
                (array)->items[kept++] = (array)->items[i];                                                            \
        (array)->count = kept;                                                                                         \
    } while (0)

#define FREE_REASON(item) g_free((item)->reason)

static void settle_reproducers(Report *report) {
    g_autoptr(GHashTable) beaten = g_hash_table_new(NULL, NULL);
    ARRAY_SORT_STABLY(&report->reproducers, group_order, NULL);
    Reproducer *all = report->reproducers.items;
    size_t groups = 0;
    for (size_t i = 0; i < report->reproducers.count; i++) {
        if (!groups || all[groups - 1].group != all[i].group) {
            all[groups++] = all[i];
            continue;
        }
        all[groups - 1].count += all[i].count;
        g_hash_table_add(beaten, (void *)all[i].file);
    }
    report->reproducers.count = groups;
    DROP_FILES(&report->findings, beaten, finding_clear);
    DROP_FILES(&report->silenced_findings, beaten, finding_clear);
    DROP_FILES(&report->results, beaten, FREE_REASON);
    DROP_FILES(&report->skipped, beaten, FREE_REASON);
}

void report_settle(Report *report) {
    if (report->reproducers.count)
        settle_reproducers(report);
    SORT_AND_JOIN(&report->findings, finding_order, join_findings);
    SORT_AND_JOIN(&report->silenced_findings, finding_order, join_findings);
    SORT_AND_JOIN(&report->skipped, skipped_order, join_skipped);
    SORT_AND_JOIN(&report->approximations, approximation_order, join_approximations);
    ARRAY_SORT_STABLY(&report->exports, export_order, NULL);
    ARRAY_SORT_STABLY(&report->results, result_order, NULL);
    report->silenced = report->silenced_findings.count;
}
