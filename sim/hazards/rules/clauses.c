/* XNACK clauses, and instructions that are at fault alone. After a page fault a run of consecutive SMEM or VMEM
 * instructions may be replayed from its start, so its inputs must survive. */
#include "sim/hazards/rules/tables.h"

// clang-format off
#define WHOLE_CLAUSE (STAGE(RUN) | STAGE(LOADED_RUN))
#define CLAUSE(unit, how_far) .stages = (how_far), .bridge = IS(unit), .flags = NEEDS_XNACK

static const Rule rows[] = {
    {"smem-clause", {"an SMEM instruction reads a register", IS(SMEM), READS},
     {"a later one of the clause overwrites it", IS(SMEM), WRITES},
     FROM_GFX8(1), MANUAL | LLVM | ACO, "s_load_dword s0, s[4:5], 0\ns_load_dword s4, s[6:7], 0",
     "A clause is a run of consecutive SMEM, or VMEM, instructions. Any other instruction ends it.", CLAUSE(SMEM, WHOLE_CLAUSE)},
    {"smem-clause", {"an SMEM instruction writes a register", IS(SMEM), WRITES},
     {"a later one of the clause reads it", IS(SMEM), READS},
     FROM_GFX8(1), MANUAL | LLVM | ACO, "s_load_dword s4, s[0:1], 0\ns_load_dword s2, s[4:5], 0", CLAUSE(SMEM, WHOLE_CLAUSE)},
    {"smem-clause", {"an SMEM instruction", IS(SMEM)}, {"the next one, where either overwrites its own source", IS(SMEM)},
     FROM_GFX8(1), MANUAL | LLVM | ACO, "s_load_dword s0, s[4:5], 0\ns_load_dword s6, s[6:7], 0",
     CLAUSE(SMEM, STAGE(RUN)), .when = either_overwrites_own_source},

    {"vmem-clause", {"a VMEM instruction reads a register", IS(VMEM), READS | KEEPS | IN_VECTOR},
     {"a later one of the clause overwrites it", IS(VMEM), WRITES},
     FROM_GFX8(1), LLVM, "flat_load_dword v4, v[0:1]\nflat_load_dword v0, v[2:3]",
     CLAUSE(VMEM, WHOLE_CLAUSE), .when = clause_has_load},
    {"vmem-clause", {"a VMEM instruction writes a register", IS(VMEM), WRITES},
     {"a later one of the clause reads it", IS(VMEM), READS | KEEPS},
     FROM_GFX8(1), LLVM, "flat_load_dword v2, v[0:1]\nflat_load_dword v4, v[2:3]", CLAUSE(VMEM, WHOLE_CLAUSE)},
    {"vmem-clause", {"a VMEM load", IS(LOAD), .also = IS(VMEM)},
     {"the next VMEM instruction, where either overwrites its own source", IS(VMEM)},
     FROM_GFX8(1), LLVM, "flat_load_dword v4, v[0:1]\nflat_load_dword v2, v[2:3]",
     CLAUSE(VMEM, STAGE(RUN)), .when = either_overwrites_own_source},
    {"vmem-clause", {"a store in a clause with no load yet reads a register", IS(VMEM), READS | IN_VECTOR},
     {"a load of the clause overwrites it", IS(VMEM), WRITES},
     FROM_GFX8(Q(1)), LLVM, "flat_store_dword v[0:1], v4\nflat_load_dword v0, v[2:3]",
     "LLVM skips its test until a member of the clause has written a register.", CLAUSE(VMEM, STAGE(RUN))},
    {"vmem-clause", {"a VMEM load", IS(LOAD), .also = IS(VMEM)},
     {"the next VMEM instruction, where either overwrites what may be its own image address", IS(VMEM)},
     {0, 0, 1, 1, 1, 1}, LLVM, "flat_load_dword v8, v[6:7]\nimage_load_mip v2, v0, s[0:7] dmask:1",
     "The kind of image decides how many address registers are read.",
     .stages = STAGE(RUN), .bridge = IS(VMEM), .flags = NEEDS_XNACK | NEEDS_ADDRESSES, .when = either_may_overwrite_own_address},

    {"clause-store", {"a VMEM load", IS(LOAD), .also = IS(VMEM)}, {"a store or atomic in its clause", IS(STORE), .also = IS(VMEM)},
     FROM_GFX8(1), MANUAL | LLVM | ACO, "flat_load_dword v4, v[0:1]\nflat_store_dword v[2:3], v5",
     "A replayed load could see the stored value.", CLAUSE(VMEM, STAGE(RUN))},
    {"clause-store", {"an SMEM load", IS(LOAD), .also = IS(SMEM)}, {"a store or atomic in its clause", IS(STORE), .also = IS(SMEM)},
     FROM_GFX8(1), MANUAL | LLVM | ACO, "s_load_dword s0, s[4:5], 0\ns_store_dword s1, s[6:7], 0", CLAUSE(SMEM, STAGE(RUN))},

    {"smem-self-overwrite", {0}, {"a scalar load overwrites its own address", IS(SELF_OVERWRITE), .also = IS(SMEM), .but = IS(STORE)},
     FROM_GFX9(Q(1)), MANUAL, "s_load_dwordx2 s[4:5], s[4:5], 0",
     "The manuals forbid it, but clang emits it and shipped libraries have it. From gfx942 on, a load of one dword may.",
     "load into other registers", .when = is_no_lone_dword, .flags = NEEDS_XNACK},
    {"shift64-high-reg", {0}, {"a 64-bit shift takes its amount from the last VGPR", IS(SHIFT64), .also = IS(LAST_SHIFT_AMOUNT)},
     {[GFX90A] = 1}, LLVM, "v_lshlrev_b64 v[0:1], v7, v[2:3]",
     "A hardware fault where the amount is in vN, N is 7 modulo 8, and vN+1 is not allocated. Without a kernel "
     "descriptor, the highest VGPR that the function names counts as the last.", "keep the shift amount in another VGPR"},
    {"gws-endpgm", {"a GWS instruction or ds_ordered_count, then s_waitcnt", IS(GWS)}, {"s_endpgm", IS(END)},
     {1, 1, 1, 1, 1, 1, 1, Q(1)}, LLVM, "ds_gws_sema_v gds\ns_waitcnt lgkmcnt(0)\ns_endpgm",
     .stages = STAGE(BRIDGED), .bridge = IS(WAIT), .flags = AFTER_BRIDGE},
    {"unexpanded-flow", {0}, {"a control-flow pseudo is left in code that is otherwise lowered", IS(UNEXPANDED)},
     EVERYWHERE(1), LLVM, NULL, "MIR only: SI_IF, SI_ELSE, SI_IF_BREAK, SI_LOOP and SI_END_CF emit no code, so EXEC goes wrong.",
     "run si-lower-control-flow on every block", .kind = KIND_KILL},
};
// clang-format on

const RuleTable clause_rules = {rows, G_N_ELEMENTS(rows), "XNACK clauses and other constraints",
                                "After a page fault, a clause may be replayed from its start, so its inputs must "
                                "survive. The first four rules hold\n"
                                "only with XNACK on, and are warnings where the program leaves it open. For them, 1 "
                                "means that the clause must end."};
