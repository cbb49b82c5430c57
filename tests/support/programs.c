#include "tests/support/programs.h"

#include <check.h>
#include <string.h>

Program *program_from_text(const char *text, const char *mcpu) {
    const ReadOptions options = {.mcpu = mcpu};
    Diag diag;
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(Input) input = input_from_bytes("test.s", bytes, &options, &diag);
    ck_assert_msg(input, "%s", diag.text);
    ck_assert_uint_eq(input_count(input), 1);
    Program *program = input_read(input, 0, &diag);
    ck_assert_msg(program, "%s", diag.text);
    return program;
}

InstList program_insts(const Program *program) {
    InstList all = {0}, own = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        function_read(program, &program->functions.items[i], &own);
        for (size_t k = 0; k < own.count; k++)
            *ARRAY_PUSH(&all) = own.items[k];
    }
    ARRAY_FREE(&own);
    return all;
}
