#include <string.h>
#include <unistd.h>

#include "isa/readers/llvm_tools.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

static Program *read_as(const char *name, const char *text, ReadOptions options, Diag *diag) {
    return program_from_file(scratch_file(name, text), &options, diag);
}

/* "3 4* 5@a.cl:7 6!": each instruction's line; * if it is not plain there, its source line, ! in inline assembly. */
static void assert_lines(const Program *program, const char *expected) {
    g_autoptr(GString) lines = g_string_new(NULL);
    InstList insts = program_insts(program);
    for (const Inst *inst = insts.items; inst < insts.items + insts.count; inst++) {
        const LineRow *source = program_source_line(program, inst->address);
        g_string_append_printf(lines, " %u%s%s", program_line(program, inst->address),
                               program_line_is_plain(program, inst) ? "" : "*",
                               inst->flags & INST_INLINE_ASSEMBLY ? "!" : "");
        g_autofree char *file = source ? g_path_get_basename(source->file) : NULL;
        if (source)
            g_string_append_printf(lines, "@%s:%u", file, source->line);
    }
    ARRAY_FREE(&insts);
    ck_assert_str_eq(lines->str + 1, expected);
}

static const struct {
    const char *text, *lines;
} line_cases[] = {
    {"s_nop 1\n\n; comment\nloop: v_mov_b32 v0, 0x1234\ns_endpgm", "1 4 5"},
    {"\xef\xbb\xbfs_nop 1\r\n\r\n\ts_endpgm\r\n", "1 3"},
    {"s_nop 1\r\rs_endpgm\r", "1 3"},
    {".macro two\ns_nop 1\ns_nop 2\n.endm\n.macro none\n.endm\nnone\ntwo\ns_endpgm\n", "8* 8* 9"},
    {".macro .one x\ns_nop \\x\n.endm\n.one 3\ns_endpgm\n", "4* 5"},
    {".macro outer\n.macro inner\ns_nop 1\n.endm\n.endm\nouter\ninner\ns_endpgm\n", "7* 8"},
    {".rept 2\n.irp n, 1, 2\ns_nop \\n\n.endr\n.endr\ns_endpgm\n", "1* 1* 1* 1* 6"},
    {".long 0xbf800001\n.long 0x7e0002ff, 0x1234\n.long 0xbf810000\n", "1* 2* 3*"},
    {".if 0\ns_nop 1\n.else\ns_nop 2\n.endif\nn = 3\ns_nop n\n", "4 7"},
    {"/* s_nop 1\n.macro m\n*/ s_nop 2 /* a\nb */\ns_endpgm // /*\ns_endpgm\n", "3 5 6"},
    {"s_nop 1\n;;#ASMSTART\ns_nop 2\n;;#ASMEND\ns_endpgm\n", "1 3! 5"},
    {"s_nop 1\n.p2align 4\ns_endpgm\n", "1 2* 2* 2* 3"},
    {"s_nop 1\n.data\n.long 7\n.text\ns_endpgm\n", "1 5"},
    {"# 40 \"other.S\"\ns_endpgm\n", "2"},
    {".file 1 \"/d\" \"a.py\"\ns_nop 1\n.loc 1 7 3\ns_nop 2\ns_nop 3\n.loc 1 0 3\ns_endpgm\n", "2 4@a.py:7 5@a.py:7 7"},
    /* An edited dump: the debug sections name labels that are gone, and a .loc names no file. */
    {".cfi_startproc\n.loc 2 5 0\ns_endpgm\n.section .debug_info,\"\",@progbits\n.long .Lgone-.Lalso_gone\n", "3"},
};

START_TEST(instructions_keep_their_lines) {
    g_autoptr(Program) program = program_from_text(line_cases[_i].text, "gfx906");
    assert_lines(program, line_cases[_i].lines);
}
END_TEST

static const struct {
    const char *text, *message;
} error_cases[] = {
    {"s_nop 1\n\nv_bogus v0\n", "bad.s:3: error: invalid instruction"},
    {".macro m\ns_nop 1\nv_mov_b32 v999, 0\n.endm\n.macro n\nm\n.endm\nn\n",
     "bad.s:8: error: register index is out of range, in the expansion `v_mov_b32 v999, 0`"},
    {"v_accvgpr_read_b32 v0, a0\n", "(the target is gfx906)"},
    {"s_nop 1\ns_branch nowhere\n", "bad.s:2: error: undefined label 'nowhere'"},
    {"\n.include \"absent.inc\"\n", "bad.s:2: error: Could not find include file 'absent.inc'"},
    {".if WIDTH\n.endif\n", "needs --defsym"},
    {"; only a comment\n", "bad.s: error: the file has no instructions"},
    {" \n", "bad.s: error: the file is empty"},
};

