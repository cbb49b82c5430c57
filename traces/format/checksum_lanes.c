#define XXH_INLINE_ALL         /* so that it uses this path's vectors */
#define XXH_PREFETCH_DIST 4096 /* the host does not fetch ahead across a page */
#include <xxhash.h>

#include "traces/format/checksum.h"

uint32_t PER_PATH(plain_sum)(const void *bytes, size_t size) {
    return (uint32_t)XXH3_64bits(bytes, size) | 1;
}
