"""`check` over many files: threads, shards, filters, and trouble on the way."""

import os
import re
import shlex
import signal
import subprocess
import unittest

from cli import GCNSIM, SOURCE, CliTest, Outcome, call, gcnsim, gcnsim_json

HAZARD = "global_store_dwordx4 v[0:1], v[2:5], off\nv_mov_b32 v2, 0\n"
UNWAITED = "s_load_dword s0, s[4:5], 0\ns_mov_b32 s1, s0\n"
RULE = "store-data-valu"


def assembly(*parts, mcpu="gfx906"):
    return f"; mcpu: {mcpu}\n{''.join(parts)}s_endpgm\n"


def mir(functions, targets=("gfx900",), padding=0):
    """Needs no assembler, so it is quick. Each target makes it one more program."""
    header = "".join(f"# RUN: llc -mtriple=amdgcn -mcpu={target} %s\n" for target in targets)
    return header + f"#{' ' * 1023}\n" * padding + "".join(f"""---
name: f{number}
body: |
  bb.0:
    GLOBAL_STORE_DWORDX4 $vgpr0_vgpr1, $vgpr2_vgpr3_vgpr4_vgpr5, 0, 0, implicit $exec
    $vgpr2 = V_MOV_B32_e32 0, implicit $exec
    S_ENDPGM 0
...
""" for number in range(functions))


def recipe(heading):
    """The first block of code under a heading of the manual."""
    section = (SOURCE / "docs/integration.md").read_text().split(f"## {heading}\n")[1]
    return re.search(r"```\w*\n(.*?)```", section, re.DOTALL)[1]


