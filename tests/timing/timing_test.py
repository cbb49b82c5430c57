"""The timing model and the profile, from outside."""

import json
import unittest

from cli import SOURCE, CliTest, gcnsim, gcnsim_json
from published import MI100, MI210, MI300X, ROWS, Part, buffers, compiled, one_unit, repeat, simulate, streaming

MI50 = Part("MI50", "gfx906", {"base": "mi50"})
MI8 = Part("MI8", "gfx803", {"base": "mi8"})
MFMA = "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[0:15]"
FOUR_ADDS = "\nv_add_f32 v5, v5, v5" * 4

# One wave's cycles for each repeat of the body.
COSTS = [
    (MI50, "v_add_f32 v1, v1, v2", 4),
    (MI50, "v_rcp_f32 v1, v2", 16),
    (MI50, "v_fma_f64 v[0:1], v[2:3], v[4:5], v[0:1]", 8),
    (MI8, "v_fma_f64 v[0:1], v[2:3], v[4:5], v[0:1]", 64),
    (MI8, "v_mul_lo_u32 v1, v2, v3", 16),
    (MI210, "v_mul_lo_u32 v1, v2, v3", 4),
    (MI50, "s_nop 5", 24),
    (MI50, "s_branch 0", 20),
    (MI50, "s_cbranch_scc1 0", 4),
    (MI50, "s_cmp_eq_u32 0, 1\ns_cbranch_scc1 0", 12),
    (MI50, "v_add_co_u32 v1, vcc, v1, v2\ns_mov_b64 s[0:1], vcc", 20),
    (MI50, "v_add_co_u32 v1, s[2:3], v1, v2\ns_mov_b64 s[0:1], s[2:3]", 20),
    (MI50, "v_add_u32 v1, v1, v2\ns_mov_b64 s[0:1], vcc", 8),
    (MI300X, "s_sleep 10", 608),
    (MI210, MFMA, 64),
    (MI210, MFMA + FOUR_ADDS, 64),
    (MI210, "v_mfma_f64_16x16x4f64 a[0:7], v[0:1], v[2:3], a[0:7]" + FOUR_ADDS, 48),
    (MI210, "ds_read_b128 v[4:7], v0\ns_nop 0", 16),
    (MI210, "ds_write_b32 v0, v1", 8),
]


def stalls(holder):
    return {share["cause"]: share["cycles"] for share in reversed(holder["stalls"])}


def row_of(profile, mnemonic):
    return next(row for row in profile["listing"] if row["instruction"]["text"].startswith(mnemonic))


class Published(unittest.TestCase):
    def test_the_model_meets_the_measurements(self):
        for row in ROWS:
            for part, figure in [] if row.slow else row.published:
                with self.subTest(what=row.what, part=part.name):
                    self.assertAlmostEqual(row.measure(part) / figure, 1, delta=row.tolerance)

    def test_streaming_reaches_the_memory_bandwidth(self):
        self.assertAlmostEqual(streaming(MI100, 1 << 20) / 784, 1, delta=0.2)


class Issue(unittest.TestCase):
    def test_costs(self):
        for part, body, cycles in COSTS:
            with self.subTest(body=body, part=part.name):
                few, many = (simulate(part, f".rept {n}\n{body}\n.endr", {})[0]["cycles"] for n in (40, 80))
                self.assertEqual((many - few) / 40, cycles)

    def test_units_of_different_categories_issue_together(self):
        launch = {"grid": [1024], "workgroup": [1024]}
        body = "v_mov_b32 v0, 1\ns_mov_b32 s0, 1"
        profile, _ = simulate(MI50, f".rept 500\n{body}\n.endr", launch)
        self.assertAlmostEqual(16 * 1000 / profile["cycles"], 2, delta=0.05)

    def test_priority_comes_before_age(self):
        """Two waves share each SIMD, and each stores when it finished its adds. The younger ones may be favoured."""
        def finish_times(favour):
            program = f"""v_readfirstlane_b32 s4, v0
                          s_cmp_lt_u32 s4, 256
                          s_barrier
                          s_cbranch_scc1 work
                          s_setprio {favour}
                          work:
                          .rept 200
                          v_add_f32 v1, v1, v1
                          .endr
                          s_memtime s[6:7]
                          s_waitcnt 0
                          v_mov_b32 v1, s6
                          v_lshlrev_b32 v0, 2, v0
                          global_store_dword v0, v1, s[2:3]"""
            launch = {"grid": [512], "workgroup": [512],
                      "registers": {"s[2:3]": {"buffer": "out"}, "v0": "workitem_id_x"},
                      "buffers": {"out": {"type": "u32", "count": 512, "save": "out.bin"}}}
            times = memoryview(simulate(MI50, program, launch)[1]).cast("I")
            return times[0], times[256]

        self.assertLess(*finish_times(0))
        self.assertGreater(*finish_times(3))

    def test_a_full_counter_stalls_issue(self):
        profile, _ = simulate(MI8, "\n".join(f"flat_load_dword v{n + 2}, v[0:1]" for n in range(20)), {})
        self.assertEqual([n for n, row in enumerate(profile["listing"]) if "counter-full" in stalls(row)][0], 15)

    def test_loads_return_in_order_and_scalar_loads_do_not(self):
        def wait_after_miss_then_hit(load, counter):
            program = "\n".join([load.format(2, 0), "s_waitcnt 0", load.format(2, 2048), load.format(3, 0),
                                 f"s_waitcnt {counter}(1)"])
            return simulate(MI210, program, {})[0]["listing"][4]["stall_cycles"]

        self.assertGreater(wait_after_miss_then_hit("global_load_dword v{}, v0, s[0:1] offset:{}", "vmcnt"), 500)
        self.assertLess(wait_after_miss_then_hit("s_load_dword s{}, s[0:1], {}", "lgkmcnt"), 50)


