#define XXH_INLINE_ALL /* so that it uses this path's vectors */
#include <xxhash.h>

#include "traces/format/checksum.h"

uint32_t PER_PATH(plain_sum)(const void *bytes, size_t size) {
    return (uint32_t)XXH3_64bits(bytes, size) | 1;
}
