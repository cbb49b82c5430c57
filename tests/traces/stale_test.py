"""`run --stale`: each case leaves its result in v9, which is stored. Replay must come to the same value."""

import struct
import unittest

from cli import CliTest, gcnsim, gcnsim_json

# `data` holds 100, 101, ... Its address is in s[0:1] and its descriptor in s[4:7]. v0 is 0, and v8 the lane's number.
WAIT = "s_waitcnt vmcnt(0) lgkmcnt(0)"
LOAD = "global_load_dword v1, v0, s[0:1]"
RELOAD = f"{LOAD}|v_mov_b32 v1, 7|{LOAD} offset:4"
DPP = "row_mask:0xf bank_mask:0xf"
SETTLE = "s_nop 15|s_nop 15"
SAME_LANE = "quad_perm:[0,1,2,3]"
PRODUCT = "v_mov_b32 v1, 1.0|s_nop 1|v_mfma_f32_4x4x1f32 v[4:7], v1, v1"
TO_LDS = "v_lshlrev_b32 v1, 2, v8|buffer_load_dword v1, s[4:7], 0 offen lds"

# The rule, the target, the lines, and the first lane's result without --stale and with it.
CASES = [
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|v_mov_b32 v9, v1", 100, 7),
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|v_mov_b32 v2, v1|v_add_u32 v9, v1, v2", 200, 14),
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|v_mov_b32 v2, v1|{WAIT}|v_add_u32 v9, v1, v2", 200, 107),
    ("load-raw", "gfx906", "s_mov_b32 s9, 5|s_load_dwordx2 s[8:9], s[0:1], 0|s_add_u32 s10, s8, s9|v_mov_b32 v9, s10",
     201, 5),
    ("load-waw", "gfx906", f"{LOAD}|v_mov_b32 v1, 7|{WAIT}|v_mov_b32 v9, v1", 7, 100),
    ("load-waw", "gfx906", f"{LOAD}|v_mov_b32 v1, 7|v_mov_b32 v2, v1|{WAIT}|v_add_u32 v9, v1, v2", 14, 107),
    ("store-data-valu", "gfx942", "v_mov_b32 v2, 1|v_mov_b32 v3, 2|global_store_dwordx4 v0, v[2:5], s[0:1]|"
     f"v_mov_b32 v2, 10|v_mov_b32 v3, 20|global_load_dwordx2 v[6:7], v0, s[0:1]|{WAIT}|v_add_u32 v9, v6, v7", 3, 30),
    ("store-data-valu", "gfx942", "v_mov_b32 v1, 16|global_store_dwordx4 v1, v[2:5], s[0:1]|v_mov_b32 v1, 0|"
     f"v_mov_b32 v2, 10|global_load_dword v9, v0, s[0:1] offset:16|{WAIT}", 0, 10),
    ("valu-sgpr-vmem", "gfx906", "v_mov_b32 v1, 8|v_readfirstlane_b32 s8, v1|"
     f"buffer_load_dword v9, off, s[4:7], s8|{WAIT}", 102, 100),
    ("valu-lane-select", "gfx906", "v_mov_b32 v1, 8|v_readfirstlane_b32 s8, v1|v_readlane_b32 s9, v8, s8|"
     "v_mov_b32 v9, s9", 8, 0),
    ("valu-dpp", "gfx906", f"v_mov_b32 v9, 3|s_nop 1|v_mov_b32 v9, v8|v_mov_b32_dpp v9, v9 row_shl:1 {DPP}", 1, 3),
    ("exec-dpp", "gfx906", f"v_cmpx_ne_u32 vcc, 0, v8|v_mov_b32_dpp v9, v8 row_shl:2 {DPP}|s_mov_b64 exec, -1", 0, 2),
    ("m0-movrel", "gfx906", "s_mov_b32 s10, 4|s_mov_b32 s11, 5|s_mov_b32 m0, 1|s_movrels_b32 s8, s10|v_mov_b32 v9, s8",
     5, 4),
    ("setreg-getreg", "gfx906", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 3|"
     "s_getreg_b32 s8, hwreg(HW_REG_MODE, 0, 2)|v_mov_b32 v9, s8", 3, 0),
    ("lds-dma", "gfx906", "v_lshlrev_b32 v1, 2, v8|buffer_load_dword v1, s[4:7], 0 offen lds|ds_read_b32 v2, v1|"
     f"{WAIT}|ds_read_b32 v3, v1|{WAIT}|v_add_u32 v9, v2, v3", 200, 100),
    ("lds-dma-war", "gfx906", "v_lshlrev_b32 v1, 2, v8|ds_read_b32 v9, v1|buffer_load_dword v1, s[4:7], 0 offen lds|"
     + WAIT, 0, 100),
    ("smem-store-war", "gfx906", f"s_load_dword s8, s[0:1], 0|global_store_dword v0, v0, s[0:1]|{WAIT}|"
     "v_mov_b32 v9, s8", 100, 0),
    ("xdl-valu-read", "gfx90a", "v_mov_b32 v1, 1.0|s_nop 1|v_mfma_f32_4x4x1f32 v[4:7], v1, v1, 0|"
     "v_cvt_u32_f32 v9, v4", 1, 0),
    ("xdl-valu-write", "gfx90a", "v_mov_b32 v1, 1.0|s_nop 1|v_mfma_f32_4x4x1f32 v[4:7], v1, v1, 0|"
     f"v_mov_b32 v4, 4.0|{SETTLE}|v_cvt_u32_f32 v9, v4", 4, 1),
    ("xdl-c-war", "gfx90a", "v_mov_b32 v1, 1.0|s_nop 1|v_mfma_f32_4x4x1f32 v[4:7], v1, v1, v[12:15]|"
     f"v_mov_b32 v12, 4.0|{SETTLE}|v_cvt_u32_f32 v9, v4", 1, 5),

    # Several results on their way to one register.
    ("valu-dpp", "gfx906", f"v_mov_b32 v1, 5|s_nop 4|v_mov_b32 v1, 6|v_mov_b32 v1, 7|v_mov_b32_dpp v9, v1 {SAME_LANE}",
     7, 5),
    ("valu-dpp", "gfx906", f"v_mov_b32 v1, 5|v_mov_b32 v1, 6|v_mov_b32 v1, 7|v_mov_b32_dpp v9, v1 {SAME_LANE}", 7, 5),
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|{LOAD} offset:4|v_mov_b32 v9, v1", 101, 7),
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|{LOAD} offset:4|s_waitcnt vmcnt(1)|v_mov_b32 v9, v1", 101, 100),
    ("load-raw", "gfx906", f"s_mov_b32 s9, 5|again:|{LOAD}|v_add_u32 v0, 4, v0|s_sub_u32 s9, s9, 1|"
     "s_cbranch_scc0 again|s_waitcnt vmcnt(2)|v_mov_b32 v9, v1", 105, 103),
    ("smem-waw", "gfx906", "s_mov_b32 s8, 7|s_load_dword s8, s[0:1], 0|s_load_dword s8, s[0:1], 4|v_mov_b32 v9, s8",
     101, 7),
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|s_lshl_b64 exec, exec, 1|v_mov_b32 v1, 8|s_mov_b64 exec, -1|"
     "v_mov_b32 v9, v1", 100, 7),
    ("load-raw", "gfx906", f"{LOAD}|s_movk_i32 s9, 300|again:|v_add_u32 v1, 1, v1|s_sub_u32 s9, s9, 1|"
     f"s_cbranch_scc0 again|v_mov_b32 v2, v1|{WAIT}|v_add_u32 v9, v1, v2", 802, 401),
    ("load-waw", "gfx906", f"{RELOAD}|{WAIT}|v_mov_b32 v9, v1", 101, 101),
    ("load-waw", "gfx906", f"{RELOAD}|s_waitcnt vmcnt(1)|v_mov_b32 v9, v1", 101, 100),
    ("load-waw", "gfx906", f"{RELOAD}|v_mov_b32 v9, v1", 101, 7),
    ("load-waw", "gfx906", f"{RELOAD}|{LOAD} offset:8|s_waitcnt vmcnt(2)|v_mov_b32 v9, v1", 102, 100),
    ("load-waw", "gfx906", f"{RELOAD}|{LOAD} offset:8|s_waitcnt vmcnt(1)|v_mov_b32 v9, v1", 102, 101),
    ("load-waw", "gfx906", f"{RELOAD}|v_mov_b32 v1, 8|s_waitcnt vmcnt(1)|v_mov_b32 v9, v1", 8, 100),
    ("load-waw", "gfx906", f"{LOAD}|v_mov_b32 v1, 7|s_mov_b64 exec, 2|{LOAD} offset:4|s_mov_b64 exec, -1|{WAIT}|"
     "v_mov_b32 v9, v1", 7, 100),
    ("xdl-valu-write", "gfx90a", f"{PRODUCT}, 0|v_mov_b32 v4, 4.0|v_mfma_f32_4x4x1f32 v[4:7], v1, v1, 1.0|s_nop 2|"
     "v_cvt_u32_f32 v9, v4", 2, 1),

    # Reading a result and overwriting it. Only where that is an error too does the result land on top.
    ("load-raw", "gfx906", f"v_mov_b32 v1, 7|{LOAD}|v_add_u32 v1, 1, v1|v_mov_b32 v2, v1|{WAIT}|v_add_u32 v9, v1, v2",
     202, 108),
    ("load-raw", "gfx906", f"s_mov_b32 s8, 7|s_load_dword s8, s[0:1], 0|s_addk_i32 s8, 1|{WAIT}|v_mov_b32 v9, s8",
     101, 100),
    ("load-raw", "gfx906", f"v_mov_b32 v1, 8|{LOAD}|global_load_dword v1, v1, s[0:1]|{WAIT}|v_mov_b32 v9, v1",
     125, 102),
    ("sgemm-valu", "gfx942", f"v_mov_b32 v4, 4.0|{PRODUCT}, 0|v_add_f32 v4, v4, v4|v_mov_b32 v2, v4|{SETTLE}|"
     "v_add_f32 v2, v2, v4|v_cvt_u32_f32 v9, v2", 4, 9),
    ("xdl-c-war", "gfx90a", "v_mov_b32 v1, 1.0|s_nop 1|v_mfma_f32_16x16x4f32 v[4:7], v1, v1, v[12:15]|"
     f"v_mov_b32 v4, 0.5|v_mov_b32 v12, 2.0|{SETTLE}|v_cvt_u32_f32 v9, v4", 0, 6),
    ("load-waw", "gfx906", "v_mov_b32 v2, s0|v_mov_b32 v3, s1|flat_load_dword v1, v[2:3]|v_mov_b32 v1, 7|"
     "s_waitcnt vmcnt(0)|v_mov_b32 v9, v1", 7, 100),
    ("lds-dma", "gfx906", f"{TO_LDS}|ds_write_b32 v1, v8|{WAIT}|ds_read_b32 v9, v1", 0, 100),

    # A store that reads one register too early and another too late.
    ("store-data-valu", "gfx942", f"v_mov_b32 v3, 7|{LOAD.replace('v1', 'v3')}|global_store_dwordx4 v0, v[2:5], s[0:1]|"
     f"v_mov_b32 v2, 10|{WAIT}|global_load_dwordx2 v[6:7], v0, s[0:1]|{WAIT}|v_add_u32 v9, v6, v7", 100, 17),

    # Indexed registers, and code that uses VSKIP.
    ("valu-dpp", "gfx803", "v_mov_b32 v2, 5|s_mov_b32 m0, 1|s_nop 1|v_movreld_b32 v1, 6|"
     f"v_mov_b32_dpp v9, v2 {SAME_LANE}", 6, 5),
    ("load-raw", "gfx906", f"s_setvskip 1, 0|s_nop 1|{LOAD}|s_setvskip 0, 0|s_nop 1|v_mov_b32 v1, 8|{LOAD}|"
     "global_load_dword v9, v1, s[0:1]", 125, 102),
    ("xdl-c-war", "gfx90a", "v_mov_b32 v1, 1.0|s_setvskip 1, 0|s_nop 1|v_mfma_f32_16x16x4f32 v[4:7], v1, v1, v[12:15]|"
     f"s_setvskip 0, 0|v_mov_b32 v12, 2.0|{SETTLE}|v_cvt_u32_f32 v9, v4", 0, 0),
    ("vskip-vector", "gfx906", "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 1|v_mov_b32 v9, 3|s_setvskip 0, 0", 0, 3),

    # A rule that links no operands withholds its own state, and nothing else that the producer writes.
    ("exec-dpp", "gfx906", "v_mov_b32 v1, 11|v_mov_b32 v2, 22|s_mov_b64 vcc, 0|s_nop 4|v_cmpx_eq_u32 vcc, v0, v0|"
     f"v_cndmask_b32_dpp v9, v1, v2, vcc {SAME_LANE}", 22, 22),
    ("cmpx-exec-read", "gfx942", "v_cmpx_gt_u32 vcc, 2, v8|v_and_b32_e64 v9, exec_lo, 15|s_mov_b64 exec, -1", 3, 15),
    ("cmpx-lane", "gfx942", "v_cmpx_lt_u32 vcc, 2, v8|v_readfirstlane_b32 s8, v8|s_mov_b64 exec, -1|s_nop 4|"
     "v_mov_b32 v9, s8", 3, 0),
    ("valu-vccz-execz", "gfx906", "s_mov_b64 vcc, 0|v_cmpx_eq_u32 vcc, 0, v8|v_mov_b32 v9, src_vccz|s_mov_b64 exec, -1",
     0, 1),
    ("valu-vccz-execz", "gfx906", "v_mov_b32 v9, 5|s_mov_b64 vcc, 0|v_cmpx_ne_u32 vcc, 0, v8|v_mov_b32 v9, src_vccz|"
     "s_mov_b64 exec, -1", 5, 5),
    ("vskip-vector", "gfx906", "v_mov_b32 v1, 1.0|v_mov_b32 v2, 0x30000000|s_mov_b32 s8, 1|"
     "s_setreg_b32 hwreg(HW_REG_MODE), s8|v_add_f32 v9, v1, v2", 0x3f800001, 0x3f800001),
]

