/* A line of MIR, as each release writes it, against the same instruction in assembly. */
#include <string.h>

#include "isa/encoding/print.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

#define V0_1 "$vgpr0_vgpr1"
#define V2_3 "$vgpr2_vgpr3"
#define V4_7 "$vgpr4_vgpr5_vgpr6_vgpr7"
#define A0_3 "$agpr0_agpr1_agpr2_agpr3"
#define S0_1 "$sgpr0_sgpr1"
#define S4_7 "$sgpr4_sgpr5_sgpr6_sgpr7"
#define S8_15 "$sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15"

typedef struct Case {
    const char *mcpu, *mir, *assembly;
} Case;

static const Case machine_cases[] = {
    /* Flags, comments and memory operands mean nothing. */
    {"gfx906",
     "renamable $vgpr0 = nofpexcept nnan V_ADD_F32_e32 killed $sgpr1, undef $vgpr2, implicit $mode ; a, b = c",
     "v_add_f32 v0, s1, v2"},
    {"gfx906", "dead $sgpr0 = frame-setup S_ADD_U32 $sgpr0, -17, implicit-def dead $scc, debug-location !12",
     "s_add_u32 s0, s0, -17"},
    {"gfx906", "$vgpr0 = V_MAC_F32_e32 1065353216, $vgpr1, $vgpr0(tied-def 0), implicit $exec",
     "v_mac_f32 v0, 1.0, v1"},
    {"gfx906", "implicit $exec, implicit $vcc = V_CMPX_EQ_I32_e32 $vgpr0, $vgpr1", "v_cmpx_eq_i32 vcc, v0, v1"},
    {"gfx906", "$exec = S_MOV_B64_term $vcc", "s_mov_b64 exec, vcc"},
    {"gfx900", "$sgpr6 = S_MOV_B32_sideeffects $src_pops_exiting_wave_id", "s_mov_b32 s6, src_pops_exiting_wave_id"},
    {"gfx906", "$sgpr0 = S_GETREG_B32_const 2177", "s_getreg_b32 s0, hwreg(1, 2, 2)"},
    {"gfx90a", "DS_GWS_INIT " V2_3 ", 0, implicit $m0", "ds_gws_init v2 gds"},
    {"gfx950", "DS_GWS_SEMA_BR " V0_1 ", 1, implicit $m0", "ds_gws_sema_br v0 offset:1 gds"},
    {"gfx906", "S_WAITCNT_soft 3952", "s_waitcnt vmcnt(0)"},
    {"gfx906", "S_SETREG_B32_mode $sgpr0, 2177, implicit-def $mode", "s_setreg_b32 hwreg(1, 2, 2), s0"},

    /* Cache bits: an operand each up to LLVM 12, and then one for all. */
    {"gfx906", "GLOBAL_STORE_DWORDX4 " V0_1 ", " V4_7 ", 8, 0, 1, 0",
     "global_store_dwordx4 v[0:1], v[4:7], off offset:8 slc"},
    {"gfx906", "GLOBAL_STORE_DWORDX4 " V0_1 ", " V4_7 ", 8, 2 :: (store (s128) into %ir.p, addrspace 1)",
     "global_store_dwordx4 v[0:1], v[4:7], off offset:8 slc"},
    {"gfx906", "$vgpr2 = GLOBAL_LOAD_DWORD_SADDR " V0_1 ", " S0_1 ", 0, 1, 0, 0",
     "global_load_dword v2, v0, s[0:1] glc"},
    {"gfx906", "$vgpr2 = GLOBAL_LOAD_DWORD_SADDR " S0_1 ", $vgpr0, 0, 1", "global_load_dword v2, v0, s[0:1] glc"},
    {"gfx803", "$vgpr1 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, " S4_7 ", $sgpr2, 4, 1, 0, 0, 0, 0",
     "buffer_load_dword v1, v0, s[4:7], s2 offen offset:4 glc"},
    {"gfx803", "$vgpr1 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, " S4_7 ", $sgpr2, 4, 1, 0, 0",
     "buffer_load_dword v1, v0, s[4:7], s2 offen offset:4 glc"},
    {"gfx803", "$vgpr1 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, " S4_7 ", $sgpr2, 4, 1, 0",
     "buffer_load_dword v1, v0, s[4:7], s2 offen offset:4 glc"},
    {"gfx803", "$sgpr2 = S_LOAD_DWORD_IMM " S0_1 ", 16, 1, 0", "s_load_dword s2, s[0:1], 16 glc"},
    {"gfx600", "$sgpr2 = S_LOAD_DWORD_IMM " S0_1 ", 4, 0", "s_load_dword s2, s[0:1], 4"},
    {"gfx906", "$sgpr2 = S_LOAD_DWORD_SGPR_IMM " S0_1 ", $sgpr3, 8, 0", "s_load_dword s2, s[0:1], s3 offset:8"},

    {"gfx600", V2_3 " = BUFFER_ATOMIC_CMPSWAP_OFFSET_RTN " V2_3 ", " S4_7 ", 0, 0, 1",
     "buffer_atomic_cmpswap v[2:3], off, s[4:7], 0 glc"},
    {"gfx906", "$vgpr4 = FLAT_ATOMIC_ADD_RTN " V0_1 ", $vgpr2, 0, 1", "flat_atomic_add v4, v[0:1], v2 glc"},
    {"gfx906", "BUFFER_LOAD_DWORD_LDS_OFFSET " S4_7 ", 0, 0, 0, 0", "buffer_load_dword off, s[4:7], 0 lds"},
    {"gfx942", "SCRATCH_STORE_DWORD_SVS $vgpr1, $vgpr0, $sgpr2, 4, 0", "scratch_store_dword v0, v1, s2 offset:4"},
    {"gfx906", V2_3 " = DS_READ2_B32_gfx9 $vgpr0, 1, 2, 0", "ds_read2_b32 v[2:3], v0 offset0:1 offset1:2"},
    {"gfx906", V4_7 " = IMAGE_SAMPLE_V4_V1 $vgpr0, " S8_15 ", " S4_7 ", 15, 0, 0, 0, 0, 0, 0, 0",
     "image_sample v[4:7], v0, s[8:15], s[4:7] dmask:15"},
    {"gfx906", "EXP_DONE 0, $vgpr0, $vgpr1, undef $vgpr0, undef $vgpr0, -1, -1, 15",
     "exp mrt0 v0, v0, v1, v1 done compr vm"},

    /* Names that changed their meaning or their suffix. */
    {"gfx906", "$vgpr0 = V_ADD_I32_e32 $vgpr1, $vgpr2, implicit-def $vcc", "v_add_co_u32 v0, vcc, v1, v2"},
    {"gfx906", "$vgpr0, " S0_1 " = V_ADD_I32_e64 $vgpr1, $vgpr2, 0", "v_add_co_u32 v0, s[0:1], v1, v2"},
    {"gfx906", "$vgpr0 = V_ADD_I32_e64 $vgpr1, $vgpr2, 1", "v_add_i32 v0, v1, v2 clamp"},
    {"gfx906", "$vgpr0 = V_FMA_F32 1, $vgpr1, 2, $vgpr2, 0, $vgpr3, 0, 1", "v_fma_f32 v0, -v1, |v2|, v3 mul:2"},
    {"gfx906", "$vgpr0 = V_FMA_F16_e64 0, $vgpr1, 0, $vgpr2, 0, $vgpr3, 0, 0", "v_fma_legacy_f16 v0, v1, v2, v3"},
    {"gfx906", "$vgpr0 = V_FMA_F16_gfx9_e64 4, $vgpr1, 0, $vgpr2, 0, $vgpr3, 0, 0, 0",
     "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,0]"},
    {"gfx908", A0_3 " = V_MFMA_F32_4X4X1F32 $vgpr0, $vgpr1, " A0_3 ", 1, 2, 3",
     "v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3] cbsz:1 abid:2 blgp:3"},
    {"gfx942", V4_7 " = V_MFMA_F32_4X4X4F16_vgprcd_e64 " V0_1 ", " V2_3 ", 0, 0, 0, 0",
     "v_mfma_f32_4x4x4_16b_f16 v[4:7], v[0:1], v[2:3], 0"},

    {"gfx906", "$vgpr0 = V_ADD_U16_sdwa 16, $vgpr1, 0, $vgpr2, 0, 5, 2, 4, 0, implicit $vgpr0(tied-def 0)",
     "v_add_u16_sdwa v0, sext(v1), v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_0 src1_sel:BYTE_0"},
    {"gfx906", "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 273, 15, 3, 0",
     "v_mov_b32 v0, v1 row_shr:1 row_mask:15 bank_mask:3"},
    {"gfx906", "$vgpr0 = V_PK_ADD_F16 9, $vgpr1, 4, $vgpr2, 0, 0, 0, 0, 0",
     "v_pk_add_f16 v0, v1, v2 op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[1,0]"},
    {"gfx906", "V_CMPX_EQ_U32_e32 0, $vgpr1, implicit-def $vcc, implicit-def $exec", "v_cmpx_eq_u32 vcc, 0, v1"},
    {"gfx906", "$vgpr0 = V_INTERP_P1_F32 $vgpr1, 2, 1, implicit $m0", "v_interp_p1_f32 v0, v1, attr2.y"},
    {"gfx908", "$vgpr0 = V_PK_FMAC_F16_e32 $vgpr1, $vgpr2", "v_pk_fmac_f16 v0, v1, v2"},
    {"gfx950", V0_1 " = V_CVT_SCALEF32_PK_F32_FP4_e64 4, $vgpr2, 0, $vgpr3, 1",
     "v_cvt_scalef32_pk_f32_fp4 v[0:1], v2, v3 op_sel:[1,0,0]"},
};

