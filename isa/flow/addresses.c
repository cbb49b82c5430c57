#include "isa/flow/addresses.h"

enum { LONGEST_LOOK_BACK = 256 };

static bool jumps_to_operand(const Inst *inst) {
    return inst->opcode == OP_S_SETPC_B64 || inst->opcode == OP_S_SWAPPC_B64;
}

bool flow_has_choices(const Flow *flow) {
    for (size_t i = 1; i < flow->jumps.count; i++) {
        const uint32_t from = flow->jumps.items[i].from;
        if (flow->jumps.items[i - 1].from == from && jumps_to_operand(&flow->insts[from]))
            return true;
    }
    return false;
}

static const uint32_t *address_in(const Addresses *held, const Operand *operand) {
    for (unsigned i = 0; operand->count && i < held->count; i++)
        if (held->items[i].reg == operand->reg)
            return &held->items[i].value;
    return NULL;
}

const Jump *addresses_jump(const Addresses *held, const Flow *flow, uint32_t index) {
    const Inst *inst = &flow->insts[index];
    const uint32_t *target = jumps_to_operand(inst) ? address_in(held, inst_operand(inst, ROLE_SRC0)) : NULL;
    if (target)
        FOR_EACH_JUMP (jump, flow, index)
            if ((uint32_t)flow->insts[jump->to].address == *target)
                return jump;
    return NULL;
}

static bool move_address(const Addresses *held, const Inst *inst, int sign, uint32_t *result) {
    const uint32_t *address = address_in(held, inst_operand(inst, ROLE_SRC0));
    const Operand *offset = inst_operand(inst, ROLE_SRC1);
    if (!address || (offset && offset->count))
        return false;
    *result = *address + (offset ? sign * (uint32_t)constant_bits(inst, offset) : 0);
    return true;
}

static bool makes_address(const Addresses *held, const Inst *inst, uint32_t *result) {
    switch (inst->opcode) {
    case OP_S_GETPC_B64:
    case OP_S_SWAPPC_B64:
    case OP_S_CALL_B64: *result = inst->address + inst->size; return true;
    case OP_S_MOV_B32:
    case OP_S_MOV_B64:
    case OP_S_ADD_U32:
    case OP_S_ADD_I32: return move_address(held, inst, 1, result);
    case OP_S_SUB_U32:
    case OP_S_SUB_I32: return move_address(held, inst, -1, result);
    default: return false;
    }
}

void addresses_step(Addresses *held, const Inst *inst) {
    Addresses after = {0};
    uint32_t made;
    if (makes_address(held, inst, &made))
        after.items[after.count++] = (struct HeldAddress){inst->operands[0].reg, made};
    for (unsigned i = 0; i < held->count && after.count < HELD_ADDRESSES; i++)
        if (!inst_may_write(inst, held->items[i].reg))
            after.items[after.count++] = held->items[i];
    *held = after;
}

Addresses addresses_before(const Flow *flow, uint32_t index) {
    uint32_t first = index;
    while (first && index - first < LONGEST_LOOK_BACK && !(flow->marks.items[first] & (FLOW_JOINS | FLOW_ENTRY)) &&
           !(flow->marks.items[first - 1] & (FLOW_STOPS | FLOW_CALLS_UNKNOWN)))
        first--;
    Addresses held = {0};
    for (; first < index; first++)
        addresses_step(&held, &flow->insts[first]);
    return held;
}
