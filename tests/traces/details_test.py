"""The registers that `view` shows of the instruction at the first finding."""

import unittest

from cli import CliTest, gcnsim


class Details(CliTest):
    def details(self, lines):
        """The last line reads s4 or v2 too early."""
        lines = f"s_load_dword s4, s[0:1], 0|global_load_dword v2, v[0:1], off|{lines}|s_endpgm|"
        trace = self.folder / "run.trace"
        gcnsim("run", self.write("kernel.s", lines.replace("|", "\n")), "--mcpu", "gfx942", "--trace", trace)
        rows = gcnsim("view", trace, "--text").out.split("\nexec ")[-1].splitlines()[2:]
        return [" ".join(row.split()) for row in rows]

    def test_lanes_that_are_off_are_left_out(self):
        self.assertEqual(self.details("s_mov_b64 exec, 0|v_add_u32 v3, s4, v5"), ["s4 0"])
        self.assertIn("v3 ← 0 in lanes 1-2", self.details("s_mov_b64 exec, 6|v_add_u32 v3, s4, v5"))

    def test_an_instruction_that_ignores_exec_shows_every_lane(self):
        self.assertIn("v5 0 in all lanes", self.details("s_mov_b64 exec, 0|v_readlane_b32 s5, v5, s4"))

    def test_floats_of_every_width(self):
        for bits, line, text in (("0x3fc00000", "v_pk_fma_f32 v[6:7], v[4:5], v[4:5], v[2:3]", "1.5"),
                                 ("0xc0003e00", "v_pk_add_f16 v6, v4, v2", "(1.5 -2)"),
                                 ("0x3e00", "v_add_f16 v6, v4, v2", "1.5"),
                                 ("0xc0003fc0", "v_mfma_f32_4x4x4_16b_bf16 v[8:11], v[4:5], v[2:3], 0", "(1.5 -2)")):
            with self.subTest(line):
                self.assertIn(f"v4 {text} in all lanes", self.details(f"v_mov_b32 v4, {bits}|s_nop 1|{line}"))


if __name__ == "__main__":
    unittest.main()
