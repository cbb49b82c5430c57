/* The shape of an LDS access: where its lanes fall, relative to the lowest. A kernel uses a few shapes again and again
 * at different places, so what is slow to work out lane by lane is worked out once for each. */
#pragma once

#include "sim/memory/transfer.h"

struct Pattern {
    Lanes offsets; /* 0 for a lane that takes no part */
    LaneMask lanes;
    uint32_t kind;   /* all else that a cached pattern must agree in: see pattern_kind */
    uint32_t extent; /* the bytes from the lowest to the end of the highest */
    uint8_t size;
    uint8_t spread, period; /* as in a Reach */
    bool straddles;         /* a lane may touch one dword more than its size needs */
    uint16_t bank_cycles, conflict_cycles;
    uint32_t users;
    ARRAY(uint64_t) cover; /* empty until placement_cover is asked for it */
    const Mover *mover;
    Pattern *next_free;
};

/* A pattern with its lowest byte at `origin`. */
typedef struct Placement {
    Pattern *pattern;
    uint32_t origin;
} Placement;

enum { PATTERN_SLOT_BITS = 7 };

/* A pattern gets a slot the second time that its hash comes, so those that never repeat push out no others. */
typedef struct PatternSlot {
    Pattern *pattern;
    uint32_t hash, applicant;
} PatternSlot;

/* All zero is an empty cache. */
typedef struct PatternCache {
    PatternSlot slots[1 << PATTERN_SLOT_BITS];
    uint8_t hints[SITES]; /* the slot that each instruction used last */
    Pattern *passing;     /* the last that got no slot */
    Pattern *free;
    ARRAY(uint8_t) servers; /* working room: for each address, the lane that the banks serve for all that share it */
} PatternCache;

void pattern_cache_clear(PatternCache *cache); /* after every other user has released its patterns */

/* Banks and dwords depend on the first lane's place in its dword, and atomics on one dword take turns. */
static inline uint32_t pattern_kind(const Payload *payload, uint32_t first_address) {
    return payload->size << 3 | (payload->motion == MOTION_ATOMIC) << 2 | first_address % 4;
}

/* A pattern with one user, to be filled in. */
static inline Pattern *pattern_take(PatternCache *cache) {
    Pattern *pattern = cache->free ?: g_aligned_alloc0(1, sizeof *pattern, _Alignof(Pattern));
    cache->free = pattern->next_free;
    pattern->users = 1;
    return pattern;
}

static inline void pattern_release(PatternCache *cache, Pattern *pattern) {
    if (--pattern->users)
        return;
    pattern->next_free = cache->free;
    cache->free = pattern;
}

/* The lanes of `of` that touch a byte that `with` touches, and the first such byte of the first of them. */
LaneMask placements_overlap(Placement of, Placement with, uint32_t *address);

static inline bool placements_near(Placement a, Placement b) {
    return a.origin < b.origin + b.pattern->extent && b.origin < a.origin + a.pattern->extent;
}

/* A bit for each dword touched, from that of the lowest byte on. */
static inline const uint64_t *placement_cover(Placement placement) {
    if (UNLIKELY(!placement.pattern->cover.count))
        placement.pattern->mover->find_cover(placement.pattern, placement.origin % 4);
    return placement.pattern->cover.items;
}

/* A map has a bit for each dword of LDS, and words to spare after them. */
static inline size_t map_words(uint32_t bytes) {
    return bytes / 4 / 64 + 3;
}

static inline bool map_get(const uint64_t *map, size_t index) {
    return map[index / 64] >> index % 64 & 1;
}

static inline void map_put(uint64_t *map, size_t index, bool bit) {
    map[index / 64] = (map[index / 64] & ~(UINT64_C(1) << index % 64)) | (uint64_t)bit << index % 64;
}

/* Runs `action` for each `word` of the map that the placement may touch, with the `bits` that it does touch. */
#define FOR_EACH_COVERED_WORD(map, placement, action)                                                                  \
    do {                                                                                                               \
        const unsigned shift = (placement).origin / 4 % 64;                                                            \
        const uint64_t *cover = placement_cover(placement), *end = cover + (placement).pattern->cover.count;           \
        uint64_t *word = (map) + (placement).origin / 4 / 64;                                                          \
        for (uint64_t carried = 0; cover < end; carried = *cover++ >> 1 >> (63 - shift), word++) {                     \
            const uint64_t bits = *cover << shift | carried;                                                           \
            action;                                                                                                    \
        }                                                                                                              \
    } while (0)

/* Whether the words that the placement spans have any bit. Often they have none, and no cover is needed. */
static inline bool map_is_near(const uint64_t *map, Placement placement) {
    const uint64_t *word = map + placement.origin / 4 / 64;
    const uint64_t *last = map + (placement.origin + placement.pattern->extent - 1) / 4 / 64;
    while (!*word && word < last)
        word++;
    return *word;
}

static inline bool map_meets(uint64_t *map, Placement placement) {
    if (!map_is_near(map, placement))
        return false;
    uint64_t common = 0;
    FOR_EACH_COVERED_WORD(map, placement, common |= *word & bits);
    return common;
}

static inline void map_add(uint64_t *map, Placement placement) {
    FOR_EACH_COVERED_WORD(map, placement, *word |= bits);
}

static inline void map_remove(uint64_t *map, Placement placement) {
    if (map_is_near(map, placement))
        FOR_EACH_COVERED_WORD(map, placement, *word &= ~bits);
}
