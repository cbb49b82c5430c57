/* The one step that applies the rules. `run` takes it along a wave's path, and `check` along every path. */
#pragma once

#include "sim/hazards/rulebook.h"

enum { INDEX_UNKNOWN = UINT16_MAX };

/* One issue of an instruction. */
typedef struct Event {
    const Profile *profile;
    uint64_t lanes;  /* of the vector registers that it reads and writes */
    uint16_t index;  /* added to the registers of the roles in `indexed`; or INDEX_UNKNOWN */
    uint8_t indexed; /* a bit for each Role */
} Event;

/* What makes a fault by a fact only a warning. */
typedef enum Caveat {
    /* An SALU has read and rewritten the VALU's scalar result, for which the hardware stalls. ACO then pads nothing. */
    CAVEAT_RELAYED = 1 << 0,
    /* The twin of a pending fact, in which the later operations that VSKIP may skip do not count. */
    CAVEAT_SKIPS = 1 << 1,
} Caveat;

/* An instruction that has issued and can still be the producer of a hazard. Facts never affect each other, so a
 * dataflow pass may follow each alone. */
typedef struct Fact {
    Event event;
    uint64_t number;       /* in its queue */
    uint32_t trail, calls; /* for the dataflow pass: how it came here */
    uint8_t stage;         /* Stage */
    uint8_t age;           /* wait states since; in a run, instructions */
    uint8_t slow_age;      /* the same, where each MFMA counts its passes */
    uint8_t waited;        /* the least that a wait on its counter has been too high by */
    uint8_t caveats;       /* Caveat */
    bool has_twin;
} Fact;

typedef ARRAY(Fact) FactList;

typedef struct Violation {
    const Rule *rule;
    Fact fact; /* its profile is NULL for a rule with no producer */
    Event consumer;
    uint8_t doubt; /* Doubt */
    bool passes_cover_it, is_relayed;
    uint8_t required, elapsed;
    const Operand *source, *use; /* the operands that link them, or NULL */
    Reg reg;                     /* the registers that these share */
    uint16_t reg_count;
} Violation;

typedef struct Tracker {
    const Rulebook *book;
    Ledger *ledger;
    Classes present; /* no fact is kept that only other classes could break */
    bool is_exact;   /* it follows a running wave */
    QueueSet queues; /* those that it keeps */
    void (*found)(const Violation *violation, void *context);
    void *context;

    FactList recent, pending;
    Sketch pending_sketch;
    Classes pending_unlinked;
    size_t sweep_at;
} Tracker;

/* The queues that the rules are surely broken in; in the others only some FLAT addresses break them. */
#define SURE_QUEUES ((QueueSet)(ALL_QUEUES & ~(QUEUE(FLAT) | QUEUE(NOT_FLAT) | QUEUE(FLAT_MEMORY))))

void tracker_clear(Tracker *tracker);

/* Drops every fact. */
void tracker_forget(Tracker *tracker);

/* Reports the rules that the instruction breaks, and lets its time pass and its counters rise. With `produces`, it
 * becomes a fact itself. In an exact tracker, a FLAT instruction needs tracker_resolve_flat afterwards, where `event`
 * is NULL unless it produces. */
void tracker_step(Tracker *tracker, const Event *event, bool produces);
void tracker_resolve_flat(Tracker *tracker, const Event *event, bool reached_lds, bool reached_memory);

/* For instructions that the tracker is not shown, since no rule can touch them. */
void tracker_pass(Tracker *tracker, uint64_t wait_states);

/* A pending fact's `age` is kept only outside a tracker, where it counts the later operations in its queue.
 * Brings the pending facts into that form, less those that are complete. */
void tracker_settle(Tracker *tracker);

/* Takes in a fact of that form. */
void tracker_adopt(Tracker *tracker, Fact fact);

static inline bool tracker_is_idle(const Tracker *tracker) {
    return !tracker->recent.count && !tracker->pending.count;
}
