"""Wrong kinds of file, odd destinations, closed pipes and signals."""

import gzip
import json
import os
import signal
import subprocess
import time
import unittest

from cli import GCNSIM, SOURCE, TIMEOUT_SECONDS, CliTest, Outcome, call, gcnsim

EXAMPLE = SOURCE / "configs/examples/store-data.bad.s"
SPIN = "; mcpu: gfx906\nagain: v_add_u32 v0, 1, v0\ns_branch again\n"


class Mishaps(CliTest):
    def trace(self):
        self.assert_status(gcnsim("run", EXAMPLE, "--trace", self.folder / "run.trace"), 1)
        return self.folder / "run.trace"

    def start(self, *arguments):
        process = subprocess.Popen([GCNSIM, *arguments], cwd=self.folder, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.kill)
        return process

    def stop(self, process, number):
        process.send_signal(number)
        output = process.communicate(timeout=TIMEOUT_SECONDS)
        return Outcome(process.returncode, *output)

    def test_a_file_of_another_kind_is_named(self):
        for path, words in [
            (self.write("launch.json", {"program": "a.s"}), "goes to `gcnsim run`"),
            (self.write("from clang", "; ModuleID = 'a.cl'\n"), "LLVM IR"),
            (self.write("a.bc", b"BC\xc0\xde\0"), "LLVM bitcode"),
            (self.write("a.hip", "__global__ void f() {}\n"), "compile it first"),
            (self.write("a.s.gz", gzip.compress(EXAMPLE.read_bytes())), "gzip"),
            (self.trace(), "goes to `gcnsim replay`"),
        ]:
            for command in ["check", "fix", "disasm", "init"]:
                with self.subTest(path=path.name, command=command):
                    self.assert_refused(gcnsim(command, path), f"{path}: error:", words)

    def test_a_run_that_cannot_be_read_still_has_its_json_report(self):
        done = gcnsim("run", self.write("a.s", "; mcpu: gfx906\nv_nonsense\n"), "--format", "json")
        self.assert_refused(done, "a.s:2: error:")
        self.assertIn("v_nonsense", done.report["skipped"][0]["reason"])

    def test_a_dash_is_standard_output(self):
        self.assertIn("traceEvents", json.loads(gcnsim("export", self.trace(), "-o", "-", cwd=self.folder).out))
        self.assert_refused(gcnsim("run", EXAMPLE, "--trace", "-", cwd=self.folder), "--trace needs a file")
        self.assertFalse((self.folder / "-").exists())

    def test_a_replaced_file_keeps_its_permissions(self):
        path = self.write("a.s", EXAMPLE.read_text())
        path.chmod(0o666)
        self.assert_status(call(["sh", "-c", 'umask 077; "$0" fix "$1" -o "$1" --threads 2', GCNSIM, path]), 0)
        self.assertEqual(path.stat().st_mode & 0o777, 0o666)

    def test_a_full_disk_is_said_once(self):
        done = call(["sh", "-c", '"$0" fix "$1" > /dev/full', GCNSIM, EXAMPLE])
        self.assertEqual((done.status, done.err.count("No space left")), (2, 1))

    def test_replay_ends_when_nobody_reads(self):
        done = call(["bash", "-c", 'yes help | "$0" replay "$1" | true; exit "${PIPESTATUS[1]}"', GCNSIM, self.trace()])
        self.assert_refused(done, "Broken pipe")

    def test_ctrl_c_ends_the_wait_for_input(self):
        os.mkfifo(self.folder / "silent.s")
        process = self.start("check", "silent.s")
        with open(self.folder / "silent.s", "w"):  # returns once gcnsim has come to that file
            self.assert_refused(self.stop(process, signal.SIGINT), "interrupted")

    def test_sigterm_leaves_a_whole_trace_and_no_temporary_file(self):
        process = self.start("run", self.write("spin.s", SPIN), "--max-cycles", str(10**15), "--trace", "spin.trace")
        while process.poll() is None and not list(self.folder.glob("spin.trace.*")):
            time.sleep(0.01)
        self.assert_refused(self.stop(process, signal.SIGTERM), "interrupted")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["spin.s", "spin.trace"])


if __name__ == "__main__":
    unittest.main()
