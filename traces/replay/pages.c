#include "traces/replay/pages.h"

#include <string.h>

#include "sim/memory/space_layout.h"
#include "traces/read/store.h"

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT, SECTOR_BYTES = 1 << SECTOR_SHIFT };
#define GDS_PAGE UINT64_MAX /* all of it, as one page */

typedef struct Version {
    size_t checkpoint;
    uint8_t *bytes;
} Version;

typedef struct Page {
    uint64_t number; /* first, so that the page is its own key */
    bool touched;
    ARRAY(Version) versions;
} Page;

typedef ARRAY(Page *) PageList;

struct PageHistory {
    Space *space;
    const Space *initial;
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

PageHistory *pages_create(Space *space, const Space *initial) {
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

static void touch(PageHistory *history, Page *page) {
    if (!page->touched)
        *ARRAY_PUSH(&history->touched) = page;
    page->touched = true;
}

static void touch_number(PageHistory *history, uint64_t number) {
    Page *page = history->latest;
    if (!page || page->number != number)
        page = g_hash_table_lookup(history->pages, &number);
    if (!page) {
        page = g_new0(Page, 1);
        page->number = number;
        g_hash_table_add(history->pages, page);
    }
    touch(history, history->latest = page);
}

void pages_touch_sectors(PageHistory *history, const Footprint *footprint) {
    for (unsigned i = 0; i < footprint->sector_count; i++) {
        const uint64_t address = footprint->sectors[i] << SECTOR_SHIFT;
        if (history->space->open || space_find(history->space, address, 1))
            touch_number(history, address >> PAGE_SHIFT);
    }
}

void pages_touch_bytes(PageHistory *history, uint64_t address, uint64_t size) {
    for (uint64_t done = 0; done < size; done += PAGE_BYTES - (address + done) % PAGE_BYTES)
        touch_number(history, (address + done) >> PAGE_SHIFT);
}

void pages_touch_gds(PageHistory *history) {
    touch_number(history, GDS_PAGE);
}

static size_t keep(PageHistory *history, Page *page) {
    const size_t size = page->number == GDS_PAGE ? sizeof(GlobalShare) : PAGE_BYTES;
    uint8_t *bytes = g_malloc(size);
    if (page->number == GDS_PAGE)
        memcpy(bytes, space_share(history->space), size);
    else
        space_read(history->space, page->number << PAGE_SHIFT, bytes, size);
    *ARRAY_PUSH(&page->versions) = (Version){history->base, bytes};
    return page->versions.count > 1 ? size : 0;
}

size_t pages_advance(PageHistory *history) {
    const bool is_new = ++history->base == history->changed.count;
    size_t size = 0;
    for (size_t i = 0; i < history->touched.count; i++) {
        history->touched.items[i]->touched = false;
        size += is_new ? keep(history, history->touched.items[i]) : 0;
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

/* An open space keeps only so much, so what is already right is left unwritten. */
static void write_differences(Space *space, uint64_t address, const uint8_t *bytes) {
    uint8_t present[PAGE_BYTES];
    space_read(space, address, present, PAGE_BYTES);
    for (size_t offset = 0; offset < PAGE_BYTES; offset += SECTOR_BYTES)
        if (memcmp(present + offset, bytes + offset, SECTOR_BYTES) != 0)
            space_write(space, address + offset, bytes + offset, SECTOR_BYTES);
}

static void put_back(PageHistory *history, const Page *page, size_t checkpoint) {
    static const uint8_t unused_gds[sizeof(GlobalShare)];
    const size_t count = versions_up_to(page, checkpoint);
    const uint8_t *bytes = count ? page->versions.items[count - 1].bytes : NULL;
    if (page->number == GDS_PAGE) {
        memcpy(space_share(history->space), bytes ?: unused_gds, sizeof(GlobalShare));
        return;
    }
    const uint64_t address = page->number << PAGE_SHIFT;
    uint8_t initial[PAGE_BYTES], *place = space_find(history->space, address, PAGE_BYTES);
    if (!bytes)
        space_read(history->initial, address, place ?: initial, PAGE_BYTES);
    if (!place)
        write_differences(history->space, address, bytes ?: initial);
    else if (bytes)
        memcpy(place, bytes, PAGE_BYTES);
}

void pages_restore(PageHistory *history, size_t checkpoint) {
    for (size_t passed = MIN(history->base, checkpoint) + 1; passed <= MAX(history->base, checkpoint); passed++)
        for (size_t i = 0; i < history->changed.items[passed].count; i++)
            touch(history, history->changed.items[passed].items[i]);
    for (size_t i = 0; i < history->touched.count; i++) {
        put_back(history, history->touched.items[i], checkpoint);
        history->touched.items[i]->touched = false;
    }
    history->touched.count = 0;
    history->base = checkpoint;
}

bool pages_may_change(const PageHistory *history, uint64_t address, size_t first, size_t last) {
    const Page *page = g_hash_table_lookup(history->pages, &(uint64_t){address >> PAGE_SHIFT});
    return last >= history->changed.count || (page && versions_up_to(page, last) > versions_up_to(page, first));
}