static const Case pseudo_cases[] = {
    {"gfx906", V2_3 " = COPY " S0_1, "v_mov_b32 v3, s1\nv_mov_b32 v2, s0"},
    {"gfx906", "$vgpr1_vgpr2 = COPY " V2_3, "v_mov_b32 v1, v2\nv_mov_b32 v2, v3"},
    {"gfx908", "$agpr0 = COPY $vgpr1", "v_accvgpr_write_b32 a0, v1"},
    {"gfx906", "$vgpr0_hi16 = COPY $vgpr1_lo16",
     "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_0"},
    {"gfx906", V0_1 " = V_MOV_B64_PSEUDO 4294967298", "v_mov_b32 v0, 2\nv_mov_b32 v1, 1"},
    {"gfx906", "$vgpr3 = SI_SPILL_S32_TO_VGPR $sgpr0, 5, $vgpr3", "v_writelane_b32 v3, s0, 5"},
    {"gfx906", "$sgpr30_sgpr31 = SI_CALL " S0_1 ", @f, csr_amdgpu", "s_swappc_b64 s[30:31], s[0:1]"},
    {"gfx906", "SI_RETURN implicit $vgpr0", "s_setpc_b64 s[30:31]"},
    {"gfx906", "SI_END_CF " S0_1, "s_or_b64 exec, exec, s[0:1]"},
    {"gfx906", "SI_KILL_F32_COND_IMM_TERMINATOR $vgpr0, 0, 3", "v_cmpx_ge_f32_e64 vcc, v0, 0"},
    {"gfx906", "$vgpr0 = COPY $vgpr0", ""},
    {"gfx803", V4_7 " = V_INDIRECT_REG_WRITE_MOVREL_B32_V4 " V4_7 ", 5, 21", "v_movreld_b32 v6, 5"},
    {"gfx803", S4_7 " = S_INDIRECT_REG_WRITE_MOVREL_B32_V4 " S4_7 ", $sgpr0, 3", "s_movreld_b32 s4, s0"},
    {"gfx803", S4_7 " = S_INDIRECT_REG_WRITE_MOVREL_B64_V2 " S4_7 ", " S0_1 ", 4", "s_movreld_b64 s[4:5], s[0:1]"},
    {"gfx803", S4_7 " = S_INDIRECT_REG_WRITE_MOVREL_B64_V2 " S4_7 ", " S0_1 ", 24", "s_movreld_b64 s[6:7], s[0:1]"},
    {"gfx908", V4_7 " = V_INDIRECT_REG_WRITE_GPR_IDX_B32_V4 " V4_7 ", $vgpr0, $sgpr2, 11",
     "s_set_gpr_idx_on s2, gpr_idx(DST)\nv_mov_b32 v5, v0\ns_set_gpr_idx_off"},
    {"gfx908", "$vgpr0 = V_INDIRECT_REG_READ_GPR_IDX_B32_V4 " V4_7 ", $sgpr2, 31",
     "s_set_gpr_idx_on s2, gpr_idx(SRC0)\nv_mov_b32 v0, v7\ns_set_gpr_idx_off"},
    {"gfx908", "$vgpr1 = V_SET_INACTIVE_B32 0, $vgpr2, 0, 7, " S0_1, "v_cndmask_b32_e64 v1, 7, v2, s[0:1]"},
    {"gfx908", "$vgpr1 = V_SET_INACTIVE_B32 $vgpr1, 7", "s_not_b64 exec, exec\nv_mov_b32 v1, 7\ns_not_b64 exec, exec"},
    {"gfx908", V0_1 " = V_SET_INACTIVE_B64 " V2_3 ", 7",
     "v_mov_b32 v0, v2\nv_mov_b32 v1, v3\ns_not_b64 exec, exec\nv_mov_b32 v0, 7\nv_mov_b32 v1, 0\ns_not_b64 exec, "
     "exec"},
};

