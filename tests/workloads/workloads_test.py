"""Compiles the workloads and requires right, clean runs: every kernel and every target, but not every pair."""

import json
import sys
import unittest
from pathlib import Path

from cli import CliTest, call, gcnsim_json
from wlkit import catalog

HERE = Path(__file__).resolve().parent
FORMS = (("O2", "hsaco"), ("O0", "hsaco"), ("O3", "s"))


class Workloads(CliTest):
    def build(self, name, target, level, suffix):
        self.assert_status(call([sys.executable, "-B", HERE / "make.py", self.folder, "--only", name, "--mcpu", target,
                                 "--opt", level]), 0)
        path = self.folder / name / f"{name}.{target}.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), "program": f"{name}.{target}.{suffix}"}))
        return path

    def test_each_is_right_and_clean(self):
        for index, name in enumerate(catalog.names(HERE)):
            targets = catalog.load(HERE, name).targets
            for turn in range(2):
                level, suffix = FORMS[(index + turn) % len(FORMS)]
                target = targets[(index + 3 * turn) % len(targets)]
                with self.subTest(f"{name} {target} {level}"):
                    done = gcnsim_json("run", self.build(name, target, level, suffix))
                    self.assert_status(done, 0)
                    self.assertEqual({result["ok"] for result in done.report["buffers"]}, {True})
                    self.assertEqual([found for found in done.findings if found["severity"] == "error"], [])


if __name__ == "__main__":
    unittest.main()
