"""Puts the cases in cases/*.s through `check` and `run`. A case is one function, and starts at `;;; its_name`.

    ; target: gfx906 gfx942   at the top of a file: the targets for all its cases
    ; expect: RULE WORD...    after an instruction: a finding on it. Any other finding fails the case.

The words are need=N, have=N, lanes=MASK, `warning`, `taken=N` for the number of jumps on the path that `check` gives,
and `check` or `run` where only that command finds it. `run:error` is for a warning that `run` turns into an error.
`; no run` in a case leaves it to `check`.
"""

import re
import unittest
from pathlib import Path
from typing import Any, Iterator

from cli import SOURCE, CliTest, as_kernel, gcnsim, gcnsim_json

KINDS = "wait-state,waitcnt"
FIELDS = {"need": "required", "have": "elapsed"}


def expectations(text: str, command: str) -> Iterator[tuple[int, str, list[str]]]:
    other = "run" if command == "check" else "check"
    for number, line in enumerate(text.splitlines(), 1):
        for rule, *words in map(str.split, line.split("; expect: ")[1:]):
            if other not in words:
                yield number, rule, words


def without(text: str, cases: list[str]) -> str:
    """Drops the expectations of some cases, and keeps the line numbers."""
    for case in cases:
        text = text.replace(case, case.replace("; expect:", ";"))
    return text


class Cases(CliTest):
    def assert_found(self, findings: list[Any], text: str, command: str) -> None:
        wanted = list(expectations(text, command))
        findings.sort(key=lambda finding: (finding["consumer"]["line"], finding["rule"], finding["producer"]["line"]))
        wanted.sort(key=lambda expected: expected[:2])
        self.assertEqual([(f["consumer"]["line"], f["rule"]) for f in findings], [w[:2] for w in wanted], command)
        for finding, (line, _, words) in zip(findings, wanted):
            place = f"{command}, line {line}"
            is_warning = "warning" in words and f"{command}:error" not in words
            self.assertEqual(finding["severity"], "warning" if is_warning else "error", place)
            for key, value in (word.split("=") for word in words if "=" in word):
                if key in FIELDS:
                    self.assertEqual(finding[FIELDS[key]], int(value), place)
                elif key == "lanes" and command == "run":
                    self.assertEqual(int(finding["lanes"], 16), int(value, 0), place)
                elif key == "taken" and command == "check":
                    self.assertEqual(sum(step.get("note") == "taken" for step in finding["path"]), int(value), place)

    def try_file(self, text: str, target: str) -> None:
        cases = re.findall(r"^;;; ((\w+).*?)(?=^;;; |\Z)", text, re.MULTILINE | re.DOTALL)
        source = self.write("cases.s", re.sub(r"^\n;;; (\w+)", r".type \1,@function\n\1:", text, flags=re.MULTILINE))
        options = ("--mcpu", target, "--only", KINDS)
        checked = gcnsim_json("check", source, *options)
        self.assertEqual(checked.report["skipped"], [])
        self.assert_found(checked.findings, text, "check")
        ran = []
        for name in (name for case, name in cases if "; no run" not in case):
            ran += gcnsim_json("run", source, "--function", name, *options).findings
        self.assert_found(ran, without(text, [case for case, _ in cases if "; no run" in case]), "run")

    def test_cases(self) -> None:
        for file in sorted(Path(__file__).with_name("cases").glob("*.s")):
            text = file.read_text()
            for target in re.findall(r"^; target: (.*)", text, re.MULTILINE)[0].split():
                with self.subTest(file=file.name, target=target):
                    self.try_file(text, target)


class Examples(CliTest):
    FAULTS = {"store-data": ["store-data-valu"], "side-effects": ["load-raw"], "m0-write": ["m0-movrel", "m0-interp"],
              "carry-out": ["valu-div-fmas", "valu-sgpr-vmem"]}

    def test_each_is_faulty_until_repaired(self) -> None:
        for name, rules in self.FAULTS.items():
            for command in ("check", "run"):
                with self.subTest(name=name, command=command):
                    bad = gcnsim_json(command, SOURCE / f"configs/examples/{name}.bad.s")
                    self.assert_status(bad, 1)
                    self.assertEqual([finding["rule"] for finding in bad.findings], rules)
                    self.assert_status(gcnsim(command, SOURCE / f"configs/examples/{name}.good.s", "--strict"), 0)

    def test_a_kill_is_shown_to_give_no_wait_state(self) -> None:
        self.assertRegex(gcnsim("check", SOURCE / "configs/examples/store-data.bad.s").out, "; kill:.*<- no wait state")


