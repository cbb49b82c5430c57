/* The checksum of bytes that are stored as they are. */
#pragma once

#include <stddef.h>

#include "sim/exec/lanes.h"

typedef uint32_t PlainSum(const void *bytes, size_t size);
PlainSum EVERY_PATH(plain_sum);

/* Never 0. */
static inline uint32_t plain_sum(const void *bytes, size_t size) {
    return FOR_PATH(vector_path_best(), plain_sum)(bytes, size);
}