# Two waves, of which each has v1 for its own dwords of LDS, v2 for the other's, and 5 there to start with.
TWO_WAVES = ("v_lshlrev_b32 v1, 2, v8|v_xor_b32 v2, 256, v1|v_mov_b32 v3, 5|v_mov_b32 v4, 6|v_mov_b32 v5, 7|"
             f"ds_write_b32 v1, v3|{WAIT}|s_barrier")
THEN_READ = f"{WAIT}|s_barrier|ds_read_b32 v9, v2"

# The lines, and the result in both waves without --stale and with it.
BARRIER_CASES = [
    ("ds_write_b32 v1, v4|s_barrier|ds_read_b32 v9, v2", 6, 5),
    (f"ds_write_b32 v1, v4|s_barrier|{WAIT}|ds_read_b32 v9, v2", 6, 5),
    ("ds_write_b32 v1, v4|ds_write_b32 v1, v5|s_barrier|ds_read_b32 v9, v2", 7, 5),
    ("ds_write_b32 v1, v4|ds_write_b32 v1, v5|s_waitcnt lgkmcnt(1)|s_barrier|ds_read_b32 v9, v2", 7, 6),
    (f"ds_write_b32 v1, v4|s_barrier|ds_read_b32 v6, v2|{THEN_READ}|{WAIT}|v_add_u32 v9, v9, v6", 12, 11),
    (f"ds_write_b32 v1, v4|s_barrier|ds_read_b32 v6, v1|ds_read_b32 v7, v2|{WAIT}|v_add_u32 v9, v6, v7", 12, 11),
    ("ds_add_u32 v1, v4|s_barrier|ds_read_b32 v9, v2", 11, 5),
    (f"ds_write_b32 v1, v4|s_barrier|ds_write_b32 v2, v5|{THEN_READ}", 7, 6),
    (f"ds_write_b32 v1, v4|s_barrier|ds_add_u32 v2, v5|{THEN_READ}", 13, 6),
    ("v_readfirstlane_b32 s8, v1|s_mov_b32 m0, s8|s_nop 4|buffer_load_dword off, s[4:7], 0 lds|s_barrier|"
     "ds_read_b32 v9, v2", 100, 5),
]