class Check(CliTest):
    def mixed_files(self):
        """Small files, one that is large enough to be divided by program, and each kind of trouble."""
        return [
            *(self.write(f"small {size}.mir", mir(size)) for size in range(1, 6)),
            self.write("large.mir", mir(2, ["gfx900", "gfx906", "gfx908", "gfx1030"], padding=4200)),
            self.write("ignored.s", assembly(HAZARD.replace("off", f"off ; gcnsim: ignore {RULE}"), UNWAITED)),
            self.write("rdna.s", assembly(mcpu="gfx1100")),
            self.folder / "absent.s",
        ]

    def test_exit_status(self):
        for text, status in [(assembly(), 0), (assembly(HAZARD), 1), (assembly("v_nonsense v0\n"), 2),
                             (assembly(mcpu="gfx1030"), 2)]:
            self.assert_status(gcnsim("check", "-", stdin=text), status)

    def test_an_unsupported_target_beside_others_leaves_the_status_alone(self):
        done = gcnsim_json("check", self.write("a.s", assembly()), self.write("b.s", assembly(mcpu="gfx1030")))
        self.assert_status(done, 0)
        self.assertEqual([entry["mcpu"] for entry in done.report["skipped"]], ["gfx1030"])

    def test_an_unreadable_file_does_not_lose_the_others(self):
        done = gcnsim("check", self.folder / "absent.s", self.write("a.s", assembly(HAZARD)))
        self.assert_refused(done, "absent.s: error: cannot open")
        self.assertRegex(done.out, rf"a\.s:3:1: error: .* \[{RULE}\]")

    def test_a_function_that_matches_nothing_is_an_error(self):
        file = self.write("a.mir", mir(2))
        self.assertEqual(len(gcnsim_json("check", file, "--function", "*1").findings), 1)
        self.assert_refused(gcnsim("check", file, "--function", "g"), "no function matches 'g'")
        shard = self.write("shard.json", gcnsim_json("check", file, "--function", "g", "--shard", "1/1").out)
        self.assert_refused(gcnsim("merge", shard), "no function matches 'g'")

    def test_options_reach_the_assembler_in_any_spelling(self):
        self.write("héaders/body.inc", f".if WANTED\n{HAZARD}.endif\n")
        file = self.write("a.s", '.include "body.inc"\ns_endpgm\n')
        folder = self.folder / "héaders"
        self.assert_status(gcnsim("check", f"-I{folder}", "-mcpu=gfx906", "--defsym=WANTED=1", file), 1)
        self.assert_status(gcnsim("check", file, "-I", folder, "--mcpu", "gfx906", "--defsym", "WANTED=0"), 0)

    def test_only_and_ignore(self):
        file = self.write("a.s", assembly(HAZARD, UNWAITED))
        for options, kinds, silenced in [([], ["wait-state", "waitcnt"], 0), (["--only", "waitcnt"], ["waitcnt"], 0),
                                         (["--ignore", RULE], ["waitcnt"], 1),
                                         (["--ignore", f"{RULE}, waitcnt"], [], 2)]:
            done = gcnsim_json("check", file, *options)
            self.assertEqual([finding["kind"] for finding in done.findings], kinds)
            self.assertEqual(done.report["stats"]["silenced"], silenced)
            self.assert_status(done, 1 if kinds else 0)
        self.assert_refused(gcnsim("check", file, "--ignore", "store-dta-valu"), f"nearest is '{RULE}'")

    def test_a_baseline_leaves_only_what_is_new(self):
        known = self.write("known.json", gcnsim_json("check", self.write("a.s", assembly(HAZARD))).out)
        self.assert_status(gcnsim("check", self.write("a.s", assembly("s_nop 0\n", HAZARD)), "--baseline", known), 0)
        changed = self.write("a.s", assembly(UNWAITED, "s_waitcnt lgkmcnt(0)\n", HAZARD))
        done = gcnsim_json("check", changed, "--baseline", known)
        self.assertEqual([finding["kind"] for finding in done.findings], ["waitcnt"])
        self.assertEqual(done.report["stats"]["silenced"], 1)

    def test_threads_and_the_order_of_files_change_nothing(self):
        files = self.mixed_files()
        single = gcnsim_json("check", *files, "--threads", 1)
        self.assertEqual(len(single.findings), 15 + 6 + 1)
        self.assertEqual(gcnsim_json("check", *reversed(files), files[0], "--threads", 7), single)

    def test_merged_shards_equal_the_single_run(self):
        known = self.write("known.json", gcnsim_json("check", self.write("old/large.mir", mir(1))).out)
        arguments = ["check", *self.mixed_files(), "--baseline", known]
        singles = {form: gcnsim(*arguments, "--format", form) for form in ("json", "text", "sarif")}
        for count in (2, 9):
            shards = [self.write(f"{number}.json", gcnsim_json(*arguments, "--shard", f"{number}/{count}").out)
                      for number in range(count, 0, -1)]
            for form, single in singles.items():
                self.assertEqual(gcnsim("merge", *shards, "--format", form), single)

    def test_shards_of_files_that_changed_do_not_merge(self):
        shards = [gcnsim_json("check", self.write("a.mir", mir(number)), "--shard", f"{number}/2") for number in (1, 2)]
        self.assert_refused(gcnsim("merge", "-", self.write("2.json", shards[1].out), stdin=shards[0].out),
                            "other files or options")

    def test_the_recipe_for_gnu_parallel(self):
        for size in range(1, 6):
            self.write(f"kernels/{size}.s", assembly(HAZARD * size))
        how = {"cwd": self.folder, "env": {"PATH": f"{GCNSIM.parent}:{os.environ['PATH']}", "HOME": str(self.folder)}}
        merged = call(["sh", "-c", recipe("GNU parallel")], **how)
        single = call(["sh", "-c", f"{shlex.quote(str(GCNSIM))} check kernels/*.s"], **how)
        self.assert_status(merged, 1)
        self.assertEqual(merged.out, single.out)

    def test_ctrl_c_leaves_a_partial_report(self):
        pipe = self.folder / "slow.s"
        os.mkfifo(pipe)
        command = [GCNSIM, "check", "--threads=1", "--format=json", self.write("a.mir", mir(1)), pipe]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            with open(pipe, "w") as writer:  # returns once gcnsim has come to that file
                process.send_signal(signal.SIGINT)
                writer.write(mir(1))
            output = process.communicate()
        done = Outcome(process.returncode, *output)
        self.assert_refused(done, "interrupted")
        self.assertTrue(done.report["interrupted"])
        self.assertEqual(len(done.findings), 1)

    def test_a_grouped_finding_shows_its_own_fix(self):
        write, read = "v_readfirstlane_b32 s0, v0\n", "v_readlane_b32 s1, v1, s0\n"
        done = gcnsim("check", self.write("a.s", assembly(write, read, write, "s_nop 0\n", read)))
        self.assertRegex(done.out, r"(?s)fix: insert `s_nop 3`.*after line 4, [^\n]*: insert `s_nop 2`")

    def test_an_instruction_that_is_at_fault_alone_is_shown_once(self):
        done = gcnsim("check", "--strict", self.write("a.s", assembly("s_load_dwordx4 s[4:7], s[4:5], 0\n")))
        self.assertEqual(done.out.count("|   s_load_dwordx4"), 1)

    def test_a_baseline_matches_a_name_that_is_not_utf8(self):
        path = self.write(os.fsdecode(b"caf\xe9.mir"), mir(1))
        known = self.write("known.json", gcnsim_json("check", path).out)
        self.assert_status(gcnsim("check", path, "--baseline", known), 0)

    def test_a_label_cannot_steer_the_terminal(self):
        done = gcnsim("disasm", self.write("a.s", assembly('"a\x1b[2J":\n', HAZARD)))
        self.assertIn("a [2J:", done.out)

    def test_the_disassembly_can_be_checked(self):
        shown = gcnsim("disasm", self.write("a.s", assembly("start:\n", HAZARD))).out
        self.assertEqual([found["rule"] for found in gcnsim_json("check", "-", stdin=shown).findings], [RULE])

    def test_the_text_of_many_like_findings_is_short(self):
        done = gcnsim("check", self.write("a.mir", mir(2000)))
        self.assertLess(len(done.out.splitlines()), 25)
        self.assertIn("2,000 errors", done.out)


if __name__ == "__main__":
    unittest.main()