static const char *const weightless[] = {
    "KILL $vgpr0",
    "$vgpr0 = IMPLICIT_DEF",
    "DBG_VALUE $vgpr0, $noreg, !1, !DIExpression()",
    "DBG_LABEL 0",
    "EH_LABEL <mcsymbol here>",
    "CFI_INSTRUCTION offset $sgpr0, 4",
    "BUNDLE implicit $exec {",
    "INLINEASM &\"\", 1 /* sideeffect attdialect */",
    "INLINEASM &\"v_nop\", 1",
    "WAVE_BARRIER",
    "SCHED_BARRIER 0",
    "SI_MASKED_UNREACHABLE",
    "MEMBARRIER",
};

static const struct {
    const char *line, *cause;
} faults[] = {
    {"%0:vgpr_32 = V_MOV_B32_e32 0", "virtual register"},
    {"$vgpr0 = G_ADD $vgpr1, $vgpr2", "does not know G_ADD"},
    {V2_3 " = V_INDIRECT_REG_WRITE_MOVREL_B32_V2 " V2_3 ", 5, 21", "does not know 21 as a subregister"},
    {"$vgpr0 = V_ADD_F32_e32 $vgpr1", "too few operands"},
    {"$vgpr256 = V_MOV_B32_e32 0", "$vgpr256"},
    {"$sgpr0 = V_MOV_B32_e32 0", "does not belong here"},
    {"$vgpr0 = V_ADD_F64_e64 0, " V0_1 ", 0, " V0_1 ", 0, 0", "1 registers where the instruction takes 2"},
    {"$sgpr0 = S_ADD_U32 1000, 2000", "only one literal"},
    {"S_BRANCH %bb.7", "no block %bb.7"},
    {"SI_SPILL_V32_SAVE $vgpr0, %stack.0, $sgpr32, 0", "no stack slot"},
    {"what is this", "expected an instruction"},
};

