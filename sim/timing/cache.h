/* Which lines a cache holds. A line stays until as many others as fit have come in since it was last used, or until
 * another takes its place in a hash table. An entry is a hash of the line's tag plus the time of its last use, so that
 * one subtraction tells whether it is the line, and still young. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/inline.h"

enum {
    CACHE_SCATTER_SHIFT = 41,
    CACHE_LEAST_INDEX_BITS = 11, /* small caches get a sparse table, so that lines seldom collide in it */
};

typedef struct Cache {
    uint64_t *entries; /* bit 0 is set if the line is dirty */
    uint64_t clock;    /* 2 for each line that has come in */
    uint64_t lifetime; /* in the same unit */
    uint64_t index_bits, index_mask;
} Cache;

void cache_init(Cache *cache, uint64_t lines);
void cache_clear(Cache *cache);

static inline void cache_invalidate(Cache *cache) {
    cache->clock += cache->lifetime;
}

/* The lookups of one instruction. They count as made at one time and have no branch on a hit, so that the host can make
 * many at once. They work on a copy of the cache, which stays in registers. */
typedef struct CacheVisit {
    Cache cache;
    uint64_t misses, dirty_hits;
} CacheVisit;

typedef enum CacheAccess { CACHE_NEVER_WRITTEN, CACHE_READ, CACHE_WRITE } CacheAccess;

/* Lines that differ only in their CACHE_LEAST_INDEX_BITS have the same. It is even, to spare the dirty bit. */
ALWAYS_INLINE uint64_t cache_hash(const Cache *cache, uint64_t line) {
    return (line >> cache->index_bits) * UINT64_C(0x3c6ef372fe94f82a);
}

/* Neighbouring lines have neighbouring entries. */
ALWAYS_INLINE uint64_t *cache_entry(const Cache *cache, uint64_t line, uint64_t hash) {
    return &cache->entries[(line + (hash >> CACHE_SCATTER_SHIFT)) & cache->index_mask];
}

/* Brings the line in. */
ALWAYS_INLINE void cache_look_up(CacheVisit *visit, CacheAccess access, uint64_t line, uint64_t hash) {
    const Cache *cache = &visit->cache;
    uint64_t *entry = cache_entry(cache, line, hash);
    const uint64_t now = hash + cache->clock + (access != CACHE_NEVER_WRITTEN), before = *entry;
    const uint64_t present = now - before < cache->lifetime;
    *entry = access == CACHE_READ ? now - 1 + (present & before) : now;
    visit->dirty_hits += access == CACHE_WRITE ? present & before : 0;
    visit->misses += !present;
}

ALWAYS_INLINE void cache_end_visit(Cache *cache, const CacheVisit *visit) {
    cache->clock += 2 * visit->misses;
}

/* Uses a line of a cache that is never written, but only if it is there. Says whether it is. */
ALWAYS_INLINE bool cache_renew(Cache *cache, uint64_t line) {
    const uint64_t hash = cache_hash(cache, line), now = hash + cache->clock;
    uint64_t *entry = cache_entry(cache, line, hash);
    if (now - *entry >= cache->lifetime)
        return false;
    *entry = now;
    return true;
}
