"""Repairs and trims compiled workloads, and requires right, clean runs.

With a folder of built workloads as its argument, it takes every one in that folder and prints the totals.
"""

import json
import re
import shutil
import sys
import unittest
from collections import Counter
from pathlib import Path

from cli import CliTest, call, gcnsim, gcnsim_json

HERE = Path(__file__).resolve().parent
QUICK = (("dpp_reduce", "gfx803"), ("mfma_f32", "gfx942"), ("histogram", "gfx906"), ("call_newton", "gfx90a"),
         ("softmax", "gfx950"), ("spmv", "gfx700"))
BUILT = Path(sys.argv.pop(1)) if len(sys.argv) > 1 and Path(sys.argv[1]).is_dir() else None

NOP = re.compile(r"^\ts_nop (\d+)\n", re.M)
ORDERS_MEMORY = re.compile(r"\t(s_barrier|s_setpc|buffer_(wb|inv)|s_dcache|\w+_atomic)|\w+:")


def wait_states(text):
    return sum(int(count) + 1 for count in NOP.findall(text))


def stripped(text):
    """Without its nops, and its waits other than those next to a barrier, atomic, cache control, entry or return."""
    code = [line for line in NOP.sub("", text).splitlines(True) if not re.match(r"\s*;", line)]
    return "".join(line for at, line in enumerate(code) if not line.startswith("\ts_waitcnt")
                   or any(ORDERS_MEMORY.match(near) for near in code[at - 1:at + 2]))


class Repairs(CliTest):
    def launches(self):
        if BUILT:
            shutil.copytree(BUILT, self.folder, dirs_exist_ok=True)
        for name, target in () if BUILT else QUICK:
            self.assert_status(call([sys.executable, "-B", HERE / "make.py", self.folder, "--only", name, "--mcpu",
                                     target]), 0)
        return sorted(self.folder.glob("*/*.gfx*.json"))

    def cycles(self, launch):
        done = gcnsim_json("run", launch)
        self.assert_status(done, 0)
        self.assertEqual({result["ok"] for result in done.report["buffers"]}, {True})
        return done.report["stats"]["cycles"]

    def measure(self, launch):
        source = launch.with_suffix(".s")
        launch.write_text(json.dumps({**json.loads(launch.read_text()), "program": source.name}))
        original = source.read_text()
        figures = Counter({"LLVM cycles": self.cycles(launch), "LLVM wait states": wait_states(original)})
        for name, text, options in (("trimmed", original, ["--trim"]), ("repaired", stripped(original), [])):
            source.write_text(text)
            self.assert_status(gcnsim("fix", source, "-o", source, *options), 0)
            figures[f"{name} cycles"] = self.cycles(launch)
            figures[f"{name} wait states"] = wait_states(source.read_text())
        return figures

    def test_stripped_and_trimmed_workloads_run_right(self):
        totals = Counter()
        for launch in self.launches():
            with self.subTest(launch.name):
                totals.update(self.measure(launch))
        print(dict(totals))
        self.assertGreater(totals["repaired wait states"], 0)
        self.assertLessEqual(totals["repaired wait states"], totals["LLVM wait states"])
        self.assertLessEqual(totals["trimmed wait states"], totals["LLVM wait states"])


if __name__ == "__main__":
    unittest.main()
