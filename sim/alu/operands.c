#include "sim/alu/operands.h"

#include <string.h>

#include "isa/constants.h"
#include "sim/alu/bits.h"
#include "sim/exec/guards.h"
#include "sim/exec/observe.h"
#include "sim/launch/launch.h"

/* Read as 32 bits, an aperture register gives the high dword of the address. */
static uint64_t aperture_value(const Operand *operand, uint32_t high, uint32_t low) {
    return type_is_64_bit(operand->type) ? (uint64_t)high << 32 | low : high;
}

bool operand_fixed_value(const Inst *inst, const Operand *operand, uint64_t *value) {
    if (!operand->count) {
        *value = constant_bits(inst, operand);
        return true;
    }
    switch (operand->reg) {
    case REG_SHARED_BASE: *value = aperture_value(operand, SHARED_APERTURE, 0); return true;
    case REG_SHARED_LIMIT: *value = aperture_value(operand, SHARED_APERTURE, UINT32_MAX); return true;
    case REG_PRIVATE_BASE: *value = aperture_value(operand, PRIVATE_APERTURE, 0); return true;
    case REG_PRIVATE_LIMIT: *value = aperture_value(operand, PRIVATE_APERTURE, UINT32_MAX); return true;
    case REG_POPS_EXITING_WAVE_ID: *value = 0; return true;
    default: return false;
    }
}

static bool goes_by_difference(const Inst *inst) {
    switch (inst->opcode) {
    case OP_S_XOR_B32:
    case OP_S_XOR_B64:
    case OP_S_XNOR_B32:
    case OP_S_XNOR_B64:
    case OP_S_ANDN2_B32:
    case OP_S_ANDN2_B64:
    case OP_S_SUB_U32:
    case OP_S_SUB_I32:
    case OP_S_SUBB_U32:
    case OP_S_CMP_EQ_I32:
    case OP_S_CMP_EQ_U32:
    case OP_S_CMP_LG_I32:
    case OP_S_CMP_LG_U32:
    case OP_V_XOR_B32:
    case OP_V_SUB_U32:
    case OP_V_SUB_CO_U32:
    case OP_V_SUBB_CO_U32: return true;
    default: break;
    }
    const OpInfo *info = inst_info(inst);
    if (info->format != FORMAT_VOPC)
        return false;
    const DataType type = shape_type(info->shapes[1]);
    return type == TYPE_U32 || type == TYPE_I32;
}

bool sources_cancel(const Inst *inst) {
    if (inst->flags & (INST_SDWA | INST_DPP) || !goes_by_difference(inst))
        return false;
    const Operand *a = inst_operand(inst, ROLE_SRC0), *b = inst_operand(inst, ROLE_SRC1);
    return a->count && b->count && a->reg == b->reg && !((a->flags | b->flags) & (OPERAND_NEG | OPERAND_ABS));
}

/* M0 holds the byte address, and above it the type: u8, u16, dword, reserved, i8, i16. */
static uint32_t lds_direct_value(const Wave *wave) {
    const uint32_t address = wave->scalar[REG_M0] & 0xffff, type = wave->scalar[REG_M0] >> 16;
    const unsigned size = 1u << MIN(type & 3, 2);
    const GroupMemory *memory = &wave->group->memory;
    uint32_t value = 0;
    if (address + size <= memory->lds_size)
        memcpy(&value, memory->lds + address, size);
    return type & 4 ? (uint32_t)sign_extend(value, 8 * size) : value;
}

static Reg tested_pair(Reg derived) {
    return derived == REG_VCCZ ? REG_VCC : REG_EXEC;
}

uint32_t derived_value(const Wave *wave, Reg reg) {
    return reg == REG_LDS_DIRECT ? lds_direct_value(wave) : !wave_pair(wave, tested_pair(reg));
}

bool derived_is_unset(const Wave *wave, Reg reg) {
    if (reg == REG_LDS_DIRECT)
        return wave->scalar_unset[REG_M0];
    const uint64_t unset = pair_at(wave->scalar_unset, tested_pair(reg));
    return unset && !(wave_pair(wave, tested_pair(reg)) & ~unset);
}

bool indexed_is_declared(const Wave *wave, Reg first, uint32_t offset, unsigned count) {
    const RegisterFile file = register_file_of(wave->group->dispatch->entry->kernel, first);
    return (uint64_t)(first - file.first) + offset + count <= file.declared;
}

bool indexed_in_bounds(Wave *wave, const Inst *inst, Reg first, uint32_t offset, unsigned count, unsigned room) {
    const RegisterFile file = register_file_of(wave->group->dispatch->entry->kernel, first);
    const uint32_t reached = first - file.first + offset;
    const unsigned declared = MIN(file.declared, room);
    if ((uint64_t)reached + count <= declared)
        return true;
    Finding *finding =
        wave->group->dispatch->bare ? NULL : observe_finding(wave, KIND_OUT_OF_BOUNDS, "register-bounds", NULL, inst);
    if (finding)
        finding->message = g_strdup_printf("the index %d in M0 reaches %c%d, but the kernel has %u %cGPRs", (int)offset,
                                           file.letter, (int)reached, declared, g_ascii_toupper(file.letter));
    return false;
}