class StaleTest(CliTest):
    def launch(self, mcpu, lines, **more):
        self.write("kernel.s", lines.replace("|", "\n") + f"\n{WAIT}\n{SETTLE.replace('|', chr(10))}\n"
                   "v_lshlrev_b32 v10, 2, v8\nbuffer_store_dword v9, v10, s[12:15], 0 offen\ns_endpgm\n")
        return self.write("launch.json", {
            "program": "kernel.s", "mcpu": mcpu, "workgroup": 64, "workgroups": 1,
            "buffers": {"data": {"type": "u32", "count": 64, "init": {"iota": 100}},
                        "out": {"type": "u32", "count": 128, "save": "out.bin"}},
            "registers": {"s[0:1]": {"buffer": "data"}, "s[12:15]": {"buffer": "out"}, "s[4:7]": {"buffer": "data"},
                          "v8": "workitem_id_x"}, **more})

    def two_waves(self, lines):
        return self.launch("gfx906", f"{TWO_WAVES}|{lines}", workgroup=128, lds=512)


class Results(StaleTest):
    def result(self, launch, *options):
        (self.folder / "out.bin").unlink(missing_ok=True)
        done = gcnsim_json("run", launch, *options)
        return done, struct.unpack_from("<I", (self.folder / "out.bin").read_bytes())[0]

    def assert_results(self, launch, rule, plain, stale, waves=1):
        trace = self.folder / "run.trace"
        without, value = self.result(launch)
        self.assertEqual(value, plain)
        self.assertIn(rule, [found["rule"] for found in without.findings])
        done, value = self.result(launch, "--stale", "--trace", trace)
        self.assertEqual(value, stale)
        self.assertEqual(done.report, without.report)
        for wave in range(waves):
            replayed = gcnsim("replay", trace, stdin=f"wave {wave}\nstepi 100000\nx out[{64 * wave}]\n")
            self.assertEqual((replayed.err, replayed.out.splitlines()[-1]), ("", f"out[{64 * wave}] = {stale}"))

    def test_cases(self):
        for rule, mcpu, lines, plain, stale in CASES:
            with self.subTest(rule, lines=lines):
                self.assert_results(self.launch(mcpu, lines), rule, plain, stale)

    def test_a_write_in_flight_at_a_barrier(self):
        for lines, plain, stale in BARRIER_CASES:
            with self.subTest(lines=lines):
                self.assert_results(self.two_waves(lines), "lds-barrier", plain, stale, waves=2)

    def test_a_barrier_with_its_wait_changes_nothing(self):
        done, value = self.result(self.two_waves(f"ds_write_b32 v1, v4|{THEN_READ}"), "--stale")
        self.assertEqual((done.findings, done.report["approximations"], value), ([], [], 6))

    def test_races_that_it_cannot_act_on_are_reported(self):
        for lines in ("ds_write_b32 v1, v4|ds_read_b32 v9, v2", "ds_read_b32 v9, v2|s_barrier|ds_write_b32 v1, v4",
                      "ds_add_u32 v1, v4|s_barrier|ds_write_b32 v2, v5"):
            with self.subTest(lines=lines):
                report = self.result(self.two_waves(lines), "--stale")[0].report
                self.assertIn("--stale has no worst case", str(report["approximations"]))

    def test_a_stale_vskip_skips_a_load(self):
        launch = self.launch("gfx906", "s_setvskip 1, 0|s_nop 3|s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 0|"
                                       "global_load_dword v9, v0, s[0:1]")
        self.assertEqual([self.result(launch, *options)[1] for options in ([], ["--stale"])], [100, 0])

    def test_a_warning_changes_nothing(self):
        launch = self.launch("gfx906", f"v_mov_b32 v1, 5|v_add_u32_dpp v9, v8, v1 row_shl:1 {DPP}")
        done, value = self.result(launch, "--stale")
        self.assertEqual(([found["severity"] for found in done.findings], value), (["warning"], 6))

    def test_an_export_sees_the_overwritten_register(self):
        self.write("pixel.s", "v_mov_b32 v0, 1.0\nexp mrt0 v0, off, off, off done vm\nv_mov_b32 v0, 2.0\ns_endpgm\n")
        launch = self.write("pixel.json", {"program": "pixel.s", "mcpu": "gfx900", "stage": "pixel"})
        plain, stale = (gcnsim_json("run", launch, *options).report for options in ([], ["--stale"]))
        self.assertEqual(stale["findings"], plain["findings"])
        self.write("pixel.s", "v_mov_b32 v0, 2.0\nexp mrt0 v0, off, off, off done vm\ns_endpgm\n")
        self.assertEqual(stale["exports"][0]["values"], gcnsim_json("run", launch).report["exports"][0]["values"])
        self.assertNotEqual(stale["exports"], plain["exports"])

    def test_what_it_cannot_do_is_reported(self):
        launch = self.launch("gfx906", "global_atomic_cmpswap_x2 v0, v[2:5], s[0:1]|v_mov_b32 v2, 1")
        self.assertIn("--stale has no worst case", str(self.result(launch, "--stale")[0].report["approximations"]))

    def test_execz_cannot_be_withheld_alone(self):
        launch = self.launch("gfx906", "v_mov_b32 v9, 5|v_cmpx_ne_u32 vcc, 0, v8|v_mov_b32 v9, src_execz|"
                                       "s_mov_b64 exec, -1")
        done, value = self.result(launch, "--stale")
        self.assertEqual(value, 5)
        self.assertIn("--stale has no worst case", str(done.report["approximations"]))