START_TEST(errors_name_the_line_and_the_cause) {
    Diag diag;
    ck_assert_ptr_null(read_as("bad.s", error_cases[_i].text, (ReadOptions){"gfx906"}, &diag));
    ck_assert_msg(strstr(diag.text, error_cases[_i].message), "%s", diag.text);
}
END_TEST

static const struct {
    const char *text, *mcpu, *expected;
} target_cases[] = {
    {"; mcpu: gfx908\ns_endpgm\n", NULL, "gfx908"},
    {"s_endpgm // MCPU: Tahiti\n", NULL, "gfx600"},
    {"; mcpu: gfx908\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx90a:xnack+\"\ns_endpgm\n", NULL, "gfx90a:xnack+"},
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a:xnack+\"\ns_endpgm\n", "gfx90a", "gfx90a:xnack+"},
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a:xnack+\"\ns_endpgm\n", "gfx942", "gfx942"},
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx940\"\ns_endpgm\n", NULL, "gfx940"},
    {"s_endpgm\n.amd_amdgpu_isa \"amdgcn-amd-amdpal--gfx900\"\n", NULL, "gfx900"},
    {".type k,@function\nk: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n"
     ".amdhsa_reserve_xnack_mask 0\n.end_amdhsa_kernel\n",
     "gfx900", "gfx900:xnack-"},
    {"s_endpgm\n", NULL, "give one with --mcpu"},
    {"\n; mcpu: gfx999\ns_endpgm\n", NULL, "target.s:2: error: unknown target"},
    {"; mcpu: gfx1030\ns_endpgm\n", NULL, "code only for gfx1030"},
};

START_TEST(the_target_is_chosen_in_order) {
    Diag diag;
    g_autoptr(Program) program =
        read_as("target.s", target_cases[_i].text, (ReadOptions){target_cases[_i].mcpu}, &diag);
    if (program)
        ck_assert_str_eq(target_name(&program->target), target_cases[_i].expected);
    else
        ck_assert_msg(!g_str_has_prefix(target_cases[_i].expected, "gfx") &&
                          strstr(diag.text, target_cases[_i].expected),
                      "%s", diag.text);
}
END_TEST

static void assert_same_code(const Program *a, const Program *b) {
    ck_assert(g_bytes_equal(a->segments.items[0].bytes, b->segments.items[0].bytes));
}

START_TEST(upper_case_is_the_same_as_lower) {
    g_autoptr(Program) upper =
        program_from_text("OFFSET = 8\nV_MOV_B32 V0, V1\nS_MOV_B32 s0, EXEC_LO\nS_BRANCH S1\n"
                          "GLOBAL_LOAD_DWORD V0, V[2:3], OFF offset:OFFSET GLC\nS1: S_WAITCNT VMCNT(0)\n",
                          "gfx906");
    g_autoptr(Program) lower = program_from_text("v_mov_b32 v0, v1\ns_mov_b32 s0, exec_lo\ns_branch 2\n"
                                                 "global_load_dword v0, v[2:3], off offset:8 glc\ns_waitcnt vmcnt(0)\n",
                                                 "gfx906");
    assert_same_code(upper, lower);
}
END_TEST

START_TEST(includes_and_symbols_come_from_the_options) {
    Diag diag;
    g_mkdir_with_parents(scratch_path("my headers"), 0700);
    scratch_file("my headers/outer.inc",
                 ".ifndef guard\nguard = 1\n.include \"outer.inc\"\n.include \"inner.inc\"\n.endif\n");
    scratch_file("my headers/inner.inc", "\xef\xbb\xbf\r\ns_nop COUNT\r\n");
    const char text[] = "s_nop 1\n.include \"outer.inc\"\ns_endpgm\n";
    ReadOptions options = {"gfx906", .include_folders = (char *[]){(char *)scratch_path("my headers"), NULL}};
    ck_assert_ptr_null(read_as("main.s", text, options, &diag));
    ck_assert_msg(strstr(diag.text, "inner.inc:2: error: ") && strstr(diag.text, "main.s:2)"), "%s", diag.text);

    options.symbols = (char *[]){"COUNT=5", NULL};
    g_autoptr(Program) program = read_as("main.s", text, options, &diag);
    g_autoptr(Program) flat = program_from_text("s_nop 1\ns_nop 5\ns_endpgm\n", "gfx906");
    ck_assert_msg(program, "%s", diag.text);
    assert_lines(program, "1 2*@inner.inc:2 3");
    assert_same_code(program, flat);
}
END_TEST

