/* The conditions that a row's classes and parts cannot state. */
#pragma once

#include "sim/hazards/profile.h"

struct Pair {
    const Target *target;
    const Profile *first, *then; /* `first` is NULL for a rule with no producer */
    const Operand *source, *use; /* the operands that link them, or NULL */
    Stage stage;
};

typedef bool Condition(const Pair *pair);

/* Whether some consumer could meet the condition, which may be NULL. The pair has none. */
bool condition_is_open(Condition *condition, const Pair *pair);

/* Hardware registers. */
Condition same_hardware_register, sets_trap_status, gets_mode, sets_vskip;

/* Scalar operands of a VALU. */
Condition reads_zero_flag_of_result, reads_lds_direct, names_exec, is_no_lane_select, selects_by_mask;
Condition selects_lane_by_exec, reads_vcc_by_other_name, writes_vcc_by_number;

/* A result in part of a register. */
Condition is_placed_by_opcode, is_placed_by_modifier;

/* Memory instructions. */
Condition has_register_offset, has_constant_offset, reads_descriptor, is_no_buffer_load, ends_geometry;
Condition either_overwrites_own_source, either_may_overwrite_own_address, clause_has_load, is_no_lone_dword;
Condition loads_half, may_overtake, halves_may_overtake, may_share_address, leaves_lgkmcnt;

/* Dot and matrix instructions. A chain is a C that is exactly the earlier D. */
Condition same_opcode, other_opcode, other_range, is_not_also_result, is_no_late_lds_data;
Condition chains_equal_passes, chains_other_passes, chains_other_opcode;
