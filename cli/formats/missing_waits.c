#include "cli/formats/missing_waits.h"

#include <stdio.h>
#include <string.h>

#include "base/order.h"
#include "base/phrases.h"

typedef struct Entry {
    const Finding *finding;
    char *counters; /* its fix with every count 0 */
    unsigned jumps;
    struct Entry *lead; /* the one that stands for it, which may be itself */
    /* Of a lead. */
    size_t followers;
    const Finding *strictest; /* at its own place */
    bool needs_zero;
} Entry;

/* The leads of one function and set of counters. */
typedef struct Sites {
    GTree *by_address;
    GHashTable *by_jump;     /* the first that lies straight after each jump */
    GHashTable *by_producer; /* a lead that has a finding on each operation at its own place */
} Sites;

static bool asks_for_wait(const Finding *finding) {
    return finding->kind == KIND_WAITCNT && finding->has_distance && finding->fix && !finding->advice &&
           g_str_has_prefix(finding->fix, "s_waitcnt ");
}

static char *with_zero_counts(const char *wait) {
    GString *text = g_string_new(NULL);
    for (const char *at = wait; *at; at++)
        if (!g_ascii_isdigit(*at))
            g_string_append_len(g_string_append(text, *at == ')' ? "0" : ""), at, 1);
    return g_string_free(text, FALSE);
}

static bool is_jump(const Place *place) {
    return g_strcmp0(place->note, "taken") == 0;
}

static void *key_of(const Place *place) {
    return GSIZE_TO_POINTER(place->address);
}

static int key_order(const void *a, const void *b) {
    return ORDER((uintptr_t)a, (uintptr_t)b);
}

/* 0 where one wait could stand for both. */
static int family_order(const Entry *a, const Entry *b) {
    const Finding *x = a->finding, *y = b->finding;
    return g_strcmp0(x->file, y->file)
               ?: g_strcmp0(x->mcpu, y->mcpu)
               ?: g_strcmp0(x->function, y->function) ?: (int)x->doubt - (int)y->doubt ?: strcmp(a->counters, b->counters);
}

/* Whatever lies on a finding's path comes before it. */
static int nearest_first(const void *left, const void *right) {
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    return family_order(a, b)
               ?: (int)a->jumps - (int)b->jumps
               ?: key_order(key_of(&a->finding->consumer), key_of(&b->finding->consumer))
               ?: a->finding->required - b->finding->required ?: key_order(a, b);
}

/* A path is straight stretches that end at its jumps. It does not say where they land, but a lead that has come by
 * the same jump does. A run gives no path around a loop. */
static Entry *lead_on_path(const Sites *sites, const Finding *finding) {
    GTreeNode *next = g_tree_upper_bound(sites->by_address, key_of(&finding->producer));
    Entry *ahead = next ? g_tree_node_value(next) : NULL;
    for (const Place *step = finding->path.items; step != finding->path.items + finding->path.count; step++) {
        if (!is_jump(step))
            continue;
        if (ahead && ahead->finding->consumer.address <= step->address)
            return ahead;
        ahead = g_hash_table_lookup(sites->by_jump, key_of(step));
    }
    if (finding->first.count && finding->consumer.address <= finding->producer.address)
        ahead = g_hash_table_lookup(sites->by_producer, key_of(&finding->producer));
    if (ahead && ahead->finding->consumer.address <= finding->consumer.address)
        return ahead;
    return g_tree_lookup(sites->by_address, key_of(&finding->consumer));
}

static void note_arrival(const Sites *sites, const Finding *finding, Entry *lead) {
    if (!lead->strictest || finding->required < lead->strictest->required)
        lead->strictest = finding;
    g_hash_table_insert(sites->by_producer, key_of(&finding->producer), lead);
    for (size_t i = finding->path.count; i--;) {
        const Place *step = &finding->path.items[i];
        if (!is_jump(step))
            continue;
        if (!g_hash_table_contains(sites->by_jump, key_of(step)))
            g_hash_table_insert(sites->by_jump, key_of(step), lead);
        return;
    }
}

/* Whether the count that the lead asks for is known to prove the entry's operation too. */
static bool is_covered(const Sites *sites, const Entry *entry) {
    const Finding *finding = entry->finding, *own = entry->lead->finding;
    const bool is_older = !entry->jumps && !entry->lead->jumps && finding->producer.address < own->producer.address &&
                          own->producer.address < own->consumer.address;
    return is_older || g_hash_table_lookup(sites->by_producer, key_of(&finding->producer)) == entry->lead;
}

static void choose_leads(Entry **family, size_t count) {
    g_autoptr(GTree) by_address = g_tree_new(key_order);
    g_autoptr(GHashTable) by_jump = g_hash_table_new(NULL, NULL), by_producer = g_hash_table_new(NULL, NULL);
    const Sites sites = {by_address, by_jump, by_producer};
    for (size_t i = 0; i < count; i++) {
        Entry *entry = family[i];
        Entry *lead = entry->lead = lead_on_path(&sites, entry->finding) ?: entry;
        if (lead == entry)
            g_tree_insert(by_address, key_of(&entry->finding->consumer), entry);
        else
            lead->followers++;
        if (lead->finding->consumer.address == entry->finding->consumer.address)
            note_arrival(&sites, entry->finding, lead);
        else
            lead->needs_zero |= !is_covered(&sites, entry);
    }
}

static Finding summary_of(const Entry *entry, GStringChunk *texts) {
    Finding finding = *entry->finding;
    if (!entry->followers)
        return finding;
    g_autoptr(GString) advice = g_string_new("that wait is also on the path of ");
    append_count(advice, entry->followers, "more finding");
    g_string_append(advice, ", which --format json lists");
    finding.advice = g_string_chunk_insert_const(texts, advice->str);
    finding.fix = g_string_chunk_insert_const(texts, entry->needs_zero ? entry->counters : entry->strictest->fix);
    return finding;
}

Digest digest_missing_waits(const FindingList *findings) {
    g_autofree Entry *entries = g_new0(Entry, findings->count);
    g_autoptr(GPtrArray) waits = g_ptr_array_new();
    for (size_t i = 0; i < findings->count; i++) {
        Entry *entry = &entries[i];
        const Finding *finding = entry->finding = &findings->items[i];
        entry->lead = entry;
        if (!asks_for_wait(finding))
            continue;
        entry->counters = with_zero_counts(finding->fix);
        for (size_t step = 0; step < finding->path.count; step++)
            entry->jumps += is_jump(&finding->path.items[step]);
        entry->jumps += !entry->jumps && finding->consumer.address <= finding->producer.address;
        g_ptr_array_add(waits, entry);
    }
    g_ptr_array_sort(waits, nearest_first);
    for (guint first = 0, end = 0; first < waits->len; first = end) {
        while (end < waits->len && family_order(waits->pdata[first], waits->pdata[end]) == 0)
            end++;
        choose_leads((Entry **)waits->pdata + first, end - first);
    }

    Digest digest = {.texts = g_string_chunk_new(BUFSIZ)};
    for (Entry *entry = entries; entry != entries + findings->count; entry++) {
        if (entry->lead == entry)
            *ARRAY_PUSH(&digest.findings) = summary_of(entry, digest.texts);
        g_free(entry->counters);
    }
    return digest;
}

void digest_clear(Digest *digest) {
    ARRAY_FREE(&digest->findings);
    g_clear_pointer(&digest->texts, g_string_chunk_free);
}
