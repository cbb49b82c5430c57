/* What the rules need to know of an instruction, worked out once. */
#pragma once

#include "sim/hazards/rule.h"

/* Registers folded into a few words. Two instructions whose sketches do not meet share no register. */
typedef struct Sketch {
    uint64_t scalar, vector; /* by their numbers modulo 64 */
    uint64_t blocks;         /* the vector ones again, a bit for every eight */
} Sketch;

static inline bool sketches_meet(Sketch a, Sketch b) {
    return (a.scalar & b.scalar) | (a.blocks & b.blocks ? a.vector & b.vector : 0);
}

typedef struct Kin Kin;

typedef struct Profile {
    const Inst *inst;
    const Kin *kin;
    Classes classes;
    Sketch named, written; /* neither has the EXEC that masks a vector instruction */
    QueueSet queues;
    uint8_t wait_states;
    WaitCounts wait;     /* of an s_waitcnt */
    uint8_t passes;      /* 0 unless it is an MFMA */
    uint8_t indexed;     /* a bit for each Role whose register M0 may move */
    uint8_t vcc_alias;   /* with CLASS_VCC_ALIAS, the first SGPR that holds VCC */
    bool may_be_skipped; /* a memory instruction under VSKIP, which then raises no counter */
} Profile;

static inline bool part_takes(Part part, const Operand *operand) {
    const unsigned flags = operand->flags;
    const Part reading = flags & OPERAND_MERGE ? KEEPS : flags & OPERAND_MASK ? READS_MASK : READS_DATA;
    const Part uses = (flags & OPERAND_READ ? reading : 0) | (flags & OPERAND_WRITE ? WRITES : 0);
    const Part file = operand->reg >= REG_A0 ? IN_AGPR : operand->reg >= REG_V0 ? IN_VGPR : IN_SGPR;
    return operand->count && (!(part & ALL_ROLES) || part >> operand->role & 1) &&
           (!(part & ALL_USES) || part & uses) && (!(part & ALL_FILES) || part & file);
}

static inline bool inst_touches(const Inst *inst, Part part, Reg first, unsigned count) {
    FOR_EACH_OPERAND (operand, inst)
        if (part_takes(part, operand) && operand->reg < first + count && first < operand->reg + operand->count)
            return true;
    return false;
}
