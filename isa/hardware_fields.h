/* The hardware registers, and the field of one that s_getreg or s_setreg names. */
#pragma once

#include "isa/inst.h"

enum {
    HARDWARE_MODE = 1,
    HARDWARE_STATUS = 2,
    HARDWARE_TRAPSTS = 3,
    HARDWARE_ID = 4,
    HARDWARE_IB_STS = 7,
    HARDWARE_SH_MEM_BASES = 15,
    HARDWARE_XCC_ID = 20,
};

/* Bits of REG_MODE. */
enum {
    MODE_ROUND_SHIFT = 0,  /* two bits for f32, two for f64 and f16 */
    MODE_DENORM_SHIFT = 4, /* likewise */
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_FP16_OVERFLOW = 1 << 23,
    MODE_GPR_INDEX = 1 << 27,
    MODE_VSKIP = 1 << 28,
};

/* The fields of M0 for GPR indexing. The mode has a bit for each source, then one for the result. */
enum { INDEX_VALUE_BITS = 0xff, INDEX_MODE_SHIFT = 12, INDEX_MODE_BITS = 0xf << INDEX_MODE_SHIFT };

typedef struct HardwareField {
    unsigned id, offset, width;
    uint32_t mask; /* in place */
} HardwareField;

static inline HardwareField hardware_field(const Inst *inst) {
    const unsigned offset = inst->immediate >> 6 & 31, width = (inst->immediate >> 11 & 31) + 1;
    return (HardwareField){inst->immediate & 63, offset, width, (uint32_t)(((UINT64_C(1) << width) - 1) << offset)};
}

/* Whether the instruction is an s_setreg that may set any of these bits of MODE. */
static inline bool inst_sets_mode(const Inst *inst, uint32_t mode_bits) {
    if (inst->opcode != OP_S_SETREG_B32 && inst->opcode != OP_S_SETREG_IMM32_B32)
        return false;
    const HardwareField field = hardware_field(inst);
    return field.id == HARDWARE_MODE && (field.mask & mode_bits);
}

/* Whether it may turn GPR indexing on. */
static inline bool inst_may_index_registers(const Inst *inst) {
    return inst->opcode == OP_S_SET_GPR_IDX_ON || inst_sets_mode(inst, MODE_GPR_INDEX);
}
