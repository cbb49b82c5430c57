/* The outside of a trace: a signature, a version, and compressed blocks, each with its checksums. */
#pragma once

#include <zstd.h>

#include "base/array.h"
#include "base/diag.h"

enum { TRACE_VERSION = 2, MOST_BLOCK_BYTES = 1 << 30 };

/* The letters that stand in the file. */
typedef enum BlockKind {
    BLOCK_PROGRAM = 'P',
    BLOCK_REGIONS = 'R',
    BLOCK_MEMORY = 'M',  /* `place` is its address */
    BLOCK_GAPS = 'G',    /* memory that is left out */
    BLOCK_LISTING = 'L', /* of `job`, and of later jobs that start at the same function */
    BLOCK_STEPS = 'T',   /* goes with a listing */
    BLOCK_STINTS = 'I',  /* of `job`; blocks were executed in the order of `place`, and then in the file's */
    BLOCK_STREAKS = 'S', /* likewise, in version 1 */
    BLOCK_JOB = 'J',
    BLOCK_VOID = 'V',     /* the schedule of `job` from `place` on does not count; for 0, nothing of the run so far */
    BLOCK_FINDINGS = 'F', /* `place` counts those that are left out */
    BLOCK_END = 'E',
} BlockKind;

typedef struct BlockKey {
    uint32_t kind, job;
    uint64_t place;
} BlockKey;

/* Fails for standard output, and as file_may_replace does. */
bool trace_may_replace(const char *path, Diag *diag);

/* Threads may share one. */
typedef struct BlockWriter BlockWriter;

BlockWriter *block_writer_open(const char *path, Diag *diag); /* NULL on failure */

/* These two compress, unless the bytes are few. The first returns the size that the bytes came to. */
size_t block_write(BlockWriter *writer, BlockKey key, const void *bytes, size_t size);
void block_write_variant(BlockWriter *writer, BlockKey key, GVariant *floating);

/* What block_write would return. It writes nothing. */
size_t block_packed_size(BlockWriter *writer, const void *bytes, size_t size);

/* With no compression. The block is the first `period` (not 0) of the bytes, repeated up to `size`. */
void block_write_plain(BlockWriter *writer, BlockKey key, const void *bytes, size_t period, size_t size);

/* Each frees `writer`. The file appears only when block_writer_commit succeeds. */
bool block_writer_commit(BlockWriter *writer, Diag *diag);
void block_writer_abandon(BlockWriter *writer); /* NULL is allowed */

typedef struct Block {
    BlockKey key;
    const uint8_t *packed;
    uint32_t packed_size, size;
    uint32_t plain_sum; /* 0 if it is compressed */
} Block;

typedef ARRAY(Block) BlockList;

/* Lists the blocks of a whole file, whose bytes they point into. It checks their headers, and not their contents. */
bool blocks_list(const char *path, GBytes *file, BlockList *blocks, Diag *diag);

/* `bytes` has room for the block's size. False if it is damaged. */
bool block_unpack(ZSTD_DCtx *context, const Block *block, void *bytes);
GVariant *block_unpack_variant(ZSTD_DCtx *context, const Block *block, const char *type); /* NULL if it is damaged */

/* Says that this part of the trace is damaged, and returns false. */
bool trace_damaged(Diag *diag, const char *path, const char *part);
