#include <string.h>

#include "tests/support/programs.h"
#include "tests/support/suite.h"

/* The sample listing after one edit, and each instruction as LINE@ADDRESS, with >LINE for a branch. */
static const struct {
    const char *pattern, *replacement, *expected;
} edits[] = {
    {"^$", "", "7@1000 8@1008 9@100c 10@1010>8 11@1014 15@1100"},
    {"$", "\r", "7@1000 8@1008 9@100c 10@1010>8 11@1014 15@1100"},
    {"s0, 4 ", "s0, lit(0x4) ", "7@1000 8@1008 9@100c 10@1010>8 11@1014 15@1100"},
    {"65533", "L0", "7@1000 8@1008 9@100c 10@1010>8 11@1014 15@1100"},
    {"\ts_nop 2.*", "", "7@1000 8@1008 10@100c>8 11@1010 15@1100"},
    {"\ts_sub.*", "", "7@1000 9@1008 10@100c>9 11@1010 15@1100"},
    {"\ts_nop 2", "s_nop 7\ns_nop 2", "7@1000 8@1008 9@100c 10@1010 11@1014>8 12@1018 16@1100"},
    {"(\ts_sub.*)", "\\1\n\\1", "7@1000 8@1008 9@100c 10@1010 11@1014>8 12@1018 16@1100"},
    {"s_nop 2", "s_mov_b32 s1, 0x1234", "7@1000 8@1008 9@100c 10@1014>8 11@1018 15@1100"},
    /* Without its encoding, the first literal becomes an inline constant. */
    {":( [0-9A-F]{8})+", ":", "7@1000 8@1004 9@1008 10@100c>8 11@1010 15@1100"},
    {"//.*", "", "7@1000 8@1004 9@1008 10@100c>8 11@1010 15@1100"},
    {"^[^\t\n].*", "", "7@1000 8@1008 9@100c 10@1010>8 11@1014 15@1018"},
};

START_TEST(an_edited_listing_is_read_as_edited) {
    g_autofree char *sample = NULL;
    ck_assert(g_file_get_contents(source_path("tests/readers/files/listing.txt"), &sample, NULL, NULL));
    g_autoptr(GRegex) pattern = g_regex_new(edits[_i].pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *text = g_regex_replace(pattern, sample, -1, 0, edits[_i].replacement, 0, NULL);
    g_autoptr(Program) program = program_from_text(text, "gfx906");
    ck_assert_int_eq(program->kind, PROGRAM_LISTING);

    g_autoptr(GString) found = g_string_new(NULL);
    InstList insts = program_insts(program);
    for (const Inst *inst = insts.items; inst < insts.items + insts.count; inst++) {
        g_string_append_printf(found, " %u@%x", program_line(program, inst->address), (unsigned)inst->address);
        if (inst_info(inst)->flags & OPF_BRANCH)
            g_string_append_printf(found, ">%u", program_line(program, inst->target));
    }
    ARRAY_FREE(&insts);
    ck_assert_str_eq(found->str + 1, edits[_i].expected);
}
END_TEST

START_TEST(headings_name_the_functions) {
    Diag diag;
    g_autoptr(Program) program =
        program_from_file(source_path("tests/readers/files/listing.txt"), &(ReadOptions){"gfx906"}, &diag);
    ck_assert_uint_eq(program->functions.count, 2);
    ck_assert_str_eq(program->functions.items[0].name, "count");
    ck_assert_int_eq(program->functions.items[0].kind, FUNCTION_ENTRY);
    ck_assert_int_eq(program->functions.items[1].kind, FUNCTION_CALLABLE);
}
END_TEST

START_TEST(a_bad_line_is_named) {
    Diag diag;
    ck_assert_ptr_null(
        program_from_file(scratch_file("dump.txt", "\n0000 <k>:\n\tv_bogus v0 // 000000000000: 7E000000\n"),
                          &(ReadOptions){"gfx906"}, &diag));
    ck_assert_msg(strstr(diag.text, "dump.txt:3: error: invalid instruction"), "%s", diag.text);
}
END_TEST

TEST_SUITE(listing) {
    tcase_add_loop_test(tests, an_edited_listing_is_read_as_edited, 0, G_N_ELEMENTS(edits));
    tcase_add_test(tests, headings_name_the_functions);
    tcase_add_test(tests, a_bad_line_is_named);
}
