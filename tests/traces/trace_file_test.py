"""Recording, and what becomes of files that are old, new, cut or damaged."""

import os
import random
import resource
import shutil
import signal
import struct
import subprocess
import time
import unittest
import zlib
from pathlib import Path

from cli import GCNSIM, CliTest, as_kernel, gcnsim, gcnsim_json

FILES = Path(__file__).resolve().parent / "files"
ENDLESS = "; mcpu: gfx906\nagain:\nv_add_u32 v1, 1, v1\ns_branch again\n"
LOOP = """; mcpu: gfx906
s_mov_b32 s0, 50000
loop:
v_add_u32 v1, v1, v2
s_sub_u32 s0, s0, 1
s_cmp_lg_u32 s0, 0
s_cbranch_scc1 loop
s_endpgm
"""
BRANCHY = """; mcpu: gfx906
s_cbranch_scc1 faulty
s_endpgm
faulty:
global_store_dwordx4 v[0:1], v[2:5], off
s_cbranch_scc1 away
s_endpgm
away:
global_load_dword v6, v[0:1], off
s_cbranch_vccnz use
s_waitcnt vmcnt(0)
use:
v_mov_b32 v7, v6
s_endpgm
"""
CALL = """; mcpu: gfx906
.type caller,@function
caller:
s_cbranch_scc1 go
s_endpgm
go:
s_getpc_b64 s[4:5]
s_add_u32 s4, s4, callee@rel32@lo+4
s_addc_u32 s5, s5, callee@rel32@hi+12
{}
s_swappc_b64 s[30:31], s[4:5]
{}
s_endpgm
.size caller,.-caller
.type callee,@function
callee:
{}
s_cbranch_vccnz hasty
s_waitcnt vmcnt(0)
hasty:
{}
s_setpc_b64 s[30:31]
.size callee,.-callee
"""


def replay(trace, *commands):
    return gcnsim("replay", trace, "--batch", *[word for command in commands for word in ("-ex", command)])


class TraceTest(CliTest):
    def setUp(self):
        super().setUp()
        self.trace = self.folder / "run.trace"

    def launch(self, program, groups, **more):
        self.write("kernel.s", program)
        return self.write("launch.json", {
            "program": "kernel.s", "mcpu": "gfx906", "workgroup": 64, "workgroups": groups,
            "buffers": {"out": {"type": "u32", "count": 256, "save": "out.bin"}},
            "registers": {"s[0:1]": {"buffer": "out"}, "s2": "workgroup_id_x"}, **more})

    def threaded_launch(self, body, groups):
        """It starts with one more instruction, which clears v0."""
        return self.launch(as_kernel("v_mov_b32 v0, 0\n" + body), groups)

    def answers(self, *commands):
        done = replay(self.trace, *commands)
        self.assert_status(done, 0)
        self.assertEqual(done.err, "")
        return done.out


