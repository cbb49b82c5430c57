#include "sim/exec/hardware_registers.h"

#include "sim/exec/observe.h"
#include "sim/memory/space.h"

enum {
    STATUS_PRIORITY_SHIFT = 3,
    STATUS_EXECZ = 1 << 9,
    STATUS_VCCZ = 1 << 10,
    STATUS_IN_GROUP = 1 << 11,
    STATUS_VALID = 1 << 16,
};

bool inst_probes(const Inst *inst) {
    return inst->opcode == OP_S_GETREG_B32 || inst->opcode == OP_S_MEMTIME || inst->opcode == OP_S_MEMREALTIME;
}

void scalar_result(Wave *wave, const Inst *inst, uint64_t value) {
    const Operand *result = inst_operand(inst, ROLE_DST);
    for (unsigned i = 0; result && i < result->count && result->reg + i < SCALAR_REG_COUNT; i++, value >>= 32) {
        wave->scalar[result->reg + i] = (uint32_t)value;
        wave->scalar_unset[result->reg + i] = 0;
    }
}

static uint32_t status_of(const Wave *wave) {
    return wave->scalar[REG_SCC] | wave->priority << STATUS_PRIORITY_SHIFT | (wave_exec(wave) ? 0 : STATUS_EXECZ) |
           (wave_pair(wave, REG_VCC) ? 0 : STATUS_VCCZ) | (wave->group->wave_count > 1 ? STATUS_IN_GROUP : 0) |
           STATUS_VALID;
}

static uint32_t hardware_read(Wave *wave, const Inst *inst, unsigned id) {
    switch (id) {
    case HARDWARE_MODE: return wave->scalar[REG_MODE];
    case HARDWARE_STATUS: return status_of(wave);
    case HARDWARE_TRAPSTS: return wave->trap_status;
    case HARDWARE_ID: return wave->probes.hardware_id;
    case HARDWARE_IB_STS: return wave->probes.counters;
    case HARDWARE_SH_MEM_BASES: return SHARED_APERTURE | PRIVATE_APERTURE >> 16;
    case HARDWARE_XCC_ID: return wave->probes.die;
    default: observe_approximation(wave, inst, "this hardware register is not modelled, and reads as 0"); return 0;
    }
}

void run_getreg(Wave *wave, const Op *op) {
    const HardwareField field = hardware_field(op->inst);
    scalar_result(wave, op->inst, (hardware_read(wave, op->inst, field.id) & field.mask) >> field.offset);
}

void run_setreg(Wave *wave, const Op *op) {
    const HardwareField field = hardware_field(op->inst);
    if (field.id != HARDWARE_MODE && field.id != HARDWARE_TRAPSTS)
        return; /* the others are read-only to a kernel */
    const Operand *source = inst_operand(op->inst, ROLE_SRC0);
    const bool in_register = source && source->count && source->reg < SCALAR_REG_COUNT;
    const uint32_t value = in_register ? wave->scalar[source->reg] : op->inst->literal;
    uint32_t *target = field.id == HARDWARE_MODE ? &wave->scalar[REG_MODE] : &wave->trap_status;
    *target = (*target & ~field.mask) | (value << field.offset & field.mask);
}

void run_memtime(Wave *wave, const Op *op) {
    scalar_result(wave, op->inst, wave->cycle);
}

void run_memrealtime(Wave *wave, const Op *op) {
    scalar_result(wave, op->inst, wave->probes.real_time);
}
