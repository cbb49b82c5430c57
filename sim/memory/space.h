/* The global address space: buffers, the program's image, and what the runtime would provide. */
#pragma once

#include "base/diag.h"
#include "isa/program.h"

/* FLAT addresses with these high dwords reach the workgroup's LDS and the lane's scratch. */
#define SHARED_APERTURE 0x00010000u
#define PRIVATE_APERTURE 0x00020000u

/* Where the scratch descriptor and FLAT_SCRATCH point. Every wave finds its own scratch there, at wave offset 0. */
#define SCRATCH_ADDRESS 0x00000000f0000000u

typedef enum RegionKind {
    REGION_BUFFER,  /* a launch buffer: storing an unset value there is a finding */
    REGION_IMAGE,   /* the whole program, at IMAGE_ADDRESS */
    REGION_RUNTIME, /* kernel arguments, the dispatch packet, the queue */
} RegionKind;

typedef struct Region {
    char *name;
    RegionKind kind;
    uint64_t address, size;
    uint8_t *bytes;
    GBytes *source; /* the file or list that `bytes` began as, until a run begins; or NULL */
} Region;

typedef struct Space Space;

/* In an `open` space, as a bare program has, an address outside every region reads as zero and keeps what is stored. */
Space *space_create(bool open);
void space_destroy(Space *space); /* NULL is allowed */

/* A new region of zeros, far from all others, that lasts as long as the space. Its address depends only on how many
 * came before; a space has one REGION_IMAGE at most. NULL past the limits. */
Region *space_add(Space *space, const char *name, RegionKind kind, uint64_t size, Span at, Diag *diag);

/* The same, at an address that an earlier run gave it. */
Region *space_add_at(Space *space, const Region *wanted, Span at, Diag *diag);

/* Gives a new region the bytes that follow `header` in a file, without copying them. The file is never written. False,
 * with nothing done, where that cannot be done or would not pay. */
bool region_map_file(Region *region, const char *path, uint64_t header);

void space_drop_sources(Space *space);

/* Copies bytes out or in, as a debugger would. False if some are outside every region of a closed space, where
 * they read as zero, or if an open space has kept its limit of 256 MiB. */
bool space_read(const Space *space, uint64_t address, void *bytes, size_t size);
bool space_write(Space *space, uint64_t address, const void *bytes, size_t size);
