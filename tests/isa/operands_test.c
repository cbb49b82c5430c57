/* What an instruction reads and writes, which its text does not show. Each case goes through LLVM's assembler. */
#include <string.h>

#include "isa/encoding/print.h"
#include "isa/readers/input.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

/* Operands are role=registers, then r for read, w for written, k for a result that is partly kept, m for a mask. */
static const struct {
    const char *target, *text, *operands;
} cases[] = {
    {"gfx900", "s_addc_u32 s0, s1, 7", "dst=s0:w src0=s1:r src1=0x7:r scc:rw"},
    {"gfx900", "s_mul_i32 s0, s1, -2", "dst=s0:w src0=s1:r src1=0xfffffffe:r"},
    {"gfx900", "s_and_saveexec_b64 s[0:1], vcc", "dst=s[0:1]:w src0=vcc:r exec:rw scc:w"},
    {"gfx900", "s_mov_b64 s[0:1], -1", "dst=s[0:1]:w src0=0xffffffffffffffff:r"},
    {"gfx900", "s_mov_b64 s[0:1], src_shared_base", "dst=s[0:1]:w src0=src_shared_base:r"},
    {"gfx900", "s_addk_i32 s3, 0x10", "dst=s3:rw scc:w"},
    {"gfx900", "s_cmpk_lt_u32 s3, 0x10", "src0=s3:r scc:w"},
    {"gfx900", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3", "src0=0x3:r"},
    {"gfx900", "s_movrels_b32 s0, s1", "dst=s0:w src0=s1:r m0:r"},
    {"gfx900", "s_cbranch_vccz 0", "vcc:r"},
    {"gfx900", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", "m0:r"},
    {"gfx900", "s_load_dwordx2 s[0:1], s[2:3], s4 offset:0x8", "dst=s[0:1]:w base=s[2:3]:r offset=s4:r"},
    {"gfx900", "s_atomic_cmpswap s[0:1], s[2:3], 0x0 glc", "dst=s0:w data=s[0:1]:r base=s[2:3]:r"},
    {"gfx900", "v_addc_co_u32_e32 v0, vcc, v1, v2, vcc", "dst=v0:w sdst=vcc:w src0=v1:r src1=v2:r src2=vcc:rm exec:r"},
    {"gfx900", "v_cmpx_lt_f64_e32 vcc, 0x40590000, v[0:1]",
     "dst=vcc:w src0=0x4059000000000000:r src1=v[0:1]:r exec:rw"},
    {"gfx900", "v_add_f16_e32 v0, 1.0, v1", "dst=v0:w src0=0x3c00:r src1=v1:r exec:r"},
    {"gfx900", "v_mac_f32_e32 v0, v1, v2", "dst=v0:w src0=v1:r src1=v2:r src2=v0:r exec:r"},
    {"gfx900", "v_madmk_f32 v0, v1, 0x41200000, v2", "dst=v0:w src0=v1:r src1=0x41200000:r src2=v2:r exec:r"},
    {"gfx900", "v_div_fmas_f32 v0, v1, v2, v3", "dst=v0:w src0=v1:r src1=v2:r src2=v3:r exec:r vcc:r"},
    {"gfx900", "v_readlane_b32 s0, v1, m0", "dst=s0:w src0=v1:r src1=m0:r"},
    {"gfx900", "v_writelane_b32 v0, s1, 2", "dst=v0:rwk src0=s1:r src1=0x2:r"},
    {"gfx900", "v_swap_b32 v0, v1", "dst=v0:rw src0=v1:rw exec:r"},
    {"gfx900", "v_mov_b32_e32 v0, src_lds_direct", "dst=v0:w src0=src_lds_direct:r exec:r m0:r"},
    {"gfx900", "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf", "dst=v0:rwk src0=v1:r exec:r"},
    {"gfx900", "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1", "dst=v0:w src0=v1:r exec:r"},
    {"gfx900", "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:DWORD",
     "dst=v0:rwk src0=v1:r exec:r"},
    {"gfx900", "v_interp_p2_f32_e32 v0, v1, attr2.y", "dst=v0:rw src0=v1:r exec:r m0:r"},
    {"gfx900", "ds_read_u16_d16_hi v0, v1", "dst=v0:rwk address=v1:r exec:r"},
    {"gfx900", "ds_write_addtid_b32 v1", "data=v1:r exec:r m0:r"},
    {"gfx900", "ds_gws_barrier v1 gds", "data=v1:r exec:r m0:r"},
    {"gfx900", "buffer_load_dword v1, s[0:3], 0 offen lds", "address=v1:r base=s[0:3]:r offset=0x0:r exec:r m0:r"},
    {"gfx900", "buffer_atomic_cmpswap_x2 v[0:3], off, s[0:3], s4 glc",
     "dst=v[0:1]:w data=v[0:3]:r base=s[0:3]:r offset=s4:r exec:r"},
    {"gfx900", "flat_atomic_add v[0:1], v2", "address=v[0:1]:r data=v2:r exec:r flat_scratch:r"},
    {"gfx900", "global_load_dwordx3 v[0:2], v3, s[0:1] offset:-8", "dst=v[0:2]:w address=v3:r base=s[0:1]:r exec:r"},
    {"gfx900", "exp mrt0 v1, v1, off, off done compr vm", "src0=v1:r src1=v1:r exec:r"},
    {"gfx906", "v_fma_mix_f32 v0, 1.0, 1.0, v1 op_sel_hi:[0,1,0]",
     "dst=v0:w src0=0x3f800000:r src1=0x3c00:r src2=v1:r exec:r"},
    {"gfx803", "ds_read_b32 v0, v1", "dst=v0:w address=v1:r exec:r m0:r"},
    {"gfx803", "ds_bpermute_b32 v0, v1, v2", "dst=v0:w address=v1:r data=v2:r exec:r"},
    {"gfx90a", "ds_write_b64 v0, a[2:3]", "address=v0:r data=a[2:3]:r exec:r"},
    {"gfx942", "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6",
     "dst=a[0:3]:w src0=v[0:1]:r src1=v[2:5]:r src2=a[0:3]:r src3=v6:r exec:r"},
    {"gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:7], v[8:13], 0, v20, v21 op_sel_hi:[0,0,0] cbsz:4 blgp:2",
     "dst=v[0:3]:w src0=v[4:7]:r src1=v[8:13]:r src2=0x0:r src3=v20:r src4=v21:r exec:r"},
    /* LLVM cannot disassemble these targets, so the fields that they alone have are named here. */
    {"gfx600", "v_add_f32_e64 v0, -|v1|, s2 clamp mul:2", "dst=v0:w src0=v1:r src1=s2:r exec:r"},
    {"gfx600", "v_add_i32_e64 v0, s[2:3], v1, v2", "dst=v0:w sdst=s[2:3]:w src0=v1:r src1=v2:r exec:r"},
    {"gfx600", "v_readlane_b32 s0, v1, s2", "dst=s0:w src0=v1:r src1=s2:r"},
    {"gfx600", "ds_write2_b32 v0, v1, v2 offset0:1 offset1:255 gds", "address=v0:r data=v1:r data1=v2:r exec:r m0:r"},
    {"gfx600", "buffer_load_dword v[0:1], v[2:3], s[0:3], 0 addr64 offset:4 glc slc tfe",
     "dst=v[0:1]:w address=v[2:3]:r base=s[0:3]:r offset=0x0:r exec:r"},
    {"gfx600", "s_load_dword s0, s[2:3], s103", "dst=s0:w base=s[2:3]:r offset=s103:r"},
    {"gfx700", "s_buffer_load_dword s0, s[4:7], 0x12345", "dst=s0:w base=s[4:7]:r"},
    {"gfx700", "s_mov_b64 flat_scratch, ttmp[2:3]", "dst=flat_scratch:w src0=ttmp[2:3]:r"},
    {"gfx700", "flat_load_dword v0, v[2:3] glc slc", "dst=v0:w address=v[2:3]:r exec:r flat_scratch:r"},
};

static Inst assembled(const char *mcpu, const char *text, Target *target) {
    Diag diag;
    g_autofree char *source = g_strconcat(text, "\ns_endpgm\n", NULL);
    g_autoptr(Program) program = program_from_file(scratch_file("case.s", source), &(ReadOptions){.mcpu = mcpu}, &diag);
    ck_assert_msg(program, "%s", diag.text);
    InstList list = {0};
    function_read(program, &program->functions.items[0], &list);
    ck_assert_uint_eq(list.count, 2);
    const Inst inst = list.items[0];
    ARRAY_FREE(&list);
    *target = program->target;
    return inst;
}

static void describe(GString *out, const Inst *inst, const Operand *operand) {
    static const char *const roles[] = {"dst=",     "sdst=", "src0=",  "src1=", "src2=",    "src3=",   "src4=",
                                        "address=", "data=", "data1=", "base=", "sampler=", "offset=", ""};
    g_string_append_printf(out, "%s%s", out->len ? " " : "", roles[operand->role]);
    if (operand->count)
        registers_print(out, operand->reg, operand->count);
    else
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", constant_bits(inst, operand));
    g_string_append_printf(out, ":%s%s%s%s", operand->flags & OPERAND_READ ? "r" : "",
                           operand->flags & OPERAND_WRITE ? "w" : "", operand->flags & OPERAND_MERGE ? "k" : "",
                           operand->flags & OPERAND_MASK ? "m" : "");
}

START_TEST(operands_are_all_that_is_read_and_written) {
    Target target;
    const Inst inst = assembled(cases[_i].target, cases[_i].text, &target);
    g_autoptr(GString) text = g_string_new(NULL);
    inst_print(text, &target, &inst, NULL);
    ck_assert_str_eq(text->str, cases[_i].text);
    g_string_truncate(text, 0);
    FOR_EACH_OPERAND (operand, &inst)
        describe(text, &inst, operand);
    ck_assert_str_eq(text->str, cases[_i].operands);
}
END_TEST

static const struct {
    const char *target, *text;
    MatrixClass class;
    unsigned passes;
} products[] = {
    {"gfx908", "v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15]", MATRIX_XDL, 16},
    {"gfx90a", "v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], 0", MATRIX_XDL, 8},
    {"gfx942", "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0", MATRIX_XDL, 4},
    {"gfx942", "v_mfma_f32_16x16x4_4b_f16 a[0:15], v[0:1], v[2:3], 0", MATRIX_XDL, 8},
    {"gfx942", "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, 0", MATRIX_SGEMM, 2},
    {"gfx942", "v_mfma_f32_32x32x4_xf32 a[0:15], v[0:1], v[2:3], 0", MATRIX_XDL, 8},
    {"gfx942", "v_mfma_f64_16x16x4_f64 a[0:7], v[0:1], v[2:3], 0", MATRIX_DGEMM, 8},
    {"gfx950", "v_mfma_f64_16x16x4_f64 a[0:7], v[0:1], v[2:3], 0", MATRIX_DGEMM, 16},
    {"gfx950", "v_mfma_f64_4x4x4_4b_f64 a[0:1], v[0:1], v[2:3], 0", MATRIX_DGEMM, 4},
    {"gfx950", "v_mfma_f32_32x32x64_f8f6f4 a[0:15], v[0:7], v[8:11], 0 blgp:4", MATRIX_XDL, 16},
    {"gfx950", "v_mfma_f32_32x32x64_f8f6f4 a[0:15], v[0:5], v[8:11], 0 cbsz:2 blgp:4", MATRIX_XDL, 8},
    {"gfx950", "v_smfmac_i32_16x16x128_i8 a[0:3], v[0:3], v[4:11], v12", MATRIX_XDL, 4},
};

START_TEST(passes_depend_on_the_target_and_the_types) {
    Target target;
    const Inst inst = assembled(products[_i].target, products[_i].text, &target);
    const MatrixShape shape = matrix_shape(&target, &inst);
    ck_assert_uint_eq(shape.class, products[_i].class);
    ck_assert_uint_eq(shape.passes, products[_i].passes);
}
END_TEST

START_TEST(a_nop_wraps_at_its_field_width) {
    Target target;
    Inst inst = assembled("gfx803", "s_nop 9", &target);
    ck_assert_uint_eq(inst_wait_states(&target, &inst), 2);
    inst = assembled("gfx900", "s_nop 9", &target);
    ck_assert_uint_eq(inst_wait_states(&target, &inst), 10);
}
END_TEST

TEST_SUITE(operands) {
    tcase_add_loop_test(tests, operands_are_all_that_is_read_and_written, 0, G_N_ELEMENTS(cases));
    tcase_add_loop_test(tests, passes_depend_on_the_target_and_the_types, 0, G_N_ELEMENTS(products));
    tcase_add_test(tests, a_nop_wraps_at_its_field_width);
}
