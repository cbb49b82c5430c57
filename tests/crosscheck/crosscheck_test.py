"""`gcnsim crosscheck`, with the installed llc and with stand-ins that have known faults."""

import re
import unittest
from typing import Any

from cli import SOURCE, Outcome, gcnsim, gcnsim_json
from stand_ins import LLC, OVERWRITE, RUN, STORE, LlcTest, function

HAZARDS = RUN + function("killed", STORE, "KILL $vgpr2", OVERWRITE) + function("plain", STORE, OVERWRITE)
LOAD = "$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec"
SELECT = "$sgpr0 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec"
READ_LANE = "$sgpr1 = V_READLANE_B32 $vgpr1, $sgpr0"
KERNEL = """; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -stop-after=finalize-isel < %s
define amdgpu_kernel void @double(ptr addrspace(1) %p) {
  %x = load volatile float, ptr addrspace(1) %p
  %y = fadd float %x, %x
  store float %y, ptr addrspace(1) %p
  ASSEMBLY
  ret void
}
"""


def verdicts(done: Outcome) -> dict[str, str]:
    return {result["function"]: result["verdict"] for result in done.report["results"]}


def only_result(done: Outcome) -> Any:
    [result] = done.report["results"]
    return result


class Verdicts(LlcTest):
    def crosscheck(self, text: str, *options: object) -> Outcome:
        return gcnsim_json("crosscheck", self.write("test.mir", text), *options)

    def test_agree(self) -> None:
        done = self.crosscheck(HAZARDS)
        self.assert_status(done, 0)
        self.assertEqual(verdicts(done), {"killed": "agree", "plain": "agree"})

    def test_no_final_newline(self) -> None:
        self.assert_status(self.crosscheck(HAZARDS.rstrip()), 0)

    def test_a_miss_is_confirmed_and_points_into_the_file(self) -> None:
        done = self.crosscheck(HAZARDS, "--llc", self.llc("counts KILL"))
        self.assert_status(done, 1)
        self.assertEqual(verdicts(done), {"killed": "missed", "plain": "agree"})
        [finding] = done.findings
        self.assertEqual((finding["producer"]["line"], finding["consumer"]["line"], finding["count"]), (6, 8, 1))
        self.assertIn("confirmed on the engine", done.report["results"][0]["reason"])

    def test_branches_are_forced(self) -> None:
        never = "S_CBRANCH_EXECZ %bb.{}, implicit $exec"
        shapes = {
            "taken": [SELECT, never.format(2), "bb.1:", "S_NOP 7", "bb.2:", READ_LANE],
            "not_taken": [SELECT, "S_CBRANCH_EXECNZ %bb.2, implicit $exec", "bb.1:", READ_LANE, "bb.2:"],
            "back_edge": ["bb.1:", READ_LANE, SELECT, never.format(1), "bb.2:"],
            "listed_edge": ["successors: %bb.2", SELECT, "bb.1:", "S_NOP 7", "bb.2:", READ_LANE],
            "unreachable": ["S_ENDPGM 0", "bb.1:", SELECT, READ_LANE],
        }
        done = self.crosscheck(RUN + "".join(function(name, *lines) for name, lines in shapes.items()),
                               "--llc", self.llc("idle"))
        self.assertEqual({f["function"] for f in done.findings if f.get("count")}, set(shapes))

    def test_excess_is_only_what_llc_added(self) -> None:
        text = RUN + function("padded", STORE, OVERWRITE) + function("own_nop", "S_NOP 5", OVERWRITE)
        done = self.crosscheck(text, "--llc", self.llc("lavish"))
        self.assert_status(done, 0)
        self.assertEqual((verdicts(done), done.findings), ({"padded": "excess", "own_nop": "agree"}, []))
        [note] = self.crosscheck(text, "--llc", self.llc("lavish"), "--needless").findings
        self.assertEqual((note["kind"], note["consumer"]["line"]), ("needless", 7))

    def test_a_contested_miss_fails_only_if_strict(self) -> None:
        text = RUN + function("clause", LOAD, LOAD.replace("$vgpr2", "$vgpr0"))
        done = self.crosscheck(text, "--llc", self.llc("idle"))
        self.assert_status(done, 0)
        self.assertEqual(only_result(done)["verdict"], "missed")
        self.assertIn("contested", only_result(done)["reason"])
        self.assert_status(self.crosscheck(text, "--llc", self.llc("idle"), "--strict"), 1)

    def test_a_pass_answers_only_for_its_own_job(self) -> None:
        body = function("unwaited", LOAD, "$vgpr3 = V_MOV_B32_e32 $vgpr2, implicit $exec")
        waits = RUN.replace("post-RA-hazard-rec", "si-insert-waitcnts") + body
        self.assertEqual(verdicts(self.crosscheck(RUN + body)), {"unwaited": "agree"})
        self.assertEqual(verdicts(self.crosscheck(waits)), {"unwaited": "agree"})
        self.assertEqual(verdicts(self.crosscheck(waits, "--llc", self.llc("idle"))), {"unwaited": "missed"})

    def test_what_is_silenced_is_no_miss(self) -> None:
        faulty = self.llc("counts KILL")
        commented = HAZARDS.replace(OVERWRITE, OVERWRITE + " ; gcnsim: ignore store-data-valu")
        for done in self.crosscheck(commented, "--llc", faulty), self.crosscheck(
                HAZARDS, "--llc", faulty, "--ignore", "store-data-valu"):
            self.assertEqual((verdicts(done)["killed"], done.report["stats"]["silenced"]), ("agree", 1))

    def test_base_llc_leaves_what_changed(self) -> None:
        faulty = self.llc("counts KILL")
        broken = self.crosscheck(HAZARDS, "--llc", faulty, "--base-llc", LLC)
        self.assertEqual((broken.status, verdicts(broken), len(broken.findings)), (1, {"killed": "missed"}, 1))
        mended = self.crosscheck(HAZARDS, "--llc", LLC, "--base-llc", faulty)
        self.assertEqual((mended.status, verdicts(mended)), (0, {"killed": "agree"}))
        same = self.crosscheck(HAZARDS, "--llc", faulty, "--base-llc", faulty)
        self.assertEqual((same.status, verdicts(same), same.findings), (0, {}, []))

    def test_an_unreadable_function_is_skipped(self) -> None:
        done = self.crosscheck(HAZARDS + function("virtual", "%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec"))
        self.assert_refused(done, "test.mir:23", "virtual register")
        self.assertEqual(verdicts(done), {"killed": "agree", "plain": "agree", "virtual": "skipped"})

    def test_a_failure_of_llc_is_a_result(self) -> None:
        for fault, words in ("crashes", "crashed: Assertion"), ("hangs", "hung"), ("babbles", "cannot be read"):
            done = self.crosscheck(HAZARDS, "--llc", self.llc(fault), "--timeout", 1)
            self.assert_status(done, 2)
            self.assertEqual(only_result(done)["verdict"], "skipped")
            self.assertIn(words, only_result(done)["reason"])

    def test_a_crash_reads_the_same_on_every_run(self) -> None:
        done = self.crosscheck(HAZARDS, "--llc", self.llc("crashes at an address"))
        self.assertEqual(only_result(done)["reason"], "llc crashed: ==...==ERROR: Cannot select: 0x...: i32 = and 0xff")

    def test_any_name_gets_a_verdict(self) -> None:
        names = {"'b c'": "b c", "b d": "b d", '"it\'s"': "it's", "'it''s # so'": "it's # so", '"\\x41"': "A",
                 r'"\"\\\t\u00e9"': '"\\\t\u00e9', "''": "", '""': "#2"}
        text = RUN + "".join(function(spelt, STORE, "KILL $vgpr2", OVERWRITE) for spelt in names)
        for llc, verdict in (LLC, "agree"), (self.llc("counts KILL"), "missed"):
            self.assertEqual(verdicts(self.crosscheck(text, "--llc", llc)), dict.fromkeys(names.values(), verdict))

    def test_a_function_that_llc_loses_is_skipped(self) -> None:
        done = self.crosscheck(RUN + function("kept") + function("plain"), "--llc", self.llc("renames"))
        self.assertEqual((done.status, verdicts(done)), (2, {"kept": "agree", "plain": "skipped"}))

    def test_targets(self) -> None:
        def targets(*options: str) -> set[str]:
            text = RUN.replace("gfx906", "fiji") + RUN.replace("gfx906", "gfx1030") + HAZARDS
            done = self.crosscheck(text, *options)
            self.assert_status(done, 0)
            return {result["mcpu"] for result in done.report["results"]}

        self.assertEqual(targets(), {"gfx803", "gfx906"})
        self.assertEqual(targets("--mcpu", "gfx906:xnack-"), {"gfx906:xnack-"})
        self.assertEqual(targets("--mcpu", "gfx940"), {"gfx940"})
        self.assert_refused(self.crosscheck(function("f")), "--mcpu")
        self.assert_refused(self.crosscheck(RUN.replace("gfx906", "gfx1030") + function("f")), "gfx1030")
        self.assert_refused(self.crosscheck(RUN.replace("post-RA-hazard-rec", "none") + function("f")), "no pass")

    def test_run_lines_reach_no_shell(self) -> None:
        text = HAZARDS.replace("| FileCheck %s", "-o made > made; touch made $(touch made) `touch made`")
        self.assert_status(gcnsim("crosscheck", self.write("test.mir", text), cwd=self.folder), 0)
        self.assertFalse((self.folder / "made").exists())

    def test_bad_arguments(self) -> None:
        self.assert_refused(self.crosscheck(HAZARDS, "--llc", self.folder / "absent"), "absent", "cannot run")
        self.assert_refused(self.crosscheck(HAZARDS, "--function", "other"), "no function matches")
        self.assert_refused(gcnsim("crosscheck", self.write("a.s", "s_endpgm\n")), "a.s", "not MIR")
        self.assert_refused(gcnsim("crosscheck", self.write("none/a.txt", "").parent), "no .mir or .ll")


