/* A hazard rule is a row. The tracker applies the rows; the reports, `gcnsim rules` and the manual quote them. */
#pragma once

#include "sim/hazards/classes.h"
#include "sim/hazards/ledger.h"
#include "sim/report/report.h"

/* How an instruction that has issued still matters. The first QUEUE_COUNT stages are the queues that it may be in. */
typedef enum Stage {
    STAGE_RECENT = QUEUE_COUNT,
    STAGE_BRIDGED,    /* recent, and the next instruction was a rule's `bridge` */
    STAGE_RUN,        /* all since has continued its run: an XNACK clause, the nops after s_icache_inv */
    STAGE_LOADED_RUN, /* and one of those was a load */
    STAGE_COUNT
} Stage;

typedef uint32_t StageSet;
#define STAGE(name) ((StageSet)1 << STAGE_##name)
#define ALL_QUEUES (STAGE(RECENT) - 1)

/* Which operands of an instruction a rule means: those in one of the roles, with one of the uses, in one of the files.
 * A group that is left out allows all. 0 where no register links the two instructions. */
typedef uint32_t Part;
#define AS(role) ((Part)1 << ROLE_##role)
enum {
    ALL_ROLES = (2 << ROLE_IMPLICIT) - 1,
    SOURCES = AS(SRC0) | AS(SRC1) | AS(SRC2) | AS(SRC3) | AS(SRC4),

    READS_DATA = 1 << 16,
    READS_MASK = 1 << 17,
    KEEPS = 1 << 18, /* a result that leaves some of the old value in place */
    WRITES = 1 << 19,
    READS = READS_DATA | READS_MASK,
    ALL_USES = READS | KEEPS | WRITES,

    IN_SGPR = 1 << 20, /* any scalar register */
    IN_VGPR = 1 << 22,
    IN_AGPR = 1 << 23,
    IN_VECTOR = IN_VGPR | IN_AGPR,
    ALL_FILES = IN_SGPR | IN_VECTOR,
};

/* An instruction that is in one of the classes `is`, all of `also`, and none of `but`. */
typedef struct Side {
    const char *text;
    Classes is;
    Part part;
    Classes also, but;
} Side;

static inline bool side_takes(const Side *side, Classes classes) {
    return classes & side->is && (classes & side->also) == side->also && !(classes & side->but);
}

/* A cell of the table: the wait states after a producer of 2, 4, 8 and 16 passes, a byte each. */
typedef uint64_t Cell;
#define BY_PASSES(two, four, eight, sixteen) ((Cell)1 << 32 | (two) | (four) << 8 | (eight) << 16 | (sixteen) << 24)
enum { NO_SUCH_PASSES = 0x7f }; /* in place of a number, where no producer has those passes */
#define CONTESTED(cell) ((Cell)1 << 33 | (cell))

static inline bool cell_depends_on_passes(Cell cell) {
    return cell >> 32 & 1;
}

static inline bool cell_is_contested(Cell cell) {
    return cell >> 33;
}

static inline bool cell_has_four_passes(Cell cell) {
    return (uint8_t)(cell >> 8) != NO_SUCH_PASSES;
}

/* MIR may name any MFMA on any target. One with passes that the target does not have takes the next number. */
static inline unsigned cell_waits(Cell cell, unsigned passes) {
    if (!cell_depends_on_passes(cell))
        return (uint8_t)cell;
    return (uint8_t)(cell >> (passes <= 2 ? 0 : passes <= 4 && cell_has_four_passes(cell) ? 8 : passes <= 8 ? 16 : 24));
}

typedef enum RuleSource {
    MANUAL = 1 << 0,
    LLVM = 1 << 1,
    LATER_LLVM = 1 << 2,
    ACO = 1 << 3,
    ROCROLLER = 1 << 4,
} RuleSource;

typedef enum RuleFlag {
    NEEDS_XNACK = 1 << 0,
    NEEDS_ADDRESSES = 1 << 1, /* whether it is a fault depends on what `check` cannot know */
    SETTLED_BY_RUN = 1 << 2,  /* the memory model applies it there, by address */
    AFTER_BRIDGE = 1 << 3,    /* wait states count from the bridge */
    DESCRIBES_ONLY = 1 << 4,  /* the tracker does not apply it */
} RuleFlag;

typedef struct Pair Pair;

/* Rows with one id are the cases of one rule. They are adjacent, and the first that holds for a pair decides. */
typedef struct Rule {
    const char *id;
    Side first, then;         /* the producer, if there is one, and the consumer */
    Cell cells[FAMILY_COUNT]; /* 0 where it does not hold; 1 for a rule that counts no wait states */
    unsigned sources;         /* RuleSource */
    /* Assembly for the newest target that has the case: the producer first, the consumer last. */
    const char *example;
    const char *note;
    const char *advice; /* where no nop or wait repairs it */
    const char *repair; /* where other instructions do */
    FindingKind kind;
    StageSet stages;            /* of the producer; 0 for any recent one */
    Classes bridge;             /* what must lie between the two, or continue the run */
    bool (*when)(const Pair *); /* a further condition, or NULL */
    unsigned flags;             /* RuleFlag */
} Rule;

typedef struct RuleTable {
    const Rule *rows;
    size_t count;
    const char *title, *preface;
} RuleTable;

/* In the order of the manual. Ends in NULL. */
extern const RuleTable *const rule_tables[];

/* Every row of every table. NULL past the last. */
const Rule *rule_at(size_t index);

#define FOR_EACH_RULE(rule, index) for (size_t index = 0; ((rule) = rule_at(index)); index++)

/* Each id once, in order. The caller frees the array. */
GPtrArray *rule_ids(void);

/* The processor that the row's example is written for. */
const char *rule_example_target(const Rule *rule);

/* The rule's cell for a target: for a generic one, the strictest of those that it runs on. Ignores XNACK. */
Cell rule_cell(const Rule *rule, const Target *target);
