#include "tests/support/suite.h"

#include <ftw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/intern.h"

enum { TIMEOUT_SECONDS = 300 };

static SRunner *runner;
static char *scratch_folder;

void suite_register(const char *name, void (*add_tests)(TCase *)) {
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

static const char *path_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return intern(path);
}

const char *source_path(const char *relative) {
    const char *root = g_getenv("GCNSIM_SOURCE");
    return path_in(root ?: ".", relative);
}

const char *scratch_path(const char *name) {
    return path_in(scratch_folder, name);
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    unlink(path); /* GLib 2.74 would write over an older, longer file without cutting it */
    ck_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

int main(void) {
    scratch_folder = g_dir_make_tmp("gcnsim-test-XXXXXX", NULL);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
