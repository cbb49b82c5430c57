#include <string.h>
#include <sys/stat.h>

#include "isa/readers/llvm_tools.h"
#include "tests/support/suite.h"

static void add_tool(const char *name, const char *script) {
    g_autofree char *folder = g_path_get_dirname(scratch_path(name));
    g_mkdir_with_parents(folder, 0700);
    chmod(scratch_file(name, script), 0700);
}

START_TEST(the_newest_tool_comes_first) {
    add_tool("llvm/bin/llvm-mc", "#!/bin/sh\necho 'LLVM version 19.1.0'\n");
    add_tool("llvm/bin/llvm-mc-14", "");
    add_tool("llvm/bin/llvm-mc-22", "");
    add_tool("llvm/bin/llvm-mca", "");
    g_auto(GStrv) tools = llvm_tool_list("llvm-mc", scratch_path("llvm"));
    ck_assert_uint_eq(g_strv_length(tools), 3);
    ck_assert(g_str_has_suffix(tools[0], "-22") && g_str_has_suffix(tools[1], "-mc") &&
              g_str_has_suffix(tools[2], "-14"));
}
END_TEST

START_TEST(a_given_folder_is_the_only_place_searched) {
    Diag diag;
    ck_assert_ptr_null(llvm_tool_find("llvm-mc", scratch_path("empty"), &diag));
    ck_assert_ptr_nonnull(strstr(diag.text, "has no llvm-mc"));
}
END_TEST

static const struct {
    const char *script;
    unsigned seconds;
    ToolEnd end;
    const char *output, *messages;
} runs[] = {
    {"cat; echo note >&2", 60, TOOL_SUCCEEDED, "input", "note\n"},
    {"exit 1", 60, TOOL_FAILED, "", ""},
    {"kill -KILL $$", 60, TOOL_CRASHED, "", ""},
    {"exec sleep 60", 0, TOOL_TIMED_OUT, "", ""},
};

START_TEST(a_run_says_how_it_ended) {
    Diag diag;
    g_auto(ToolRun) run;
    ck_assert(tool_run((const char *[]){"sh", "-c", runs[_i].script, NULL}, "input", runs[_i].seconds, &run, &diag));
    g_autoptr(GBytes) expected = g_bytes_new(runs[_i].output, strlen(runs[_i].output));
    ck_assert_int_eq(run.end, runs[_i].end);
    ck_assert(g_bytes_equal(run.output, expected));
    ck_assert_str_eq(run.messages, runs[_i].messages);
}
END_TEST

TEST_SUITE(llvm_tools) {
    tcase_add_test(tests, the_newest_tool_comes_first);
    tcase_add_test(tests, a_given_folder_is_the_only_place_searched);
    tcase_add_loop_test(tests, a_run_says_how_it_ended, 0, G_N_ELEMENTS(runs));
}
