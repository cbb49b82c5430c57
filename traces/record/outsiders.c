#include "traces/record/outsiders.h"

#include <string.h>

#include "sim/memory/space_layout.h"
#include "sim/memory/state.h"

_Static_assert(offsetof(GlobalShare, counters) == 65536, "a trace has the GWS counters after the GDS");

enum { PAGE_SECTORS = 1024, LONGEST_BACKLOG = 1024 };

#define UNREVEALED UINT32_MAX

typedef struct Page {
    uint64_t number;                   /* first, so that the page is its own key */
    uint32_t known_from[PAGE_SECTORS]; /* the rank from which replay has the sector right; 0 if it always has */
    uint8_t (*copies)[SECTOR_BYTES];   /* of the unrevealed sectors, while they are kept; else NULL */
} Page;

struct Outsiders {
    const Space *space;
    bool keeps_copies;
    GMutex lock; /* for what follows */
    GHashTable *pages;
    uint8_t *gds; /* NULL unless it is unrevealed */
};

static void page_free(void *page) {
    g_free(((Page *)page)->copies);
    g_free(page);
}

Outsiders *outsiders_create(const Space *space) {
    Outsiders *outsiders = g_new(Outsiders, 1);
    *outsiders = (Outsiders){space, .pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, page_free, NULL)};
    g_mutex_init(&outsiders->lock);
    return outsiders;
}

void outsiders_destroy(Outsiders *outsiders) {
    if (!outsiders)
        return;
    g_hash_table_destroy(outsiders->pages);
    g_free(outsiders->gds);
    g_mutex_clear(&outsiders->lock);
    g_free(outsiders);
}

void outsiders_forget(Outsiders *outsiders) {
    if (!outsiders)
        return;
    g_hash_table_remove_all(outsiders->pages);
    g_clear_pointer(&outsiders->gds, g_free);
}

static void copy_sector(const Outsiders *outsiders, Page *page, uint64_t sector) {
    page->copies = page->copies ?: g_malloc_n(PAGE_SECTORS, SECTOR_BYTES);
    space_read(outsiders->space, sector << SECTOR_SHIFT, page->copies[sector % PAGE_SECTORS], SECTOR_BYTES);
}

static void renew_copies(void *key, G_GNUC_UNUSED void *value, void *context) {
    const Outsiders *outsiders = context;
    Page *page = key;
    g_clear_pointer(&page->copies, g_free);
    for (uint64_t i = 0; outsiders->keeps_copies && i < PAGE_SECTORS; i++)
        if (page->known_from[i] == UNREVEALED)
            copy_sector(outsiders, page, page->number * PAGE_SECTORS + i);
}

void outsiders_keep_copies(Outsiders *outsiders, bool keep) {
    if (outsiders->keeps_copies == keep)
        return;
    outsiders->keeps_copies = keep;
    g_hash_table_foreach(outsiders->pages, renew_copies, outsiders);
}

/* `last` is the page that was found before, or NULL. */
static Page *find_page(const Outsiders *outsiders, uint64_t sector, Page *last) {
    const uint64_t number = sector / PAGE_SECTORS;
    return last && last->number == number ? last : g_hash_table_lookup(outsiders->pages, &number);
}

void outsiders_catch_up(Outsiders *outsiders, Backlog *backlog) {
    if (backlog->count == 0)
        return;
    g_mutex_lock(&outsiders->lock);
    Page *page = NULL;
    for (size_t i = 0; i < backlog->count; i++) {
        const uint64_t sector = backlog->items[i];
        page = find_page(outsiders, sector, page);
        if (!page) {
            page = g_new0(Page, 1);
            page->number = sector / PAGE_SECTORS;
            g_hash_table_add(outsiders->pages, page);
        }
        page->known_from[sector % PAGE_SECTORS] = UNREVEALED;
        if (outsiders->keeps_copies)
            copy_sector(outsiders, page, sector);
    }
    g_mutex_unlock(&outsiders->lock);
    backlog->count = 0;
}

/* A job that reaches GDS, or that needs copies, has one thread. */
void outsiders_note(Outsiders *outsiders, Backlog *backlog, const Reached *reached) {
    if (reaches_gds(reached->inst) && outsiders->space->gds) {
        g_free(outsiders->gds);
        outsiders->gds = g_memdup2(outsiders->space->gds, sizeof(GlobalShare));
    }
    if (inst_info(reached->inst)->flags & (OPF_STORE | OPF_ATOMIC))
        ARRAY_APPEND(backlog, reached->sectors, reached->sector_count);
    if (outsiders->keeps_copies || backlog->count >= LONGEST_BACKLOG)
        outsiders_catch_up(outsiders, backlog);
}

static void reveal_sector(const Outsiders *outsiders, Page *page, uint64_t sector, uint64_t moment, Bytes *extras) {
    const uint64_t address = sector << SECTOR_SHIFT;
    if (!outsiders->space->open && !space_find(outsiders->space, address, 1))
        return;
    uint8_t present[SECTOR_BYTES];
    if (!outsiders->keeps_copies)
        space_read(outsiders->space, address, present, sizeof present);
    extra_append(extras, (Extra){EXTRA_MEMORY, moment, address, SECTOR_BYTES,
                                 outsiders->keeps_copies ? page->copies[sector % PAGE_SECTORS] : present});
}

void outsiders_reveal(Outsiders *outsiders, const Reached *reached, uint32_t rank, uint64_t moment, Bytes *extras) {
    const bool only_writes = !outsiders->keeps_copies && inst_info(reached->inst)->flags & (OPF_STORE | OPF_ATOMIC);
    g_mutex_lock(&outsiders->lock);
    if (reaches_gds(reached->inst) && outsiders->gds) {
        extra_append(extras, (Extra){EXTRA_GDS, moment, 0, sizeof(GlobalShare), outsiders->gds});
        g_clear_pointer(&outsiders->gds, g_free);
    }
    Page *page = NULL;
    for (size_t i = 0; i < reached->sector_count; i++) {
        const uint64_t sector = reached->sectors[i];
        page = find_page(outsiders, sector, page);
        uint32_t *known_from = page ? &page->known_from[sector % PAGE_SECTORS] : NULL;
        if (!known_from || *known_from <= rank)
            continue;
        /* What a later rank has been given lacks this write, and will undo it. */
        *known_from = only_writes ? UNREVEALED : rank;
        if (!only_writes)
            reveal_sector(outsiders, page, sector, moment, extras);
    }
    g_mutex_unlock(&outsiders->lock);
}
