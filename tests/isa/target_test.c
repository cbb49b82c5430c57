/* The names of targets, opcodes and registers. */
#include <string.h>

#include "isa/encoding/print.h"
#include "tests/support/suite.h"

static Target parsed(const char *name) {
    Diag diag;
    Target target;
    ck_assert_msg(target_parse(name, &target, (Span){0}, &diag), "%s", diag.text);
    return target;
}

static const char *const spellings[][2] = {
    {"Tahiti", "gfx600"},
    {"GFX90A:XNACK+", "gfx90a:xnack+"},
    {"gfx90a:xnack-:sramecc+", "gfx90a:sramecc+:xnack-"},
    {"amdgcn-amd-amdhsa--gfx9-4-generic:xnack+", "gfx9-4-generic:xnack+"},
    {"hipv4-amdgcn-amd-amdhsa--gfx803", "gfx803"},
    {"amdgcn-amd-amdhsa--fiji", "gfx803"},
    {"amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc", "gfx906:sramecc+:xnack+"},
};

START_TEST(each_spelling_names_its_target) {
    const Target target = parsed(spellings[_i][0]);
    ck_assert_str_eq(target_name(&target), spellings[_i][1]);
}
END_TEST

static const char *const refusals[][2] = {
    {"gfx1030", "unsupported target"},   {"gfx11-generic", "unsupported target"},
    {"gfx999", "unknown target"},        {"", "unknown target"},
    {"gfx906:xnack", "unknown feature"}, {"gfx803:xnack+", "has no xnack"},
};

START_TEST(a_refusal_says_why) {
    Diag diag;
    Target target;
    ck_assert(!target_parse(refusals[_i][0], &target, (Span){0}, &diag));
    ck_assert_ptr_nonnull(strstr(diag.text, refusals[_i][1]));
}
END_TEST

START_TEST(elf_flags_depend_on_the_abi_version) {
    Target target;
    const char *name;
    ck_assert(target_from_elf(0x12f, 1, &target, &name));
    ck_assert_str_eq(target_name(&target), "gfx906:sramecc-:xnack+");
    ck_assert(target_from_elf(0xd2f, 2, &target, &name));
    ck_assert_str_eq(target_name(&target), "gfx906:sramecc+");
    ck_assert(!target_from_elf(0x36, 2, &target, &name));
    ck_assert_str_eq(name, "gfx1030");
}
END_TEST

START_TEST(an_open_setting_picks_both_ways) {
    const Target any = parsed("gfx90a"), on = parsed("gfx90a:xnack+"), off = parsed("gfx90a:xnack-");
    const Target other = parsed("gfx908");
    ck_assert(target_picks(&any, &on) && target_picks(&off, &any));
    ck_assert(!target_picks(&on, &off) && !target_picks(&any, &other));
}
END_TEST

START_TEST(wait_counts_survive_encoding) {
    const Target old = parsed("gfx803"), new = parsed("gfx900");
    ck_assert_uint_eq(waitcnt_encode(&new, (WaitCounts){{40, 2, 3}}), 0x8328);
    ck_assert_uint_eq(waitcnt_decode(&new, 0x8328).count[COUNTER_VM], 40);
    ck_assert_uint_eq(waitcnt_decode(&old, 0x8328).count[COUNTER_VM], 8);
    ck_assert_uint_eq(waitcnt_encode(&old, (WaitCounts){{40, 9, 99}}), 0x0f7f);
}
END_TEST

START_TEST(each_mnemonic_finds_its_opcode) {
    size_t count;
    const Processor *processors = processor_list(&count);
    unsigned faults = 0;
    for (size_t i = 0; i < count; i++) {
        const Target target = {&processors[i]};
        for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
            faults += opcode_exists(&target, opcode) && opcode_find(&target, opcode_name(&target, opcode)) != opcode;
    }
    ck_assert_uint_eq(faults, 0);
    ck_assert_uint_eq(opcode_find(NULL, "V_ADD_U32"), OP_V_ADD_U32);
    ck_assert_uint_eq(opcode_find(NULL, "V_MFMA_F32_32X32X4F16"), OP_V_MFMA_F32_32X32X4_2B_F16);
    ck_assert_uint_eq(opcode_find(NULL, "meta"), OP_INVALID);
}
END_TEST

START_TEST(register_names_read_back) {
    g_autoptr(GString) name = g_string_new(NULL);
    Reg first;
    unsigned count;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        registers_print(g_string_truncate(name, 0), reg, 1);
        ck_assert(name->len ? registers_parse(name->str, &first, &count) && first == reg && count == 1
                            : reg == REG_M0 + 1 || (reg > REG_POPS_EXITING_WAVE_ID && reg < REG_V0));
    }
    ck_assert(registers_parse("A[4:7]", &first, &count) && first == REG_A0 + 4 && count == 4);
    ck_assert(registers_parse("EXEC", &first, &count) && first == REG_EXEC && count == 2);
    static const char *const wrong[] = {"", "v", "v256", "s[3:2]", "v[1:2", "v1x", "m0_lo", "v-1", "s[0:106]"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        ck_assert_msg(!registers_parse(wrong[i], &first, &count), "took %s", wrong[i]);
}
END_TEST

TEST_SUITE(target) {
    tcase_add_loop_test(tests, each_spelling_names_its_target, 0, G_N_ELEMENTS(spellings));
    tcase_add_loop_test(tests, a_refusal_says_why, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, elf_flags_depend_on_the_abi_version);
    tcase_add_test(tests, an_open_setting_picks_both_ways);
    tcase_add_test(tests, wait_counts_survive_encoding);
    tcase_add_test(tests, each_mnemonic_finds_its_opcode);
    tcase_add_test(tests, register_names_read_back);
}