class Folders(LlcTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("tests/a.mir", HAZARDS)
        self.write("tests/deeper/b.mir", RUN + function("barrier", "WAVE_BARRIER"))
        self.write("tests/c.ll", KERNEL.replace("ASSEMBLY", ""))
        self.command = ["crosscheck", self.folder / "tests", "--llc", self.llc("crashes on WAVE_BARRIER")]

    def test_a_crash_costs_one_file(self) -> None:
        done = gcnsim(*self.command)
        self.assert_status(done, 2)
        self.assertRegex(done.out, r"agree +missed +excess +skipped\n +2 +0 +0 +0 .*a\.mir\n")
        self.assertRegex(done.out, r" 0 +0 +0 +1 .*b\.mir\n.* 1  in all")

    def test_threads_and_shards_change_nothing(self) -> None:
        whole = gcnsim_json(*self.command, "--threads", 1).out
        self.assertEqual(gcnsim_json(*self.command, "--threads", 3).out, whole)
        parts = [self.write(f"{k}.json", gcnsim_json(*self.command, "--shard", f"{k}/2").out) for k in (1, 2)]
        self.assertEqual(gcnsim_json("merge", *parts).out, whole)


class KnownFindings(LlcTest):
    def test_each_has_its_hazard_and_the_engine_confirms_it(self) -> None:
        """With an llc that does nothing, so that it still holds once LLVM is repaired."""
        folder = SOURCE / "tests/crosscheck/llvm-findings"
        done = gcnsim_json("crosscheck", folder, "--llc", self.llc("idle"))
        marked = {(path.stem, rule) for path in folder.iterdir()
                  for rule in re.findall(r"expect: (.*)", path.read_text())}
        self.assertEqual({(f["function"], f["rule"]) for f in done.findings if f.get("count")}, marked)
        self.assertEqual({f["severity"] for f in done.findings}, {"error"})


class OtherInputs(LlcTest):
    def test_ir_is_compiled_to_the_end(self) -> None:
        clean = gcnsim_json("crosscheck", "-", stdin=KERNEL.replace("ASSEMBLY", ""))
        self.assertEqual((clean.status, verdicts(clean)), (0, {"double": "agree"}))
        hidden = 'call void asm sideeffect "s_mov_b32 m0, 0\\0As_movrels_b32 s0, s1", ""()'
        done = gcnsim_json("crosscheck", self.write("k.ll", KERNEL.replace("ASSEMBLY", hidden)))
        self.assertEqual((done.status, verdicts(done)), (1, {"double": "missed"}))
        self.assertEqual([(f["rule"], f["count"]) for f in done.findings], [("m0-movrel", 1)])

    def crosscheck_kernel(self, line: str, *options: object) -> Outcome:
        return gcnsim_json("crosscheck", self.write("k.ll", KERNEL.replace("ASSEMBLY", line)), *options)

    def test_a_nop_in_inline_assembly_is_no_excess(self) -> None:
        nop = 'call void asm sideeffect "s_nop 4", ""()'
        self.assertEqual(verdicts(self.crosscheck_kernel(nop)), {"double": "agree"})
        without_assembler = self.crosscheck_kernel(nop, "--llc", LLC, "--llvm", self.folder)
        self.assertIn("may involve inline assembly", only_result(without_assembler)["reason"])

    def test_a_nop_that_the_input_may_have_asked_for_says_so(self) -> None:
        done = self.crosscheck_kernel("call void @llvm.amdgcn.s.nop(i16 4)")
        self.assertIn("the input asks for", only_result(done)["reason"])

    def test_a_miss_says_which_end_is_inline_assembly(self) -> None:
        done = self.crosscheck_kernel(r"""%s = call i32 asm sideeffect "v_readfirstlane_b32 $0, $1", "=s,v"(float %y)
                                          store volatile i32 %s, ptr addrspace(1) %p""")
        [finding] = done.findings
        self.assertEqual([finding[end].get("inline_assembly", False) for end in ("producer", "consumer")],
                         [True, False])
        self.assertIn("involves inline assembly", only_result(done)["reason"])

    def test_a_launch_holds_check_against_run(self) -> None:
        self.write("k.s", """; mcpu: gfx906
            s_mov_b32 m0, 0
            s_movrels_b32 s4, s5
            s_cbranch_execnz over
            v_readfirstlane_b32 s6, v0
            v_readlane_b32 s7, v0, s6
        over:
            s_sethalt 1
            s_endpgm""")
        done = gcnsim_json("crosscheck", self.write("k.json", {"program": "k.s", "grid": [64], "workgroup": [64]}))
        self.assert_status(done, 1)
        self.assertEqual([(r["verdict"], r["reason"].split(" at line")[0]) for r in done.report["results"]],
                         [("agree", "confirmed: m0-movrel"), ("missed", "seen only at run time: halted"),
                          ("excess", "not reached with these inputs: valu-lane-select")])

    def test_a_clean_launch_agrees(self) -> None:
        self.write("k.s", "; mcpu: gfx906\nk: s_endpgm\n")
        done = gcnsim_json("crosscheck", self.write("k.json", {"program": "k.s", "grid": [64], "workgroup": [64]}))
        self.assertEqual((done.status, verdicts(done)), (0, {"k": "agree"}))


if __name__ == "__main__":
    unittest.main()
