/* What surrounds the instructions: documents, blocks and RUN lines. */
#include <string.h>

#include "isa/mir/mir.h"
#include "isa/mir/run_lines.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

#define BODY "body: |\n  bb.0:\n    S_ENDPGM 0\n"

/* Each function's name, with () if it is callable and * if it is a pixel shader. */
static const struct {
    const char *text, *functions;
} documents[] = {
    {"name: a\n" BODY, "a"},
    {"---\nname: a\n" BODY "...\n---\nname:   'b c'  # why\n" BODY "---\nname: d\n" BODY, "a b c d"},
    {"\xef\xbb\xbf---\r\nname: a\r\nbody: |\r\n  bb.0:\r\n\tS_ENDPGM 0\r\n...\r\n", "a"},
    {"--- |\n  define amdgpu_ps void @p() { ret void }\n  define void @\"q r\"() { ret void }\n...\n"
     "---\nname: p\n" BODY "---\nname: q_r\nbody: |\n  bb.0:\n    SI_RETURN\n",
     "p* q_r()"},
    {"name: b  c#d # why\n" BODY "name: over\n  lines\n\n# why\n" BODY, "b  c#d over lines"},
    {"name: 'it''s # \\n'\n" BODY "name: \"\\\"\\\\\\t\\x41\\u00e9\\\n  ''\"\n" BODY, "it's # \\n \"\\\tA\xc3\xa9''"},
    {"--- |\n  define amdgpu_ps void @\"(\\22\\\\\"() { ret void }\n---\nname: (\"\\\n" BODY, "(\"\\*"},
    {"name: f\n" BODY "name: f#2\n" BODY "name: f\n" BODY "name: ''\n" BODY "name: ''\n" BODY, "f f#2 f#2#2  #2"},
    {"name: waits\nbody: |\n  bb.0:\n    S_WAITCNT 0\n", "waits()"},
    {"--- |\n  define amdgpu_kernel void @k() { ret void }\n---\nname: k\nbody: |\n  S_WAITCNT 0\n", "k()"},
    {"--- |\n  define amdgpu_vs void @v() { ret void }\n---\nname: v\nbody: |\n  SI_RETURN_TO_EPILOG\n", "v"},
    {"name: k\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n    S_WAITCNT 0\n", "k"},
    {"name: empty\nbody: |\n...\nname: next\nstack:\n- { id: 0, name: x, size: 4 }\n" BODY, "empty next"},
};

/* Each instruction as a letter: v is any other, e an edge, u unreachable, b a branch, p a pseudo. After one that goes
 * somewhere comes the index of the instruction there. */
static const struct {
    const char *body, *flow;
} flows[] = {
    {"bb.0:\n V_NOP_e32\n bb.1:\n V_NOP_e32\n", "vv"},
    {"bb.0:\n S_CBRANCH_SCC1 %bb.2\n bb.1:\n bb.2.join (align 4):\n S_BRANCH %bb.0\n", "b1b0"},
    {"bb.0:\n S_BRANCH %bb.1\n bb.1:\n", "b1u"},
    {"bb.0:\n successors: %bb.1(0x40000000), %bb.2(0x40000000)\n V_NOP_e32\n bb.1:\n V_NOP_e32\n bb.2:\n V_NOP_e32\n",
     "ve3vv"},
    {"bb.0:\n successors:\n V_NOP_e32\n bb.1:\n V_NOP_e32\n", "vuv"},
    {"bb.0:\n successors: %bb.2\n S_SETPC_B64 $sgpr0_sgpr1\n bb.1:\n V_NOP_e32\n bb.2:\n V_NOP_e32\n", "pe4b4vv"},
    {"bb.0:\n liveins: $vgpr0\n BUNDLE {\n V_NOP_e32\n }\n ; CHECK: S_NOP\n", "vv"},
};

