#include "sim/memory/space_layout.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/pages.h"

#define GIB (UINT64_C(1) << 30)
#define LARGEST_REGION (8 * GIB)

enum {
    FIRST_SLOT = 64,        /* above the scratch and the image */
    SLOT_STAGGER = 0x11000, /* keeps equal indices of different buffers out of the same cache set */
    REGION_ALIGNMENT = 64,
    LONGEST_HEADER = 4096 - REGION_ALIGNMENT, /* of a mapped file: less than any host's page */
    PAGE_BYTES = 256,                         /* small, since a bare program's lanes may scatter */
    MOST_PAGES = 1 << 20,
};

typedef struct Page {
    uint64_t number; /* first, so that the page is its own key */
    uint8_t bytes[PAGE_BYTES];
} Page;

static bool is_mapped(uint64_t size) {
    return size >= HUGE_PAGE_BYTES / 2;
}

/* Whole huge pages: the system then aligns the mapping to them. */
static size_t mapped_size(uint64_t size) {
    return ROUND_UP(LONGEST_HEADER + size + REGION_SLACK, HUGE_PAGE_BYTES);
}

static uint8_t *allocate_zeros(uint64_t size) {
    if (!is_mapped(size))
        return g_aligned_alloc0(1, size + REGION_SLACK, REGION_ALIGNMENT);
    void *bytes = mmap(NULL, mapped_size(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    prefer_huge_pages(bytes, size);
    return bytes;
}

static void region_free(Region *region) {
    if (is_mapped(region->size))
        munmap(region->bytes - (uintptr_t)region->bytes % getpagesize(), mapped_size(region->size));
    else
        g_aligned_free(region->bytes);
    g_bytes_unref(region->source);
    g_free(region->name);
    g_free(region);
}

Space *space_create(bool open) {
    Space *space = g_new0(Space, 1);
    space->open = open;
    space->next_slot = FIRST_SLOT;
    g_mutex_init(&space->lock);
    space->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return space;
}

void space_destroy(Space *space) {
    if (!space)
        return;
    for (unsigned slot = 0; slot < space->next_slot; slot++)
        if (space->slots[slot])
            region_free(space->slots[slot]);
    g_hash_table_destroy(space->pages);
    g_mutex_clear(&space->lock);
    g_free(space->gds);
    g_free(space);
}

static uint64_t take_address(Space *space) {
    const uint64_t slot = space->next_slot++;
    return (slot << SLOT_SHIFT) + 4 * GIB + (slot - FIRST_SLOT) * SLOT_STAGGER;
}

Region *space_add(Space *space, const char *name, RegionKind kind, uint64_t size, Span at, Diag *diag) {
    const uint64_t largest = kind == REGION_IMAGE ? 4 * GIB : LARGEST_REGION;
    if (size > largest) {
        diag_fail(diag, at, "%s has %" PRIu64 " bytes: the limit is %" PRIu64 " GiB", name, size, largest / GIB);
        return NULL;
    }
    if (space->next_slot == SLOT_COUNT) {
        diag_fail(diag, at, "no room for %s: the limit is %d buffers and argument blocks", name,
                  SLOT_COUNT - FIRST_SLOT);
        return NULL;
    }
    uint8_t *bytes = allocate_zeros(size);
    if (!bytes) {
        diag_fail(diag, at, "cannot allocate %" PRIu64 " bytes for %s: %s", size, name, g_strerror(errno));
        return NULL;
    }
    Region *region = g_new(Region, 1);
    *region = (Region){g_strdup(name), kind, kind == REGION_IMAGE ? IMAGE_ADDRESS : take_address(space), size, bytes};
    g_assert(!space_region_near(space, region->address));
    return space->slots[region->address >> SLOT_SHIFT] = region;
}

Region *space_add_at(Space *space, const Region *wanted, Span at, Diag *diag) {
    const uint64_t slot = wanted->address >> SLOT_SHIFT;
    if (slot < space->next_slot || slot >= SLOT_COUNT || wanted->kind == REGION_IMAGE) {
        diag_fail(diag, at, "no room for %s at 0x%" PRIx64, wanted->name, wanted->address);
        return NULL;
    }
    space->next_slot = slot;
    Region *region = space_add(space, wanted->name, wanted->kind, wanted->size, at, diag);
    if (region)
        region->address = wanted->address;
    return region;
}

bool region_map_file(Region *region, const char *path, uint64_t header) {
    if (!is_mapped(region->size) || header > LONGEST_HEADER || header % REGION_ALIGNMENT)
        return false;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status;
    const bool mapped = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                        (uint64_t)status.st_size == header + region->size &&
                        mmap(region->bytes, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor,
                             0) != MAP_FAILED;
    close(descriptor);
    if (mapped)
        region->bytes += header;
    return mapped;
}

void space_drop_sources(Space *space) {
    for (unsigned slot = 0; slot < space->next_slot; slot++)
        if (space->slots[slot])
            g_clear_pointer(&space->slots[slot]->source, g_bytes_unref);
}

/* How many of the bytes from `address` lie together: in one region, or outside all and in one page. */
static size_t run_length(const Space *space, uint64_t address, size_t size) {
    const Region *region = space_region_near(space, address);
    if (region && address - region->address < region->size)
        return MIN(size, region->address + region->size - address);
    return MIN(size, PAGE_BYTES - address % PAGE_BYTES);
}

static void read_page(const Space *space, uint64_t address, uint8_t *bytes, size_t size) {
    GMutex *lock = (GMutex *)&space->lock;
    g_mutex_lock(lock);
    const Page *page = g_hash_table_lookup(space->pages, &(uint64_t){address / PAGE_BYTES});
    if (page)
        memcpy(bytes, page->bytes + address % PAGE_BYTES, size);
    else
        memset(bytes, 0, size);
    g_mutex_unlock(lock);
}

static bool write_page(Space *space, uint64_t address, const uint8_t *bytes, size_t size) {
    g_mutex_lock(&space->lock);
    Page *page = g_hash_table_lookup(space->pages, &(uint64_t){address / PAGE_BYTES});
    if (!page && g_hash_table_size(space->pages) < MOST_PAGES) {
        page = g_new0(Page, 1);
        page->number = address / PAGE_BYTES;
        g_hash_table_add(space->pages, page);
    }
    if (page)
        memcpy(page->bytes + address % PAGE_BYTES, bytes, size);
    g_mutex_unlock(&space->lock);
    return page;
}

bool space_read(const Space *space, uint64_t address, void *bytes, size_t size) {
    bool inside = true;
    for (size_t done = 0, length; done < size; done += length) {
        length = run_length(space, address + done, size - done);
        const uint8_t *host = space_find(space, address + done, length);
        if (host)
            memcpy((uint8_t *)bytes + done, host, length);
        else
            read_page(space, address + done, (uint8_t *)bytes + done, length);
        inside &= host || space->open;
    }
    return inside;
}

bool space_write(Space *space, uint64_t address, const void *bytes, size_t size) {
    bool kept = true;
    for (size_t done = 0, length; done < size; done += length) {
        length = run_length(space, address + done, size - done);
        uint8_t *host = space_find(space, address + done, length);
        if (host)
            memcpy(host, (const uint8_t *)bytes + done, length);
        else
            kept &= space->open && write_page(space, address + done, (const uint8_t *)bytes + done, length);
    }
    return kept;
}
