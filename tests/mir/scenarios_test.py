"""Five faults of LLVM's back end, as MIR. A line's comment names the rule, or the kind, that must be found on it."""

import re
import unittest
from pathlib import Path
from typing import Any

from cli import SOURCE, CliTest, Outcome, gcnsim_json

FOLDER = SOURCE / "tests/mir/scenarios"
EXPECTATION = re.compile(r"; expect( in a run)?: (\S+)")
LANES = {"v0": "workitem_id_x"}


def expected(path: Path, in_a_run: bool) -> dict[int, str]:
    matches = {number: EXPECTATION.search(line) for number, line in enumerate(path.read_text().splitlines(), 1)}
    return {number: match[2] for number, match in matches.items() if match and (in_a_run or not match[1])}


class Scenarios(CliTest):
    def assert_found(self, findings: list[Any], wanted: dict[int, str]) -> None:
        found = {}
        for finding in findings:
            line = finding["consumer"]["line"]
            found[line] = finding["kind"] if wanted.get(line) == finding["kind"] else finding["rule"]
        self.assertEqual(found, wanted)

    def launch(self, path: Path, function: str, **keys: Any) -> Outcome:
        launch = {"program": str(path), "kernel": function, "grid": [64, 1, 1], "workgroup": [64, 1, 1], **keys}
        return gcnsim_json("run", self.write("launch.json", launch))

    def assert_stores(self, file: str, function: str, before: int, after: int) -> None:
        cell = {"type": "u32", "init": {"values": [before]}, "expect": {"values": [after]}}
        done = self.launch(FOLDER / file, function, buffers={"cell": cell}, registers={"v[0:1]": {"buffer": "cell"}})
        self.assert_status(done, 0)
        self.assertEqual(done.report["buffers"], [{"name": "cell", "ok": True}])

    def test_check_finds_what_is_marked(self) -> None:
        for path in sorted(FOLDER.glob("*.mir")):
            with self.subTest(path.name):
                wanted = expected(path, in_a_run=False)
                done = gcnsim_json("check", path, *(["--needless"] if "needless" in wanted.values() else []))
                self.assert_status(done, 1)
                self.assert_found(done.findings, wanted)

    def test_run_finds_what_is_marked(self) -> None:
        for path in sorted(FOLDER.glob("*.mir")):
            with self.subTest(path.name):
                findings = []
                for function in re.findall(r"^name: (\S+)", path.read_text(), re.M):
                    done = self.launch(path, function, registers=LANES) if "kill" in path.name else gcnsim_json(
                        "run", path, "--function", function)
                    self.assertLess(done.status, 2, done.err)
                    findings += done.findings
                wanted = expected(path, in_a_run=True)
                self.assert_found(findings, {line: rule for line, rule in wanted.items() if rule != "needless"})

    def test_llc_repairs_the_first_four(self) -> None:
        files = [FOLDER / "1_meta.mir", *FOLDER.glob("[234]_*.mir")]
        done = gcnsim_json("crosscheck", *files)
        self.assert_status(done, 0)
        self.assertEqual({result["file"] for result in done.report["results"]}, set(map(str, files)))
        self.assertEqual(done.findings, [])

    def test_side_effects_change_no_data(self) -> None:
        self.assert_stores("2_side_effects.mir", "leave_data_alone", 41, 42)

    def test_only_overlapping_accesses_care_about_order(self) -> None:
        self.assert_stores("4_carry.mir", "read_then_write", 1, 7)
        self.assert_stores("4_carry.mir", "disjoint_write_first", 1, 7)
        self.assert_stores("4_carry.mir", "overlapping_write_first", 1, 0)

    def test_killed_lanes_stay_dead(self) -> None:
        done = self.launch(FOLDER / "5_kill.mir", "lowered", registers=LANES, texel=[1, 0, 0, 0])
        [export] = done.report["exports"]
        self.assertEqual(int(export["lanes"], 16), 2**64 - 2**16)
        self.assertEqual(export["values"][0][63], 0x3f800000)

    def test_a_wave_with_no_live_lane_leaves_early(self) -> None:
        [export] = self.launch(FOLDER / "5_kill.mir", "early_exit").report["exports"]
        self.assertEqual((int(export["lanes"], 16), export["enable"], export["done"]), (0, 0, True))


if __name__ == "__main__":
    unittest.main()
