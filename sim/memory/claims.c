#include "sim/memory/claims.h"

#include <string.h>

#include "base/bits.h"
#include "sim/memory/space_layout.h"

enum { ATOMIC_KIND_SHIFT = 4, STRIP_SECTORS = 256 };

/* What a thread did to a sector. Threads may share one if they all did the same, and that is not USE_EXCLUSIVE.
 * With USE_OWN_BYTES it stored to some bytes and read no others, and the threads must have different bytes.
 * Above these come the atomics that commute, by kind and type. */
typedef enum Use { USE_NONE, USE_EXCLUSIVE, USE_READ, USE_OWN_BYTES } Use;

struct Claims {
    const Space *space;
    unsigned count; /* of threads */
    /* For each sector; NULL until the thread touches the region. `stored` has a bit for each byte of USE_OWN_BYTES. */
    uint8_t *uses[SLOT_COUNT];
    uint64_t *stored[SLOT_COUNT];
};

static size_t sectors_in(const Region *region) {
    return ROUND_UP(region->size / SECTOR_BYTES + 2, STRIP_SECTORS);
}

Claims *claims_create(const Space *space, unsigned count) {
    Claims *all = g_new0(Claims, count);
    for (unsigned i = 0; i < count; i++) {
        all[i].space = space;
        all[i].count = count;
    }
    return all;
}

void claims_destroy(Claims *all) {
    for (unsigned i = 0; all && i < all->count; i++)
        for (unsigned slot = 0; slot < all->space->next_slot; slot++) {
            g_free(all[i].uses[slot]);
            g_free(all[i].stored[slot]);
        }
    g_free(all);
}

Claims *claims_of_thread(Claims *all, unsigned thread) {
    return &all[thread];
}

/* What a thread knows of the region in one slot. `count` is 0 where there is none. */
typedef struct Book {
    uint64_t first, count; /* sectors */
    uint8_t *uses;
    uint64_t *stored;
} Book;

static inline Book book_of(Claims *claims, uint64_t sector) {
    const Region *region = space_region_near(claims->space, sector << SECTOR_SHIFT);
    const uint64_t slot = sector >> (SLOT_SHIFT - SECTOR_SHIFT);
    if (!region)
        return (Book){0};
    if (UNLIKELY(!claims->uses[slot])) {
        claims->uses[slot] = g_malloc0(sectors_in(region));
        claims->stored[slot] = g_new0(uint64_t, sectors_in(region));
    }
    return (Book){region->address >> SECTOR_SHIFT, sectors_in(region), claims->uses[slot], claims->stored[slot]};
}

/* `book` is that of the sector before, which usually serves again. NULL outside every region. */
ALWAYS_INLINE uint8_t *use_of(Claims *claims, Book *book, uint64_t sector) {
    if (sector - book->first >= book->count)
        *book = book_of(claims, sector);
    return sector - book->first < book->count ? &book->uses[sector - book->first] : NULL;
}

static inline void add_use(uint8_t *known, uint8_t use) {
    *known = *known == USE_NONE || *known == use ? use : USE_EXCLUSIVE;
}

ALWAYS_INLINE void claim_sector(Claims *claims, Book *book, uint64_t sector, uint8_t use, uint64_t bytes) {
    uint8_t *known = use_of(claims, book, sector);
    if (!known)
        return;
    uint64_t *stored = &book->stored[sector - book->first];
    if (use == USE_READ && *known == USE_OWN_BYTES && !(bytes & ~*stored))
        return;
    if (use == USE_OWN_BYTES && bytes == UINT64_MAX)
        use = USE_EXCLUSIVE;
    add_use(known, use);
    if (use == USE_OWN_BYTES && *known == use)
        *stored |= bytes;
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
        claim_bytes(claims, motion == MOTION_STORE ? USE_OWN_BYTES : USE_EXCLUSIVE, address, size);
}

bool atomic_commutes(const Inst *inst) {
    const Access access = inst_info(inst)->access;
    const unsigned kinds = 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_MIN | 1 << ATOMIC_MAX | 1 << ATOMIC_AND |
                           1 << ATOMIC_OR | 1 << ATOMIC_XOR;
    const unsigned types = 1 << TYPE_U32 | 1 << TYPE_I32 | 1 << TYPE_U64 | 1 << TYPE_I64;
    return kinds >> access.atomic & types >> access.type & 1 && !inst_operand(inst, ROLE_DST);
}

static void claim_each_lane(Claims *claims, const Payload *payload, uint64_t base, const Lanes *offsets,
                            LaneMask lanes) {
    uint64_t start = 0, end = 0;
    FOR_EACH_ACTIVE_LANE (lane, lanes) {
        const uint64_t offset = offsets->u32[lane];
        if (offset < start || offset > end) {
            claim_stretch(claims, payload->motion, base + start, end - start);
            start = end = offset;
        }
        end = MAX(end, offset + payload->size);
    }
    claim_stretch(claims, payload->motion, base + start, end - start);
}

void claim_lanes(Claims *claims, const Payload *payload, const Footprint *footprint, uint64_t base,
                 const Lanes *offsets, LaneMask lanes) {
    if (payload->motion == MOTION_STORE) {
        claim_each_lane(claims, payload, base, offsets, lanes);
        return;
    }
    const Access access = payload->transfer->access;
    uint8_t use = USE_READ;
    if (payload->motion == MOTION_ATOMIC)
        use =
            atomic_commutes(payload->transfer->inst) ? access.atomic << ATOMIC_KIND_SHIFT | access.type : USE_EXCLUSIVE;
    Book book = {0};
    bool reads_own_bytes = false;
    for (unsigned i = 0, count = footprint->sector_count; i < count; i++) {
        uint8_t *known = use_of(claims, &book, footprint->sectors[i]);
        if (known && *known == USE_OWN_BYTES && use == USE_READ)
            reads_own_bytes = true;
        else if (known)
            add_use(known, use);
    }
    if (reads_own_bytes)
        claim_each_lane(claims, payload, base, offsets, lanes);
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

/* Adds the thread's own bytes to those of `joined`. */
static bool bytes_clash(Claims *joined, const Claims *claims, unsigned slot, size_t count) {
    const uint8_t *uses = claims->uses[slot];
    for (const uint8_t *use = uses; (use = memchr(use, USE_OWN_BYTES, uses + count - use)); use++) {
        uint64_t *so_far = &joined->stored[slot][use - uses];
        if (*so_far & claims->stored[slot][use - uses])
            return true;
        *so_far |= claims->stored[slot][use - uses];
    }
    return false;
}

bool claims_conflict(Claims *all) {
    for (unsigned slot = 0; slot < all->space->next_slot; slot++) {
        Claims *joined = NULL;
        for (Claims *claims = all; claims < all + all->count; claims++) {
            if (!claims->uses[slot])
                continue;
            const size_t count = sectors_in(all->space->slots[slot]);
            if (joined &&
                (uses_clash(joined->uses[slot], claims->uses[slot], count) || bytes_clash(joined, claims, slot, count)))
                return true;
            joined = joined ?: claims;
        }
    }
    return false;
}
