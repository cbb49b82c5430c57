/* What every Check suite needs: registration, and places for files. */
#pragma once

#include <check.h>

void suite_register(const char *name, void (*add_tests)(TCase *));

/* TEST_SUITE(name) { tcase_add_test(tests, ...); } closes tests/.../name_test.c. */
#define TEST_SUITE(name)                                                                                               \
    static void add_tests(TCase *tests);                                                                               \
    __attribute__((constructor)) static void register_suite(void) {                                                    \
        suite_register(#name, add_tests);                                                                              \
    }                                                                                                                  \
    static void add_tests(TCase *tests)

/* These paths last until the tests end, when the scratch folder is removed. */
const char *source_path(const char *relative);
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text);
