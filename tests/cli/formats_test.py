"""The three formats. `merge` prints any report that it is given, so these need no kernel."""

import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from cli import GCNSIM, CliTest, gcnsim, gcnsim_json

HERE = Path(__file__).parent


def every_field():
    report = json.loads((HERE / "every_field.json").read_text(encoding="utf-8"))
    report["exports"] = [{
        "instruction": {"line": 51, "address": 120, "text": "exp mrt0 v0, v1, off, off done vm"},
        "workgroup": [0, 0, 0], "wave": 0, "target": 0, "enable": 3, "done": True, "valid_mask": True,
        "compressed": False, "lanes": "0x00000000fffffffc",
        "values": [[0x3f800000] * 64, [0x3f000000] * 64, [0] * 64, [0] * 64]}]
    return report


class Formats(CliTest):
    def shard(self, report, number=1, count=1, work="w"):
        name = f"shard {len(list(self.folder.iterdir()))}.json"
        return self.write(name, {**report, "shard": {"number": number, "count": count, "work": work}})

    def on_terminal(self, **environment):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        report = every_field()
        subprocess.run([GCNSIM, "merge", self.shard({"version": 1, "findings": report["findings"][:1]})],
                       stdout=theirs, env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})
        return os.read(ours, 1 << 16)

    def test_json_loses_nothing(self):
        self.assertEqual(gcnsim_json("merge", self.shard(every_field())).report, every_field())

    def test_text(self):
        done = gcnsim("merge", self.shard(every_field()))
        self.assert_status(done, 1)
        self.assertEqual(done.out, (HERE / "every_field.txt").read_text(encoding="utf-8"))

    def test_strict_shows_warnings_in_full_and_fails_on_them(self):
        warnings = self.shard({"version": 1, "findings": every_field()["findings"][2:4]})
        self.assert_status(gcnsim("merge", warnings), 0)
        done = gcnsim("merge", "--strict", warnings)
        self.assert_status(done, 1)
        for part in ["SYNC  =>  s_barrier", "only a warning: the sources contest", "the second doubt",
                     "fix: insert `s_nop 15`, `s_nop 1` before line 30"]:
            self.assertIn(part, done.out)

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\033[1;31merror", self.on_terminal())
        self.assertNotIn(b"\033", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\033", self.on_terminal(TERM="dumb"))

    def test_sarif(self):
        log = gcnsim("merge", self.shard(every_field()), "--format", "sarif").report
        if "SARIF_SCHEMA" in os.environ:
            import jsonschema
            jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))
        (run,) = log["runs"]
        results = run["results"]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual([result["level"] for result in results],
                         ["error", "error", "warning", "warning", "note", "error", "error"])
        self.assertEqual({rule["id"] for rule in run["tool"]["driver"]["rules"]}, {r["ruleId"] for r in results})
        self.assertEqual(results[0]["locations"][0]["physicalLocation"],
                         {"artifactLocation": {"uri": "a.s"}, "region": {"startLine": 12, "startColumn": 3}})
        self.assertEqual(results[5]["locations"][0]["physicalLocation"],
                         {"artifactLocation": {"uri": "b%20%22%C3%A9%22.hsaco"}, "address": {"absoluteAddress": 4200}})
        self.assertEqual(len(results[0]["codeFlows"][0]["threadFlows"][0]["locations"]), 3)
        self.assertTrue(run["invocations"][0]["executionSuccessful"])

    def test_what_was_skipped_decides_the_status(self):
        unsupported = every_field()["skipped"][0]
        unanalysed = {"file": "a.s", "function": "f", "reason": "a computed jump"}
        for skipped, functions, status in [(unsupported, 1, 0), (unsupported, 0, 2), (unanalysed, 1, 2)]:
            report = {"version": 1, "findings": [], "skipped": [skipped], "stats": {"functions": functions}}
            done = gcnsim("merge", self.shard(report))
            self.assert_status(done, status)
            self.assertIn(skipped["reason"], done.out)

    def test_merge_wants_each_shard_once(self):
        empty = {"version": 1, "findings": []}
        first, second, third = (self.shard(empty, number, 3) for number in (1, 2, 3))
        self.assert_status(gcnsim("merge", third, first, second), 0)
        self.assert_refused(gcnsim("merge", first, third), "shard 2/3 is missing")
        self.assert_refused(gcnsim("merge", first, second, third, second), "shard 2/3 is repeated")
        self.assert_refused(gcnsim("merge", first, self.shard(empty, 2, 2)), "one of 2 shards")
        self.assert_refused(gcnsim("merge", first, self.shard(empty, 2, 3, "other")), "other files or options")
        self.assert_refused(gcnsim("merge", self.shard(empty, 4, 3)), "no shard 4/3")
        self.assert_refused(gcnsim("merge", self.write("whole.json", empty)), "not made with --shard")

    def test_a_damaged_report_is_refused(self):
        text = self.shard(every_field()).read_text()
        for damaged, message in [(text[:len(text) // 2], "not valid JSON"), ("", "empty"), ("[]", "not a report"),
                                 (text.replace('"version": 1', '"version": 2'), "only version 1"),
                                 (text.replace('"rule": "doubtful",', ""), '"rule" is missing'),
                                 (text.replace('"wave": 2', '"wave": -2'), "out of range"),
                                 (text.replace('"lds-race"', '"lds_race"'), 'nearest is "lds-race"')]:
            self.assert_refused(gcnsim("merge", self.write("damaged.json", damaged)), "damaged.json", message)


if __name__ == "__main__":
    unittest.main()
