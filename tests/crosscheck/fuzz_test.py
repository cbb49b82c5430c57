"""`gcnsim fuzz`, mostly against stand-ins for llc whose faults are known."""

import os
import re
import shlex
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any

from cli import GCNSIM, Outcome, call, gcnsim, gcnsim_json
from stand_ins import LLC, OVERWRITE, RUN, STORE, LlcTest, function

SEED = RUN + function("store", STORE, OVERWRITE)


def groups(done: Outcome) -> dict[str, Any]:
    return {reproducer["group"]: reproducer for reproducer in done.report.get("reproducers", [])}


def passes_checks(test: Path, llc: object) -> bool:
    """As much of FileCheck as the tests that fuzz writes need."""
    text = test.read_text()
    options = [word for word in shlex.split(text.split("|")[0])[3:] if word != "%s"]
    pattern = ""
    for kind, wanted in re.findall(r"^# CHECK(\S*): (.*)", text, re.M):
        pattern += r"[^\n]*\n[^\n]*?" if kind == "-NEXT" else r"(?s:.*?)"
        pattern += "".join(part if i % 2 else re.sub(r"\\ ", " +", re.escape(part))
                           for i, part in enumerate(re.split(r"{{|}}", wanted)))
    return bool(re.match(pattern, call([llc, "-x", "mir", *options], text).out, re.M))


class Fuzz(LlcTest):
    def fuzz(self, llc: object, *options: object, count: int = 300, seed: str = SEED) -> Outcome:
        return gcnsim_json("fuzz", self.write("seed.mir", seed), "--llc", llc, "--count", count,
                           "-o", self.folder / "found", *options)

    def test_a_miss_becomes_a_short_test_that_a_sound_llc_passes(self) -> None:
        faulty = self.llc("counts KILL")
        done = self.fuzz(faulty, count=500)
        self.assert_status(done, 1)
        self.assertEqual(done.report["stats"]["functions"], 500)
        self.assertEqual(list(groups(done)), ["store-data-valu.plain-meta"])
        [reproducer], [finding] = groups(done).values(), done.findings
        test = Path(reproducer["file"])
        self.assertEqual((reproducer["lines"], finding["file"], finding["count"]), (3, str(test), 1))
        self.assertIn("V_MOV_B32", test.read_text().splitlines()[finding["consumer"]["line"] - 1])
        self.assertEqual((passes_checks(test, faulty), passes_checks(test, LLC)), (False, True))

    def test_a_missing_wait_becomes_a_test_too(self) -> None:
        seed = RUN.replace("post-RA-hazard-rec", "si-insert-waitcnts") + function(
            "load", "$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec", OVERWRITE)
        idle = self.llc("idle")
        test = Path(min(groups(self.fuzz(idle, count=20, seed=seed)).values(), key=lambda r: r["lines"])["file"])
        self.assertEqual((passes_checks(test, idle), passes_checks(test, LLC)), (False, True))

    def test_nothing_found_writes_nothing(self) -> None:
        done = self.fuzz(LLC)
        self.assertEqual((done.status, done.findings, (self.folder / "found").exists()), (0, [], False))

    def test_only_the_seed_changes_the_report(self) -> None:
        def report(*options: object) -> str:
            return self.fuzz(idle, *options, count=520).out

        idle = self.llc("idle")
        whole = report("--threads", 1)
        self.assertEqual(report("--threads", 3), whole)
        self.assertNotEqual(report("--seed", 1), whole)
        parts = [self.write(f"{k}.json", report("--shard", f"{k}/2")) for k in (1, 2)]
        self.assertEqual(gcnsim_json("merge", *parts).out, whole)

    def test_base_llc_leaves_what_changed(self) -> None:
        faulty = self.llc("counts KILL")
        self.assertEqual(groups(self.fuzz(faulty, "--base-llc", faulty, count=500)), {})
        mended = self.fuzz(LLC, "--base-llc", faulty, count=500)
        self.assertEqual((mended.status, list(groups(mended))), (0, ["store-data-valu.plain-meta.fixed"]))

    def test_a_crash_is_shrunk_too(self) -> None:
        done = self.fuzz(self.llc("crashes on WAVE_BARRIER"), count=20)
        self.assert_refused(done, "llc crashed")
        self.assertEqual([(name, r["lines"]) for name, r in groups(done).items()], [("llc-crash.plain-meta", 1)])

    def test_ctrl_c_keeps_what_was_found(self) -> None:
        calls = self.folder / "calls"
        os.mkfifo(calls)
        llc = self.write("llc", f"#!/bin/sh\necho > '{calls}'\ncat\n")
        llc.chmod(0o755)
        command = [GCNSIM, "fuzz", self.write("seed.mir", SEED), "--llc", llc, "--count", str(10**15), "--threads", "1"]
        with open(calls, "rb+", 0) as log, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                                            text=True, cwd=self.folder) as child:
            for _ in range(100):  # several batches
                log.read(1)
            child.send_signal(signal.SIGINT)
            out, err = child.communicate()
        self.assertEqual(child.returncode, 2, err)
        self.assertIn("interrupted", err)
        self.assertIn("store-data-valu", out)
        self.assertTrue(list((self.folder / "gcnsim-fuzz").glob("*.mir")))

    def test_useless_seeds_are_refused(self) -> None:
        self.assert_refused(self.fuzz(LLC, seed=RUN + function("empty")), "no instruction to start from")
        self.assert_refused(self.fuzz(LLC, seed=RUN + function("bad", "V_NOP_e32 1, 2, 3")), "llc failed")
        self.assert_refused(self.fuzz(LLC, seed="s_endpgm\n"), "not MIR")
        seed = self.write("seed.mir", SEED)
        self.assert_refused(gcnsim("fuzz", seed, "-o", seed), "folder")


if __name__ == "__main__":
    unittest.main()
