"""The commands of `gcnsim replay`, and its prompt."""

import os
import pty
import re
import select
import subprocess
import unittest

from cli import GCNSIM, TIMEOUT_SECONDS, CliTest, call, gcnsim

KERNEL = """\
    v_lshlrev_b32 v1, 2, v0
    s_mov_b32 s8, 3
again:
    v_add_u32 v2, s8, v2
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_cbranch_scc1 again
    ds_write_b32 v1, v0
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_cvt_f32_u32 v3, v0
    v_rcp_f32 v4, v3
    v_mul_f32 v5, v4, v3
    v_add_f32 v6, v5, v5
    s_mov_b64 exec, 0xf0
    v_mov_b32 v2, -7
    s_mov_b64 exec, -1
    global_store_dword v1, v3, s[0:1]
    global_store_dword v1, v3, s[0:1]
    scratch_store_dword off, v0, s9 offset:8
    global_store_dwordx4 v[10:11], v[2:5], off
    v_mov_b32 v3, 0
    s_endpgm
"""
LAUNCH = {"program": "kernel.s", "mcpu": "gfx906", "workgroup": 128, "workgroups": 1,
          "buffers": {"y": {"type": "f32", "count": 128, "init": {"fill": -1}},
                      "half": {"type": "f16", "count": 3, "init": {"values": [1, 2.5, 3]}}},
          "registers": {"s[0:1]": {"buffer": "y"}, "v0": "workitem_id_x"}}

FAULT = "stepi 28"  # to line 22 in wave 0

