/* Makes nops and waits as weak as the rules allow, one after another, so that the results hold all together. */
#pragma once

#include "sim/check/dataflow.h"

/* A rule that would be broken, and the index of the instruction that would break it. */
typedef struct Obstacle {
    const Rule *rule; /* NULL if there is none */
    uint32_t consumer;
} Obstacle;

/* An s_nop or s_waitcnt, and how far it may be loosened. */
typedef struct Slack {
    uint32_t index;
    uint16_t weakest; /* immediate */
    bool may_go;
    Obstacle obstacle; /* a result: what stopped it short of that */
} Slack;

typedef ARRAY(Slack) SlackList;

typedef struct Loosening {
    Dataflow *dataflow;
    Rulebook *book;
    Inst *insts; /* the dataflow's own. They get their new immediates, or become OP_META where they can go */
    FlatModel model;
    bool (*matters)(const Violation *violation, void *context); /* NULL if every one does */
    void *context;
    bool spares_exits; /* code that is not in the program may be the consumer of any rule */
} Loosening;

/* Takes all of `slacks` with the opcode `first`, then the others, each in their order, which is that of the program.
 * A change is made only if it causes no violation that matters, and makes none worse. */
void loosen(const Loosening *loosening, SlackList *slacks, Opcode first);
