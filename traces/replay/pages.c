#include "traces/replay/pages.h"

#include <string.h>

#include "base/order.h"
#include "sim/memory/space_layout.h"
#include "traces/read/store.h"

enum { PAGE_SECTORS = 64, PAGE_BYTES = PAGE_SECTORS * SECTOR_BYTES };

/* GDS follows the last address. */
#define GDS_PAGE (UINT64_MAX / PAGE_BYTES + 1)

typedef uint64_t SectorSet; /* of one page */
typedef uint16_t DwordSet;  /* of one sector */

G_STATIC_ASSERT(8 * sizeof(DwordSet) == SECTOR_BYTES / 4);

typedef struct KeptSector {
    uint8_t bytes[SECTOR_BYTES];
    DwordSet changed; /* at any time since the checkpoint before */
} KeptSector;

/* Only the sectors that were written are kept, since a strided kernel touches every page all the time. */
typedef struct Version {
    size_t checkpoint;
    SectorSet sectors;
    KeptSector *kept;
} Version;

typedef struct Page {
    uint64_t number; /* first, so that the page is its own key */
    SectorSet touched, ever_kept;
    DwordSet *changed; /* for each sector, since the last checkpoint; NULL until one that was kept is written */
    ARRAY(Version) versions;
} Page;

typedef ARRAY(Page *) PageList;

struct PageHistory {
    Space *space, *initial;
    GHashTable *pages;
    ARRAY(PageList) changed; /* for each checkpoint, since the one before */
    size_t base;             /* the last checkpoint that was passed */
    PageList touched;        /* since then */
    Page *latest;
};

static void page_free(void *data) {
    Page *page = data;
    for (size_t i = 0; i < page->versions.count; i++)
        g_free(page->versions.items[i].kept);
    ARRAY_FREE(&page->versions);
    g_free(page->changed);
    g_free(page);
}

PageHistory *pages_create(Space *space, Space *initial) {
    PageHistory *history = g_new(PageHistory, 1);
    *history = (PageHistory){space, initial, g_hash_table_new_full(g_int64_hash, g_int64_equal, page_free, NULL)};
    *ARRAY_PUSH(&history->changed) = (PageList){0};
    return history;
}

void pages_destroy(PageHistory *history) {
    if (!history)
        return;
    for (size_t i = 0; i < history->changed.count; i++)
        ARRAY_FREE(&history->changed.items[i]);
    ARRAY_FREE(&history->changed);
    ARRAY_FREE(&history->touched);
    g_hash_table_destroy(history->pages);
    g_free(history);
}

/* NULL unless the sector lies in one piece on the host. */
static uint8_t *host_sector(Space *space, const Page *page, unsigned sector) {
    if (page->number >= GDS_PAGE)
        return (uint8_t *)space_share(space) + (page->number - GDS_PAGE) * PAGE_BYTES + sector * SECTOR_BYTES;
    return space_find(space, page->number * PAGE_BYTES + sector * SECTOR_BYTES, SECTOR_BYTES);
}

static void read_sector(Space *space, const Page *page, unsigned sector, uint8_t *bytes) {
    const uint8_t *host = host_sector(space, page, sector);
    if (host)
        memcpy(bytes, host, SECTOR_BYTES);
    else
        space_read(space, page->number * PAGE_BYTES + sector * SECTOR_BYTES, bytes, SECTOR_BYTES);
}

static void write_sector(Space *space, const Page *page, unsigned sector, const uint8_t *bytes) {
    uint8_t *host = host_sector(space, page, sector);
    if (host)
        memcpy(host, bytes, SECTOR_BYTES);
    else
        space_write(space, page->number * PAGE_BYTES + sector * SECTOR_BYTES, bytes, SECTOR_BYTES);
}

/* The version must have the sector. */
static const KeptSector *kept_in(const Version *version, unsigned sector) {
    return &version->kept[__builtin_popcountll(version->sectors & (((SectorSet)1 << sector) - 1))];
}

/* A dword that changes at all between two checkpoints differs after some store from what the first of them has. */
static void note_changes(PageHistory *history, Page *page, unsigned sector) {
    page->changed = page->changed ?: g_new0(DwordSet, PAGE_SECTORS);
    if (page->changed[sector] == UINT16_MAX)
        return;
    const Version *version = &page->versions.items[page->versions.count - 1];
    while (!(version->sectors >> sector & 1))
        version--;
    const uint8_t *earlier = kept_in(version, sector)->bytes;
    uint8_t now[SECTOR_BYTES];
    read_sector(history->space, page, sector, now);
    if (memcmp(now, earlier, SECTOR_BYTES) == 0)
        return;
    DwordSet changed = 0;
    for (unsigned dword = 0; dword < SECTOR_BYTES / 4; dword++)
        changed |= (memcmp(now + 4 * dword, earlier + 4 * dword, 4) != 0) << dword;
    page->changed[sector] |= changed;
}

static void touch(PageHistory *history, Page *page, SectorSet sectors) {
    if (!page->touched)
        *ARRAY_PUSH(&history->touched) = page;
    page->touched |= sectors;
}

static void touch_sector(PageHistory *history, uint64_t sector) {
    const uint64_t number = sector / PAGE_SECTORS;
    Page *page = history->latest;
    if (!page || page->number != number)
        page = g_hash_table_lookup(history->pages, &number);
    if (!page) {
        page = g_new0(Page, 1);
        page->number = number;
        g_hash_table_add(history->pages, page);
    }
    touch(history, history->latest = page, (SectorSet)1 << sector % PAGE_SECTORS);
    if (page->ever_kept >> sector % PAGE_SECTORS & 1 && history->base + 1 == history->changed.count)
        note_changes(history, page, sector % PAGE_SECTORS);
}