# The commands, and what the output then ends with.
ANSWERS = [
    (["stepi 2"], r"wave 0, before line 4: v_add_u32 v2, s8, v2"),
    (["si 3", "rsi", "rsi 1", "p s8"], r"s8 = 0"),
    (["rsi"], r"Wave 0 starts here\.\n.*line 1: .*"),
    (["si 1000"], r"Wave 0 ends here\.\n.*line 23: s_endpgm"),
    (["continue"], r"(?s)\[store-data-valu\].*before line 22: v_mov_b32 v3, 0"),
    (["c", "c"], r"The trace ends here\.\n.*s_endpgm"),
    (["c", "c", "rc"], r"before line 22: .*"),
    (["c", "rc"], r"The trace starts here\.\ncycle 0, wave 0, before line 1: .*"),
    (["finding 1", "info findings"], r"1  cycle \d+, wave \d, line 22: error: .*\[store-data-valu\]"),
    (["si 9", "break again", "rc", "p s8"], r"wave \d, before line 4: .*\ns8 = 2"),
    (["b 3", "c", "c"], r"Breakpoint 1\n.*, before line 4: .*"),
    (["b kernel.s:8", "c", "delete 1", "b *0x4", "rc", "info breakpoints"], r"\nBreakpoint 2 at line 2: .*"),
    (["break nan", "c"], r"makes a NaN in lane 0\n.*wave 0, before line 13: v_mul_f32 v5, v4, v3"),
    (["break nan", "c", "c"], r"before line 22: .*"),
    (["c", "b nan", "rc"], r"before line 13: .*"),
    (["watch v2", "c"], r"from 0 in all lanes\n  to   3 in all lanes\n.*line 4: .*\n.*before line 5: .*"),
    (["si 24", "watch v2[0]", "rc", "p v2[0]"], r"v2\[0\] = 5"),
    (["si 24", "watch v2", "rc"], r"to   4294967289 in lanes 4-7\n.*\n.*before line 16: .*"),
    (["watch y[70]", "c", "c"], r"(?s)from -1\n  to   70\n.*by wave 1, line 18.*"),
    (["c", "watch lds:256", "rc"], r"wave 1, before line 8: ds_write_b32 v1, v0"),
    ([FAULT, "why v2"], r"v2 was last written in lanes 4-7 at cycle \d+ by wave 0, line 16: v_mov_b32 v2, -7"),
    ([FAULT, "why v2[3]"], r"by wave 0, line 4: .*"),
    ([FAULT, "why exec"], r"line 17: s_mov_b64 exec, -1"),
    ([FAULT, "why v0"], r"v0 has not been written since the wave started"),
    ([FAULT, "why y[5]"], r"y\[5\] was last written at cycle \d+ \(done at \d+\) by wave 0, line 19: .*"),
    ([FAULT, "why lds:0"], r"by wave 0, line 8: .*"),
    ([FAULT, "why scratch:8[9]"], r"by wave 0, line 20: .*"),
    ([FAULT, "why half[1]"], r"has not been written since the run started"),
    ([FAULT, "follow y[5]", "follow v3", "p v0[5]"], r"before line 11: v_cvt_f32_u32 v3, v0\nv0\[5\] = 5"),
    ([FAULT, "p/d v2[4]", "p /x $v2[4]", "p/f v3[2]", "p/h v3[2]"], r"= -7\n.*= 0xfffffff9\n.*= 2\n.*= \(0 2\)"),
    (["p exec", "p/x EXEC_LO", "p vcc", "p m0"], r"= 18446744073709551615\nexec_lo = 0xffffffff\nvcc = 0\nm0 = 0"),
    (["p v0"], r"v0\[56\] = 56 57 58 59 60 61 62 63"),
    (["si", "p v[0:2][3]", "p/x v[0:1][1]"], r"= \{3, 12, 0\}\n.* = 0x400000001"),
    ([FAULT, "x/2 y+8", "x/x s[0:1]+4"], r"y\[2\] = 2\ny\[3\] = 3\ny\[1\] = 0x3f800000"),
    (["x/3 half"], r"half\[0\] = 1\nhalf\[1\] = 2.5\nhalf\[2\] = 3"),
    ([FAULT, "x lds:v1[9]", "x scratch:8[7]", "x/d 0x0"], r"lds:36 = 9\nscratch:8\[7\] = 7\n0x0 = 6"),
    (["wave 1", "p v0[0]", "wave 0", "wave"], r"v0\[0\] = 64\n.*\ncycle 0, wave 0, before line 1: .*"),
    (["si 9", "wave 1", "wave 0", "p s8"], r"wave 0, before line 7: .*\ns8 = 1"),
    (["goto 8"], r"cycle 8, wave 0, before line 4: .*"),
    (["goto 1,000,000"], r"The trace ends at cycle \d+\.\n.*s_endpgm"),
    (["info waves"], r"\* +0  workgroup \(0,0,0\), wave 0, unit 0, SIMD 0: .*\n +1  workgroup .*"),
    (["si", "i r"], r"(?s)s9 = 0\nv0 = 0, 1, 2, 3 \.\.\. 63\n.*exec = 0xffffffffffffffff"),
    (["b 9", "c", "info pending"], r"ds_write_b32 v1, v0\n  issued at .*`s_waitcnt lgkmcnt\(0\)` waits for it\nNo .*"),
    ([FAULT, "i p"],
     r"(?s)line 18.*vmcnt\(3\).*v\[2:5\]: 1 wait state before a VALU overwrites the data \[store-data-valu\].*"),
    (["si 2", "list"], r"(?s) again:\n => +4 \|   v_add_u32 v2, s8, v2\n.*12 \|   v_rcp_f32 v4, v3"),
    (["list", "list"], r"23 \|   s_endpgm"),
    (["help why"], r"why REG\|ADDRESS +Name the instruction .*"),
    (["quit", "si"], r"before line 1: .*"),
]

ERRORS = [
    ("contnue", "did you mean 'continue'"), ("info regs", "did you mean 'registers'"), ("info", "takes registers"),
    ("print", "name a register"), ("print v200", "not among the registers"), ("print v2[64]", "lanes 0 to 63"),
    ("print s4[1]", "only vector registers"), ("print/z s4", "unknown format"), ("print v[0:99]", "at most 32"),
    ("x v1", "name one"), ("x y[128]", "128 elements"), ("x lds:70000", "outside"), ("x/99999 0", "at most"),
    ("break 99", "no instruction from line 99"), ("break nowhere", "no line, label"), ("break *2", "starts at"),
    ("wave 2", "waves 0 to 1"), ("goto", "missing"), ("stepi -1", "is not a number"), ("finding 2", "no finding 2"),
    ("delete 1", "no breakpoint 1"), ("continue 2", "takes no argument"),
]


