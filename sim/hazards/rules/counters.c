/* What needs an s_waitcnt. Of the rows that name registers, only the first that holds for a pair is reported. */
#include "sim/hazards/rules/tables.h"

// clang-format off
#define VMEM_QUEUES   (QUEUE(VMEM) | QUEUE(NOT_FLAT))
#define FLAT_QUEUES   (QUEUE(FLAT) | QUEUE(FLAT_MEMORY))
#define RESULT_QUEUES (VMEM_QUEUES | FLAT_QUEUES | QUEUE(LDS) | QUEUE(GDS) | QUEUE(SMEM))
#define EXPORT_QUEUES (QUEUE(EXPORT) | QUEUE(POSITION) | QUEUE(PARAMETER))
#define WHILE_IN(queues) .kind = KIND_WAITCNT, .stages = (queues)
#define BY_ADDRESS .flags = NEEDS_ADDRESSES | SETTLED_BY_RUN

#define ANYTHING    (ANY_WORK | IS(JUMP))
#define LOADING(text, class) {text " is in flight", IS(LOAD), AS(DST), .also = IS(class)}
#define ANY_LOAD    LOADING("a load", LOAD)
#define LOADS_AGAIN(text, class) {text " into the same register", IS(LOAD), AS(DST), .also = IS(class)}
#define LOAD_TO_LDS {"a load to LDS is in flight", IS(LDS_TRANSFER), .but = IS(STORE)}
#define OVERWRITES  {"an instruction overwrites one of them", ANY_VECTOR, WRITES}
#define VCC_BRANCH  {"s_cbranch_vccz or s_cbranch_vccnz", IS(VCC_BRANCH)}
#define WITH_EXPORT {1, 1, 1, 1, 1}

#define LOADS_V1 "buffer_load_dword v1, off, s[4:7], 0\n"
#define TO_LDS   "buffer_load_dword v0, s[4:7], 0 offen lds\n"
#define EXPORTS  "exp mrt0 v0, v1, v2, v3\n"
#define TO_GDS   "ds_write_b32 v0, v1 gds\n"