void pages_touch_sectors(PageHistory *history, const Footprint *footprint) {
    for (unsigned i = 0; i < footprint->sector_count; i++) {
        const uint64_t address = footprint->sectors[i] << SECTOR_SHIFT;
        if (history->space->open || space_find(history->space, address, 1))
            touch_sector(history, address >> SECTOR_SHIFT);
    }
}

void pages_touch_bytes(PageHistory *history, uint64_t address, uint64_t size) {
    for (uint64_t done = 0; done < size; done += SECTOR_BYTES - (address + done) % SECTOR_BYTES)
        touch_sector(history, (address + done) >> SECTOR_SHIFT);
}

void pages_touch_gds(PageHistory *history) {
    G_STATIC_ASSERT(sizeof(GlobalShare) % SECTOR_BYTES == 0);
    for (size_t sector = 0; sector < sizeof(GlobalShare) / SECTOR_BYTES; sector++)
        touch_sector(history, GDS_PAGE * PAGE_SECTORS + sector);
}

/* A sector that is kept for the first time counts as changed, which spares comparing memory that is written once. */
static size_t keep(PageHistory *history, Page *page) {
    KeptSector *kept = g_new(KeptSector, __builtin_popcountll(page->touched));
    *ARRAY_PUSH(&page->versions) = (Version){history->base, page->touched, kept};
    for (SectorSet left = page->touched; left; left &= left - 1, kept++) {
        const unsigned sector = __builtin_ctzll(left);
        read_sector(history->space, page, sector, kept->bytes);
        kept->changed = page->ever_kept >> sector & 1 ? page->changed[sector] : UINT16_MAX;
    }
    g_clear_pointer(&page->changed, g_free);
    const size_t again = __builtin_popcountll(page->touched & page->ever_kept) * sizeof *kept;
    page->ever_kept |= page->touched;
    return again;
}

size_t pages_advance(PageHistory *history) {
    const bool is_new = ++history->base == history->changed.count;
    size_t size = 0;
    for (size_t i = 0; i < history->touched.count; i++) {
        size += is_new ? keep(history, history->touched.items[i]) : 0;
        history->touched.items[i]->touched = 0;
    }
    if (is_new) {
        *ARRAY_PUSH(&history->changed) = history->touched;
        history->touched = (PageList){0};
    }
    history->touched.count = 0;
    return size;
}

static size_t versions_up_to(const Page *page, size_t checkpoint) {
    size_t count;
    FIRST_WHERE(count, page->versions.count, page->versions.items[count].checkpoint > checkpoint);
    return count;
}

/* The sectors that were written between these checkpoints. */
static SectorSet written_between(const Page *page, size_t first, size_t last) {
    SectorSet sectors = 0;
    for (size_t i = versions_up_to(page, first); i < page->versions.count && page->versions.items[i].checkpoint <= last;
         i++)
        sectors |= page->versions.items[i].sectors;
    return sectors;
}

static void put_back(PageHistory *history, const Page *page, SectorSet wanted, size_t checkpoint) {
    for (size_t i = versions_up_to(page, checkpoint); wanted && i-- > 0;) {
        const Version *version = &page->versions.items[i];
        const KeptSector *kept = version->kept;
        for (SectorSet left = version->sectors; left & wanted; left &= left - 1, kept++)
            if (left & -left & wanted)
                write_sector(history->space, page, __builtin_ctzll(left), kept->bytes);
        wanted &= ~version->sectors;
    }
    for (uint8_t bytes[SECTOR_BYTES]; wanted; wanted &= wanted - 1) {
        read_sector(history->initial, page, __builtin_ctzll(wanted), bytes);
        write_sector(history->space, page, __builtin_ctzll(wanted), bytes);
    }
}

void pages_restore(PageHistory *history, size_t checkpoint) {
    for (size_t passed = MIN(history->base, checkpoint) + 1; passed <= MAX(history->base, checkpoint); passed++)
        for (size_t i = 0; i < history->changed.items[passed].count; i++) {
            Page *page = history->changed.items[passed].items[i];
            touch(history, page, written_between(page, passed - 1, passed));
        }
    for (size_t i = 0; i < history->touched.count; i++) {
        Page *page = history->touched.items[i];
        put_back(history, page, page->touched, checkpoint);
        page->touched = 0;
    }
    history->touched.count = 0;
    history->base = checkpoint;
}

static bool dword_may_have(const PageHistory *history, PageEvent event, uint64_t address, size_t first, size_t last) {
    const Page *page = g_hash_table_lookup(history->pages, &(uint64_t){address / PAGE_BYTES});
    if (!page)
        return false;
    const unsigned sector = address % PAGE_BYTES / SECTOR_BYTES, dword = address % SECTOR_BYTES / 4;
    for (size_t i = versions_up_to(page, first), end = versions_up_to(page, last); i < end; i++) {
        const Version *version = &page->versions.items[i];
        if (version->sectors >> sector & 1 && (event == PAGE_WRITE || kept_in(version, sector)->changed >> dword & 1))
            return true;
    }
    return false;
}

bool pages_may_have(const PageHistory *history, PageEvent event, uint64_t address, size_t size, size_t first,
                    size_t last) {
    if (last >= history->changed.count)
        return true;
    for (uint64_t done = 0; done < size; done += 4 - (address + done) % 4)
        if (dword_may_have(history, event, address + done, first, last))
            return true;
    return false;
}
