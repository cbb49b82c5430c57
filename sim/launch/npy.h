/* NumPy's .npy files. */
#pragma once

#include "sim/launch/elements.h"

bool npy_recognise(GBytes *file);

/* The array's bytes. Sets `*type` if it is NULL, and otherwise requires the file to hold that type; one that NumPy
 * lacks may be saved as unsigned integers or raw bytes of its width. NULL on failure, with the cause in `error`. */
GBytes *npy_read(GBytes *file, const ElementType **type, char **error);

/* A file with one dimension. */
GBytes *npy_write(const ElementType *type, const uint8_t *bytes, size_t size);
