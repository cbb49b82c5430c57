/* What the workgroups that are not recorded write, kept until a recorded one touches it. */
#pragma once

#include "traces/format/schedule.h"

typedef struct Outsiders Outsiders;

Outsiders *outsiders_create(const Space *space);
void outsiders_destroy(Outsiders *outsiders); /* NULL is allowed */

/* The memory that an instruction has just touched. */
typedef struct Reached {
    const Inst *inst;
    const uint64_t *sectors;
    size_t sector_count;
} Reached;

/* For a wave that is not recorded. */
void outsiders_note(Outsiders *outsiders, const Reached *reached);

/* For one that is: appends the extras that give replay what the instruction found in memory. */
void outsiders_reveal(Outsiders *outsiders, const Reached *reached, uint64_t moment, Bytes *extras);