/* Each line as TARGET PASSES OPTIONS. */
static const struct {
    const char *text, *lines;
} run_lines[] = {
    {"# RUN: llc -mtriple=amdgcn -mcpu=fiji -run-pass a,b %s -o - | FileCheck -check-prefix=VI %s\n", "gfx803 a,b ;"},
    {"# RUN: llc -march=amdgcn --mcpu gfx90a -mattr=-xnack \\\n# RUN:  -passes=a -amdgpu-x=5 %s\n",
     "gfx90a:xnack- a amdgpu-x=5;"},
    {"; RUN: llc -mcpu=gfx900 -run-pass=a\n; RUN: llc -mcpu=gfx900 -passes=a\n; RUN: llc -mcpu=gfx1030 -O0\n",
     "gfx900 a ;gfx1030  O0;"},
    {"# RUN: llc -mtriple=amdgcn -run-pass=a\n", "gfx600 a ;"},
    {"# RUN: not llc -mcpu=gfx900\n# RUN: llc -mtriple=r600 -mcpu=cypress\n", ""},
    {"# mcpu: gfx906:xnack+\n", "gfx906:xnack+  ;"},
    {"# RUN: llc -run-pass=a\n  attributes #0 = { \"target-cpu\"=\"gfx908\" \"target-features\"=\"+x,-xnack\" }\n",
     "gfx908:xnack- a ;"},
    /* Nothing that names a file or a command is kept. */
    {"# RUN: touch x; llc -mcpu=gfx900 -load=x.so -o x -stats-file=x -amdgpu-x=/x -run-pass=dot-machine-cfg > y && rm "
     "z\n",
     "gfx900 none ;"},
};

START_TEST(documents_become_functions) {
    g_autoptr(Program) program = program_from_text(documents[_i].text, "gfx906");
    g_autoptr(GString) found = g_string_new(NULL);
    for (const Function *function = program->functions.items;
         function < program->functions.items + program->functions.count; function++) {
        ck_assert_pstr_eq(function->unreadable, NULL);
        g_string_append_printf(found, "%s%s%s%s", found->len ? " " : "", function->name,
                               function->kind == FUNCTION_CALLABLE ? "()" : "", function->is_pixel_shader ? "*" : "");
    }
    ck_assert_str_eq(found->str, documents[_i].functions);
}

START_TEST(control_follows_branches_and_successors) {
    g_autofree char *text = g_strconcat("name: f\nbody: |\n ", flows[_i].body, NULL);
    g_autoptr(Program) program = program_from_text(text, "gfx906");
    const InstList *insts = &program->functions.items[0].insts;
    g_autoptr(GString) found = g_string_new(NULL);
    for (const Inst *inst = insts->items; inst < insts->items + insts->count; inst++)
        if (inst_info(inst)->flags & OPF_BRANCH)
            g_string_append_printf(found, "%c%u", inst->opcode == OP_EDGE ? 'e' : 'b', (unsigned)inst->target / 4);
        else
            g_string_append_c(found, inst->opcode == OP_UNREACHABLE ? 'u' : inst->opcode == OP_PSEUDO ? 'p' : 'v');
    ck_assert_str_eq(found->str, flows[_i].flow);
}

START_TEST(run_lines_give_targets_and_passes) {
    RunLines lines = {0};
    run_lines_read(run_lines[_i].text, &lines);
    g_autoptr(GString) found = g_string_new(NULL);
    for (const RunLine *line = lines.items; line < lines.items + lines.count; line++)
        g_string_append_printf(found, "%s %s %s;", run_line_target(line), line->passes, line->options);
    ck_assert_str_eq(found->str, run_lines[_i].lines);
    ARRAY_FREE(&lines);
}

START_TEST(a_function_needs_a_name) {
    Diag diag;
    Target target;
    ck_assert(target_parse("gfx906", &target, (Span){0}, &diag));
    ck_assert_ptr_null(mir_read("f.mir", "---\n" BODY, &target, &diag));
    ck_assert_str_eq(diag.text, "f.mir:2: error: this function has no `name:`");
}

START_TEST(old_mac_line_endings_are_named) {
    Diag diag;
    const char text[] = "name: f\rbody: |\r  S_ENDPGM 0\r";
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    ck_assert_ptr_null(program_from_bytes("f.mir", bytes, &(ReadOptions){"gfx906"}, &diag));
    ck_assert(strstr(diag.text, "CR alone"));
}

TEST_SUITE(mir_file) {
    tcase_add_test(tests, old_mac_line_endings_are_named);
    tcase_add_loop_test(tests, documents_become_functions, 0, G_N_ELEMENTS(documents));
    tcase_add_loop_test(tests, control_follows_branches_and_successors, 0, G_N_ELEMENTS(flows));
    tcase_add_loop_test(tests, run_lines_give_targets_and_passes, 0, G_N_ELEMENTS(run_lines));
    tcase_add_test(tests, a_function_needs_a_name);
}