# The target, the code before the stop, and a rule with what `info pending` says of it, if anything.
DEBTS = [
    ("gfx942", "v_cmp_eq_u32 vcc, v0, v0", "valu-div-fmas", ["vcc: 4"]),
    ("gfx942", "v_cmp_eq_u32 s[8:9], v0, v0", "valu-div-fmas", []),
    ("gfx942", "v_cmp_eq_u32 s[8:9], v0, v0", "vcc-alias-valu", []),
    ("gfx942", "v_cmp_eq_u32 s[8:9], v0, v0\ns_nop 0", "valu-sgpr-valu", ["s[8:9]: 1"]),
    ("gfx942", "v_cmp_eq_u32 vcc, v0, v0", "valu-vccz-execz", ["5"]),
    ("gfx942", "s_mov_b32 m0, 0", "m0-lds-dma", ["1"]),
    ("gfx942", "buffer_store_dwordx4 v[0:3], off, s[0:3], 0", "store-data-valu", ["v[0:3]: 2"]),
    ("gfx942", "buffer_store_dwordx4 v[0:3], off, s[0:3], s4", "store-data-valu", []),
    ("gfx942", "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[0:1], a[0:15]", "mfma-load-write", ["a[0:15]: 11"]),
    ("gfx942", "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[0:1], a[16:31]", "mfma-load-write",
     ["a[0:15]: 11", "a[16:31]: 7"]),
    ("gfx906", "s_icache_inv\ns_nop 7\ns_nop 7", "icache-inv", ["14"]),
    ("gfx906:xnack+", "global_load_dword v2, v[0:1], off", "clause-store", ["1"]),
    ("gfx906:xnack-", "global_load_dword v2, v[0:1], off", "clause-store", []),
]

HEADER = """\
static inline int squared(int x) {
    return x * x + 3;
}
"""
SOURCE = """\
#include "header.h"
kernel void one(global int *a) { a[0] = squared(a[1]); }
kernel void two(global int *a) {
    a[2] = squared(a[3]);
}
"""

TWO_PATHS = """\
; mcpu: gfx906
.file 1 "paths.cl"
s_mov_b32 s0, 1
again:
.loc 1 4
s_cmp_eq_u32 s0, 0
s_cbranch_scc1 second_time
.loc 1 5
v_mov_b32 v1, 1
.loc 1 6
v_mov_b32 v2, 1
.loc 1 5
v_mov_b32 v3, 1
second_time:
v_mov_b32 v4, 1
.loc 1 7
s_sub_u32 s0, s0, 1
s_cbranch_scc0 again
s_endpgm
"""


class ReplayTest(CliTest):
    def setUp(self):
        super().setUp()
        self.trace = self.folder / "run.trace"

    def batch(self, commands):
        return gcnsim("replay", self.trace, "--batch", *[word for command in commands for word in ("-ex", command)])


class OtherPrograms(ReplayTest):
    def test_what_is_owed_does_not_depend_on_the_code_that_follows(self):
        for mcpu, code, rule, owed in DEBTS:
            with self.subTest(code, rule=rule):
                gcnsim("run", self.write("owes.s", code + "\ns_endpgm\n"), "--mcpu", mcpu, "--trace", self.trace)
                done = self.batch(["stepi 9", "info pending"])
                self.assert_status(done, 0)
                self.assertEqual(re.findall(rf"  (.*) wait states? before .* \[{rule}\]", done.out), owed)

    def record_two_kernels(self, *flags):
        self.write("header.h", HEADER)
        self.assert_status(call(["clang-22", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx906:xnack-", "-nogpulib", "-O2",
                                 *flags, self.write("two.cl", SOURCE), "-o", self.folder / "two.hsaco"]), 0)
        launches = [{"kernel": name, "grid": 1, "workgroup": 1, "args": [{"buffer": "a"}]} for name in ("one", "two")]
        launch = {"program": "two.hsaco", "launches": launches,
                  "buffers": {"a": {"type": "i32", "init": {"values": [0, 2, 0, 5]}}}}
        self.assert_status(gcnsim("run", self.write("two.json", launch), "--trace", self.trace), 0)

    def stops(self, place):
        out = self.batch([f"break {place}", *["continue"] * 4]).out
        return re.findall(r"Breakpoint 1\ncycle \d+, wave (\d).*before .* \((.*:\d+)\): ", out)

    def test_a_source_line_is_found_in_its_own_file_and_in_every_copy(self):
        self.record_two_kernels("-g")
        for place, stops in (("header.h:2", [("0", "header.h:2"), ("1", "header.h:2")]), ("4", [("1", "two.cl:4")]),
                             ("two.cl:4", [("1", "two.cl:4")])):
            self.assertEqual(self.stops(place), stops, place)
        self.assertRegex(self.batch(["break 2"]).out, r"Breakpoint 1 at 0x\w+ \(two.cl:2\)")
        self.assertIn("; header.h:2\n", self.batch(["wave 1", "list header.h:2"]).out)
        self.assertIn("no code from der.h", self.batch(["break der.h:2"]).err)

    def test_each_path_into_a_line_stops_once(self):
        self.assert_status(gcnsim("run", self.write("paths.s", TWO_PATHS), "--trace", self.trace), 0)
        out = self.batch(["break paths.cl:5", *["continue"] * 4]).out
        self.assertEqual(re.findall(r"Breakpoint 1\n.*v_mov_b32 (v\d)", out), ["v1", "v4", "v4"])

    def test_which_file_a_path_means(self):
        text = "; mcpu: gfx906\n" + "".join(f'.file {n} "{path}"\n.loc {n} 2\nv_mov_b32 v{n}, 0\n' for n, path in
                                            enumerate(["./inc/util.h", "/src/other/util.h", "/src/k.cl"], 1))
        self.assert_status(gcnsim("run", self.write("k.s", text + "s_endpgm\n"), "--trace", self.trace), 0)
        for place, answer in (("/src/inc/util.h:2", "v1, 0"), ("other/util.h:2", "v2, 0"), ("./k.cl:2", "v3, 0"),
                              ("k.s:7", "v2, 0"), ("util.h:2", "could be ./inc/util.h or /src/other/util.h"),
                              ("kk.cl:2", "no code from kk.cl")):
            done = self.batch([f"break {place}"])
            self.assertTrue((done.out + done.err).endswith(answer + "\n"), done)

    def test_a_buffer_that_is_named_like_a_register_file(self):
        self.record_two_kernels()
        out = self.batch(["goto 100000", "print a[2]", "x a[0]", "why a[2]"]).out
        self.assertRegex(out, r"a\[2\] = 28\na\[0\] = 7\na\[2\] was last written .* wave 1.*global_store_dword")
        self.assertIn("build it with -g", self.batch(["break 2"]).err)


