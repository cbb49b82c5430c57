#include <string.h>

#include "base/files.h"
#include "tests/support/suite.h"

static const struct {
    const char *bytes;
    size_t size;
} saved_forms[] = {{"ab", 2}, {"\357\273\277ab", 5}, {"\377\376a\0b\0", 6}, {"\376\377\0a\0b", 6}};

START_TEST(text_is_the_same_however_it_was_saved) {
    Diag diag;
    g_autoptr(GBytes) bytes = g_bytes_new(saved_forms[_i].bytes, saved_forms[_i].size);
    g_autofree char *text = text_from_bytes(bytes, "a.s", &diag);
    ck_assert_str_eq(text, "ab");
}
END_TEST

START_TEST(what_is_written_reads_back) {
    Diag diag;
    const char *path = scratch_file("a file", "older and longer");
    ck_assert(file_write(path, "new", 3, &diag));
    g_autoptr(GBytes) bytes = file_read(path, &diag);
    ck_assert_uint_eq(g_bytes_get_size(bytes), 3);
    ck_assert_mem_eq(g_bytes_get_data(bytes, NULL), "new", 3);
}
END_TEST

START_TEST(failures_name_the_file_and_the_cause) {
    Diag diag;
    ck_assert_ptr_null(file_read(scratch_path("absent.s"), &diag));
    ck_assert_ptr_nonnull(strstr(diag.text, "absent.s: error: cannot open: No such file"));
    ck_assert(!file_write(scratch_path("absent/out.s"), "x", 1, &diag));
    ck_assert_ptr_nonnull(strstr(diag.text, "absent/out.s: error:"));
}
END_TEST

TEST_SUITE(files) {
    tcase_add_loop_test(tests, text_is_the_same_however_it_was_saved, 0, G_N_ELEMENTS(saved_forms));
    tcase_add_test(tests, what_is_written_reads_back);
    tcase_add_test(tests, failures_name_the_file_and_the_cause);
}
