/* v_interp_*. LDS holds each attribute for every primitive in turn, in twelve dwords: P0 and P10 of x, y, z and w, and
 * then the four P20. */
#include <string.h>

#include "sim/memory/storage.h"
#include "sim/numbers/small_float.h"

/* As v_interp_mov_f32 numbers them. */
typedef enum Parameter { PARAMETER_P10, PARAMETER_P20, PARAMETER_P0 } Parameter;

enum { ATTRIBUTE_BYTES = 48, P20_OFFSET = 32, QUAD = 4, OUTPUT_HALF = 8 };

/* One lane's work. `unset` gathers the marks of all that it reads. */
typedef struct Interpolation {
    const Wave *wave;
    const Inst *inst;
    unsigned lane;
    bool unset;
} Interpolation;

/* M0 has the start of the parameters, and above it a bit for each quad after the first that begins a primitive. */
static uint32_t parameter_bits(Interpolation *at, Parameter parameter) {
    const GroupMemory *memory = &at->wave->group->memory;
    const uint32_t m0 = at->wave->scalar[REG_M0], starts = m0 >> 16 & 0x7fff, channel = at->inst->interp.channel;
    const unsigned primitives = 1 + __builtin_popcount(starts);
    const unsigned primitive = __builtin_popcount(starts & ((1u << at->lane / QUAD) - 1));
    const uint32_t address =
        (m0 & 0xfffc) + (at->inst->interp.attribute * primitives + primitive) * ATTRIBUTE_BYTES +
        (parameter == PARAMETER_P20 ? P20_OFFSET + 4 * channel : 8 * channel + 4 * (parameter == PARAMETER_P10));
    const bool inside = address + 4 <= memory->lds_size;
    uint32_t bits = 0;
    if (inside)
        memcpy(&bits, memory->lds + address, sizeof bits);
    at->unset |= !inside || map_get(memory->storage->unset, address / 4) || at->wave->scalar_unset[REG_M0];
    return bits;
}

static float half_of(const Interpolation *at, uint32_t bits) {
    return small_float_decode(FLOAT_F16, at->inst->interp.high ? bits >> 16 : bits);
}

static float parameter(Interpolation *at, Parameter which) {
    const uint32_t bits = parameter_bits(at, which);
    const bool is_f32 = at->inst->opcode == OP_V_INTERP_P1_F32 || at->inst->opcode == OP_V_INTERP_P2_F32;
    return is_f32 ? f32_from_bits(bits) : half_of(at, bits);
}

static float source(Interpolation *at, Role role) {
    const Operand *operand = inst_operand(at->inst, role);
    const Wave *wave = at->wave;
    uint64_t bits;
    if (operand->count && operand->reg >= REG_V0) {
        bits = wave->vector[operand->reg - REG_V0].u32[at->lane];
        at->unset |= wave->vector_unset[operand->reg - REG_V0] >> at->lane & 1;
    } else if (operand->count && is_derived(operand->reg)) {
        bits = derived_value(wave, operand->reg);
    } else if (!operand_fixed_value(at->inst, operand, &bits)) {
        bits = wave->scalar[operand->reg];
        at->unset |= wave->scalar_unset[operand->reg] != 0;
    }
    const float value = operand->type == TYPE_F16 ? half_of(at, bits) : f32_from_bits(bits);
    const float magnitude = operand->flags & OPERAND_ABS ? fabsf(value) : value;
    return operand->flags & OPERAND_NEG ? -magnitude : magnitude;
}

static float interpolated(Interpolation *at) {
    switch (at->inst->opcode) {
    case OP_V_INTERP_MOV_F32: return f32_from_bits(parameter_bits(at, at->inst->interp.parameter));
    case OP_V_INTERP_P1_F32:
    case OP_V_INTERP_P1LL_F16:
        return fmaf(parameter(at, PARAMETER_P10), source(at, ROLE_SRC0), parameter(at, PARAMETER_P0));
    case OP_V_INTERP_P1LV_F16: return fmaf(parameter(at, PARAMETER_P10), source(at, ROLE_SRC0), source(at, ROLE_SRC2));
    case OP_V_INTERP_P2_F32: return fmaf(parameter(at, PARAMETER_P20), source(at, ROLE_SRC0), source(at, ROLE_DST));
    default: return fmaf(parameter(at, PARAMETER_P20), source(at, ROLE_SRC0), source(at, ROLE_SRC2));
    }
}

static float with_output_modifiers(const Inst *inst, float value) {
    static const float factors[] = {1, 2, 4, 0.5f};
    if (inst->omod)
        value *= factors[inst->omod];
    return inst->flags & INST_CLAMP ? fminf(fmaxf(value, 0), 1) : value;
}

static uint32_t result_bits(const Inst *inst, float value, uint32_t old) {
    if (inst->opcode != OP_V_INTERP_P2_F16 && inst->opcode != OP_V_INTERP_P2_LEGACY_F16)
        return f32_to_bits(value);
    const uint32_t half = small_float_encode(FLOAT_F16, value, NEAREST_EVEN);
    if (inst->opcode == OP_V_INTERP_P2_LEGACY_F16)
        return half;
    return inst->op_sel & OUTPUT_HALF ? half << 16 | (old & 0xffff) : (old & 0xffff0000) | half;
}

void run_interpolation(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    Lanes result = wave->vector[transfer->result.index];
    LaneMask unset = 0;
    FOR_EACH_ACTIVE_LANE (lane, wave_exec(wave)) {
        Interpolation at = {wave, op->inst, lane};
        result.u32[lane] = result_bits(op->inst, with_output_modifiers(op->inst, interpolated(&at)), result.u32[lane]);
        unset |= (LaneMask)at.unset << lane;
    }
    transfer_write(wave, transfer, 0, &result, unset, wave_exec(wave));
}