static const struct {
    const char *kernel, *mcpu;
} compilations[] = {{"histogram", "gfx600"},     {"half_fir", "gfx803"}, {"dpp_reduce", "gfx906"},
                    {"private_array", "gfx90a"}, {"mfma_f32", "gfx942"}, {"lane_ops", "gfx950"}};

static Program *program_with_line(const char *line, const char *mcpu) {
    g_autofree char *text =
        g_strdup_printf("name: f\nbody: |\n  bb.0:\n    %s\n...\nname: g\nbody: |\n  S_ENDPGM 0\n", line);
    return program_from_text(text, mcpu);
}

/* The text of the first function's real instructions, and every register that they touch, implicit ones too. */
static char *described(const Program *program) {
    ck_assert_pstr_eq(program->functions.items[0].unreadable, NULL);
    InstList insts = {0};
    function_read(program, &program->functions.items[0], &insts);
    GString *text = g_string_new(NULL);
    for (const Inst *inst = insts.items; inst < insts.items + insts.count; inst++) {
        if (inst_info(inst)->unit == UNIT_NONE)
            continue;
        inst_print(text, &program->target, inst, "label");
        FOR_EACH_OPERAND (operand, inst)
            g_string_append_printf(text, " %u:%u+%u/%x", operand->role, operand->reg, operand->count, operand->flags);
        g_string_append_c(text, '\n');
    }
    ARRAY_FREE(&insts);
    return g_string_free(text, FALSE);
}

static void compare(const Case *pair) {
    g_autoptr(Program) mir = program_with_line(pair->mir, pair->mcpu);
    g_autoptr(Program) assembly = *pair->assembly ? program_from_text(pair->assembly, pair->mcpu) : NULL;
    g_autofree char *got = described(mir), *wanted = assembly ? described(assembly) : g_strdup("");
    ck_assert_str_eq(got, wanted);
}

static unsigned wait_states_of(const char *line) {
    g_autoptr(Program) program = program_with_line(line, "gfx908");
    const Function *function = program->functions.items;
    ck_assert_pstr_eq(function->unreadable, NULL);
    unsigned states = 0;
    for (size_t i = 0; i < function->insts.count; i++)
        states += inst_wait_states(&program->target, &function->insts.items[i]);
    return states;
}