class Commands(ReplayTest):
    def setUp(self):
        super().setUp()
        program = self.write("kernel.s", KERNEL)
        self.assert_status(gcnsim("run", self.write("launch.json", LAUNCH), "--trace", self.trace), 1)
        program.unlink()

    def test_answers(self):
        for commands, ending in ANSWERS:
            with self.subTest(commands):
                done = self.batch(commands)
                self.assert_status(done, 0)
                self.assertRegex(done.out, ending + r"\n\Z")

    def test_a_bad_command_is_explained_and_the_rest_still_run(self):
        done = self.batch([command for command, _ in ERRORS] + ["print s8"])
        self.assert_status(done, 2)
        self.assertTrue(done.out.endswith("s8 = 0\n"))
        for (command, cause), line in zip(ERRORS, done.err.splitlines(), strict=True):
            self.assertIn(cause, line, command)

    def test_commands_from_a_pipe(self):
        done = gcnsim("replay", self.trace, "-ex", "si", stdin="# a comment\r\nSI\r\n\r\n\tprint s8")
        self.assert_status(done, 0)
        self.assertRegex(done.out, r"before line 4: .*\ns8 = 3\n\Z")

    def converse(self, *exchanges):
        """Types each text at a terminal, and waits for its answer."""
        ours, theirs = pty.openpty()
        environment = {**os.environ, "XDG_STATE_HOME": str(self.folder), "TERM": "xterm", "NO_COLOR": "1"}
        with subprocess.Popen([GCNSIM, "replay", self.trace], stdin=theirs, stdout=theirs, env=environment) as running:
            self.addCleanup(running.kill)
            os.close(theirs)
            for typed, answer in [("", "before line 1"), *exchanges]:
                os.write(ours, typed.encode())
                seen = ""
                while "(gcnsim) " not in seen.partition(answer)[2]:
                    if not select.select([ours], [], [], TIMEOUT_SECONDS / 10)[0]:
                        running.kill()
                        self.fail(f"no {answer!r} in {seen!r}")
                    seen += os.read(ours, 4096).decode()
            os.write(ours, b"quit\n")
        os.close(ours)
        self.assertEqual(running.returncode, 0)

    def test_the_prompt_edits_repeats_and_remembers(self):
        self.converse(("tepi\x01s\n", "before line 2"), ("\n", "before line 4"), ("print s8\n", "s8 = 3"))
        self.converse(("\x1b[A\x1b[A\n", "s8 = 0"))


if __name__ == "__main__":
    unittest.main()
