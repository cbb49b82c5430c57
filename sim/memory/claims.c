#include "sim/memory/claims.h"

#include <stdatomic.h>

#include "base/bits.h"
#include "sim/memory/space_layout.h"

enum { ATOMIC_KIND_SHIFT = 4, STRIP_SECTORS = 256 };

/* What a thread did to a sector. Threads may share one if they all did the same, and that is not USE_EXCLUSIVE.
 * Above these come the atomics that commute, by kind and type. */
typedef enum Use { USE_NONE, USE_EXCLUSIVE, USE_READ, USE_FRESH_BYTES } Use;

typedef struct Shared {
    const Space *space;
    unsigned count;
    _Atomic uint64_t *written[SLOT_COUNT]; /* a bit for each byte, in the sectors that stores have filled in part */
} Shared;

struct Claims {
    Shared *shared;
    uint8_t *uses[SLOT_COUNT]; /* for each sector; NULL until the thread touches the region */
};

static size_t sectors_in(const Region *region) {
    return ROUND_UP(region->size / SECTOR_BYTES + 2, STRIP_SECTORS);
}

Claims *claims_create(const Space *space, unsigned count) {
    Shared *shared = g_new0(Shared, 1);
    shared->space = space;
    shared->count = count;
    for (unsigned slot = 0; slot < space->next_slot; slot++)
        if (space->slots[slot])
            shared->written[slot] = g_malloc0_n(sectors_in(space->slots[slot]), sizeof(uint64_t));
    Claims *all = g_new0(Claims, count);
    for (unsigned i = 0; i < count; i++)
        all[i].shared = shared;
    return all;
}

void claims_destroy(Claims *all) {
    if (!all)
        return;
    Shared *shared = all->shared;
    for (unsigned slot = 0; slot < shared->space->next_slot; slot++) {
        g_free((void *)shared->written[slot]);
        for (unsigned i = 0; i < shared->count; i++)
            g_free(all[i].uses[slot]);
    }
    g_free(shared);
    g_free(all);
}

Claims *claims_of_thread(Claims *all, unsigned thread) {
    return &all[thread];
}

/* What a thread knows of the region in one slot. `count` is 0 where there is none. */
typedef struct Book {
    uint64_t first, count; /* sectors */
    uint8_t *uses;
    _Atomic uint64_t *written;
} Book;

static inline Book book_of(Claims *claims, uint64_t sector) {
    const Region *region = space_region_near(claims->shared->space, sector << SECTOR_SHIFT);
    const uint64_t slot = sector >> (SLOT_SHIFT - SECTOR_SHIFT);
    if (!region)
        return (Book){0};
    if (G_UNLIKELY(!claims->uses[slot]))
        claims->uses[slot] = g_malloc0(sectors_in(region));
    return (Book){region->address >> SECTOR_SHIFT, sectors_in(region), claims->uses[slot],
                  claims->shared->written[slot]};
}

/* `book` is that of the sector before, which usually serves again. `bytes` is a mask, and matters only to
 * USE_FRESH_BYTES. */
ALWAYS_INLINE void claim_sector(Claims *claims, Book *book, uint64_t sector, uint8_t use, uint64_t bytes) {
    if (sector - book->first >= book->count)
        *book = book_of(claims, sector);
    const uint64_t index = sector - book->first;
    if (index >= book->count)
        return;
    if (use == USE_FRESH_BYTES && (bytes == UINT64_MAX || atomic_fetch_or(&book->written[index], bytes) & bytes))
        use = USE_EXCLUSIVE;
    book->uses[index] = book->uses[index] == USE_NONE || book->uses[index] == use ? use : USE_EXCLUSIVE;
}

ALWAYS_INLINE void claim_bytes(Claims *claims, uint8_t use, uint64_t address, unsigned size) {
    Book book = {0};
    for (unsigned length; size; address += length, size -= length) {
        length = MIN(size, SECTOR_BYTES - address % SECTOR_BYTES);
        claim_sector(claims, &book, address >> SECTOR_SHIFT, use,
                     UINT64_MAX >> (SECTOR_BYTES - length) << address % SECTOR_BYTES);
    }
}

void claim_stretch(Claims *claims, Motion motion, uint64_t address, unsigned size) {
    if (motion == MOTION_LOAD)
        claim_bytes(claims, USE_READ, address, size);
    else
        claim_bytes(claims, motion == MOTION_STORE ? USE_FRESH_BYTES : USE_EXCLUSIVE, address, size);
}

bool atomic_commutes(const Inst *inst) {
    const Access access = inst_info(inst)->access;
    const unsigned kinds = 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_MIN | 1 << ATOMIC_MAX | 1 << ATOMIC_AND |
                           1 << ATOMIC_OR | 1 << ATOMIC_XOR;
    const unsigned types = 1 << TYPE_U32 | 1 << TYPE_I32 | 1 << TYPE_U64 | 1 << TYPE_I64;
    return kinds >> access.atomic & types >> access.type & 1 && !inst_operand(inst, ROLE_DST);
}

static void claim_stores(Claims *claims, unsigned size, uint64_t base, const Lanes *offsets, LaneMask lanes) {
    uint64_t start = 0, end = 0;
    FOR_EACH_ACTIVE_LANE (lane, lanes) {
        const uint64_t offset = offsets->u32[lane];
        if (offset < start || offset > end) {
            claim_stretch(claims, MOTION_STORE, base + start, end - start);
            start = end = offset;
        }
        end = MAX(end, offset + size);
    }
    claim_stretch(claims, MOTION_STORE, base + start, end - start);
}

void claim_lanes(Claims *claims, const Payload *payload, const Footprint *footprint, uint64_t base,
                 const Lanes *offsets, LaneMask lanes) {
    if (payload->motion == MOTION_STORE) {
        claim_stores(claims, payload->size, base, offsets, lanes);
        return;
    }
    const Access access = payload->transfer->access;
    uint8_t use = USE_READ;
    if (payload->motion == MOTION_ATOMIC)
        use =
            atomic_commutes(payload->transfer->inst) ? access.atomic << ATOMIC_KIND_SHIFT | access.type : USE_EXCLUSIVE;
    Book book = {0};
    for (unsigned i = 0, count = footprint->sector_count; i < count; i++)
        claim_sector(claims, &book, footprint->sectors[i], use, 0);
}

/* Adds `uses` to `joined`. Both are a whole number of strips, which lets the compiler use vectors. */
static bool uses_clash(uint8_t *restrict joined, const uint8_t *restrict uses, size_t count) {
    uint8_t clash = 0;
    for (size_t strip = 0; strip < count; strip += STRIP_SECTORS, joined += STRIP_SECTORS, uses += STRIP_SECTORS)
        for (size_t i = 0; i < STRIP_SECTORS; i++) {
            clash |=
                (joined[i] != USE_NONE) & (uses[i] != USE_NONE) & ((joined[i] != uses[i]) | (uses[i] == USE_EXCLUSIVE));
            joined[i] |= uses[i];
        }
    return clash;
}

bool claims_conflict(Claims *all) {
    const Space *space = all->shared->space;
    for (unsigned slot = 0; slot < space->next_slot; slot++) {
        uint8_t *joined = NULL;
        for (unsigned i = 0; i < all->shared->count; i++) {
            uint8_t *uses = all[i].uses[slot];
            if (joined && uses && uses_clash(joined, uses, sectors_in(space->slots[slot])))
                return true;
            joined = joined ?: uses;
        }
    }
    return false;
}