START_TEST(an_instruction_is_what_the_decoder_makes) {
    compare(&machine_cases[_i]);
}

START_TEST(a_pseudo_is_what_it_stands_for) {
    compare(&pseudo_cases[_i]);
}

static char *described_compilation(int index, const char *stage) {
    g_autofree char *source =
        g_strdup_printf("#include \"%s/%s.cl\"\n", source_path("tests/workloads/kernels"), compilations[index].kernel);
    g_autofree char *command = g_strdup_printf(
        "clang -x cl -target amdgcn-amd-amdhsa -nogpulib -w -O2 -mcpu=%s %s -o - -", compilations[index].mcpu, stage);
    g_autoptr(GBytes) output = llvm_output(command, source);
    Diag diag;
    g_autoptr(Program) program = program_from_bytes("kernel", output, &(ReadOptions){0}, &diag);
    ck_assert_msg(program, "%s", diag.text);
    return described(program);
}

START_TEST(compiled_mir_is_the_code_that_it_becomes) {
    g_autofree char *mir = described_compilation(_i, "-S -mllvm -stop-after=branch-relaxation");
    g_autofree char *code = described_compilation(_i, "-c");
    ck_assert(strstr(code, "s_endpgm"));
    ck_assert_msg(strcmp(mir, code) == 0, "%s differs on %s", compilations[_i].kernel, compilations[_i].mcpu);
}

START_TEST(subregisters_have_the_numbers_that_llc_gives_them) {
    g_autoptr(GString) ir = g_string_new("define amdgpu_ps <32 x float> @f(<32 x float> %v0, i16 inreg %short) {\n"
                                         "%i = zext i16 %short to i32\n");
    for (int k = 0; k < 32; k++)
        g_string_append_printf(
            ir, "%%i%d = add i32 %%i, %d\n%%v%d = insertelement <32 x float> %%v%d, float 1.0, i32 %%i%d\n", k, k,
            k + 1, k, k);
    g_string_append(ir, "ret <32 x float> %v32\n}\n");
    char *stages[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *command =
            g_strdup_printf("llc -mtriple=amdgcn -mcpu=gfx803 -stop-%s=postrapseudos -o -", i ? "after" : "before");
        g_autoptr(GBytes) output = llvm_output(command, ir->str);
        Diag diag;
        g_autoptr(Program) program = program_from_bytes("f.mir", output, &(ReadOptions){"gfx803"}, &diag);
        ck_assert_msg(program, "%s", diag.text);
        stages[i] = described(program);
    }
    g_autofree char *before = stages[0], *after = stages[1];
    ck_assert(strstr(after, "v_movreld_b32_e32 v31,"));
    ck_assert_str_eq(before, after);
}

START_TEST(what_emits_nothing_is_no_wait_state) {
    ck_assert_uint_eq(wait_states_of(weightless[_i]), 0);
}

START_TEST(a_pseudo_is_one_wait_state_however_long) {
    ck_assert_uint_eq(wait_states_of(V4_7 " = COPY " S4_7), 1);
    ck_assert_uint_eq(wait_states_of("ATOMIC_FENCE 4, 2"), 1);
}

START_TEST(a_bad_line_costs_only_its_function) {
    g_autoptr(Program) program = program_with_line(faults[_i].line, "gfx906");
    const char *reason = program->functions.items[0].unreadable ?: "";
    ck_assert_msg(strstr(reason, "test.s:4:") && strstr(reason, faults[_i].cause), "%s: %s", faults[_i].line, reason);
    ck_assert_ptr_null(program->functions.items[1].unreadable);
}

TEST_SUITE(mir_instruction) {
    tcase_add_loop_test(tests, an_instruction_is_what_the_decoder_makes, 0, G_N_ELEMENTS(machine_cases));
    tcase_add_loop_test(tests, a_pseudo_is_what_it_stands_for, 0, G_N_ELEMENTS(pseudo_cases));
    tcase_add_loop_test(tests, compiled_mir_is_the_code_that_it_becomes, 0, G_N_ELEMENTS(compilations));
    tcase_add_loop_test(tests, what_emits_nothing_is_no_wait_state, 0, G_N_ELEMENTS(weightless));
    tcase_add_test(tests, subregisters_have_the_numbers_that_llc_gives_them);
    tcase_add_test(tests, a_pseudo_is_one_wait_state_however_long);
    tcase_add_loop_test(tests, a_bad_line_costs_only_its_function, 0, G_N_ELEMENTS(faults));
}
