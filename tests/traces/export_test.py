"""`gcnsim export`: the structure of the file, held against the run's own report."""

import json
import unittest
from collections import defaultdict

from cli import GCNSIM, SOURCE, call, gcnsim, gcnsim_json
from timelines import FILES, TraceTest


class Export(TraceTest):
    def export(self, program, *options):
        self.assert_status(gcnsim("export", self.record(program), "-o", self.folder / "out.json", *options), 0)
        self.document = json.loads((self.folder / "out.json").read_text())

    def events(self, phase):
        return [event for event in self.document["traceEvents"] if event["ph"] == phase]

    def instructions(self):
        return [event for event in self.events("X") if event["cat"] != "stall"]

    def text_at(self, point):
        """Perfetto could tie the point to any slice that begins there, and to an instant that comes before it."""
        events = self.document["traceEvents"]
        rivals = self.events("X") + [one for one in events[:events.index(point)] if one["ph"] == "i" != point["ph"]]
        (found,) = [one for one in rivals if (one["tid"], one["ts"]) == (point["tid"], point["ts"])]
        return found["args"]["text"]

    def flows(self):
        ends = {end["id"]: end for end in self.events("f")}
        self.assertEqual(sorted(ends), sorted(start["id"] for start in self.events("s")))
        return [(start["name"], self.text_at(start), self.text_at(ends[start["id"]])) for start in self.events("s")]

    def levels(self, track):
        return [(event["ts"], event["args"][track]) for event in self.events("C") if track in event["args"]]

    def test_each_wave_is_a_named_thread_with_no_gap(self):
        self.export(FILES / "waves.json")
        stats = gcnsim_json("run", FILES / "waves.json").report["stats"]
        self.assertEqual(len(self.instructions()), stats["instructions"])
        threads = defaultdict(list)
        for event in self.events("X"):
            threads[event["pid"], event["tid"]].append(event)
        for slices in threads.values():
            self.assertEqual([one["ts"] + one["dur"] for one in slices[:-1]], [one["ts"] for one in slices[1:]])
        named = {(event["pid"], event["tid"]) for event in self.events("M") if event["name"] == "thread_name"}
        self.assertEqual((len(named), named), (16, set(threads)))
        self.assertEqual(sorted(event["args"]["name"] for event in self.events("M") if event["name"] == "process_name"),
                         [f"CU {unit} SIMD {simd}" for unit in range(2) for simd in range(4)])

    def test_waits_are_flows_and_counters_follow_the_flights(self):
        self.export(FILES / "waits.s")
        self.assertEqual(self.flows(), [
            ("scalar result", "v_add_co_u32_e32 v2, vcc, v0, v0", "s_and_b64 s[2:3], vcc, exec"),
            ("retired by", "ds_read_b32 v4, v6", "s_waitcnt lgkmcnt(1)"),
            ("retired by", "ds_read_b32 v5, v6", "s_waitcnt lgkmcnt(0)")])
        moments = [event["ts"] for event in self.events("b") + self.events("e")]
        self.assertEqual(self.levels("lgkmcnt"), list(zip(moments, [1, 2, 1, 0])))
        self.assertEqual([level for _, level in self.levels("live lanes")], [64, 4, 0])

    def test_findings_are_instants_and_flows(self):
        self.export(FILES / "hazards.s")
        findings = gcnsim_json("run", FILES / "hazards.s").findings
        self.assertEqual([(event["args"]["rule"], self.text_at(event)) for event in self.events("i")],
                         [(finding["rule"], finding["consumer"]["text"]) for finding in findings])
        self.assertIn(("3 wait states missing", "v_readfirstlane_b32 s4, v0", "global_load_dword v6, v0, s[4:5]"),
                      self.flows())

    def test_a_fix_is_code_or_advice(self):
        for program, fix in [("store-data.bad.s", "^insert `s_nop 0` before it$"), ("kill.bad.json", "^keep a mask")]:
            self.export(SOURCE / "configs/examples" / program)
            (finding,) = self.events("i")
            self.assertRegex(finding["args"]["fix"], fix)

    def test_what_emits_no_code_takes_no_flow(self):
        self.export(SOURCE / "tests/traces/files/countdown.mir")
        (consumer,) = [end for name, _, end in self.flows() if name == "1 wait state missing"]
        self.assertIn("V_MOV_B32", consumer)
        self.assertNotIn("KILL", {event["name"] for event in self.instructions()})

    def test_a_file_too_large_for_a_browser_gets_a_note(self):
        trace = self.record(self.write("loop.s", "; mcpu: gfx906\ns_mov_b32 s0, 40000\nagain: s_sub_u32 s0, s0, 1\n"
                                       ".rept 100\nv_mov_b32 v0, 0x12345678\n.endr\n"
                                       "s_cmp_lg_u32 s0, 0\ns_cbranch_scc1 again\ns_endpgm\n"))
        whole, part = (gcnsim("export", trace, "-o", "/dev/null", "--cycles", cycles) for cycles in ("0-", "0-99"))
        self.assertEqual((whole.status, part.status, part.err), (0, 0, ""))
        self.assertRegex(whole.err, r"note: [\d.]+.MB may be more than Perfetto can open .* --cycles")

    def test_an_excerpt_has_its_counters_and_no_loose_flow(self):
        self.export(FILES / "waves.json", "--waves", 3, "--cycles", "100-199")
        self.assertEqual(len({event["tid"] for event in self.document["traceEvents"]}), 1)
        self.assertEqual({event["ts"] // 100 for event in self.instructions()}, {1})
        self.assertEqual((self.levels("vmcnt"), self.levels("live lanes")), ([(100, 1)], [(100, 64)]))
        self.assertEqual(self.flows() + self.events("i"), [])

    def test_names_stay_text(self):
        name = 'a"},{\\\n\udcff é.s'
        self.export(self.write(name, (FILES / "waits.s").read_text()))
        self.assertTrue(self.document["metadata"]["program"].endswith(name.replace("\udcff", "�")))

    def test_a_failure_loses_nothing(self):
        self.export(FILES / "waits.s")
        trace, earlier = self.record(FILES / "waves.json"), self.folder / "out.json"
        self.assert_refused(call(["prlimit", "--fsize=4096", GCNSIM, "export", trace, "-o", earlier]),
                            "out.json", "cannot write")
        self.assert_refused(gcnsim("export", trace, "-o", trace), "this is the input")
        self.assert_refused(gcnsim("export", trace), "-o FILE")
        self.assertEqual((json.loads(earlier.read_text()), sorted(self.folder.iterdir())),
                         (self.document, [earlier, trace]))

    def test_only_an_export_is_written_over(self):
        self.assert_spares_inputs("export", self.record(FILES / "waits.s"), "-o")


if __name__ == "__main__":
    unittest.main()
