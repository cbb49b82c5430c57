/* s_getreg, s_setreg and the timers. */
#pragma once

#include "sim/exec/op.h"

enum {
    HARDWARE_MODE = 1,
    HARDWARE_STATUS = 2,
    HARDWARE_TRAPSTS = 3,
    HARDWARE_ID = 4,
    HARDWARE_IB_STS = 7,
    HARDWARE_SH_MEM_BASES = 15,
    HARDWARE_XCC_ID = 20,
};

typedef struct HardwareField {
    unsigned id, offset;
    uint32_t mask; /* in place */
} HardwareField;

HardwareField hardware_field(const Inst *inst);

/* Whether the instruction reads Wave.probes. */
bool inst_probes(const Inst *inst);

Handler run_getreg, run_setreg, run_memtime, run_memrealtime;

/* Writes a scalar result of one or two registers, as set. */
void scalar_result(Wave *wave, const Inst *inst, uint64_t value);
