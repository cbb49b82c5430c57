#include "sim/hazards/rules/conditions.h"

#include "isa/hardware_fields.h"

enum { MESSAGE_ID_BITS = 15, MESSAGE_GS_DONE = 3 };

bool same_hardware_register(const Pair *pair) {
    return hardware_field(pair->first->inst).id == hardware_field(pair->then->inst).id;
}

bool sets_trap_status(const Pair *pair) {
    return hardware_field(pair->first->inst).id == HARDWARE_TRAPSTS;
}

bool gets_mode(const Pair *pair) {
    return hardware_field(pair->then->inst).id == HARDWARE_MODE;
}

bool sets_vskip(const Pair *pair) {
    return inst_sets_mode(pair->first->inst, MODE_VSKIP);
}

bool reads_zero_flag_of_result(const Pair *pair) {
    const Inst *first = pair->first->inst, *then = pair->then->inst;
    return (inst_touches(first, WRITES, REG_VCC, 2) && inst_touches(then, READS, REG_VCCZ, 1)) ||
           (inst_touches(first, WRITES, REG_EXEC, 2) && inst_touches(then, READS, REG_EXECZ, 1));
}

bool reads_lds_direct(const Pair *pair) {
    return inst_touches(pair->then->inst, READS, REG_LDS_DIRECT, 1);
}

bool names_exec(const Pair *pair) {
    return inst_touches(pair->then->inst, SOURCES, REG_EXEC, 2);
}

bool is_no_lane_select(const Pair *pair) {
    return !(pair->then->classes & IS(LANE_SELECT) && pair->use->role == ROLE_SRC1);
}

bool selects_lane_by_exec(const Pair *pair) {
    return inst_touches(pair->then->inst, AS(SRC1), REG_EXEC, 2);
}

bool selects_by_mask(const Pair *pair) {
    return pair->then->inst->opcode == OP_V_CNDMASK_B32;
}

bool reads_vcc_by_other_name(const Pair *pair) {
    const Inst *first = pair->first->inst, *then = pair->then->inst;
    const Reg alias = pair->first->vcc_alias ?: pair->then->vcc_alias;
    for (unsigned half = 0; half < 2; half++)
        if ((inst_touches(first, WRITES, REG_VCC + half, 1) &&
             inst_touches(then, SOURCES | READS_DATA, alias + half, 1)) ||
            (inst_touches(first, WRITES, alias + half, 1) &&
             inst_touches(then, SOURCES | READS_DATA, REG_VCC + half, 1)))
            return true;
    return false;
}

bool writes_vcc_by_number(const Pair *pair) {
    return inst_touches(pair->first->inst, WRITES, pair->first->vcc_alias, 2);
}

bool is_placed_by_opcode(const Pair *pair) {
    return inst_info(pair->first->inst)->traits & MIXED;
}

bool is_placed_by_modifier(const Pair *pair) {
    return !is_placed_by_opcode(pair);
}

bool has_register_offset(const Pair *pair) {
    const Operand *offset = inst_operand(pair->first->inst, ROLE_OFFSET);
    return offset && offset->count;
}

bool has_constant_offset(const Pair *pair) {
    return !has_register_offset(pair);
}

bool reads_descriptor(const Pair *pair) {
    return inst_info(pair->then->inst)->access.flags & ACCESS_DESCRIPTOR;
}

bool is_no_buffer_load(const Pair *pair) {
    return inst_info(pair->then->inst)->format != FORMAT_MUBUF || pair->then->classes & IS(STORE);
}

bool ends_geometry(const Pair *pair) {
    return (pair->then->inst->immediate & MESSAGE_ID_BITS) == MESSAGE_GS_DONE;
}

bool either_overwrites_own_source(const Pair *pair) {
    return (pair->first->classes | pair->then->classes) & IS(SELF_OVERWRITE);
}

static bool may_overwrite_own_address(const Inst *inst) {
    const Operand *address = inst->format == FORMAT_MIMG ? inst_operand(inst, ROLE_ADDRESS) : NULL;
    const unsigned unsure = address ? operand_unsure_count(inst, address) : 0;
    return unsure && inst_touches(inst, WRITES, address->reg + address->count, unsure);
}

bool either_may_overwrite_own_address(const Pair *pair) {
    return may_overwrite_own_address(pair->first->inst) || may_overwrite_own_address(pair->then->inst);
}

bool clause_has_load(const Pair *pair) {
    return pair->stage == STAGE_LOADED_RUN || pair->first->classes & IS(LOAD);
}

/* In a clause, smem-clause covers it. */
bool is_no_lone_dword(const Pair *pair) {
    return !target_in(pair->target, SINCE(GFX942)) || pair->then->inst->operands[0].count > 1;
}

bool loads_half(const Pair *pair) {
    return pair->source->flags & OPERAND_MERGE;
}

bool may_overtake(const Pair *pair) {
    const Profile *first = pair->first, *then = pair->then;
    const bool in_order = first->classes & (IS(VMEM) | IS(DS)) && !(first->classes & IS(FLAT));
    return !in_order || !(first->queues & then->queues & ~QUEUE(VCCZ)) || then->classes & IS(FLAT) ||
           (inst_info(first->inst)->flags ^ inst_info(then->inst)->flags) & OPF_SAMPLER;
}

bool halves_may_overtake(const Pair *pair) {
    return pair->source->flags & pair->use->flags & OPERAND_MERGE && may_overtake(pair);
}

/* A timer reads no memory, and a scalar load cannot reach a work-item's scratch. */
bool may_share_address(const Pair *pair) {
    return inst_info(pair->first->inst)->access.count && inst_info(pair->then->inst)->format != FORMAT_SCRATCH;
}

bool leaves_lgkmcnt(const Pair *pair) {
    return !(pair->then->classes & IS(WAIT)) || pair->then->wait.count[COUNTER_LGKM];
}

bool same_opcode(const Pair *pair) {
    return pair->first->inst->opcode == pair->then->inst->opcode;
}

bool other_opcode(const Pair *pair) {
    return !same_opcode(pair);
}

bool other_range(const Pair *pair) {
    return pair->source->reg != pair->use->reg || pair->source->count != pair->use->count;
}

/* There the rule for overwriting D asks for more. */
bool is_not_also_result(const Pair *pair) {
    return !inst_touches(pair->first->inst, AS(DST), pair->use->reg, pair->use->count);
}

bool is_no_late_lds_data(const Pair *pair) {
    return !(pair->then->classes & IS(DS)) || pair->use->role != ROLE_DATA || pair->source->reg < pair->use->reg + 2;
}

bool chains_equal_passes(const Pair *pair) {
    return !other_range(pair) && pair->first->passes == pair->then->passes;
}

bool chains_other_passes(const Pair *pair) {
    return !other_range(pair) && pair->first->passes != pair->then->passes;
}

bool chains_other_opcode(const Pair *pair) {
    return chains_equal_passes(pair) && other_opcode(pair);
}

bool condition_is_open(Condition *condition, const Pair *pair) {
    static Condition *const of_producer[] = {sets_trap_status,    sets_vskip,           writes_vcc_by_number,
                                             has_register_offset, has_constant_offset,  clause_has_load,
                                             is_placed_by_opcode, is_placed_by_modifier};
    for (size_t i = 0; i < G_N_ELEMENTS(of_producer); i++)
        if (condition == of_producer[i])
            return condition(pair);
    return condition != reads_vcc_by_other_name ||
           pair->first->classes & (IS(VCC_WRITE) | IS(HALF_VCC_WRITE) | IS(VCC_ALIAS));
}
