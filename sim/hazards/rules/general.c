/* Wait states between scalar, vector and memory instructions. */
#include "sim/hazards/rules/tables.h"

// clang-format off
#define SETREG           {"s_setreg writes a hardware register", IS(SETREG)}
#define SALU_WRITES_M0   {"an SALU writes M0", IS(M0_WRITE), .also = IS(SALU)}
#define VALU_WRITES_SGPR {"a VALU writes an SGPR or VCC", IS(SGPR_WRITE), WRITES | IN_SGPR, .also = IS(VALU)}
#define WIDE_STORE       {"a store or atomic has more than 64 bits of data", IS(WIDE_STORE), AS(DATA)}
#define VALU_OVERWRITES  {"a VALU overwrites the data", IS(VALU), WRITES}
#define VALU_USES        {"a VALU reads or writes that VGPR", IS(VALU), ALL_USES}
#define TRANS_WRITES     {"a transcendental writes a VGPR", IS(TRANS), WRITES | IN_VECTOR}

#define SETS_M0   "s_mov_b32 m0, s1\n"
#define SETS_VCC  "v_cmp_eq_u32 vcc, v8, v9\n"
#define SETS_S4   "v_readfirstlane_b32 s4, v8\n"
#define SETS_V1   "v_mov_b32 v1, 0\n"
#define SETS_MODE "s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0\n"
#define STORES_X4 "buffer_store_dwordx4 v[0:3], off, s[0:3], 0\n"

