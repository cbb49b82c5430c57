/* A program with changed and added nops and waits, in memory, for the static recognizer to judge. */
#pragma once

#include "sim/check/region.h"

/* What is put before an instruction, in this order. */
typedef struct Padding {
    WaitCounts wait; /* no_wait for none */
    uint8_t states;  /* in as few nops as hold them */
    uint8_t single_nops;
} Padding;

typedef enum Provenance { FROM_PROGRAM, ADDED, ADDED_SINGLY } Provenance;

typedef struct DraftOrigin {
    uint32_t index; /* of the program's instruction that it is, or stands before */
    Provenance provenance;
} DraftOrigin;

typedef struct Draft {
    const CodeRegion *region; /* the whole program, checked */

    /* For each instruction of the program. Changes take effect at the next draft_build. */
    Inst *wanted;
    Padding *paddings;

    /* For each instruction of the draft. */
    InstList insts;
    ARRAY(DraftOrigin) origins;
    Dataflow dataflow;
} Draft;

void draft_init(Draft *draft, const CodeRegion *region);
void draft_build(Draft *draft);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static inline const Inst *draft_original(const Draft *draft, uint32_t index) {
    return &draft->region->insts.items[draft->origins.items[index].index];
}

static inline bool draft_added(const Draft *draft, uint32_t index) {
    return draft->origins.items[index].provenance != FROM_PROGRAM;
}