class Trail(StaleTest):
    """From a wrong value to its cause."""

    def record(self, launch):
        self.trace = self.folder / "run.trace"
        gcnsim("run", launch, "--stale", "--trace", self.trace)

    def answer(self, *commands):
        """What the last command prints."""
        before, after = (gcnsim("replay", self.trace, stdin="\n".join(lines) + "\n") for lines in
                         (commands[:-1], commands))
        self.assertEqual(after.err, "")
        return after.out[len(before.out):]

    def details(self):
        return gcnsim("view", self.trace, "--text").out

    def test_a_read_that_is_too_early(self):
        self.record(self.launch("gfx906", f"v_mov_b32 v1, 5|{LOAD}|v_add_u32 v9, 1, v1"))
        there = ("goto 100000", "follow out[3]", "follow v9")
        self.assertRegex(self.answer(*there[:2], "why v9"),
                         r"line 3: v_add_u32 v9, 1, v1, which came too early, .* missed .* line 2: global_load_dword")
        self.assertRegex(self.answer(*there, "print v1[3]"), r"\Av1\[3\] = 5\nv1\[3\] is stale here: .* line 2: ")
        self.assertRegex(self.answer(*there, "why v1"), r"stale here.*\n.*last written .* line 1: v_mov_b32 v1, 5\n\Z")
        self.assertEqual(self.answer(*there, "print v8[3]"), "v8[3] = 3\n")
        self.assertRegex(self.details(), r"misses the result of line 2\n.*\nv1 +stale: 5 in all lanes\nv9 +← 6 in all")

    def test_only_the_rule_s_own_state_is_marked(self):
        indexing = "s_mov_b32 s8, 4|s_set_gpr_idx_on s8, gpr_idx(SRC0)|s_movrels_b32 s9, s10|s_set_gpr_idx_off"
        for lines, stale, fresh in ((f"v_cmpx_gt_u32 vcc, 4, v8|v_mov_b32_dpp v9, v8 {SAME_LANE}", "exec", "vcc"),
                                    (indexing, "m0", "mode")):
            with self.subTest(lines=lines):
                self.record(self.launch("gfx906", lines))
                self.assertIn("is stale here", self.answer("finding 1", f"print {stale}"))
                self.assertNotIn("stale", self.answer("finding 1", f"print {fresh}"))

    def test_the_stale_value_of_a_loop_is_an_earlier_trip_s(self):
        self.record(self.launch("gfx906", f"s_mov_b32 s9, 2|again:|{LOAD}|v_add_u32 v0, 4, v0|s_sub_u32 s9, s9, 1|"
                                          "s_cbranch_scc0 again|s_waitcnt vmcnt(1)|v_mov_b32 v9, v1"))
        self.assertEqual(self.answer("continue", "follow v1", "print v0[0]"), "v0[0] = 4\n")

    def test_a_result_that_lands_on_top(self):
        self.record(self.launch("gfx906", f"{LOAD}|v_mov_b32 v1, 9|v_mov_b32 v9, v1"))
        self.assertRegex(self.answer("goto 100000", "why v1[1]"),
                         r"\Av1\[1\] was last written [^:]* line 1: global_load.* on top of .* line 2: v_mov_b32 v1, 9")
        watching = ("stepi", "watch v1[1]", "continue")
        self.assertRegex(self.answer(*watching), r"from 100\n +to +9\n.* line 2: .* overtook line 1")
        self.assertRegex(self.answer(*watching, "continue"), r"from 9\n +to +100\n.* line 1: .* landed late")
        self.assertRegex(self.details(), r"overtakes the result of line 1\n.*\nv1 +← 9 in all lanes")

    def test_a_result_that_lands_beneath_a_later_one(self):
        self.record(self.launch("gfx906", f"{RELOAD}|s_waitcnt vmcnt(1)|v_mov_b32 v9, v1"))
        self.assertRegex(self.answer("goto 100000", "follow v9", "why v1"),
                         r"too early for line 3: .*\n[^:]* line 1: global_load.* on top of .* line 2: v_mov_b32 v1, 7")
        self.assertRegex(self.answer("goto 100000", "why v1"), r"\A[^:]* line 3: global_load.* offset:4\n\Z")
        self.record(self.launch("gfx906", f"{RELOAD}|v_mov_b32 v9, v1"))
        self.assertRegex(self.answer("goto 100000", "follow v9", "why v1"), r"\nApart[^:]* line 2: v_mov_b32 v1, 7")

    def test_a_product_that_lands_on_top(self):
        self.record(self.launch("gfx90a", f"{PRODUCT}, 0|v_mov_b32 v4, 4.0"))
        self.assertRegex(self.answer("goto 100000", "why v4"), r"\A[^:]* line 3: v_mfma.* on top of .* line 4: v_mov")
        self.assertNotIn("early", self.answer("goto 100000", "why v5"))

    def test_lanes_that_the_load_leaves_alone(self):
        self.record(self.launch("gfx906", f"s_mov_b64 exec, 15|{LOAD}|s_mov_b64 exec, 60|v_mov_b32 v1, 9|"
                                          "v_mov_b32 v9, v1"))
        for place, ending in (("v1[0]", LOAD), ("v1[2]", "v_mov_b32 v1, 9"), ("v1[5]", "v_mov_b32 v1, 9"),
                              ("v9[2]", LOAD), ("v9[5]", "v_mov_b32 v9, v1")):
            answer = self.answer("goto 100000", f"why {place}")
            self.assertTrue(answer.endswith(ending + "\n"), answer)
            self.assertEqual("too early" in answer, place.endswith("[2]"), answer)

    def test_a_store_that_reads_late(self):
        self.record(self.launch("gfx942", "global_store_dwordx4 v0, v[2:5], s[0:1]|v_mov_b32 v3, 77"))
        self.assertRegex(self.answer("goto 100000", "why data[1]"),
                         r"last written by line 1: global_store.*, from what was written .* line 2: v_mov_b32 v3, 77")
        self.assertNotIn("early", self.answer("goto 100000", "why data[0]"))

    def test_another_wave_s_write_to_lds(self):
        self.record(self.two_waves("ds_write_b32 v1, v4|s_barrier|ds_read_b32 v9, v2"))
        there = ("goto 100000", "follow out[0]", "follow v9")
        self.assertRegex(self.answer(*there, "print lds:256"), r"= 5\n.* too early for wave 1, line 9: ds_write_b32")
        self.assertRegex(self.answer(*there, "why lds:256"), r"by wave 1, line 6: ds_write_b32 v1, v3\n\Z")

    def test_a_write_that_lands_on_top_in_lds(self):
        self.record(self.two_waves(f"ds_write_b32 v1, v4|s_barrier|ds_write_b32 v2, v5|{THEN_READ}"))
        self.assertRegex(self.answer("goto 100000", "why lds:256"),
                         r"\A[^,]* wave 1, line 9: ds_write_b32 v1, v4.* on top of .* wave 0, line 11: ds_write_b32")
        self.assertRegex(self.answer("watch lds:256", "continue", "continue", "continue", "continue"),
                         r"from 6\n +to +7\n.* wave 0, line 11: .* overtook wave 1, line 9: .* landed on top at once")

    def test_watch_sees_a_register_that_is_overtaken_for_no_time(self):
        self.record(self.launch("gfx90a", f"{PRODUCT}, 0|s_nop 3|v_mov_b32 v4, 7"))
        self.assertRegex(self.answer("stepi 3", "watch v4[0]", "continue", "continue"),
                         r"to +7\n.* line 5: .* overtook line 3: .* landed on top at once")


if __name__ == "__main__":
    unittest.main()