static const Rule rows[] = {
    {"d16-other", LOADING("a d16 load", LOAD), {"a VALU uses either half of its register", IS(VALU), ALL_USES},
     FROM_GFX9(1), MANUAL | LLVM, "buffer_load_short_d16_hi v1, off, s[4:7], 0\nv_add_f16 v2, v1, v3",
     "With SRAM ECC on, the load writes all 32 bits.", WHILE_IN(RESULT_QUEUES), .when = loads_half},
    {"load-raw", ANY_LOAD, {"an instruction reads its result", ANYTHING, READS},
     EVERYWHERE(1), MANUAL | LLVM | ACO, LOADS_V1 "v_add_f32 v2, v1, v3",
     "The hardware keeps no scoreboard: a read with no wait gets the old value.", WHILE_IN(RESULT_QUEUES)},
    {"load-raw", {"a load of VCC is in flight", IS(VCC_WRITE) | IS(HALF_VCC_WRITE), .also = IS(LOAD)},
     {"an instruction has src_vccz as an operand", IS(SPECIAL_SOURCE), .but = IS(VCC_BRANCH)},
     EVERYWHERE(1), MANUAL, "s_load_dwordx2 vcc, s[4:5], 0\nv_mov_b32 v2, src_vccz",
     "VCCZ follows VCC.", WHILE_IN(QUEUE(SMEM)), .when = reads_zero_flag_of_result},
    {"load-raw", {"a load is in flight", IS(LOAD)}, {"the function returns to a caller that is not in the program", IS(RETURN)},
     EVERYWHERE(1), LLVM, LOADS_V1 "s_setpc_b64 s[30:31]",
     "By the calling convention, the caller waits for nothing. Only `check` reports it.", WHILE_IN(RESULT_QUEUES)},
    {"d16-halves", LOADING("a d16 load", LOAD), LOADS_AGAIN("a d16 load that may overtake it goes", LOAD),
     FROM_GFX9(1), LLVM, "buffer_load_short_d16_hi v1, off, s[4:7], 0\nds_read_u16_d16 v1, v0",
     "Two that return in order need no wait.", WHILE_IN(RESULT_QUEUES), .when = halves_may_overtake},
    {"flat-waw", LOADING("a FLAT load", FLAT), LOADS_AGAIN("any load goes", LOAD),
     {0, 1, 1, 1, 1, 1, 1, 1}, MANUAL | LLVM, "flat_load_dword v1, v[2:3]\n" LOADS_V1, WHILE_IN(RESULT_QUEUES)},
    {"vmem-waw", LOADING("a VMEM load", VMEM), LOADS_AGAIN("a VMEM load that may overtake it goes", VMEM),
     EVERYWHERE(1), LLVM | ACO, LOADS_V1 "flat_load_dword v1, v[2:3]",
     "No wait is needed if both use a sampler or neither does, and neither is FLAT.", WHILE_IN(VMEM_QUEUES), .when = may_overtake},
    {"smem-waw", LOADING("a scalar load", SMEM), LOADS_AGAIN("another goes", SMEM),
     EVERYWHERE(1), LLVM | ACO, "s_load_dword s0, s[4:5], 0\ns_load_dword s0, s[6:7], 0",
     "Scalar loads return in any order, so only lgkmcnt(0) proves one complete.", WHILE_IN(QUEUE(SMEM))},
    {"lds-waw", LOADING("an LDS read", DS), LOADS_AGAIN("another goes", DS),
     EVERYWHERE(1), MANUAL | ACO, NULL,
     "They return in order, so this needs no wait and is never reported. LLVM waits anyway.", WHILE_IN(0), .flags = DESCRIBES_ONLY},
    {"load-waw", ANY_LOAD, {"an ALU instruction, or a load of another kind, overwrites its result", ANYTHING, WRITES},
     EVERYWHERE(1), LLVM | ACO, LOADS_V1 "v_mov_b32 v1, 0", WHILE_IN(RESULT_QUEUES), .when = may_overtake},

    {"exp-data-war", {"an export has yet to read its VGPRs", IS(EXPORT), READS | IN_VECTOR}, OVERWRITES,
     WITH_EXPORT, MANUAL | LLVM | ACO, EXPORTS "v_mov_b32 v1, 0", WHILE_IN(EXPORT_QUEUES)},
    {"exp-exec-war", {"an export or GDS instruction has yet to read EXEC", IS(EXPORT) | IS(GDS)}, {"an instruction writes EXEC", IS(EXEC_WRITE)},
     WITH_EXPORT, MANUAL | LLVM | ACO, EXPORTS "s_mov_b64 exec, s[0:1]",
     "EXEC is sampled when the bus is granted, not at issue.", WHILE_IN(EXPORT_QUEUES | QUEUE(GDS_DATA))},
    {"gds-data-war", {"a GDS instruction has yet to read its VGPRs", IS(GDS), READS | IN_VECTOR}, OVERWRITES,
     WITH_EXPORT, MANUAL | LLVM | ACO, TO_GDS "v_mov_b32 v1, 0", WHILE_IN(QUEUE(GDS_DATA))},
    {"si-store-war", {"a store or atomic has yet to read its data VGPRs", IS(STORE), AS(DATA)}, OVERWRITES,
     {1}, LLVM | ACO, "buffer_store_dword v1, off, s[4:7], 0\nv_mov_b32 v1, 0",
     "From gfx7 on, see store-data-valu.", WHILE_IN(QUEUE(STORE_DATA))},

    {"lds-dma", LOAD_TO_LDS, {"a DS or FLAT instruction touches those bytes", IS(LDS_ACCESS) | IS(FLAT)},
     EVERYWHERE(1), LLVM, TO_LDS "ds_read_b32 v1, v0", "It counts on vmcnt.", WHILE_IN(VMEM_QUEUES), BY_ADDRESS},
    {"lds-dma-war", {"a DS or FLAT read of LDS is in flight", IS(LDS_ACCESS) | IS(FLAT), .also = IS(LOAD)},
     {"a load to LDS overwrites those bytes", IS(LDS_TRANSFER), .but = IS(STORE)},
     EVERYWHERE(1), LATER_LLVM, "ds_read_b32 v1, v0\n" TO_LDS, "From LLVM pull request 220288.", WHILE_IN(QUEUE(LDS) | QUEUE(FLAT)), BY_ADDRESS},
    {"lds-barrier", {"an LDS write is in flight", IS(LDS_ACCESS), .also = IS(STORE)},
     {"s_barrier, after which another wave touches those bytes", IS(BARRIER)},
     EVERYWHERE(1), MANUAL | LLVM, "ds_write_b32 v0, v1\ns_barrier",
     "A barrier drains no counter. Double-buffered kernels leave other bytes in flight on purpose. `run` reports a true "
     "case as an lds-race.", WHILE_IN(QUEUE(LDS)), BY_ADDRESS},
    {"lds-barrier", {"a FLAT store is in flight", IS(FLAT), .also = IS(STORE)},
     {"s_barrier, after which another wave touches those bytes", IS(BARRIER)},
     FROM_GFX9(1), MANUAL | LLVM, "flat_store_dword v[0:1], v2\ns_barrier", WHILE_IN(QUEUE(FLAT)), BY_ADDRESS},
    {"lds-barrier", LOAD_TO_LDS, {"s_barrier, after which another wave touches those bytes", IS(BARRIER)},
     EVERYWHERE(1), MANUAL | LLVM, TO_LDS "s_barrier", WHILE_IN(VMEM_QUEUES), BY_ADDRESS},
    {"wbl2-store", {"buffer_wbl2 is in flight", IS(WBL2)}, {"a store or atomic publishes the data", IS(STORE), .also = IS(VMEM)},
     FROM_GFX90A(1, 1, 1), LATER_LLVM, "buffer_wbl2 sc1\nglobal_store_dword v[0:1], v2, off sc1",
     "A fault only where the store is a release. LLVM 22 does not count buffer_wbl2 (pull request 178316).",
     WHILE_IN(VMEM_QUEUES), .flags = NEEDS_ADDRESSES},
    {"smem-store-war", {"a scalar load is in flight", IS(LOAD), .also = IS(SMEM), .but = IS(OWN_MEMORY)},
     {"a vector store overwrites those bytes", IS(STORE), .also = IS(VMEM), .but = IS(OWN_MEMORY)},
     EVERYWHERE(1), LLVM, "s_load_dword s0, s[4:5], 0\nglobal_store_dword v0, v1, s[4:5]",
     "The scalar and vector caches are not coherent. `check` takes a kernel's arguments to be read-only, unless a store has the pointer to them as its base.", WHILE_IN(QUEUE(SMEM)), .when = may_share_address, BY_ADDRESS},
    {"gws-drain", {"a GWS instruction or ds_ordered_count", IS(GWS)},
     {"the next instruction is not a wait for lgkmcnt(0)", ANYTHING | IS(NOP) | IS(WAIT)},
     EVERYWHERE(1), LLVM, "ds_gws_sema_v gds\ns_mov_b32 s0, 0", 
     .repair = "s_waitcnt lgkmcnt(0)", WHILE_IN(STAGE(RUN)), .when = leaves_lgkmcnt},
    {"gws-drain", {"a GDS instruction is in flight", IS(GDS), .but = IS(GWS)}, {"a GWS instruction or ds_ordered_count", IS(GWS)},
     {Q(1), Q(1), Q(1), Q(1), Q(1)}, LLVM, TO_GDS "ds_gws_sema_v gds",
     "LLVM's source asks for it, but llc was seen to wait only afterwards.", WHILE_IN(QUEUE(GDS))},
    {"gs-done", {"a VMEM instruction is in flight", IS(VMEM)}, {"s_sendmsg says GS_DONE", IS(SENDMSG)},
     WITH_EXPORT, LLVM, "buffer_store_dword v1, off, s[4:7], 0\ns_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)",
     WHILE_IN(VMEM_QUEUES), .when = ends_geometry},

    {"smem-vccz", {"a scalar load may corrupt VCCZ as it completes", IS(LOAD), .also = IS(SMEM)}, VCC_BRANCH,
     {1, 1}, LLVM | ACO, "s_load_dword s0, s[4:5], 0\ns_cbranch_vccz 0",
     "Only a write of all of VCC, after the load has been waited for, makes VCCZ right again.",
     .repair = "s_waitcnt lgkmcnt(0)\ns_mov_b64 vcc, vcc", WHILE_IN(QUEUE(SMEM) | QUEUE(VCCZ))},
    {"partial-vcc", {"a write of half of VCC leaves VCCZ as it was", IS(HALF_VCC_WRITE)}, VCC_BRANCH,
     EVERYWHERE(Q(1)), LLVM, "s_mov_b32 vcc_lo, 0\ns_cbranch_vccz 0",
     "The manuals say that every write of VCC refreshes VCCZ.", .repair = "s_mov_b64 vcc, vcc", WHILE_IN(QUEUE(VCCZ))},
};
// clang-format on

const RuleTable counter_rules = {
    rows, G_N_ELEMENTS(rows), "Counters",
    "These findings are of kind `waitcnt`. [Checking](checking.md#counters) says what a wait proves."};
