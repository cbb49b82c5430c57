#include "tests/support/programs.h"

#include <check.h>

#include "sim/engine/run.h"
#include <string.h>

#include "isa/readers/llvm_tools.h"

enum { TOOL_SECONDS = 120 };

Program *program_from_bytes(const char *path, GBytes *bytes, const ReadOptions *options, Diag *diag) {
    g_autoptr(Input) input = input_from_bytes(path, bytes, options, diag);
    if (!input)
        return NULL;
    if (input_count(input) == 1)
        return input_read(input, 0, diag);
    diag_fail(diag, (Span){path}, "it holds %zu programs", input_count(input));
    return NULL;
}

Program *program_from_file(const char *path, const ReadOptions *options, Diag *diag) {
    g_autoptr(Input) input = input_open(path, options, diag);
    return input ? input_only_program(input, diag) : NULL;
}

Program *program_from_text(const char *text, const char *mcpu) {
    Diag diag;
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    Program *program = program_from_bytes("test.s", bytes, &(ReadOptions){.mcpu = mcpu}, &diag);
    ck_assert_msg(program, "%s", diag.text);
    return program;
}

GBytes *llvm_output(const char *command, const char *input) {
    Diag diag;
    g_auto(GStrv) words = NULL;
    ck_assert(g_shell_parse_argv(command, NULL, &words, NULL));
    g_autofree char *tool = words[0];
    words[0] = llvm_tool_find(tool, NULL, &diag);
    g_auto(ToolRun) run = {0};
    ck_assert_msg(words[0] && tool_run((const char *const *)words, input, TOOL_SECONDS, &run, &diag), "%s", diag.text);
    ck_assert_msg(run.end == TOOL_SUCCEEDED, "%s: %.1000s", command, run.messages);
    return g_steal_pointer(&run.output);
}

InstList program_insts(const Program *program) {
    InstList all = {0}, own = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        function_read(program, &program->functions.items[i], &own);
        ARRAY_APPEND(&all, own.items, own.count);
    }
    ARRAY_FREE(&own);
    return all;
}

void start_function(GString *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(text, ".type %s,@function\n%s:\n", name, name);
}

void run_function(const Program *program, const Function *function, bool exhaustive, Report *report) {
    Diag diag;
    g_autoptr(Launch) launch = launch_bare(program, function, &diag);
    ck_assert(launch && run_launch(launch, &(RunOptions){.exhaustive = exhaustive}, report, &diag));
}
