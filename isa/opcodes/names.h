/* What each target calls an instruction, and how it numbers it. */
#pragma once

#include "isa/opcodes/opcode.h"

/* The mnemonic on this target, without _e32 or the like. */
const char *opcode_name(const Target *target, Opcode opcode);

/* The instruction with this mnemonic, in any case and without _e32 or the like; OP_INVALID if no target has one.
 * Where targets disagree, as on v_add_u32, `target` decides, or the newest one if that is NULL. */
Opcode opcode_find(const Target *target, const char *name);

static inline bool opcode_exists(const Target *target, Opcode opcode) {
    return op_table[opcode].isas >> target->processor->isa & 1;
}

typedef struct Encoding {
    Format format; /* the shortest that the target has */
    unsigned number;
} Encoding;

Encoding opcode_encoding(const Target *target, Opcode opcode);