START_TEST(the_preprocessor_keeps_lines) {
    Diag diag;
    scratch_file("header.h", "#define PAUSE s_nop 3\n\ns_nop 2\n");
    g_autoptr(Program) program = read_as("main.S",
                                         "s_nop 1\n#include \"header.h\"\n#ifdef __gfx906__\nPAUSE\n#endif\n"
                                         "\n\n\n\n\n\n\n\n\n\ns_endpgm\n",
                                         (ReadOptions){"gfx906"}, &diag);
    ck_assert_msg(program, "%s", diag.text);
    assert_lines(program, "1 2*@header.h:3 4 16");
}
END_TEST

START_TEST(a_symbol_that_nothing_defines_is_listed) {
    g_autoptr(Program) program = program_from_text("s_nop 1\nv_mov_b32 v0, missing\n", "gfx906");
    ck_assert_uint_eq(program->unresolved.count, 1);
    ck_assert_uint_eq(program->unresolved.items[0].address, 8);
    ck_assert_str_eq(program->unresolved.items[0].name, "missing");
}
END_TEST

/* A folder whose only tool is the newest of this name. */
static const char *folder_with_only(const char *tool) {
    Diag diag;
    g_autofree char *path = llvm_tool_find(tool, NULL, &diag);
    g_autofree char *link = g_build_filename(scratch_path(tool), tool, NULL);
    g_mkdir_with_parents(scratch_path(tool), 0700);
    ck_assert_int_eq(symlink(path, link), 0);
    return scratch_path(tool);
}

START_TEST(clang_stands_in_for_llvm_mc) {
    Diag diag;
    const ReadOptions options = {"gfx90a:xnack+", folder_with_only("clang"), .symbols = (char *[]){"COUNT=5", NULL}};
    g_autoptr(Program) program = read_as("clang.s", "\ns_nop COUNT\n.long 0xbf810000\n", options, &diag);
    ck_assert_msg(program, "%s", diag.text);
    assert_lines(program, "2 3*");
    ck_assert_ptr_null(read_as("clang.s", "\nv_bogus\n", options, &diag));
    ck_assert_msg(strstr(diag.text, "clang.s:2: error: invalid instruction"), "%s", diag.text);
}
END_TEST

START_TEST(version_2_is_assembled_or_the_llvm_for_it_is_named) {
    Diag diag;
    g_autoptr(Program) program =
        read_as("old.s",
                ".hsa_code_object_version 2,0\n.hsa_code_object_isa 8,0,3,\"AMD\",\"AMDGPU\"\n.text\n.p2align 8\n"
                ".amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\nkernarg_segment_byte_size = "
                "24\n.end_amd_kernel_code_t\ns_endpgm\n",
                (ReadOptions){0}, &diag);
    if (!program) {
        ck_assert_msg(strstr(diag.text, "needs LLVM 17 or older"), "%s", diag.text);
        return;
    }
    assert_lines(program, "10");
    ck_assert_uint_eq(program->functions.items[0].kernel->kernarg_bytes, 24);
}
END_TEST

TEST_SUITE(assembly) {
    tcase_add_loop_test(tests, instructions_keep_their_lines, 0, G_N_ELEMENTS(line_cases));
    tcase_add_loop_test(tests, errors_name_the_line_and_the_cause, 0, G_N_ELEMENTS(error_cases));
    tcase_add_loop_test(tests, the_target_is_chosen_in_order, 0, G_N_ELEMENTS(target_cases));
    tcase_add_test(tests, upper_case_is_the_same_as_lower);
    tcase_add_test(tests, includes_and_symbols_come_from_the_options);
    tcase_add_test(tests, the_preprocessor_keeps_lines);
    tcase_add_test(tests, a_symbol_that_nothing_defines_is_listed);
    tcase_add_test(tests, clang_stands_in_for_llvm_mc);
    tcase_add_test(tests, version_2_is_assembled_or_the_llvm_for_it_is_named);
}