static const Rule rows[] = {
    {"setreg-getreg", SETREG, {"s_getreg reads the same one", IS(GETREG)},
     EVERYWHERE(2), MANUAL | LLVM | ACO, SETS_MODE "s_getreg_b32 s1, hwreg(HW_REG_MODE)",
     .when = same_hardware_register},
    {"setreg-setreg", SETREG, {"s_setreg writes the same one", IS(SETREG)},
     {1, 1, 2, 2, 2, 2, 2, 2}, MANUAL | LLVM | ACO, SETS_MODE "s_setreg_b32 hwreg(HW_REG_MODE, 4, 4), s1",
     "ACO pads 2 on gfx6 and gfx7 too.", .when = same_hardware_register},
    {"setreg-rfe", {"s_setreg writes TRAPSTS", IS(SETREG)}, {"s_rfe_b64 or s_rfe_restore_b64", IS(RFE)},
     FROM_GFX8(1), MANUAL | LLVM, "s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0\ns_rfe_b64 s[2:3]",
     "LLVM 22 does not pad s_rfe_restore_b64.", .when = sets_trap_status},
    {"setvskip-getreg", {"s_setvskip", IS(SETVSKIP)}, {"s_getreg reads MODE", IS(GETREG)},
     FROM_GFX8(2), MANUAL, "s_setvskip s0, 0\ns_getreg_b32 s1, hwreg(HW_REG_MODE)",
     "LLVM 22 does not pad it.", .when = gets_mode},
    {"vskip-vector", {"s_setreg writes the VSKIP bit of MODE", IS(SETREG)}, {"any vector instruction", ANY_VECTOR},
     {Q(2), Q(2), 2, 2, 2, 2, 2, 2}, MANUAL | ACO, "s_setreg_b32 hwreg(HW_REG_MODE, 28, 1), s0\nv_mov_b32 v0, 0",
     "LLVM 22 does not pad it. Only ACO has it on gfx6 and gfx7.", .when = sets_vskip},
    {"valu-vccz-execz", {"a VALU writes VCC or EXEC", IS(VCC_WRITE) | IS(HALF_VCC_WRITE) | IS(EXEC_WRITE), .also = IS(VALU)},
     {"a VALU has src_vccz or src_execz as an operand", IS(SPECIAL_SOURCE), .also = IS(VALU)},
     FROM_GFX8(5), MANUAL, SETS_VCC "v_mov_b32 v2, src_vccz",
     "Branches on VCCZ and EXECZ need none. LLVM 22 does not pad it.", .when = reads_zero_flag_of_result},
    {"valu-lane-select", VALU_WRITES_SGPR, {"v_readlane or v_writelane selects a lane with it", IS(LANE_SELECT), AS(SRC1)},
     EVERYWHERE(4), MANUAL | LLVM | ACO | ROCROLLER, SETS_S4 "v_readlane_b32 s0, v1, s4"},
    {"valu-lane-select", VALU_WRITES_EXEC, {"v_readlane or v_writelane selects a lane with exec_lo or exec_hi", IS(LANE_SELECT)},
     {Q(4), Q(4), Q(4), Q(4), Q(4), Q(4)}, LLVM, SETS_EXEC "v_readlane_b32 s0, v1, exec_lo",
     "LLVM treats EXEC as an SGPR. From gfx942 on, see cmpx-lane.", .when = selects_lane_by_exec},
    {"valu-div-fmas", {"a VALU writes VCC", IS(VCC_WRITE) | IS(HALF_VCC_WRITE), WRITES | IN_SGPR, .also = IS(VALU)},
     {"v_div_fmas reads it", IS(DIV_FMAS), AS(IMPLICIT)},
     EVERYWHERE(4), MANUAL | LLVM | ACO | ROCROLLER, SETS_VCC "v_div_fmas_f32 v0, v1, v2, v3"},
    {"vcc-alias-valu", {"a VALU writes VCC, by name or by the SGPR number behind it", IS(SGPR_WRITE), .also = IS(VALU)},
     {"a VALU reads it as data under the other name", IS(VCC_ALIAS), .also = IS(VALU)},
     FROM_GFX8(1), MANUAL | ROCROLLER, SETS_VCC "v_mov_b32 v0, s14",
     "VCC lives in the two highest SGPRs that the wave is given, in blocks of 16, so this needs a kernel descriptor. "
     "The example is for a kernel with 16 SGPRs. A carry-in needs none.", .when = reads_vcc_by_other_name},
    {"vcc-alias-valu", {"a VALU writes VCC by its SGPR number", IS(VCC_ALIAS), .also = IS(VALU)},
     {"a VALU reads vcc as data", IS(VALU)},
     FROM_GFX8(1), MANUAL | ROCROLLER, "v_readfirstlane_b32 s14, v8\nv_mov_b32 v0, vcc_lo", .when = reads_vcc_by_other_name},
    {"vcc-alias-branch", {"an SALU writes VCC by its SGPR number", IS(VCC_ALIAS), .also = IS(SALU)},
     {"s_cbranch_vccz or s_cbranch_vccnz", IS(VCC_BRANCH)},
     FROM_GFX8(1), MANUAL, "s_mov_b64 s[14:15], 0\ns_cbranch_vccz 0",
     "The example is for a kernel with 16 SGPRs. A write by the name vcc is interlocked.", .when = writes_vcc_by_number},

    {"store-data-valu", WIDE_STORE, VALU_OVERWRITES,
     {0, 1, 1, 1, 1, 1, 2, 2}, MANUAL | LLVM | ACO | ROCROLLER, STORES_X4 "v_mov_b32 v2, 0",
     "Buffer stores whose soffset is an SGPR are exempt, and so are image stores with a 256-bit descriptor.",
     .when = has_constant_offset},
    {"store-data-soffset", {"such a buffer store has an SGPR as its soffset", IS(WIDE_STORE), AS(DATA)}, VALU_OVERWRITES,
     FROM_GFX942(1), LATER_LLVM, "buffer_store_dwordx4 v[0:3], off, s[0:3], s4\nv_mov_b32 v2, 0",
     "The manuals and LLVM 22 ask for none, but wrong data was measured on gfx950 (LLVM pull request 197267).",
     .when = has_register_offset},
    {"store-data-other", WIDE_STORE, {"a load overwrites the data", IS(LOAD), WRITES},
     FROM_GFX8(Q(1)), MANUAL | ROCROLLER, STORES_X4 "ds_read_b32 v2, v4",
     "Neither compiler pads it, and a load can hardly return so soon.", .when = has_constant_offset},
    {"valu-sgpr-vmem", VALU_WRITES_SGPR,
     {"a VMEM instruction reads it as descriptor, sampler, soffset or saddr", IS(VMEM), AS(BASE) | AS(SAMPLER) | AS(OFFSET)},
     {Q(5), Q(5), 5, 5, 5, 5, 5, 5}, MANUAL | LLVM | ACO | ROCROLLER, SETS_S4 "buffer_load_dword v1, off, s[8:11], s4",
     "Only ACO has it on gfx6 and gfx7."},
    {"valu-sgpr-vmem", VALU_WRITES_SGPR, {"a VMEM instruction reads it without naming it, as FLAT_SCRATCH or M0", IS(VMEM), AS(IMPLICIT)},
     FROM_GFX8(Q(5)), LLVM, "v_readfirstlane_b32 flat_scratch_lo, v8\nflat_load_dword v1, v[2:3]",
     "The manuals speak only of operands."},
    {"valu-exec-vmem", VALU_WRITES_EXEC, {"any VMEM instruction", IS(VMEM)},
     FROM_GFX8(Q(5)), LLVM, SETS_EXEC "buffer_load_dword v1, off, s[8:11], 0",
     "LLVM treats EXEC as an SGPR that the instruction reads. The manuals do not."},
    {"valu-sgpr-smrd", VALU_WRITES_SGPR, {"a scalar load reads it", IS(SMEM), READS},
     {4}, LLVM | ACO, SETS_S4 "s_load_dword s0, s[4:5], 0"},
    {"salu-sgpr-sbuffer", {"an SALU writes an SGPR", IS(SGPR_WRITE), WRITES | IN_SGPR, .also = IS(SALU)},
     {"s_buffer_load reads it", IS(SMEM), READS},
     {4}, LLVM | ACO, "s_mov_b32 s4, 0\ns_buffer_load_dword s0, s[4:7], 0",
     "Found by experiment. The number is LLVM's guess, which ACO copies.", .when = reads_descriptor},

    {"m0-sendmsg", SALU_WRITES_M0, {"s_sendmsg or s_sendmsghalt", IS(SENDMSG)},
     {Q(1), Q(1), 1, 1, 1, 1, 1, 1}, MANUAL | LLVM | ACO, SETS_M0 "s_sendmsg sendmsg(MSG_INTERRUPT)",
     "Only ACO has it on gfx6 and gfx7."},
    {"m0-gds", SALU_WRITES_M0, {"a GDS or GWS instruction", IS(GDS)},
     {Q(1), Q(1), 1, 1, 1, 1, 1, Q(1)}, MANUAL | LLVM | ACO, SETS_M0 "ds_gws_sema_v gds",
     "Only ACO has it on gfx6 and gfx7, and the CDNA4 manual drops it."},
    {"m0-ttracedata", SALU_WRITES_M0, {"s_ttracedata", IS(TTRACEDATA)},
     {Q(1), Q(1), 1, 1, 1, Q(1), Q(1), Q(1)}, MANUAL | LLVM | ACO, SETS_M0 "s_ttracedata",
     "Only ACO has it on gfx6 and gfx7, and the manuals drop it from CDNA2 on."},
    {"m0-movrel", SALU_WRITES_M0, {"s_movrels or s_movreld", IS(SCALAR_MOVREL)},
     FROM_GFX9(1), MANUAL | LLVM | ACO, SETS_M0 "s_movrels_b32 s0, s4"},
    {"m0-interp", SALU_WRITES_M0, {"any v_interp", IS(INTERP)},
     {0, 0, 0, 1, 1}, MANUAL | LLVM | ACO, SETS_M0 "v_interp_p1_f32 v2, v0, attr0.x",
     "LLVM 22 does not pad the f16 forms. ACO does."},
    {"m0-addtid", SALU_WRITES_M0, {"ds_read_addtid_b32 or ds_write_addtid_b32", IS(ADDTID)},
     FROM_GFX9(1), MANUAL | LLVM | ACO, SETS_M0 "ds_read_addtid_b32 v0"},
    {"m0-lds-dma", SALU_WRITES_M0, {"a global or scratch load to LDS, or buffer_store_lds_dword", IS(LDS_TRANSFER)},
     FROM_GFX9(1), MANUAL | LLVM | ACO, SETS_M0 "global_load_lds_dword v0, s[4:5]", .when = is_no_buffer_load},
    {"m0-lds-dma", SALU_WRITES_M0, {"a buffer load to LDS", IS(LDS_TRANSFER)},
     FROM_GFX9(Q(1)), LLVM, SETS_M0 "buffer_load_dword v0, s[4:7], 0 offen lds",
     "Only LLVM includes buffer loads, and shipping kernels do not pad them."},
    {"m0-lds-direct", SALU_WRITES_M0, {"a VALU has src_lds_direct as an operand", IS(SPECIAL_SOURCE)},
     {0, 0, 0, 1, 1}, MANUAL | LLVM, SETS_M0 "v_mov_b32 v0, src_lds_direct", .when = reads_lds_direct},

    {"interp-readlane", {"v_interp writes a VGPR", IS(INTERP), WRITES},
     {"v_readlane or v_readfirstlane reads it", IS(READ_LANE), AS(SRC0)},
     {1}, ACO, "v_interp_p1_f32 v2, v0, attr0.x\nv_readfirstlane_b32 s0, v2",
     "It hangs the GPU, according to ACO. LLVM 22 does not pad it."},
    {"valu-dpp", VALU_WRITES_VGPR, {"a DPP instruction reads it as src0", IS(DPP), AS(SRC0)},
     FROM_GFX8(2), MANUAL | LLVM | ACO, SETS_V1 "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf"},
    {"valu-dpp", VALU_WRITES_VGPR, {"a DPP instruction reads it as another operand", IS(DPP), READS | KEEPS},
     FROM_GFX8(Q(2)), MANUAL | LLVM, SETS_V1 "v_add_f32_dpp v0, v2, v1 row_shr:1 row_mask:0xf bank_mask:0xf",
     "Only src0 crosses lanes. ACO exempts the other operands, and shipping kernels do not pad them."},
    {"exec-dpp", VALU_WRITES_EXEC, {"any DPP instruction", IS(DPP)},
     FROM_GFX8(5), MANUAL | LLVM | ACO, SETS_EXEC "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf"},

    {"valu-sgpr-valu", VALU_WRITES_SGPR, {"a VALU reads it as data", IS(VALU), SOURCES | READS_DATA},
     FROM_GFX942(2), MANUAL | LLVM | ROCROLLER, SETS_S4 "v_add_f32 v0, s4, v1", .when = is_no_lane_select},
    {"valu-sgpr-valu", VALU_WRITES_SGPR, {"v_cndmask reads it as its mask", IS(VALU), READS_MASK},
     FROM_GFX942(Q(2)), LLVM, SETS_VCC "v_cndmask_b32 v0, v1, v2, vcc",
     "Only LLVM counts the mask as data, and shipping kernels do not pad it.", .when = selects_by_mask},
    {"valu-sgpr-carry", VALU_WRITES_SGPR, {"a VALU reads it as carry-in", IS(SGPR_WRITE), READS_MASK, .also = IS(VALU)},
     FROM_GFX942(Q(2)), LLVM, "v_add_co_u32 v0, vcc, v2, v4\nv_addc_co_u32 v1, vcc, v3, v5, vcc",
     "The manuals say that a carry-in needs none."},
    {"cmpx-exec-read", VALU_WRITES_EXEC, {"a VALU has exec_lo or exec_hi as an operand", IS(VALU)},
     FROM_GFX942(2), MANUAL | LLVM | ROCROLLER, SETS_EXEC "v_mov_b32 v0, exec_lo",
     "Ordinary masking by EXEC needs none.", .when = names_exec},
    {"cmpx-lane", VALU_WRITES_EXEC, {"v_readlane, v_readfirstlane or v_writelane", IS(READ_LANE) | IS(LANE_SELECT)},
     FROM_GFX942(4), MANUAL | LLVM | ROCROLLER, SETS_EXEC "v_readfirstlane_b32 s0, v1"},
    {"valu-readlane", VALU_WRITES_VGPR, {"v_readlane or v_readfirstlane reads it", IS(READ_LANE), AS(SRC0)},
     FROM_GFX942(1), MANUAL | LLVM | ROCROLLER, SETS_V1 "v_readfirstlane_b32 s0, v1"},
    {"trans-forward", TRANS_WRITES, {"a VALU that is not transcendental reads it", IS(VALU), READS, .but = IS(TRANS)},
     FROM_GFX942(1), MANUAL | LLVM | ROCROLLER, "v_rcp_f32 v1, v0\nv_mul_f32 v2, v1, v3"},
    {"trans-forward", TRANS_WRITES, {"such a VALU writes part of it and keeps the rest", IS(VALU), KEEPS, .but = IS(TRANS)},
     FROM_GFX942(Q(1)), LLVM, "v_rcp_f32 v1, v0\nv_fma_mixlo_f16 v1, v2, v3, v4",
     "No source says whether keeping part of a register reads it. LLVM pads it, except for SDWA."},
    {"dst-sel-forward", {"a VALU places its result in part of a VGPR, by dst_sel or op_sel", IS(PARTIAL), WRITES | IN_VECTOR},
     VALU_USES, FROM_GFX942(1), MANUAL | LLVM | ROCROLLER, "v_mov_b32_sdwa v1, v0 dst_sel:WORD_1\nv_add_f32 v2, v1, v3",
     "The manuals speak only of consuming the result. LLVM pads writes too.", .when = is_placed_by_modifier},
    {"dst-sel-forward", {"v_fma_mixhi_f16 writes the high half of a VGPR", IS(PARTIAL), WRITES | IN_VECTOR},
     VALU_USES, FROM_GFX942(Q(1)), LLVM, "v_fma_mixhi_f16 v1, v0, v2, v3\nv_add_f32 v2, v1, v3",
     "It moves its result as op_sel does, but the manuals name only op_sel and SDWA. LLVM 22 pads it only where the "
     "first source is f16, as it does any packed operation.", .when = is_placed_by_opcode},
    {"cvt-f8-same-dst", {"a conversion narrows f32 into part of a VGPR", IS(NARROWING), AS(DST)},
     {"another such conversion writes that VGPR", IS(NARROWING), AS(DST)},
     FROM_GFX942(Q(1)), MANUAL, "v_cvt_pk_fp8_f32 v4, v0, v1\nv_cvt_pk_fp8_f32 v4, v2, v3 op_sel:[0,0,1]",
     "LLVM 22 pads it only where the first does not write the lowest part."},
    {"cvt-fp4-sr", {"v_cvt_scalef32_sr_pk_fp4 writes a VGPR", IS(FP4_STOCHASTIC), AS(DST)}, VALU_USES,
     {[GFX950] = 1}, LLVM, "v_cvt_scalef32_sr_pk_fp4_f16 v1, v2, v3, v4\nv_add_f32 v2, v1, v3",
     "Found by experiment (LLVM pull request 118589)."},
    {"cmpx-permlane", VALU_WRITES_EXEC, {"v_permlane16_swap or v_permlane32_swap", IS(PERMLANE)},
     {[GFX950] = 4}, MANUAL | LLVM | ROCROLLER, SETS_EXEC "v_permlane32_swap_b32 v0, v1"},
    {"valu-permlane", VALU_WRITES_VGPR, {"v_permlane16_swap or v_permlane32_swap has it as either operand", IS(PERMLANE), READS},
     {[GFX950] = 2}, MANUAL | LLVM | ROCROLLER, SETS_V1 "v_permlane32_swap_b32 v1, v0"},
    {"icache-inv", {"s_icache_inv", IS(ICACHE_INV)}, {"code that must be fetched afresh", ANY_WORK},
     FROM_GFX9(16), MANUAL, "s_icache_inv\ns_mov_b32 s0, 0",
     "Each s_nop counts as one, whatever its operand, and one jump does instead. It is a warning, since gcnsim cannot "
     "know whether the code has changed.", .stages = STAGE(RUN), .bridge = IS(NOP), .flags = NEEDS_ADDRESSES},
};
// clang-format on

const RuleTable general_rules = {
    rows, G_N_ELEMENTS(rows), "Wait states",
    "The distance is what the same wave executes between the two: `s_nop N` gives N + 1, any other instruction 1.\n"
    "A miss on an SGPR that a VALU wrote is only a warning where an SALU in between reads and rewrites that SGPR: the\n"
    "hardware stalls the SALU until the value is there, and ACO pads nothing after it."};