class Gaps(CliTest):
    def check(self, text: str) -> Any:
        return gcnsim_json("check", self.write("gap.s", text), "--mcpu", "gfx906")

    def test_what_cannot_be_followed_is_skipped(self) -> None:
        for text, words in [("s_setpc_b64 s[4:5]\ns_endpgm\n", "could not be worked out"),
                            ("s_branch 1\nv_mov_b32 v0, 0x12345\ns_endpgm\n", "no instruction starts"),
                            (".long 0xffffffff\ns_endpgm\n", "unknown instruction"),
                            (as_kernel("again: s_cbranch_scc1 again").replace("s_endpgm", ""), "s_endpgm is missing")]:
            with self.subTest(text=text):
                done = self.check(text)
                self.assert_status(done, 2)
                self.assertIn(words, done.report["skipped"][0]["reason"])

    def test_a_shader_must_not_hand_its_epilog_a_load_in_flight(self) -> None:
        for wait, rules in (("", ["load-raw"]), ("S_WAITCNT 3952", [])):
            body = ["$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 0, implicit $exec", wait, "SI_RETURN_TO_EPILOG $vgpr0"]
            path = self.write("shader.mir", "---\nname: ps\nbody: |\n  bb.0:\n" + "".join(f"    {i}\n" for i in body))
            self.assertEqual([f["rule"] for f in gcnsim_json("check", path, "--mcpu", "gfx900").findings], rules)

    def test_a_kernel_may_end_in_a_trap(self) -> None:
        self.assert_status(self.check(as_kernel("s_trap 2").replace("s_endpgm", "")), 0)

    def test_data_that_nothing_reaches_is_not_code(self) -> None:
        done = self.check("s_endpgm\n.long 0xffffffff\ns_mov_b32 m0, 0\ns_movrels_b32 s0, s1\n")
        self.assert_status(done, 0)

    def check_kernel(self, body: str, directives: str = "") -> list[tuple[str, int]]:
        done = self.check(f"k:\n{body}s_endpgm\n.rodata\n.p2align 6\n"
                          ".amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_next_free_vgpr 2\n"
                          f".amdhsa_next_free_sgpr 9\n{directives}.end_amdhsa_kernel\n")
        return [(finding["rule"], finding["consumer"]["line"]) for finding in done.findings]

    def test_only_arguments_are_taken_to_be_read_only(self) -> None:
        body = "s_load_dword s8, s[0:1], 0\nglobal_store_dword v0, v1, s[2:3]\ns_waitcnt lgkmcnt(0)\n"
        self.assertEqual(self.check_kernel(f"{body}s_mov_b64 s[0:1], s[2:3]\n{body}"), [("smem-store-war", 7)])
        self.assertEqual(self.check_kernel(body.replace("s[2:3]", "s[0:1]")), [("smem-store-war", 3)])

    def test_a_spill_cannot_reach_what_a_scalar_load_reads(self) -> None:
        scratch = ".amdhsa_user_sgpr_private_segment_buffer 1\n.amdhsa_private_segment_fixed_size 4\n"
        body = "s_load_dword s8, s[6:7], 0\nbuffer_store_dword v0, off, s[0:3], 0\n"
        self.assertEqual(self.check_kernel(f"s_add_u32 s0, s0, s7\n{body}", scratch), [])
        self.assertEqual(self.check_kernel(f"s_mov_b32 s0, s7\n{body}", scratch), [("smem-store-war", 4)])

    def test_inline_assembly_is_named(self) -> None:
        done = self.check("s_mov_b32 m0, 0\n;;#ASMSTART\ns_movrels_b32 s0, s1\n;;#ASMEND\ns_endpgm\n")
        self.assert_status(done, 1)
        self.assertTrue(done.findings[0]["consumer"]["inline_assembly"])


