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

/* Sectors that the outsiders of one thread have written, gathered so that it seldom needs the lock. Only that thread
 * can need them before its unit ends: if another did, the run would begin again. */
typedef ARRAY(uint64_t) Backlog;

/* For a wave that is not recorded. */
void outsiders_note(Outsiders *outsiders, Backlog *backlog, const Reached *reached);

/* Call before outsiders_reveal, and when a unit ends. */
void outsiders_catch_up(Outsiders *outsiders, Backlog *backlog);

/* For a wave that is recorded: appends the extras that give replay what the instruction found in memory. `rank` is its
 * strand's place in the order of replay, which threads do not keep to. */
void outsiders_reveal(Outsiders *outsiders, const Reached *reached, uint32_t rank, uint64_t moment, Bytes *extras);
