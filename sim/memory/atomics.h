/* What an atomic instruction makes of the value in memory. */
#pragma once

#include "isa/opcodes/opcode.h"

typedef struct Atomic {
    AtomicKind kind;
    DataType type;
    bool flushes_inputs, flushes_result; /* subnormal floats count as zero */
} Atomic;

/* `mode` is the wave's MODE register. LDS follows it, and memory has fixed rules. */
Atomic atomic_in_lds(Access access, uint32_t mode);
Atomic atomic_in_memory(Access access);

/* The new value. `second` is what a compare-and-swap compares with, or the second data of mskor and wrap. */
uint64_t atomic_combine(const Atomic *atomic, uint64_t old, uint64_t data, uint64_t second);

/* Updates `size` (4 or 8) aligned bytes, in one step as other threads see it, and returns the old value. */
uint64_t atomic_update(const Atomic *atomic, void *bytes, unsigned size, uint64_t data, uint64_t second);