class MissingWaits(CliTest):
    LOADS = "".join(f"global_load_dword v{n}, v[8:9], off\n" for n in (1, 2, 3))
    USES = "v_add_f32 v4, v1, v1\nv_mul_f32 v4, v2, v1\nv_mov_b32 v3, 0\n"
    REPEATS = "s_sub_u32 s0, s0, 1\ns_cbranch_scc0 again\n"

    def fixes(self, text: str, command: str = "check") -> list[tuple[str, int]]:
        """The repairs in the text report. Together they must leave no finding."""
        lines = f"{text}s_endpgm\n".splitlines()
        shown = gcnsim(command, self.write("waits.s", "\n".join(lines)), "--mcpu", "gfx906:xnack-").out
        fixes = [(wait, int(line)) for wait, line in re.findall(r"fix: insert `(.*)` before line (\d+)", shown)]
        fixes += [(wait, int(line)) for line, wait in re.findall(r"also at .*?:(\d+):.*: insert `(.*)`", shown)]
        for wait, line in fixes:
            lines[line - 1] = f"{wait}\n{lines[line - 1]}"
        self.assert_status(gcnsim("check", self.write("fixed.s", "\n".join(lines)), "--mcpu", "gfx906:xnack-"), 0)
        return fixes

    def test_one_missing_wait_is_shown_once(self) -> None:
        for command in ("check", "run"):
            self.assertEqual(self.fixes(self.LOADS + self.USES, command), [("s_waitcnt vmcnt(0)", 4)])

    def test_the_count_stays_weak_where_that_covers_all(self) -> None:
        uses = "v_mov_b32 v4, v2\nv_mov_b32 v4, v1\nv_add_f32 v4, v2, v2\n"
        self.assertEqual(self.fixes(self.LOADS + uses), [("s_waitcnt vmcnt(1)", 4)])

    def test_a_wait_at_the_top_of_a_loop(self) -> None:
        loop = f"again:\n{self.USES}{self.LOADS}{self.REPEATS}"
        self.assertEqual(self.fixes(loop), [("s_waitcnt vmcnt(0)", 2)])
        self.assertEqual(self.fixes(self.LOADS + loop), [("s_waitcnt vmcnt(0)", 5)])

    def test_separate_waits_are_all_shown(self) -> None:
        text = f"{self.LOADS}ds_read_b32 v5, v0\n{self.USES}v_mov_b32 v6, v5\n{self.LOADS}{self.USES}"
        self.assertCountEqual(self.fixes(text),
                              [("s_waitcnt vmcnt(0)", 5), ("s_waitcnt lgkmcnt(0)", 8), ("s_waitcnt vmcnt(0)", 12)])

    def test_each_arm_of_a_branch_has_its_own(self) -> None:
        text = f"{self.LOADS}s_cbranch_scc0 other\n{self.USES}s_endpgm\nother:\n{self.USES}"
        self.assertEqual([line for _, line in self.fixes(text)], [5, 10])


class RulesCommand(CliTest):
    def test_the_manual_is_up_to_date(self) -> None:
        self.assertEqual((SOURCE / "docs/rules.md").read_text(), gcnsim("rules", "--markdown").out,
                         "run: gcnsim rules --markdown > docs/rules.md")

    def test_a_target_lists_only_its_rules(self) -> None:
        listed = gcnsim("rules", "--mcpu", "gfx906").out
        self.assertRegex(listed, r"store-data-valu +wait-state +1 ")
        self.assertNotIn("xdl-ab", listed)

    def test_a_generic_target_takes_the_strictest_number(self) -> None:
        rows = gcnsim_json("rules", "xdl-ab", "--mcpu", "gfx9-4-generic").report["rules"]
        self.assertEqual(list(rows[0]["targets"].values()), ["5/8/12/20"])

    def test_a_rule_is_explained(self) -> None:
        explained = gcnsim("rules", "valu-dpp").out
        for words in ("gfx8 to gfx950: 2?", "Mesa's ACO", "v_mov_b32_dpp"):
            self.assertIn(words, explained)

    def test_a_wrong_name_is_refused(self) -> None:
        self.assert_refused(gcnsim("rules", "valu-dp"), "valu-dpp")
        self.assert_refused(gcnsim("rules", "xdl-ab", "--mcpu", "gfx906"), "does not hold on gfx906")
        self.assert_refused(gcnsim("check", "any.s", "--ignore", "load-row"), "load-raw")


if __name__ == "__main__":
    unittest.main()
