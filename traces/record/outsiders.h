/* What the workgroups that are not recorded write, kept until a recorded one touches it. */
#pragma once

#include "traces/format/schedule.h"

typedef struct Outsiders Outsiders;

Outsiders *outsiders_create(const Space *space);
void outsiders_destroy(Outsiders *outsiders); /* NULL is allowed */

/* For an issue of a wave that is not recorded. */
void outsiders_note(Outsiders *outsiders, const Issue *issue);

/* For one that is: appends the extras that give replay what the instruction found in memory. */
void outsiders_reveal(Outsiders *outsiders, const Issue *issue, Bytes *extras);
