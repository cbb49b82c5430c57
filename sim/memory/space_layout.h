/* The inside of a Space, for the handlers that cannot afford a call to find a region. */
#pragma once

#include "base/inline.h"
#include "sim/memory/space.h"

/* Each region has a slot of the address space to itself, so a shift finds it, and an overrun lands in no other. */
enum { SLOT_SHIFT = 34, SLOT_COUNT = 4096 };

/* This many bytes after a region's last may be read, so that a vector load need not stop short. */
enum { REGION_SLACK = 64 };

enum { GDS_BYTES = 64 * 1024, GWS_COUNTERS = 64 };

typedef struct GlobalShare {
    _Alignas(8) uint8_t bytes[GDS_BYTES];
    uint32_t counters[GWS_COUNTERS];
} GlobalShare;

struct Space {
    bool open;
    unsigned next_slot;
    GMutex lock;       /* for `pages` */
    GHashTable *pages; /* what was stored outside every region of an open space */
    GlobalShare *gds;  /* NULL until it is used */
    Region *slots[SLOT_COUNT];
};

/* The region in whose slot the address lies, whether or not it is inside it. NULL if there is none. */
static inline const Region *space_region_near(const Space *space, uint64_t address) {
    return address >> SLOT_SHIFT < SLOT_COUNT ? space->slots[address >> SLOT_SHIFT] : NULL;
}

/* Where these bytes are on the host. NULL unless one region holds them all. */
static inline uint8_t *space_find(const Space *space, uint64_t address, uint64_t size) {
    const Region *region = space_region_near(space, address);
    if (UNLIKELY(!region || size > region->size || address - region->address > region->size - size))
        return NULL;
    return region->bytes + (address - region->address);
}

static inline GlobalShare *space_share(Space *space) {
    if (!space->gds)
        space->gds = g_new0(GlobalShare, 1);
    return space->gds;
}
