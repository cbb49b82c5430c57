"""`run --stale`: each case leaves its result in v9, which is stored. Replay must come to the same value."""

import struct
import unittest

from cli import CliTest, gcnsim, gcnsim_json

# `data` holds 100, 101, ... Its address is in s[0:1] and its descriptor in s[4:7]. v0 is 0, and v8 the lane's number.
WAIT = "s_waitcnt vmcnt(0) lgkmcnt(0)"
LOAD = "global_load_dword v1, v0, s[0:1]"
DPP = "row_mask:0xf bank_mask:0xf"
SETTLE = "s_nop 15|s_nop 15"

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
]


class Stale(CliTest):
    def launch(self, mcpu, lines, **more):
        self.write("kernel.s", lines.replace("|", "\n") + f"\n{WAIT}\n{SETTLE.replace('|', chr(10))}\n"
                   "v_lshlrev_b32 v10, 2, v8\nglobal_store_dword v10, v9, s[2:3]\ns_endpgm\n")
        return self.write("launch.json", {
            "program": "kernel.s", "mcpu": mcpu, "workgroup": 64, "workgroups": 1,
            "buffers": {"data": {"type": "u32", "count": 64, "init": {"iota": 100}},
                        "out": {"type": "u32", "count": 64, "save": "out.bin"}},
            "registers": {"s[0:1]": {"buffer": "data"}, "s[2:3]": {"buffer": "out"}, "s[4:7]": {"buffer": "data"},
                          "v8": "workitem_id_x"}, **more})

    def result(self, launch, *options):
        done = gcnsim_json("run", launch, *options)
        return done, struct.unpack_from("<I", (self.folder / "out.bin").read_bytes())[0]

    def test_cases(self):
        trace = self.folder / "run.trace"
        for rule, mcpu, lines, plain, stale in CASES:
            with self.subTest(rule, lines=lines):
                launch = self.launch(mcpu, lines)
                without, value = self.result(launch)
                self.assertEqual(value, plain)
                self.assertIn(rule, [found["rule"] for found in without.findings])
                done, value = self.result(launch, "--stale", "--trace", trace)
                self.assertEqual(value, stale)
                self.assertEqual(done.report, without.report)
                replayed = gcnsim("replay", trace, "--batch", "-ex", "goto 100000", "-ex", "x out[0]")
                self.assertEqual((replayed.err, replayed.out.splitlines()[-1]), ("", f"out[0] = {stale}"))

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

    def test_replay_follows_a_wrong_output_to_its_cause(self):
        trace = self.folder / "run.trace"
        gcnsim("run", self.launch("gfx906", f"{LOAD}|v_add_u32 v9, 1, v1"), "--stale", "--trace", trace)
        out = gcnsim("replay", trace, stdin="goto 100000\nfollow out[3]\nwhy v9\n").out
        self.assertRegex(out, r"line 2: v_add_u32 v9, 1, v1, which came too early, .* line 1: global_load_dword .*\n\Z")


if __name__ == "__main__":
    unittest.main()
