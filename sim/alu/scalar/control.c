/* Scalar operations that choose registers through M0, or change MODE. */
#include "sim/alu/operands.h"
#include "sim/alu/scalar/scalar.h"

typedef struct Marked {
    uint64_t value, unset;
} Marked;

static Marked read_registers(const Wave *wave, Reg reg, unsigned count) {
    if (count == 1)
        return (Marked){wave->scalar[reg], wave->scalar_unset[reg]};
    return (Marked){pair_at(wave->scalar, reg), pair_at(wave->scalar_unset, reg)};
}

static Marked read_operand(const Wave *wave, const Inst *inst, Role role) {
    const Operand *operand = inst_operand(inst, role);
    Marked fixed = {0};
    if (operand_fixed_value(inst, operand, &fixed.value))
        return fixed;
    if (is_derived(operand->reg))
        return (Marked){derived_value(wave, operand->reg), derived_is_unset(wave, operand->reg)};
    return read_registers(wave, operand->reg, operand->count);
}

static void write_indexed(Wave *wave, Reg reg, unsigned count, Marked from) {
    const uint64_t unset = wave->scalar_unset[REG_M0] ? UINT64_MAX : from.unset;
    if (count == 1)
        set_scalar(wave, reg, from.value, unset);
    else
        set_scalar_pair(wave, reg, from.value, unset);
}

/* A source that is out of range reads s0. */
static void move_from_indexed(Wave *wave, const Op *op) {
    const Operand *to = inst_operand(op->inst, ROLE_DST), *from = inst_operand(op->inst, ROLE_SRC0);
    const uint32_t offset = wave->scalar[REG_M0];
    const Reg reg =
        indexed_in_bounds(wave, op->inst, from->reg, offset, to->count, SGPR_LIMIT) ? from->reg + offset : REG_S0;
    write_indexed(wave, to->reg, to->count, read_registers(wave, reg, to->count));
}

static void move_to_indexed(Wave *wave, const Op *op) {
    const Operand *to = inst_operand(op->inst, ROLE_DST);
    const uint32_t offset = wave->scalar[REG_M0];
    if (indexed_in_bounds(wave, op->inst, to->reg, offset, to->count, SGPR_LIMIT))
        write_indexed(wave, to->reg + offset, to->count, read_operand(wave, op->inst, ROLE_SRC0));
}

static void set_m0_bits(Wave *wave, uint32_t bits, Marked from) {
    set_scalar(wave, REG_M0, (wave->scalar[REG_M0] & ~bits) | (from.value & bits),
               (wave->scalar_unset[REG_M0] & ~bits) | (from.unset & bits));
}

static void set_mode_bit(Wave *wave, uint32_t bit, bool on) {
    wave->scalar[REG_MODE] = (wave->scalar[REG_MODE] & ~bit) | (on ? bit : 0);
}

static void set_index_value(Wave *wave, const Op *op) {
    set_m0_bits(wave, INDEX_VALUE_BITS, read_operand(wave, op->inst, ROLE_SRC0));
}

static void set_index_mode(Wave *wave, const Op *op) {
    set_m0_bits(wave, INDEX_MODE_BITS, (Marked){(uint32_t)op->inst->immediate << INDEX_MODE_SHIFT, 0});
}

static void start_indexing(Wave *wave, const Op *op) {
    set_index_value(wave, op);
    set_index_mode(wave, op);
    set_mode_bit(wave, MODE_GPR_INDEX, true);
}

static void stop_indexing(Wave *wave, G_GNUC_UNUSED const Op *op) {
    set_mode_bit(wave, MODE_GPR_INDEX, false);
}

static void set_vskip(Wave *wave, const Op *op) {
    const uint64_t bits = read_operand(wave, op->inst, ROLE_SRC0).value;
    set_mode_bit(wave, MODE_VSKIP, bits >> (read_operand(wave, op->inst, ROLE_SRC1).value & 31) & 1);
}

bool scalar_control_prepare(Op *op) {
    switch (op->inst->opcode) {
    case OP_S_MOVRELS_B32:
    case OP_S_MOVRELS_B64: op->run = move_from_indexed; return true;
    case OP_S_MOVRELD_B32:
    case OP_S_MOVRELD_B64: op->run = move_to_indexed; return true;
    case OP_S_SETVSKIP: op->run = set_vskip; return true;
    case OP_S_SET_GPR_IDX_IDX: op->run = set_index_value; break;
    case OP_S_SET_GPR_IDX_MODE: op->run = set_index_mode; break;
    case OP_S_SET_GPR_IDX_ON: op->run = start_indexing; break;
    case OP_S_SET_GPR_IDX_OFF: op->run = stop_indexing; break;
    default: return false;
    }
    op->is_private = true;
    return true;
}