class Profile(CliTest):
    def test_padding_removes_the_bank_conflicts_of_a_transpose(self):
        launch = {"grid": [32 * 16, 32], "workgroup": [32, 32], **buffers("ab", "f32", 16 * 1024)}
        padded, unpadded = (compiled("transpose", one_unit(MI210), {"kernel": name, **launch})
                            for name in ("padded", "unpadded"))
        self.assertEqual(padded["conflict_cycles"], 0)
        self.assertNotIn("bank-conflict", stalls(padded))
        read = row_of(unpadded, "ds_read")
        self.assertEqual(read["bank_cycles"], 64 * read["issues"])
        self.assertGreater(stalls(unpadded)["bank-conflict"], stalls(unpadded)["lgkmcnt"])
        self.assertGreater(unpadded["cycles"], padded["cycles"])

    def test_a_strided_copy_waits_for_more_lines(self):
        def copy(stride):
            launch = {"grid": [32768], "workgroup": [256], **buffers("ab", "f32", 32768 * 32)}
            launch["args"].append({"u32": stride})
            return compiled("copy", one_unit(MI210), launch)

        coalesced, strided = copy(1), copy(32)
        for profile, lines in ((coalesced, 4), (strided, 64)):
            load = row_of(profile, "global_load")
            self.assertEqual(load["lines"], lines * load["issues"])
        self.assertGreater(strided["cycles"], 2 * coalesced["cycles"])
        waited = [share["awaited"]["text"] for row in strided["listing"] for share in row["stalls"]
                  if share["cause"] == "vmcnt"]
        self.assertIn(row_of(strided, "global_load")["instruction"]["text"], waited)

    def test_occupancy_names_its_limiter(self):
        for body, launch, waves, limiter in [
            ("v_mov_b32 v23, 0", {}, 40, "wave slots"),
            ("v_mov_b32 v24, 0", {}, 36, "VGPRs"),
            ("v_accvgpr_write_b32 a127, 0", {}, 8, "AGPRs"),
            ("s_mov_b32 s100, 0", {}, 28, "SGPRs"),
            ("s_nop 0", {"grid": [128], "workgroup": [128]}, 32, "barriers"),
        ]:
            with self.subTest(body=body):
                profile, _ = simulate(MI100, body, launch)
                self.assertEqual((profile["waves_per_unit"], profile["limiter"]), (waves, limiter))

    def test_text_names_the_load_and_the_nops(self):
        program = self.write("a.s", "; mcpu: gfx906\nds_read_b32 v1, v0\ns_waitcnt 0\ns_nop 3\ns_endpgm\n")
        text = gcnsim("run", program, "--profile").out
        self.assertRegex(text, r"s_waitcnt.*lgkmcnt 100% for line 2")
        self.assertRegex(text, r"nops +16 cycles")


class Machines(CliTest):
    def run_on(self, machine):
        program = self.write("a.s", "; mcpu: gfx906\n" + repeat("v_rcp_f32 v0, v0", 9))
        return gcnsim_json("run", program, "--machine", self.write("m.json", machine) if machine else "mi51")

    def test_a_file_overrides_its_base(self):
        slow, usual = (self.run_on({"base": "mi50", "assumed": {"trans32_cycles": n}}).report["stats"]["cycles"]
                       for n in (64, 16))
        self.assertEqual(slow - usual, 10 * 48)

    def test_bad_machines_are_refused(self):
        self.assert_refused(self.run_on(None), "mi51", "mi50")
        self.assert_refused(self.run_on({"base": "mi50", "vendor": {"l1_kb": 1}}), "m.json:1", "l1_kib")
        self.assert_refused(self.run_on({"base": "mi50", "vendor": {"l1_kib": 0}}), "l1_kib")
        self.assert_refused(self.run_on({"base": "mi50", "vendor": {"lds_banks": 48}}), "power of two")
        self.assert_refused(self.run_on({"base": "mi50", "l1_kib": 1}), "l1_kib", "goes under")
        self.assert_refused(self.run_on({"vendor": {"l1_kib": 1}}), "compute_units", "missing")

    def test_every_figure_is_documented(self):
        manual = (SOURCE / "docs/timing.md").read_text()
        machine = json.loads((SOURCE / "configs/machines/mi210.json").read_text())
        for figure in {**machine["measured"], **machine["vendor"], **machine["assumed"]}:
            self.assertIn(f"`{figure}`", manual)


if __name__ == "__main__":
    unittest.main()
