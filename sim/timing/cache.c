#include "sim/timing/cache.h"

#include <glib.h>

#include "base/pages.h"

void cache_init(Cache *cache, uint64_t lines) {
    const unsigned bits = MAX(g_bit_storage(MAX(lines, 2) - 1), CACHE_LEAST_INDEX_BITS);
    *cache = (Cache){g_new0(uint64_t, (size_t)1 << bits), 2 * lines + 2, 2 * lines + 2, bits, (1U << bits) - 1};
    prefer_huge_pages(cache->entries, sizeof(uint64_t) << bits);
}

void cache_clear(Cache *cache) {
    g_clear_pointer(&cache->entries, g_free);
}
