/* What the workgroups that are not recorded write, kept until a recorded one needs it. Threads may share it. */
#pragma once

#include "sim/memory/space.h"
#include "traces/format/extra.h"

typedef struct Outsiders Outsiders;

Outsiders *outsiders_create(const Space *space);

/* NULL is allowed for these two. */
void outsiders_destroy(Outsiders *outsiders);
void outsiders_forget(Outsiders *outsiders);

/* A step is seen only once it has been executed, which is too late to learn what it found if it also writes there.
 * Where that can matter, as for an atomic that returns, sectors must be copied as outsiders write them. */
void outsiders_keep_copies(Outsiders *outsiders, bool keep);

/* The memory that an instruction has just touched. */
typedef struct Reached {
    const Inst *inst;
    const uint64_t *sectors;
    size_t sector_count;
} Reached;

/* For a wave that is not recorded. */
void outsiders_note(Outsiders *outsiders, const Reached *reached);

/* For one that is: appends the extras that give replay what the instruction found in memory. `rank` is its
 * strand's place in the order of replay, which threads do not keep to. */
void outsiders_reveal(Outsiders *outsiders, const Reached *reached, uint32_t rank, uint64_t moment, Bytes *extras);
