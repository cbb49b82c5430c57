#include "sim/check/modes.h"

#include "isa/hardware_fields.h"
#include "sim/hazards/rulebook.h"

/* The modes that may hold, after the four bits that say which operands are indexed. */
enum { INDEXED_OPERANDS = 15, INDEX_ON = 16, INDEXING = INDEX_ON | INDEXED_OPERANDS, SKIPPING = 32 };

/* All ones where it is not a constant. */
static uint32_t possible_bits(const Inst *inst) {
    const Operand *source = inst_operand(inst, ROLE_SRC0);
    return source && !source->count ? (uint32_t)constant_bits(inst, source) : UINT32_MAX;
}

static unsigned after_setreg(const Inst *inst, unsigned modes) {
    const uint32_t bits = possible_bits(inst) << hardware_field(inst).offset;
    if (inst_sets_mode(inst, MODE_GPR_INDEX))
        modes = (modes & ~INDEXING) | (bits & MODE_GPR_INDEX ? INDEXING : 0);
    if (inst_sets_mode(inst, MODE_VSKIP))
        modes = (modes & ~SKIPPING) | (bits & MODE_VSKIP ? SKIPPING : 0);
    return modes;
}

static unsigned modes_after(const Profile *profile, unsigned modes) {
    const Inst *inst = profile->inst;
    const unsigned indexing = (modes & ~INDEXING) | INDEX_ON | (inst->immediate & INDEXED_OPERANDS);
    switch (inst->opcode) {
    case OP_S_SET_GPR_IDX_ON: return indexing;
    case OP_S_SET_GPR_IDX_MODE: return modes & INDEX_ON ? indexing : modes;
    case OP_S_SET_GPR_IDX_IDX: return modes;
    case OP_S_SET_GPR_IDX_OFF: return modes & ~INDEXING;
    case OP_S_SETVSKIP: return (modes & ~SKIPPING) | (possible_bits(inst) ? SKIPPING : 0);
    case OP_S_SETREG_B32:
    case OP_S_SETREG_IMM32_B32: return after_setreg(inst, modes);
    default: return modes & INDEX_ON && profile->classes & IS(M0_WRITE) ? modes | INDEXING : modes;
    }
}

static bool turns_any_on(const Flow *flow, const Profile *profiles) {
    for (uint32_t index = 0; index < flow->count; index++)
        if (profiles[index].classes & MODE_WRITES && modes_after(&profiles[index], 0))
            return true;
    return false;
}

void mark_modes(const Flow *flow, Profile *profiles) {
    if (!turns_any_on(flow, profiles))
        return;
    g_autofree uint8_t *before = g_malloc0(flow->count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t index = 0; index < flow->count; index++) {
            const unsigned modes = modes_after(&profiles[index], before[index]);
            before[index + 1] |= flow->marks.items[index] & FLOW_STOPS ? 0 : modes;
            if (!modes || !(flow->marks.items[index] & FLOW_JUMPS))
                continue;
            FOR_EACH_JUMP (jump, flow, index) {
                changed |= jump->to <= index && modes & ~before[jump->to];
                before[jump->to] |= modes;
            }
        }
    }
    for (uint32_t index = 0; index < flow->count; index++) {
        Profile *profile = &profiles[index];
        profile_index(profile, indexed_roles(profile, before[index] & INDEXED_OPERANDS));
        profile->may_be_skipped = before[index] & SKIPPING && profile->classes & ANY_VECTOR_MEMORY;
    }
}
