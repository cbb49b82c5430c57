#include "tests/support/programs.h"
#include "tests/support/suite.h"

#define KERNEL(name)                                                                                                   \
    ".rodata\n.p2align 6\n.amdhsa_kernel " name                                                                        \
    "\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n"
#define TYPED(name) ".type " name ",@function\n" name ":\n"
#define EXPORTED(name) ".globl " name "\n" name ":\n"

/* Each function as NAME=COUNT, with a ( ) after a callable one's name and a ! after a kernel's. */
static const struct {
    const char *text, *functions;
} cases[] = {
    {"s_nop 1\ns_endpgm\nlater: s_endpgm\n", ".text=3"},
    {"start: s_setpc_b64 s[30:31]\n", "start=1"},
    {TYPED("f") "s_setpc_b64 s[30:31]\n" TYPED("shader") "s_endpgm\n", "f()=1 shader=1"},
    {".amd_amdgpu_isa \"amdgcn-amd-amdpal--gfx906\"\n" TYPED("merged") "s_setpc_b64 s[6:7]\n", "merged=1"},
    {TYPED("k") "s_endpgm\n" TYPED("abort") "s_endpgm\n" KERNEL("k"), "k!=1 abort()=1"},
    /* Symbols with no size or no type. */
    {EXPORTED("k") "s_setpc_b64 s[0:1]\n" EXPORTED("far") "s_endpgm\n" KERNEL("k"), "k!=2"},
    {EXPORTED("a") "s_endpgm\n.p2align 8\n" EXPORTED("b") "s_endpgm\n", "a=1 b=1"},
    {EXPORTED("a") "s_nop 1\n" EXPORTED("b") "s_endpgm\n", "a=2"},
    {EXPORTED("a") "s_cbranch_scc0 c\n" EXPORTED("b") "s_endpgm\n" EXPORTED("c") "s_endpgm\n", "a=3"},
    /* Code after the stated size. */
    {TYPED("k") "s_branch 1f\n.size k, 4\n1: s_endpgm\n" KERNEL("k"), "k!=2"},
    {TYPED("k") "s_endpgm\n.size k, 4\n.p2align 4\ns_setpc_b64 s[30:31]\n" KERNEL("k"), "k!=1 .text+0x10()=1"},
    {TYPED("f") "s_endpgm\n.type data,@object\ndata: .long -1, -1\n.size data, 8\n" TYPED("g") "s_endpgm\n", "f=1 g=1"},
    {".section .text.a,\"ax\"\n" TYPED("a") "s_endpgm\n.section .text.b,\"ax\"\n" TYPED("b") "s_endpgm\n", "a=1 b=1"},
    /* Padding goes only where nothing reaches it. */
    {"s_endpgm\ns_nop 0\n.long 0, 0xbf9f0000\n", ".text=1"},
    {"v_nop\ns_nop 0\ns_nop 0\n", ".text=3"},
    {"s_nop 0\n", ".text=1"},
    {"s_cbranch_scc0 1f\ns_endpgm\n1: s_nop 0\n", ".text=3"},
    {"s_swappc_b64 s[30:31], s[0:1]\ns_nop 0\n", ".text=2"},
    {"s_endpgm\n.long 0xbe8000ff, 0\n", ".text=2"},
};

START_TEST(code_is_cut_into_functions) {
    g_autoptr(Program) program = program_from_text(cases[_i].text, "gfx906");
    g_autoptr(GString) found = g_string_new(NULL);
    InstList insts = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        const char *mark = function->kind == FUNCTION_CALLABLE ? "()" : function->kernel ? "!" : "";
        function_read(program, function, &insts);
        g_string_append_printf(found, " %s%s=%zu", function->name, mark, insts.count);
        ck_assert_ptr_eq(program_function_at(program, function->address + function->size - 1), function);
    }
    ARRAY_FREE(&insts);
    ck_assert_str_eq(found->str + 1, cases[_i].functions);
}
END_TEST

static const struct {
    char *name;
    const char *glob;
    bool matches;
} name_cases[] = {
    {"_Z5saxpyPfi", "saxpy", true},
    {"_Z5saxpyPfi", "saxpy(float*, int)", true},
    {"_Z5saxpyPfi", "_Z5*", true},
    {"_Z5saxpyPfi", "sax", false},
    {"_ZN2ns4gemmIfEEvPT_", "ns::gemm<float>", true},
    {"_ZN2ns4gemmIfEEvPT_", "*gemm<double>*", false},
    {"f", "float", false},
};

START_TEST(names_match_as_written_or_demangled) {
    ck_assert_int_eq(function_matches(&(Function){name_cases[_i].name}, name_cases[_i].glob), name_cases[_i].matches);
}
END_TEST

TEST_SUITE(functions) {
    tcase_add_loop_test(tests, code_is_cut_into_functions, 0, G_N_ELEMENTS(cases));
    tcase_add_loop_test(tests, names_match_as_written_or_demangled, 0, G_N_ELEMENTS(name_cases));
}
