#include "sim/timing/cache.h"

#include <glib.h>
#include <string.h>

enum { LEAST_INDEX_BITS = 11 }; /* small caches get a sparse table, so that lines seldom collide in it */

void cache_init(Cache *cache, uint64_t lines) {
    const unsigned bits = MAX(g_bit_storage(MAX(lines, 2) - 1), LEAST_INDEX_BITS);
    *cache = (Cache){g_new0(uint64_t, (size_t)1 << bits), 2 * lines + 2, 2 * lines + 2, bits, (1U << bits) - 1};
}

void cache_clear(Cache *cache) {
    g_clear_pointer(&cache->entries, g_free);
}

void cache_invalidate(Cache *cache) {
    if (cache->clock >> (CACHE_CLOCK_BITS - 1)) { /* before it runs into the tag */
        memset(cache->entries, 0, sizeof(uint64_t) << cache->index_bits);
        cache->clock = 0;
    }
    cache->clock += cache->lifetime;
}
