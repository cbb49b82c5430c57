/* A target's rules, indexed by the classes of instruction that they speak of. */
#pragma once

#include "sim/hazards/profile.h"

typedef struct Ruling {
    const Rule *rule;
    Cell cell;
    StageSet stages;
} Ruling;

/* What all instructions with the same classes can lead to. */
struct Kin {
    Classes classes;
    ARRAY(Ruling) rulings;          /* those with such a producer */
    Classes followers[STAGE_COUNT]; /* the consumers that can break one */
    Classes unlinked[STAGE_COUNT];  /* those that can with no register in common */
    StageSet exposes_sources;       /* where a rule links the registers that it only reads */
    Part roles[STAGE_COUNT];        /* of the operands that a rule links */
    Classes bridge, run;            /* what makes it STAGE_BRIDGED, and what continues its run */
    uint8_t reach[5];               /* the most wait states that a rule asks for, by the logarithm of its passes */
};

/* It grows as it meets new kinds of instruction, so only one thread may make profiles with it. */
typedef struct Rulebook {
    Target target;
    Capacities capacities;
    ARRAY(Ruling) rulings;
    ARRAY(Ruling) bans; /* those with no producer */
    Classes banned;
    GHashTable *kins;
    struct OpcodeMemo *memos;
} Rulebook;

Rulebook *rulebook_create(const Target *target);
void rulebook_destroy(Rulebook *book); /* NULL is allowed */

/* Profiles the instructions of one function, and returns all their classes. `kernel` may be NULL. The profiles borrow
 * the instructions and the rulebook. */
Classes rulebook_profile(Rulebook *book, const Kernel *kernel, const Inst *insts, size_t count, Profile *profiles);

/* Makes profiles that no rule sees, for bytes that are data. */
void rulebook_blank(Rulebook *book, Profile *profiles, size_t count);

/* Says that M0 may move the registers of these roles. */
void profile_index(Profile *profile, unsigned roles);

/* The roles that GPR indexing moves, for the four bits of its mode. */
unsigned indexed_roles(const Profile *profile, unsigned mode);

/* The roles that an s_movrel or v_movrel moves; 0 for any other opcode. */
unsigned relative_roles(Opcode opcode);
