"""The examples of kills and reordering, and what reports say of exports and of what is not modelled."""

import json
import struct
import unittest

from cli import SOURCE, CliTest, as_kernel, gcnsim, gcnsim_json

EXAMPLES = SOURCE / "configs/examples"
KILLED = 0x3ff
ALL_LANES = 2**64 - 1


class MemoryReports(CliTest):
    def test_registers_beyond_those_that_the_descriptor_gives(self) -> None:
        self.write("k.s", as_kernel("s_mov_b32 s15, 0\ns_mov_b32 s16, 0\nv_mov_b32 v7, 0\nv_mov_b32 v8, vcc_lo"))
        for mcpu in ("gfx700", "gfx803", "gfx906"):
            launch = self.write("k.json", {"program": "k.s", "mcpu": mcpu, "grid": 64, "workgroup": 64})
            found = [f["message"] for f in gcnsim_json("run", launch).findings if f["rule"] == "register-bounds"]
            self.assertEqual(found, ["s16 is out of range: the kernel declares 16 SGPRs",
                                     "v8 is out of range: the kernel declares 8 VGPRs"], mcpu)

    def test_the_join_revives_killed_pixels(self) -> None:
        done = gcnsim_json("run", EXAMPLES / "kill.bad.json")
        self.assert_status(done, 1)
        [finding] = done.findings
        self.assertEqual((finding["kind"], finding["rule"], int(finding["lanes"], 0)), ("kill", "kill-revived", KILLED))
        self.assertEqual([place["text"].split()[0] for place in (finding["producer"], *finding["path"])],
                         ["v_cmpx_le_f32_e32", "s_or_b64"])
        self.assertLess(finding["cycle"], done.report["stats"]["cycles"] - 4, "the export's cycle, not the end's")

    def test_the_repaired_shader_exports_the_texel_for_live_pixels(self) -> None:
        done = gcnsim_json("run", EXAMPLES / "kill.good.json", "--strict")
        self.assert_status(done, 0)
        [export], [approximation] = done.report["exports"], done.report["approximations"]
        self.assertEqual(int(export["lanes"], 0), ALL_LANES - KILLED)
        self.assertEqual([struct.unpack("f", struct.pack("I", channel[63]))[0] for channel in export["values"]],
                         [1, 0.5, 0.25, 1])
        self.assertIn("image_sample", approximation["instruction"]["text"])

    def test_a_wave_with_no_pixel_left_takes_the_early_exit(self) -> None:
        launch = json.loads((EXAMPLES / "kill.good.json").read_text()) | {"program": str(EXAMPLES / "kill.good.s")}
        launch["registers"]["exec"] = KILLED
        done = gcnsim_json("run", self.write("killed.json", launch), "--strict")
        self.assert_status(done, 0)
        [export] = done.report["exports"]
        self.assertEqual((export["instruction"]["text"].split()[1], int(export["lanes"], 0)), ("null", 0))
        self.assertEqual(done.report["approximations"], [])

    def test_only_disjoint_accesses_may_be_reordered(self) -> None:
        for name, ok in (("good", True), ("bad", False)):
            done = gcnsim_json("run", EXAMPLES / f"reorder.{name}.json")
            self.assertEqual((done.report["buffers"][0]["ok"], done.findings), (ok, []))

    def test_a_wait_on_gws_is_not_passed_as_clean(self) -> None:
        done = gcnsim("run", self.write("gws.s", "; mcpu: gfx900\nds_gws_sema_p gds\ns_waitcnt 0\ns_endpgm\n"))
        self.assert_status(done, 2)
        self.assertIn("must wait for another wave", done.out + done.err)


if __name__ == "__main__":
    unittest.main()