class Recording(TraceTest):
    def test_the_report_is_that_of_a_plain_run(self):
        for name in ("tickets.json", "hasty.json", "countdown.mir"):
            plain = gcnsim_json("run", FILES / name).out
            for limit in ([], ["--trace-workgroups", "0"]):
                with self.subTest(name, limit=limit):
                    self.assertEqual(gcnsim_json("run", FILES / name, "--trace", self.trace, *limit).out, plain)

    def test_a_loop_takes_under_a_tenth_of_a_byte_an_instruction(self):
        done = gcnsim_json("run", self.write("loop.s", LOOP), "--trace", self.trace)
        self.assertLess(self.trace.stat().st_size * 10, done.report["stats"]["instructions"])

    def test_code_past_the_reach_of_a_short_jump(self):
        text = "; mcpu: gfx906\n.rept 66000\nv_add_u32 v1, 1, v1\n.endr\n" + LOOP.replace("50000", "3")
        self.assert_status(gcnsim("run", self.write("long.s", text), "--trace", self.trace), 0)
        self.assertIn("v1[0] = 66000\n", self.answers("continue", "print v1[0]"))

    def test_workgroups_that_race_are_recorded_as_one_thread_runs_them(self):
        launch = self.threaded_launch("v_mov_b32 v1, s2\ns_sleep 7\nglobal_store_dword v0, v1, s[0:1]", 6000)
        for threads in (1, 2):
            self.assert_status(gcnsim("run", launch, "--trace", self.trace, "--threads", threads), 0)
            last, = struct.unpack_from("<I", (self.folder / "out.bin").read_bytes())
            out = self.answers("continue", "x out[0]")
            self.assertIn("6,000 waves", out)
            self.assertIn(f"out[0] = {last}\n", out)

    def test_atomics_on_several_threads_replay_to_the_same_sum(self):
        launch = self.threaded_launch("v_mov_b32 v1, s2\nglobal_atomic_add v0, v1, s[0:1]", 1000)
        self.assert_status(gcnsim("run", launch, "--trace", self.trace, "--threads", 2), 0)
        self.assertIn(f"out[0] = {64 * sum(range(1000))}\n", self.answers("continue", "x out[0]"))

    def test_a_chosen_workgroup_reads_what_another_wrote(self):
        program = ("v_mov_b32 v1, s2\nglobal_load_dword v2, v0, s[0:1]\ns_waitcnt 0\n"
                   "global_store_dword v0, v1, s[0:1]")
        launch = self.threaded_launch(program, 40)
        for threads in (1, 2):
            options = ["--trace", self.trace, "--trace-workgroups", "33", "--threads", threads]
            self.assert_status(gcnsim("run", launch, *options), 0)
            self.assertIn("v2[0] = 32\n", self.answers("stepi 4", "print v2[0]"))

    def test_chosen_workgroups_on_two_threads_both_see_an_earlier_launch(self):
        program = ("s_cmp_eq_u32 s3, 0\ns_cbranch_scc0 read\ns_cmp_eq_u32 s2, 2\ns_cbranch_scc0 end\n"
                   "v_mov_b32 v1, 77\nglobal_store_dword v0, v1, s[0:1]\nend:\ns_endpgm\n"
                   "read:\ns_cmp_eq_u32 s2, 0\ns_cselect_b32 s4, 300000, 0\n"
                   "dawdle:\ns_sub_u32 s4, s4, 1\ns_cbranch_scc0 dawdle\n"
                   "global_load_dword v2, v0, s[0:1]\ns_waitcnt 0\nseen:")
        self.write("kernel.s", as_kernel("v_mov_b32 v0, 0\n" + program))
        launch = self.write("launch.json", {
            "program": "kernel.s", "mcpu": "gfx906", "buffers": {"out": {"type": "u32", "count": 256}},
            "launches": [{"workgroup": 64, "workgroups": 3,
                          "registers": {"s[0:1]": {"buffer": "out"}, "s2": "workgroup_id_x", "s3": reads}}
                         for reads in (0, 1)]})
        self.assert_status(gcnsim("run", launch, "--trace", self.trace, "--trace-workgroups", "0-1", "--threads", 2), 0)
        out = self.answers("break seen", "continue", "print v2[0]", "continue", "print v2[0]")
        self.assertEqual(out.count("v2[0] = 77\n"), 2, out)

    def test_chosen_workgroups_that_share_a_sector_with_others_keep_their_own_values(self):
        dawdle = "s_cmp_eq_u32 s2, 0\ns_cselect_b32 s4, 90000, 0\ndawdle:\ns_sub_u32 s4, s4, 1\ns_cbranch_scc0 dawdle\n"
        add = "v_lshlrev_b32 v0, 2, s2\nglobal_load_dword v2, v0, s[0:1]\ns_waitcnt 0\nv_add_u32 v2, 5, v2\n"
        launch = self.threaded_launch(dawdle + add + "global_store_dword v0, v2, s[0:1]\nstored:", 8)
        self.assert_status(gcnsim("run", launch, "--trace", self.trace, "--trace-workgroups", "0-1", "--threads", 2), 0)
        out = self.answers("break stored", "continue", "print v2[0]", "continue", "print v2[0]")
        self.assertEqual(out.count("v2[0] = 5\n"), 2, out)

    def test_a_wait_at_a_barrier_of_more_turns_than_32_bits_hold(self):
        program = ("v_readfirstlane_b32 s4, v1\ns_cmp_eq_u32 s4, 0\ns_cselect_b32 s4, 180000, 0\n"
                   "dawdle:\nds_read_b32 v2, v0\ns_waitcnt 0\ns_sub_u32 s4, s4, 1\ns_cbranch_scc0 dawdle\n"
                   "s_barrier\nmet:\ns_endpgm\n")
        launch = self.launch(program, 1, workgroup=128, registers={"v1": "workitem_id_x"})
        machine = self.write("slow.json", {"name": "slow", "base": "mi50", "assumed": {"lds_latency": 100000}})
        cycles = gcnsim_json("run", launch, "--machine", machine, "--trace", self.trace).report["stats"]["cycles"]
        self.assertGreater(cycles, 4 << 32)
        self.assertIn(f"cycle {cycles - 4}, wave 1, before line 11", self.answers("wave 1", "stepi 8"))

    def test_short_stints_and_revealed_gds_are_compressed(self):
        program = ("s_mov_b32 s4, 100\nagain:\ns_setprio 1\nds_read_b32 v2, v0\ns_waitcnt 0\ns_setprio 0\ns_barrier\n"
                   "s_sub_u32 s4, s4, 1\ns_cbranch_scc0 again\ns_endpgm\n")
        done = gcnsim_json("run", self.launch(program, 240, workgroup=256), "--trace", self.trace, "--threads", 1)
        self.assertLess(self.trace.stat().st_size, done.report["stats"]["instructions"])
        self.assert_status(gcnsim("run", FILES / "tickets.json", "--trace", self.trace, "--trace-workgroups", "3-4"), 0)
        self.assertLess(self.trace.stat().st_size, 50000)

    def test_buffers_of_every_texture_come_back(self):
        size = 5 << 20
        contents = {"noise": random.Random(0).randbytes(size), "ramp": bytes(range(8, 40)) * (size // 32),
                    "filled": b"abcdefgh" * (size // 8) + b"abcd", "late": bytes(size) + b"\1\0\0\0"}
        buffers = {name: {"type": "u32", "count": len(content) // 4, "init": {"file": self.write(name, content).name}}
                   for name, content in contents.items()}
        launch = self.launch("s_endpgm\n", 1, buffers=buffers, registers={})
        self.assert_status(gcnsim("run", launch, "--trace", self.trace), 0)
        self.assertLess(self.trace.stat().st_size, size * 1.01)
        self.assertLess(self.trace.stat().st_blocks * 512, size * 1.1)
        places = [(name, i) for name, content in contents.items() for i in (0, 1200001, len(content) // 4 - 1)]
        out = self.answers(*[f"x {name}[{i}]" for name, i in places])
        for name, i in places:
            self.assertIn(f"{name}[{i}] = {struct.unpack_from('<I', contents[name], 4 * i)[0]}\n", out)
        damaged = bytearray(self.trace.read_bytes())
        damaged[size // 2] ^= 1
        self.assert_refused(replay(self.write("bad.trace", bytes(damaged))), "damaged in its buffers")

    def test_a_file_that_is_stored_beside_a_run_which_overwrites_it_and_begins_again(self):
        content = random.Random(1).randbytes(24 << 20)
        last = len(content) // 4 - 1
        program = as_kernel(f"v_mov_b32 v0, {4 * last}\nv_mov_b32 v1, s2\nglobal_store_dword v0, v1, s[0:1]")
        for more in ({}, {"save": "out.bin"}):  # the first is mapped, and the second copied
            buffers = {"out": {"type": "u32", "init": {"file": self.write("in.bin", content).name}, **more}}
            launch = self.launch(program, 40, buffers=buffers)
            self.assert_status(gcnsim("run", launch, "--trace", self.trace, "--threads", 2), 0)
            out = self.answers(f"print out[{last}]", "continue", f"print out[{last}]")
            self.assertIn("): 40 waves,", out)
            self.assertIn(f"out[{last}] = {int.from_bytes(content[-4:], 'little')}\n", out)
            self.assertIn(f"out[{last}] = 39\n", out)

    def test_chosen_workgroups_bring_only_the_part_of_a_file_that_they_touch(self):
        content = random.Random(2).randbytes((8 << 20) + 4)
        words = struct.unpack(f"<{len(content) // 4}I", content)
        program = as_kernel("s_lshl_b32 s4, s2, 20\nv_mov_b32 v0, s4\ns_load_dword s5, s[0:1], 0x30000\ns_waitcnt 0\n"
                            "global_load_dword v1, v0, s[0:1]\ns_waitcnt 0\nv_add_u32 v2, s5, v1\n"
                            "global_store_dword v0, v2, s[0:1]")
        buffers = {"out": {"type": "u32", "init": {"file": self.write("in.bin", content).name}, "save": "out.bin"}}
        self.assert_status(gcnsim("run", self.launch(program, 9, buffers=buffers), "--trace", self.trace,
                                  "--trace-workgroups", "3,8"), 0)
        self.assertLess(self.trace.stat().st_size, 3 << 16)
        saved = struct.unpack(f"<{len(words)}I", (self.folder / "out.bin").read_bytes())
        for index in (3 << 18, 8 << 18):
            out = self.answers(f"print out[{index}]", "continue", f"print out[{index}]")
            self.assertRegex(out, rf"(?s)\] = {words[index]}\n.*\] = {saved[index]}\n")
        for command in ("print out[0]", f"why out[{(3 << 18) - 1}]", f"watch out[{(3 << 18) + (1 << 14)}]"):
            done = replay(self.trace, command)
            self.assert_status(done, 2)
            self.assertIn("is not in the trace", done.err)

    def test_chosen_workgroups_have_their_own_first_findings(self):
        launch = self.launch("global_load_dword v1, v0, s[0:1]\nv_mov_b32 v2, v1\ns_endpgm\n", [50, 4, 1])
        self.assert_status(gcnsim("run", launch, "--trace", self.trace, "--trace-workgroups", "(31, 3), 190-191"), 1)
        out = self.answers("continue", "print s2")
        self.assertIn("3 waves", out)
        self.assertIn("[load-raw]", out)
        self.assertRegex(out, r"s2 = (31|40|41)\n")

    def test_findings_of_other_workgroups_are_counted(self):
        program = ("s_cmp_eq_u32 s2, 0\ns_cbranch_scc1 end\nglobal_load_dword v1, v0, s[0:1]\nv_mov_b32 v2, v1\n"
                   "end:\ns_endpgm\n")
        self.assert_status(gcnsim("run", self.launch(program, 2), "--trace", self.trace, "--trace-workgroups", "0"), 1)
        self.assertRegex(self.answers(), r"(?s)0 findings.*only the others had are left out: 1\.")
        self.assertIn("1 finding (1 not shown)", gcnsim("view", self.trace, "--text", "--size", 300).out)

    def test_a_note_has_no_cycle(self):
        launch = self.launch("s_nop 3\ns_endpgm\n", 2)
        for limit in ([], ["--trace-workgroups", "1"]):
            self.assert_status(gcnsim("run", launch, "--needless", "--trace", self.trace, *limit), 0)
            self.assertIn("has no cycle", replay(self.trace, "finding 1").err)

    def test_a_trace_does_not_take_the_place_of_a_saved_buffer(self):
        self.assert_refused(gcnsim("run", self.launch("s_endpgm\n", 1), "--trace", "./out.bin", cwd=self.folder),
                            "buffer out is saved here")

    def test_the_other_side_of_a_race_is_found_though_it_comes_later(self):
        program = ("v_readfirstlane_b32 s4, v1\ns_cmp_eq_u32 s4, 0\ns_cbranch_scc0 reader\ns_sleep 20\n"
                   "ds_write_b32 v0, v0\ns_endpgm\nreader:\nds_read_b32 v2, v0\ns_endpgm\n")
        launch = self.launch(program, 1, workgroup=128, registers={"v1": "workitem_id_x"})
        self.assert_status(gcnsim("run", launch, "--trace", self.trace), 1)
        self.assertRegex(self.answers("info findings"), r"cycle \d\d, wave 1, line 8.*\n.* cycle \d{4}, wave 0\n")

    def test_a_bad_choice_of_workgroups_is_refused(self):
        launch = self.launch("s_endpgm\n", 4)
        for choice, cause in (("4", "runs no workgroup 4"), ("(0,1)", "runs no workgroup"), ("x", "not 'x'"),
                              ("1,", "not ''"), ("(1,2,3,4)", "takes a list")):
            self.assert_refused(gcnsim("run", launch, "--trace", self.trace, "--trace-workgroups", choice), cause)
        self.assert_refused(gcnsim("run", launch, "--trace-workgroups", "0"), "needs --trace")
        self.assertEqual(list(self.folder.glob("run.trace*")), [])

    def test_silenced_findings_are_left_out(self):
        gcnsim("run", FILES / "countdown.mir", "--trace", self.trace, "--ignore", "store-data-valu")
        self.assertIn("no findings", self.answers("info findings"))

    def test_an_input_is_never_written_over(self):
        program = self.write("loop.s", LOOP)
        for command in ("run", "check"):
            self.assert_refused(gcnsim(command, program, "--trace", program), "is not a trace")
        self.assertEqual(program.read_text(), LOOP)

    def test_a_full_disk_leaves_the_old_file_and_the_report(self):
        self.assert_status(gcnsim("run", self.write("loop.s", LOOP), "--trace", self.trace), 0)
        old = self.trace.read_bytes()
        done = subprocess.run([GCNSIM, "run", FILES / "countdown.mir", "--trace", self.trace], capture_output=True,
                              text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write", done.stderr)
        self.assertIn("store-data-valu", done.stdout)
        self.assertEqual([path.read_bytes() for path in self.folder.glob("run.trace*")], [old])

    def test_a_folder_that_is_not_there(self):
        self.assert_refused(gcnsim("run", FILES / "countdown.mir", "--trace", self.folder / "no/run.trace"), "no/run")

    def interrupt_once_writing(self, running):
        while running.poll() is None and not any(path.stat().st_size for path in self.folder.glob("run.trace.*")):
            time.sleep(0.005)
        self.assertFalse(self.trace.exists())
        running.send_signal(signal.SIGINT)

    def test_ctrl_c_leaves_a_whole_trace_of_the_run_so_far(self):
        command = [GCNSIM, "run", self.write("endless.s", ENDLESS), "--trace", self.trace, "--max-cycles", str(10**12)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
            self.interrupt_once_writing(running)
        self.assertEqual(running.returncode, 2)
        self.assertEqual(list(self.folder.glob("run.trace*")), [self.trace])
        self.assertIn("v1[0] = 5\n", self.answers("stepi 10", "print v1[0]"))

    def test_units_after_an_interrupted_one_are_left_out_as_in_the_report(self):
        command = [GCNSIM, "run", self.threaded_launch(ENDLESS, 2), "--trace", self.trace, "--threads", "2"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
            self.interrupt_once_writing(running)
        self.assertIn("): 1 wave,", self.answers())

    def test_every_unit_runs_to_a_limit_of_cycles(self):
        gcnsim("run", self.threaded_launch(ENDLESS, 2), "--trace", self.trace, "--threads", 2, "--max-cycles", 1000)
        self.assertIn("): 2 waves,", self.answers())

    def test_a_pipe_carries_a_trace(self):
        reader, writer = os.pipe()
        command = [GCNSIM, "run", FILES / "countdown.mir", "--trace", f"/dev/fd/{writer}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, pass_fds=[writer]), open(reader, "rb") as pipe:
            os.close(writer)
            self.trace.write_bytes(pipe.read())
        self.assertIn("[store-data-valu]", self.answers("continue"))

    def test_a_hang_can_be_replayed(self):
        gcnsim("run", self.write("endless.s", ENDLESS), "--trace", self.trace, "--max-cycles", 1000)
        self.assertIn("[endless]", self.answers("continue"))

    def test_check_records_the_path_to_its_first_finding(self):
        self.assert_status(gcnsim("check", "-", "--trace", self.trace, stdin=BRANCHY), 1)
        out = self.answers("continue", "reverse-stepi", "reverse-stepi")
        self.assertRegex(out, r"(?s)\[load-raw\].*before line 13.*before line 10.*before line 9")

    def test_check_follows_a_path_into_a_callee_and_out_of_one(self):
        load, use = "global_load_dword v1, v[2:3], off", "v_mov_b32 v4, v1"
        for lines in ((load, "", "", use), ("", use, load, "")):
            self.assert_status(gcnsim("check", "-", "--trace", self.trace, stdin=CALL.format(*lines)), 1)
            out = self.answers("continue", "info pending")
            self.assertIn("cycle 0, wave 0, before line 4", out)
            self.assertRegex(out, f"{use}\nOperations in flight:\nline \\d+: global_load_dword")

    def test_check_records_an_instruction_that_is_at_fault_alone(self):
        text = "; mcpu: gfx90a\ns_nop 0\ns_load_dwordx2 s[2:3], s[2:3], 0\ns_cbranch_scc1 end\nend:\ns_endpgm\n"
        self.assert_status(gcnsim("check", "-", "--trace", self.trace, stdin=text), 0)
        self.assertRegex(self.answers("continue"), r"(?s)smem-self-overwrite.*before line 3")

    def test_check_follows_a_long_branch(self):
        text = ("; mcpu: gfx906\nds_read_b32 v1, v0\ns_getpc_b64 s[4:5]\ns_add_u32 s4, s4, 16\ns_addc_u32 s5, s5, 0\n"
                "s_setpc_b64 s[4:5]\ns_endpgm\ns_cbranch_scc1 use\ns_endpgm\nuse:\nv_mov_b32 v2, v1\ns_endpgm\n")
        self.assert_status(gcnsim("check", "-", "--trace", self.trace, stdin=text), 1)
        self.assertRegex(self.answers("continue"), r"(?s)load-raw.*before line 11")

    def test_check_with_no_finding_writes_nothing(self):
        done = gcnsim("check", self.write("loop.s", LOOP), "--trace", self.trace)
        self.assert_status(done, 0)
        self.assertIn("no finding to trace", done.err)
        self.assertFalse(self.trace.exists())


class StoredTraces(TraceTest):
    """The stored files must never be made again: they stand for the traces that users have kept."""

    def assert_stored_answers(self, name, commands, *expected):
        shutil.copy(FILES / f"{name}.trace", self.trace)
        out = self.answers(*commands)
        for text in expected:
            self.assertIn(text, out, name)

    def test_launches_gds_and_chosen_workgroups(self):
        for version, written, last in ((1, "11785 (done at 11909)", 6521), (2, "11741 (done at 11865)", 6449)):
            self.assert_stored_answers(
                f"version_{version}.tickets", ["continue", "x counter[0]", "why v9", "info waves all"],
                "counter[0] = 58112\n", f"at cycle {written} by wave 7, line 11: ds_add_rtn_u32",
                f"3  launch 1, workgroup (4,0,0), wave 1, unit 4, SIMD 1: cycles 5 to {last}")

    def test_stale_values(self):
        for version in (1, 2):
            self.assert_stored_answers(
                f"version_{version}.hasty", ["info findings", "goto 100000", "x data[1]", "why data[1]"],
                "3  cycle 40, wave 0, line 13: error: ds_read_b32", "data[1] = 44559\n",
                "at cycle 5024 by wave 0, line 17", "its value reached line 16")

    def test_mir(self):
        for version in (1, 2):
            self.assert_stored_answers(f"version_{version}.countdown", ["continue", "print v2"],
                                       "[store-data-valu]", "before line 13", "v2 = 40 in all lanes")

    def test_a_cut_trace(self):
        whole = (FILES / "version_1.hasty.trace").read_bytes()
        for size in (3, 15, 16, 20, 48, 200, len(whole) // 2, len(whole) - 60, len(whole) - 1):
            self.assert_refused(replay(self.write("cut.trace", whole[:size])), "cut.trace", f"cut short after {size}")

    def test_a_trace_that_was_compressed_for_sending(self):
        self.assert_refused(replay(self.write("run.trace.zst", b"\x28\xb5\x2f\xfd" + bytes(40))), "`zstd -d`")

    def test_a_damaged_trace(self):
        whole = (FILES / "version_1.hasty.trace").read_bytes()
        for offset in (9, 17, 37, 100, len(whole) // 2, len(whole) - 1):
            damaged = whole[:offset] + bytes([whole[offset] ^ 0x10]) + whole[offset + 1:]
            self.assert_refused(replay(self.write("bad.trace", damaged)), "bad.trace", "damaged")
        self.assert_refused(replay(self.write("bad.trace", whole + b"\n")), "damaged")

    def test_a_newer_trace(self):
        whole = (FILES / "version_1.hasty.trace").read_bytes()
        header = whole[:8] + struct.pack("<I", 3)
        newer = self.write("new.trace", header + struct.pack("<I", zlib.crc32(header)) + whole[16:])
        self.assert_refused(replay(newer), "version 3", "newer gcnsim")

    def test_what_is_no_trace(self):
        for content in ("", LOOP):
            self.assert_refused(replay(self.write("other", content)), "not a gcnsim trace", "--trace")


if __name__ == "__main__":
    unittest.main()
