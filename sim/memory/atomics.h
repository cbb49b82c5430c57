/* What an atomic instruction makes of the value in memory. */
#pragma once

#include "isa/opcodes/opcode.h"
#include "sim/exec/wave.h"
#include "sim/memory/move.h"

typedef struct Atomic {
    uint8_t kind;                        /* AtomicKind */
    uint8_t type;                        /* DataType */
    bool flushes_inputs, flushes_result; /* subnormal floats count as zero */
} Atomic;

/* `mode` is the wave's MODE register. LDS follows it, and memory has fixed rules. */
static inline Atomic atomic_in_lds(Access access, uint32_t mode) {
    const unsigned keeps = mode >> MODE_DENORM_SHIFT >> (access.type == TYPE_F32 ? 0 : 2);
    if (access.type == TYPE_F64 && access.atomic == ATOMIC_ADD)
        return (Atomic){access.atomic, access.type};
    return (Atomic){access.atomic, access.type, !(keeps & 1), !(keeps & 2)};
}

static inline Atomic atomic_in_memory(Access access) {
    const bool flushes = access.type == TYPE_F32 && access.atomic == ATOMIC_ADD;
    return (Atomic){access.atomic, access.type, flushes, flushes};
}

/* Updates `size` (4 or 8) aligned bytes, in one step as other threads see it, and returns the old value.
 * `second` is what a compare-and-swap compares with, or the second data of mskor and wrap. */
uint64_t atomic_update(const Atomic *atomic, void *bytes, unsigned size, uint64_t data, uint64_t second);

/* An atomic instruction with its registers. */
typedef struct Update {
    Atomic atomic;
    unsigned size;
    bool shared;                /* other threads may be updating the same bytes */
    const Lanes *data, *second; /* the latter may be NULL */
    Lanes *results;             /* for the old values; may be NULL */
} Update;

/* The lanes take turns, lowest first. */
void atomic_update_lanes(const Update *update, const Reach *reach);
