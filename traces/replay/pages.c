#include "traces/replay/pages.h"

#include <string.h>

#include "base/order.h"
#include "sim/memory/space_layout.h"
#include "traces/read/store.h"

enum { PAGE_SECTORS = 64, PAGE_BYTES = PAGE_SECTORS * SECTOR_BYTES };

/* GDS follows the last address. */
#define GDS_PAGE (UINT64_MAX / PAGE_BYTES + 1)

typedef uint64_t SectorSet; /* of one page */

/* Only the sectors that changed are kept, since a strided kernel touches every page all the time. */
typedef struct Version {
    size_t checkpoint;
    SectorSet sectors;
    uint8_t *bytes;
} Version;

typedef struct Page {
    uint64_t number; /* first, so that the page is its own key */
    SectorSet touched, ever_kept;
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
        g_free(page->versions.items[i].bytes);
    ARRAY_FREE(&page->versions);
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

static size_t bytes_in(SectorSet sectors) {
    return (size_t)__builtin_popcountll(sectors) * SECTOR_BYTES;
}

static size_t keep(PageHistory *history, Page *page) {
    uint8_t *bytes = g_malloc(bytes_in(page->touched));
    *ARRAY_PUSH(&page->versions) = (Version){history->base, page->touched, bytes};
    for (SectorSet left = page->touched; left; left &= left - 1, bytes += SECTOR_BYTES)
        read_sector(history->space, page, __builtin_ctzll(left), bytes);
    const size_t again = bytes_in(page->touched & page->ever_kept);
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
static SectorSet changed_between(const Page *page, size_t first, size_t last) {
    SectorSet sectors = 0;
    for (size_t i = versions_up_to(page, first); i < page->versions.count && page->versions.items[i].checkpoint <= last;
         i++)
        sectors |= page->versions.items[i].sectors;
    return sectors;
}

static void put_back(PageHistory *history, const Page *page, SectorSet wanted, size_t checkpoint) {
    for (size_t i = versions_up_to(page, checkpoint); wanted && i-- > 0;) {
        const Version *version = &page->versions.items[i];
        const uint8_t *bytes = version->bytes;
        for (SectorSet left = version->sectors; left & wanted; left &= left - 1, bytes += SECTOR_BYTES)
            if (left & -left & wanted)
                write_sector(history->space, page, __builtin_ctzll(left), bytes);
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
            touch(history, page, changed_between(page, passed - 1, passed));
        }
    for (size_t i = 0; i < history->touched.count; i++) {
        Page *page = history->touched.items[i];
        put_back(history, page, page->touched, checkpoint);
        page->touched = 0;
    }
    history->touched.count = 0;
    history->base = checkpoint;
}

bool pages_may_change(const PageHistory *history, uint64_t address, size_t size, size_t first, size_t last) {
    if (last >= history->changed.count)
        return true;
    for (uint64_t done = 0; done < size; done += SECTOR_BYTES - (address + done) % SECTOR_BYTES) {
        const Page *page = g_hash_table_lookup(history->pages, &(uint64_t){(address + done) / PAGE_BYTES});
        if (page && changed_between(page, first, last) >> (address + done) % PAGE_BYTES / SECTOR_BYTES & 1)
            return true;
    }
    return false;
}
