/* The shape of an LDS access: where its lanes fall, relative to the lowest. A kernel uses a few shapes again and again
 * at different places, so what is slow to work out lane by lane is worked out once for each. */
#pragma once

#include "sim/memory/transfer.h"

typedef struct Pattern {
    Lanes offsets; /* 0 for a lane that takes no part */
    LaneMask lanes;
    uint32_t kind;   /* all else that a cached pattern must agree in: see pattern_kind */
    uint32_t extent; /* the bytes from the lowest to the end of the highest */
    uint8_t size;
    uint8_t spread; /* Spread */
    uint16_t bank_cycles, conflict_cycles;
    uint32_t users;
    ARRAY(uint64_t) cover; /* a bit for each dword touched, from that of the lowest byte on */
    struct Pattern *next_free;
} Pattern;

/* A pattern with its lowest byte at `origin`. */
typedef struct Placement {
    Pattern *pattern;
    uint32_t origin;
} Placement;

enum { PATTERN_SLOT_BITS = 7 };

/* All zero is an empty cache. */
typedef struct PatternCache {
    Pattern *slots[1 << PATTERN_SLOT_BITS];
    Pattern *free;
    ARRAY(uint8_t) servers; /* working room: for each address, the lane that the banks serve for all that share it */
} PatternCache;

void pattern_cache_clear(PatternCache *cache); /* after every other user has released its patterns */

/* Where `lanes`, which are not none, fall at base + their address. The pattern is NULL if some go past `limit`, and
 * lasts until the next call unless `users` is raised. */
Placement pattern_place(GroupMemory *memory, const Payload *payload, uint32_t base, const Lanes *addresses,
                        LaneMask lanes, uint32_t limit);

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
        const uint64_t *cover = (placement).pattern->cover.items, *end = cover + (placement).pattern->cover.count;     \
        uint64_t *word = (map) + (placement).origin / 4 / 64;                                                          \
        for (uint64_t carried = 0; cover < end; carried = *cover++ >> 1 >> (63 - shift), word++) {                     \
            const uint64_t bits = *cover << shift | carried;                                                           \
            action;                                                                                                    \
        }                                                                                                              \
    } while (0)

static inline bool map_meets(uint64_t *map, Placement placement) {
    uint64_t common = 0;
    FOR_EACH_COVERED_WORD(map, placement, common |= *word & bits);
    return common;
}

static inline void map_add(uint64_t *map, Placement placement) {
    FOR_EACH_COVERED_WORD(map, placement, *word |= bits);
}

static inline void map_remove(uint64_t *map, Placement placement) {
    FOR_EACH_COVERED_WORD(map, placement, *word &= ~bits);
}
