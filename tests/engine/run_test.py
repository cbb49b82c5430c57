"""Control flow, hangs, threads, and the instructions that change no data, from outside."""

import signal
import subprocess
import time
import unittest

from cli import CliTest, GCNSIM, as_kernel, gcnsim, gcnsim_json

COUNTERS = ("vmcnt", "lgkmcnt", "expcnt")

# The counter that each raises, if any.
SIDE_EFFECTS = {
    "s_waitcnt 0": None, "s_sleep 1": None, "s_barrier": None, "s_wakeup": None, "s_setprio 2": None,
    "s_sethalt 0": None, "s_setkill 0": None, "s_trap 1": None, "s_incperflevel 1": None, "s_decperflevel 1": None,
    "s_ttracedata": None, "s_icache_inv": None, "s_getreg_b32 s8, hwreg(HW_REG_MODE)": None,
    "s_dcache_inv": "lgkmcnt", "s_dcache_inv_vol": "lgkmcnt", "s_dcache_wb": "lgkmcnt", "s_dcache_wb_vol": "lgkmcnt",
    "s_memtime s[8:9]": "lgkmcnt", "s_memrealtime s[8:9]": "lgkmcnt", "s_sendmsg sendmsg(MSG_INTERRUPT)": "lgkmcnt",
    "s_sendmsghalt sendmsg(MSG_INTERRUPT)": "lgkmcnt", "buffer_wbinvl1": "vmcnt", "buffer_wbinvl1_vol": "vmcnt",
}

STORE_V1 = "v_lshlrev_b32 v2, 2, v0\nglobal_store_dword v2, v1, s[2:3]\ns_endpgm\n"


class RunTest(CliTest):
    def launch(self, program, out=None, **keys):
        """s[2:3] is the buffer `out`, s4 the workgroup and v0 the work-item."""
        self.write("kernel.s", program)
        return self.write("launch.json", {
            "program": "kernel.s", "mcpu": "gfx906", "workgroups": 1, "workgroup": 64,
            "buffers": {"out": {"type": "u32", "count": 64, **(out or {})}},
            "registers": {"s[2:3]": {"buffer": "out"}, "s4": "workgroup_id_x", "v0": "workitem_id_x"}, **keys})

    def assert_v1(self, program, value, **keys):
        launch = self.launch(program + "\n" + STORE_V1, {"expect": {"fill": value}}, **keys)
        self.assert_status(gcnsim("run", launch), 0)


class SideEffects(RunTest):
    def test_each_raises_only_its_own_counter_and_changes_no_data(self):
        for instruction, raised in SIDE_EFFECTS.items():
            with self.subTest(instruction):
                waits = "".join(f"s_waitcnt {counter}(0)\n" for counter in COUNTERS)
                program = f"v_mov_b32 v1, 5\ns_mov_b32 s7, 2\n{instruction}\n{waits}v_add_u32 v1, s7, v1\n{STORE_V1}"
                done = gcnsim_json("run", self.launch(program, {"expect": {"fill": 7}}), "--profile")
                self.assert_status(done, 0)
                rows = done.report["profile"][0]["listing"][3:6]
                causes = [share["cause"] for row in rows for share in row["stalls"]]
                self.assertEqual(causes, [raised] if raised else [])

    def test_setkill_ends_the_wave(self):
        self.assert_v1("v_mov_b32 v1, 5\ns_setkill 1", 0)

    def test_wakeup_cuts_a_sleep_short(self):
        def cycles(waker):
            program = f"v_readfirstlane_b32 s5, v0\ns_cmp_eq_u32 s5, 0\ns_cbranch_scc1 sleep\ns_nop 7\n{waker}\n" \
                      "s_endpgm\nsleep:\ns_sleep 100\ns_endpgm"
            return gcnsim_json("run", self.launch(program, workgroup=128)).report["stats"]["cycles"]

        self.assertLess(cycles("s_wakeup"), 200)
        self.assertGreater(cycles("s_nop 0"), 6400)

    def test_vskip_skips_vector_instructions_only(self):
        self.assert_v1("v_mov_b32 v1, 1\ns_setvskip 1, 0\nv_mov_b32 v1, 10\nds_read_b32 v1, v0\ns_mov_b32 s7, 2\n"
                       "s_setvskip 0, 0\ns_nop 1\nv_add_u32 v1, s7, v1", 3)

    def test_mode_is_written_and_read_by_field(self):
        self.assert_v1("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 3\ns_nop 1\n"
                       "s_getreg_b32 s7, hwreg(HW_REG_MODE, 1, 3)\nv_mov_b32 v1, s7", 6)


class Flow(RunTest):
    def test_a_call_returns(self):
        self.assert_v1("s_call_b64 s[30:31], f\ns_branch end\nf:\nv_mov_b32 v1, 9\ns_setpc_b64 s[30:31]\nend:", 9)

    def test_fork_and_join_run_both_sides(self):
        program = """s_getreg_b32 s20, hwreg(HW_REG_MODE, 29, 3)
                     s_mov_b64 s[24:25], s[2:3]
                     v_cmp_gt_u32 vcc, 10, v0
                     s_nop 4
                     s_cbranch_i_fork vcc, few
                     v_mov_b32 v1, 2
                     s_branch both
                     few:
                     v_mov_b32 v1, 1
                     both:
                     s_cbranch_join s20
                     s_mov_b64 s[2:3], s[24:25]
                     s_mov_b64 exec, -1
                  """
        launch = self.launch(program + STORE_V1, {"expect": {"values": [1] * 10 + [2] * 54}})
        self.assert_status(gcnsim("run", launch), 0)

    def test_a_jump_into_nothing_is_not_passed_as_clean(self):
        done = gcnsim_json("run", self.launch("s_mov_b64 s[0:1], 64\ns_setpc_b64 s[0:1]"))
        self.assert_status(done, 2)
        self.assertIn("line 2", done.report["skipped"][0]["reason"])


