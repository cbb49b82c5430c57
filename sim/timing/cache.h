/* Which lines a cache holds. A line stays until as many others as fit have come in since it was last used, or until
 * another takes its place in a hash table. An entry is a hash of the line's tag plus the time of its last use, so that
 * one subtraction tells whether it is the line, and still young. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CACHE_CLOCK_BITS = 36, CACHE_SCATTER_SHIFT = 40 };

typedef struct Cache {
    uint64_t *entries; /* bit 0 is set if the line is dirty */
    uint64_t clock;    /* 2 for each line that has come in */
    uint64_t lifetime; /* in the same unit */
    uint32_t index_bits, index_mask;
} Cache;

void cache_init(Cache *cache, uint64_t lines);
void cache_clear(Cache *cache);
void cache_invalidate(Cache *cache);

typedef struct CacheLookup {
    bool absent, was_dirty;
} CacheLookup;

/* Brings the line in, and says how it was before. Neighbouring lines have neighbouring entries. */
static inline CacheLookup cache_access(Cache *cache, uint64_t line, bool keeps_dirt, bool write) {
    const uint64_t hash = (line >> cache->index_bits) * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t *entry = &cache->entries[(line + (hash >> CACHE_SCATTER_SHIFT)) & cache->index_mask];
    const uint64_t now = (hash & UINT64_MAX << CACHE_CLOCK_BITS) + cache->clock;
    const bool absent = now + keeps_dirt - *entry >= cache->lifetime;
    const bool was_dirty = keeps_dirt & !absent & *entry;
    *entry = now + (was_dirty | write);
    cache->clock += 2 * (uint64_t)absent;
    return (CacheLookup){absent, was_dirty};
}

/* For a cache that is never written. */
static inline bool cache_misses(Cache *cache, uint64_t line) {
    return cache_access(cache, line, false, false).absent;
}
