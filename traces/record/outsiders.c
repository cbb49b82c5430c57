#include "traces/record/outsiders.h"

#include <string.h>

#include "sim/memory/space_layout.h"

_Static_assert(offsetof(GlobalShare, counters) == 65536, "a trace has the GWS counters after the GDS");

enum { PAGE_SECTORS = 64 };

/* An issue is seen only once it has been executed, too late to learn what an atomic found. So sectors are copied when
 * outsiders write them. */
typedef struct Page {
    uint64_t number; /* first, so that the page is its own key */
    uint64_t unrevealed;
    uint8_t sectors[PAGE_SECTORS][SECTOR_BYTES];
} Page;

struct Outsiders {
    const Space *space;
    GHashTable *pages;
    uint8_t *gds; /* NULL unless it is unrevealed */
};

Outsiders *outsiders_create(const Space *space) {
    Outsiders *outsiders = g_new(Outsiders, 1);
    *outsiders = (Outsiders){space, g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return outsiders;
}

void outsiders_destroy(Outsiders *outsiders) {
    if (!outsiders)
        return;
    g_hash_table_destroy(outsiders->pages);
    g_free(outsiders->gds);
    g_free(outsiders);
}

void outsiders_note(Outsiders *outsiders, const Reached *reached) {
    const OpInfo *info = inst_info(reached->inst);
    if (reaches_gds(reached->inst) && outsiders->space->gds) {
        g_free(outsiders->gds);
        outsiders->gds = g_memdup2(outsiders->space->gds, sizeof(GlobalShare));
    }
    for (size_t i = 0; info->flags & (OPF_STORE | OPF_ATOMIC) && i < reached->sector_count; i++) {
        const uint64_t sector = reached->sectors[i], number = sector / PAGE_SECTORS;
        if (!outsiders->space->open && !space_find(outsiders->space, sector << SECTOR_SHIFT, 1))
            continue;
        Page *page = g_hash_table_lookup(outsiders->pages, &number);
        if (!page) {
            page = g_new0(Page, 1);
            page->number = number;
            g_hash_table_add(outsiders->pages, page);
        }
        page->unrevealed |= UINT64_C(1) << sector % PAGE_SECTORS;
        space_read(outsiders->space, sector << SECTOR_SHIFT, page->sectors[sector % PAGE_SECTORS], SECTOR_BYTES);
    }
}

void outsiders_reveal(Outsiders *outsiders, const Reached *reached, uint64_t moment, Bytes *extras) {
    if (reaches_gds(reached->inst) && outsiders->gds) {
        extra_append(extras, (Extra){EXTRA_GDS, moment, 0, sizeof(GlobalShare), outsiders->gds});
        g_clear_pointer(&outsiders->gds, g_free);
    }
    for (size_t i = 0; i < reached->sector_count; i++) {
        const uint64_t sector = reached->sectors[i], bit = UINT64_C(1) << sector % PAGE_SECTORS;
        Page *page = g_hash_table_lookup(outsiders->pages, &(uint64_t){sector / PAGE_SECTORS});
        if (!page || !(page->unrevealed & bit))
            continue;
        page->unrevealed &= ~bit;
        extra_append(extras, (Extra){EXTRA_MEMORY, moment, sector << SECTOR_SHIFT, SECTOR_BYTES,
                                     page->sectors[sector % PAGE_SECTORS]});
    }
}