class Hangs(RunTest):
    SPIN = "s_nop 0\nspin:\ns_add_u32 s5, s5, 1\ns_branch spin\n"

    def hangs(self, program, *options, **keys):
        done = gcnsim_json("run", self.launch(program, **keys), *options)
        self.assert_status(done, 1)
        return {(found["rule"], found["consumer"]["line"]) for found in done.findings if found["kind"] == "hang"}

    def test_a_loop_is_shown_at_the_cycle_limit(self):
        self.assertEqual(self.hangs(self.SPIN, "--max-cycles", 5000), {("endless", 4)})

    def test_a_loop_ends_with_no_limit_given(self):
        self.assertEqual(self.hangs("spin:\n.rept 31\ns_mov_b32 s5, 1\n.endr\ns_branch spin", workgroups=100),
                         {("endless", 5)})

    def test_a_barrier_that_one_wave_never_reaches(self):
        program = "v_readfirstlane_b32 s5, v0\ns_cmp_eq_u32 s5, 0\nspin: s_cbranch_scc1 spin\ns_barrier\ns_endpgm"
        self.assertEqual(self.hangs(program, "--max-cycles", 5000, workgroup=128),
                         {("endless", 3), ("barrier-incomplete", 4)})

    def test_a_wave_that_has_ended_does_not_hold_a_barrier(self):
        self.assert_v1("v_readfirstlane_b32 s5, v0\ns_cmp_eq_u32 s5, 0\ns_cbranch_scc1 on\ns_endpgm\non:\ns_barrier\n"
                       "v_mov_b32 v1, 4", 4, workgroup=128)

    def test_a_halted_wave(self):
        self.assertEqual(self.hangs("s_sethalt 1\ns_endpgm"), {("halted", 1)})

    def test_ctrl_c_leaves_a_report_and_saves_nothing(self):
        launch = self.launch(self.SPIN, {"save": "out.bin"})
        with subprocess.Popen([GCNSIM, "run", launch, "--max-cycles", str(10**15)], stdout=subprocess.PIPE,
                              text=True) as child:
            wait_until_busy(child.pid)
            child.send_signal(signal.SIGINT)
            self.assertIn("interrupted", child.communicate()[0].lower())
        self.assertEqual(child.returncode, 2)
        self.assertFalse((self.folder / "out.bin").exists())


def wait_until_busy(pid, ticks=30):
    """Until the process itself has used more CPU time than reading a program takes."""
    while True:
        with open(f"/proc/{pid}/stat", encoding="ascii") as stat:
            if int(stat.read().split()[13]) >= ticks:
                return
        time.sleep(0.02)


class Workgroups(RunTest):
    def test_they_can_wait_for_each_other(self):
        """Each waits until the counter has come down to its own id, which is against the order in which they start."""
        program = """s_mov_b64 exec, 1
                     v_mov_b32 v2, -1
                     spin:
                     global_load_dword v1, v0, s[2:3] glc
                     s_waitcnt vmcnt(0)
                     v_cmp_ne_u32 vcc, s4, v1
                     s_cbranch_vccnz spin
                     global_atomic_add v0, v2, s[2:3]
                     s_endpgm"""
        launch = self.launch(program, {"count": 1, "init": {"fill": 99}, "expect": {"fill": 2**32 - 1}}, workgroups=100)
        one, two = (gcnsim_json("run", launch, "--threads", threads) for threads in (1, 2))
        self.assert_status(one, 0)
        self.assertEqual(one.out, two.out)

    def test_threads_change_nothing_even_where_they_race(self):
        """The loop makes each workgroup long enough for the threads to overlap."""
        delay = "v_mov_b32 v1, s4\nv_lshlrev_b32 v2, 2, v0\ns_movk_i32 s5, 2000\nloop: s_sub_u32 s5, s5, 1\n" \
                "s_cbranch_scc0 loop\n"
        for name, access in {
            "stores": "global_store_dword v2, v1, s[2:3]",
            "bytes of their own": "global_store_byte v1, v1, s[2:3]",
            "bytes that are shared": "v_lshrrev_b32 v2, 1, v1\nglobal_store_byte v2, v1, s[2:3]",
            "plain updates": "global_load_dword v3, v2, s[2:3]\ns_waitcnt 0\nv_mad_u32_u24 v3, v3, 3, v1\n"
                             "global_store_dword v2, v3, s[2:3]",
            "a neighbour's byte": "global_store_byte v1, v1, s[2:3]\nglobal_load_ubyte v3, v1, s[2:3] offset:1\n"
                                  "s_waitcnt 0\nglobal_store_byte v1, v3, s[2:3]",
            "atomics of one kind": "global_atomic_add v2, v1, s[2:3]",
            "atomics of two kinds": "global_atomic_add v2, v1, s[2:3]\nglobal_atomic_xor v2, v2, s[2:3]",
        }.items():
            with self.subTest(name):
                launch = self.launch(as_kernel(delay + access), {"init": {"iota": True}, "save": "out.bin"},
                                     workgroups=200)
                results = set()
                for threads in (1, 2, 7):
                    done = gcnsim_json("run", launch, "--threads", threads)
                    self.assert_status(done, 0)
                    results.add((done.out, (self.folder / "out.bin").read_bytes()))
                self.assertEqual(len(results), 1)
                one, two = (gcnsim_json("run", launch, "--threads", threads, "--profile") for threads in (1, 2))
                self.assertEqual(one.out, two.out)


if __name__ == "__main__":
    unittest.main()
