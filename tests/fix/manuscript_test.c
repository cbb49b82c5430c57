#include <string.h>

#include "sim/fix/patch.h"
#include "tests/support/suite.h"

#define NOP(line, kind, count)                                                                                         \
    { line, kind, OP_S_NOP, count }
#define WAIT(line, kind, immediate)                                                                                    \
    { line, kind, OP_S_WAITCNT, immediate }

static const struct {
    const char *before, *after;
    Edit edits[2];
    ProgramKind kind;
} revisions[] = {
    {"a\n\tb ; c\n", "a\n\ts_nop 1\n\tb ; c\n", {NOP(2, EDIT_INSERT, 1)}},
    {"a\r\n  b", "a\r\n  s_nop 0\r\n  b", {NOP(2, EDIT_INSERT, 0)}},
    {"a\rb\r", "a\rs_nop 0\rb\r", {NOP(2, EDIT_INSERT, 0)}},
    {"\357\273\277b ; \351\n", "\357\273\277s_nop 0\nb ; \351\n", {NOP(1, EDIT_INSERT, 0)}},
    {"x: b\n", "   s_nop 0\nx: b\n", {NOP(1, EDIT_INSERT, 0)}},
    {"x:\tb\n",
     "x:\ts_waitcnt vmcnt(1)\n  \ts_nop 2\n  \tb\n",
     {WAIT(1, EDIT_INSERT_AT_TARGET, 0xf71), NOP(1, EDIT_INSERT_AT_TARGET, 2)}},
    {"/* a\n*/ b\n", "/* a\n*/ s_nop 0\n   b\n", {NOP(2, EDIT_INSERT, 0)}},
    {"x: S_NOP  0x1 // why\n", "x: S_NOP  4 // why\n", {NOP(1, EDIT_REWRITE, 4)}},
    {"s_waitcnt vmcnt(1) & lgkmcnt(0)\t; c", "s_waitcnt vmcnt(0)\t; c", {WAIT(1, EDIT_REWRITE, 0xf70)}},
    {"a\r\n\ts_nop 0 \r\nb\r\n", "a\r\nb\r\n", {NOP(2, EDIT_REMOVE, 0)}},
    {"\ts_nop 0 ; c\nx: s_nop 1\n", "\t; c\nx:\n", {NOP(1, EDIT_REMOVE, 0), NOP(2, EDIT_REMOVE, 0)}},
    {"    $vgpr0 = B\n", "    S_WAITCNT 3952\n    $vgpr0 = B\n", {WAIT(1, EDIT_INSERT_AT_TARGET, 0xf70)}, PROGRAM_MIR},
    {"  S_NOP 0, debug-location !7\n  S_NOP 1, debug-location !8\n",
     "  S_NOP 3, debug-location !8\n",
     {NOP(1, EDIT_REMOVE, 0), NOP(2, EDIT_REWRITE, 3)},
     PROGRAM_MIR},
};

static void open_text(Manuscript *manuscript, const char *text, size_t size, ProgramKind kind) {
    Diag diag;
    Program program = {.kind = kind};
    ck_assert(target_parse("gfx900", &program.target, (Span){0}, &diag));
    g_autoptr(GBytes) bytes = g_bytes_new(text, size);
    manuscript_open(manuscript, bytes, &program);
}

START_TEST(only_the_edited_bytes_change) {
    g_auto(Manuscript) manuscript;
    g_auto(Revision) revision;
    open_text(&manuscript, revisions[_i].before, strlen(revisions[_i].before), revisions[_i].kind);
    const EditList edits = {(Edit *)revisions[_i].edits, revisions[_i].edits[1].line ? 2 : 1};
    manuscript_revise(&manuscript, &edits, &revision);
    ck_assert_str_eq(revision.text->str, revisions[_i].after);
}
END_TEST

START_TEST(an_operand_with_a_symbol_is_not_rewritten) {
    static const char text[] = "s_nop n\ns_nop 1+n\ns_waitcnt vmcnt(0) lgkmcnt(n)\nS_NOP 0, implicit $vcc\nmy_nop 1\n";
    g_auto(Manuscript) manuscript;
    open_text(&manuscript, text, strlen(text), PROGRAM_ASSEMBLY);
    for (uint32_t line = 1; line <= manuscript.lines.count; line++)
        ck_assert_msg(!manuscript_can_rewrite(&manuscript, line), "line %u", line);
}
END_TEST

START_TEST(utf16_stays_utf16) {
    static const char before[] = "\376\377\0b\0\n", after[] = "\376\377\0s\0_\0n\0o\0p\0 \0000\0\n\0b\0\n";
    g_auto(Manuscript) manuscript;
    g_auto(Revision) revision;
    open_text(&manuscript, before, sizeof before - 1, PROGRAM_ASSEMBLY);
    manuscript_revise(&manuscript, &(EditList){&(Edit)NOP(1, EDIT_INSERT, 0), 1}, &revision);
    g_autoptr(GBytes) bytes = revision_bytes(&revision, &manuscript);
    ck_assert_uint_eq(g_bytes_get_size(bytes), sizeof after - 1);
    ck_assert_mem_eq(g_bytes_get_data(bytes, NULL), after, sizeof after - 1);
}
END_TEST

START_TEST(a_patch_has_a_hunk_for_each_group_of_changes) {
    static const char text[] = "a\ns_nop 0\nc\nd\ne\nf\ng\nh\ni\nj\ns_nop 1";
    Edit edits[] = {NOP(2, EDIT_REMOVE, 0), NOP(3, EDIT_INSERT, 5), NOP(11, EDIT_REWRITE, 2)};
    g_auto(Manuscript) manuscript;
    g_auto(Revision) revision;
    open_text(&manuscript, text, strlen(text), PROGRAM_ASSEMBLY);
    manuscript_revise(&manuscript, &(EditList){edits, G_N_ELEMENTS(edits)}, &revision);
    g_autofree char *patch = revision_patch(&revision, &manuscript, "./a b.s");
    ck_assert_str_eq(patch, "--- a/a b.s\t\n+++ b/a b.s\t\n"
                            "@@ -1,5 +1,5 @@\n a\n-s_nop 0\n+s_nop 5\n c\n d\n e\n"
                            "@@ -8,4 +8,4 @@\n h\n i\n j\n-s_nop 1\n\\ No newline at end of file\n"
                            "+s_nop 2\n\\ No newline at end of file\n");
}
END_TEST

TEST_SUITE(manuscript) {
    tcase_add_loop_test(tests, only_the_edited_bytes_change, 0, G_N_ELEMENTS(revisions));
    tcase_add_test(tests, an_operand_with_a_symbol_is_not_rewritten);
    tcase_add_test(tests, utf16_stays_utf16);
    tcase_add_test(tests, a_patch_has_a_hunk_for_each_group_of_changes);
}
