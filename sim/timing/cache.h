/* Which lines a cache holds. It is fully associative: a line stays until as many others as fit have come in since it
 * was last used. A hash table of time stamps stands in for the tags, so a look-up is one comparison. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct CacheEntry {
    uint32_t tag;
    uint32_t stamp; /* the cache's clock at the last use, with bit 0 set if the line is dirty */
} CacheEntry;

typedef struct Cache {
    CacheEntry *entries;
    uint32_t clock;    /* 2 for each line that has come in */
    uint32_t lifetime; /* in the same unit */
    uint32_t index_bits, index_mask;
} Cache;

void cache_init(Cache *cache, uint64_t lines);
void cache_clear(Cache *cache);
void cache_invalidate(Cache *cache);

typedef enum CacheState { CACHE_ABSENT, CACHE_CLEAN, CACHE_DIRTY } CacheState;

/* Brings the line in, and says how it was before. */
static inline CacheState cache_use(Cache *cache, uint64_t line, bool write) {
    const uint32_t tag = (uint32_t)(line >> cache->index_bits);
    CacheEntry *entry = &cache->entries[((uint32_t)line + (tag * UINT32_C(0x9e3779b1) >> 8)) & cache->index_mask];
    const bool present = (entry->tag == tag) & (cache->clock - (entry->stamp & ~1U) < cache->lifetime);
    const bool dirty = present & entry->stamp;
    cache->clock += 2 * !present;
    *entry = (CacheEntry){tag, cache->clock | dirty | write};
    return (CacheState)(present + dirty);
}
