/* Clang's offload bundles: the device code inside HIP programs and libraries. */
#pragma once

#include "base/array.h"
#include "base/diag.h"

typedef enum Compression { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_ZSTD } Compression;

/* Where one code object lies. */
typedef struct BundleEntry {
    const char *target; /* interned, and as the bundle spells it: "gfx90a:xnack-" */
    Compression compression;
    uint64_t bundle_offset, bundle_size; /* in the file, after any header of the compression */
    uint64_t offset, size;               /* in the bundle once it is expanded */
} BundleEntry;

typedef ARRAY(BundleEntry) BundleEntries;

/* Whether the file is a bundle, or an ELF file or archive that could hold some. */
bool may_hold_bundles(GBytes *file);

/* Appends the device entries of every bundle. Reads only their tables. */
bool bundles_list(const char *path, GBytes *file, BundleEntries *entries, Diag *diag);

/* The entry's bytes, which are part of `file` unless it is compressed. NULL on failure. */
GBytes *bundle_extract(const char *path, GBytes *file, const BundleEntry *entry, Diag *diag);
