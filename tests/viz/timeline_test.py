"""`gcnsim view` as text and as a picture."""

import os
import pty
import re
import shutil
import subprocess
import unittest

import numpy as np

from cli import GCNSIM, SOURCE, call, gcnsim, gcnsim_json
from timelines import FILES, HAS_SDL, HAZARD, LDS, VALU, VMCNT_TRACK, VMEM, TraceTest, read_png

EXAMPLES = SOURCE / "configs/examples"


class Text(TraceTest):
    def show(self, program, *options):
        done = gcnsim("view", self.record(program), "--text", *options)
        self.assert_status(done, 0)
        self.text = done.out
        self.left = self.line("^cycle").index("|")

    def show_lines(self, lines, *options):
        self.show(self.write("lines.s", f"; mcpu: gfx906:xnack-|{lines}|s_endpgm|".replace("|", "\n")), *options)

    def line(self, pattern):
        return re.search(f"(?m)^.*{pattern}.*$", self.text).group()

    def plot(self, instruction):
        return self.line(f"^[ ►] . {re.escape(instruction)}")[self.left:]

    def test_a_branch_with_no_label_names_the_line_that_it_goes_to(self):
        self.show(EXAMPLES / "kill.bad.json")
        self.assertIn("s_cbranch_execz <line 17>", self.text)

    def test_a_hazard_is_an_arrow_with_what_is_missing(self):
        self.show(FILES / "hazards.s")
        self.assertRegex(self.plot("global_store_dwordx4"), "^    GGGG═+$")
        self.assertEqual(self.plot("v_mov_b32_e32 v2, 0x49"), "    └──►VVVV 1 wait state missing")
        self.assertRegex(self.line("SIMD 0")[self.left:], r"^VVVVGGGG!VVVSSSS")
        self.assertRegex(self.text, r"error 1/2: v_mov_b32 overwrites v2[^|]*insert `s_nop 0`")
        self.assertRegex(self.text, r"\nv2 +71 in all lanes\nv2 +← 73 in all lanes\n$")

    def test_an_error_is_shown_before_an_earlier_warning(self):
        self.show(self.write("both.s", "; mcpu: gfx906\ns_load_dwordx2 s[0:1], s[0:1], 0\n"
                                       "v_mov_b32 v0, s0\ns_endpgm\n"))
        self.assertIn("error 2/2", self.text)
        self.assertRegex(self.text, r"─► error\s+─► warning\n")

    def test_the_gravest_finding_of_an_instruction_leads(self):
        load = "global_load_dword v2, v[0:1], off"
        for lines, fix, label in [
            (f"{load}|{load}|v_mov_b32 v3, v2", "s_waitcnt vmcnt(0)", "needs s_waitcnt vmcnt(0)"),
            ("v_readfirstlane_b32 s4, v0|v_readfirstlane_b32 s5, v0|global_load_dword v2, v0, s[4:5]",
             "s_nop 4", "5 wait states missing"),
        ]:
            self.show_lines(lines)
            self.assertRegex(self.text, r"error 1/2: ")
            self.assertIn(f"line 3 → line 4; fix: insert `{fix}`", self.text)
            self.assertIn(label, self.line("^►"))

    def test_a_label_leaves_the_bend_of_its_arrow_in_sight(self):
        self.show_lines("v_readfirstlane_b32 s4, v0|" + 6 * "v_mov_b32 v1, 0|" +
                        "v_readfirstlane_b32 s8, v0|global_load_dword v2, v0, s[8:9]", "--cycles", "0-41",
                        "--size", 74)
        self.assertRegex(self.plot("global_load_dword"), "^ +5 wait states missing └──►G")

    def test_a_loop_within_a_finding_is_one_row(self):
        self.show(FILES / "loop.s")
        self.assertRegex(self.plot("global_load_dword v3"), "^ +GGGG═")
        folded = int(re.search(r"… (\d+) instructions", self.text).group(1))
        self.assertEqual(folded + len(re.findall(r"(?m)^[ ►] [A-Z] [a-z]+_", self.text)), 167)
        self.assertRegex(self.plot("v_add_u32_e32 v4"), "└─+needs s_waitcnt vmcnt.0.─+►VVVV")
        self.assertRegex(self.line("^cycle"), r"squeezed *«\|[\d,]+")
        self.assertTrue(self.line("SIMD 0")[self.left:].startswith("GGGGGGGGSSSSVVVV"))
        self.show(FILES / "loop.s", "--size", "80x24")
        self.assertIn("needs s_waitcnt vmcnt(0)", self.line("^►"))

    def test_a_reviver_in_the_fold_is_named(self):
        filler = 30 * "v_mov_b32 v9, 0\n"
        text = (EXAMPLES / "kill.bad.s").read_text().replace(".Ljoin:\n", ".Ljoin:\n" + filler)
        self.write("kill.bad.s", text)
        self.show(shutil.copy(EXAMPLES / "kill.bad.json", self.folder))
        self.assertIn("line 47 turns them back on", self.line("… \\d+ instructions"))

    def test_launches_are_told_apart(self):
        self.write("nap.s", "; mcpu: gfx906\ns_sleep 2\ns_endpgm\n")
        launch = {"workgroups": [1], "workgroup": [64]}
        program = self.write("two.json", {"program": "nap.s", "launches": [launch, launch]})
        self.show(program, "--overview")
        self.assertRegex(self.text, r"^nap.s .*, 2 launches, ")
        launches = self.line("^launch")[self.left:]
        self.assertRegex(launches, r"^\|launch 1 +\|launch 2$")
        self.assertRegex(self.line("wave 1 +launch 2")[self.left:], f"^ {{{launches.rindex('|')}}}\\S")
        self.show(program, "--waves", 1)
        self.assertIn("launch 2, workgroup (0,0,0)", self.line("^▾ wave 1"))

    def test_short_details_have_a_register(self):
        self.write("stale.s", "; mcpu: gfx906\nglobal_load_dword v2, v[0:1], off\nv_fma_f32 v3, v2, v4, v5\n" +
                   20 * "s_nop 0\n" + "s_endpgm\n")
        trace = self.record(self.folder / "stale.s", "--stale")
        self.assertIn("\nearly ", gcnsim("view", trace, "--text").out)
        self.assertRegex(gcnsim("view", trace, "--text", "--size", "80x24").out,
                         r"\nexec +all lanes\nv\d .*\nv\d .* and \d more\n$")

    def test_a_race_is_an_arrow_between_two_waves(self):
        self.write("race.s", "; mcpu: gfx906\nds_write_b32 v9, v0\ns_endpgm\n")
        self.show(self.write("race.json", {"program": "race.s", "workgroups": [1, 1, 1], "workgroup": [128, 1, 1]}))
        self.assertRegex(self.line("SIMD 1")[self.left:], "^└─*►!")

    def test_a_carry_holds_up_the_scalar_unit(self):
        self.show(FILES / "waits.s", "--size", 149)
        carry, user = self.plot("v_add_co_u32"), self.plot("s_and_b64")
        self.assertRegex(user, r"^ +r+S+ +waited \d+ for scalar-result$")
        self.assertEqual(carry.index("▼"), user.index("S"))

    def test_each_load_goes_to_the_wait_that_retires_it(self):
        self.show(FILES / "waits.s", "--size", 149)
        first, second = self.plot("ds_read_b32 v4"), self.plot("ds_read_b32 v5")
        self.assertEqual(len(first) - 1, self.plot("s_waitcnt lgkmcnt(1)").index("I"))
        self.assertRegex(self.plot("s_waitcnt lgkmcnt(0)"), f"^ {{{len(second) - 1}}}└─*►I+$")
        counter = self.line("lgkmcnt, at most 2")[self.left:]
        self.assertRegex(counter, "^ +1+2+1+$")
        self.assertEqual((counter.index("2"), len(counter)), (second.index("L"), len(second) - 1))

    def test_scalar_loads_are_retired_only_by_a_count_of_zero(self):
        self.show(self.write("scalar.s", "; mcpu: gfx906\ns_load_dword s4, s[0:1], 0\ns_load_dword s5, s[0:1], 0\n"
                                         "s_waitcnt lgkmcnt(1)\n.rept 4\ns_nop 7\n.endr\ns_sleep 12\n"
                                         "s_waitcnt lgkmcnt(0)\ns_endpgm\n"))
        self.assertNotIn("▼", self.text)
        self.assertRegex(self.plot("s_waitcnt lgkmcnt(0)"), "└.*►I")

    def test_a_matrix_operation_has_a_line_for_its_passes(self):
        self.show(self.write("matrix.s", "; mcpu: gfx908\nv_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]\ns_endpgm\n"))
        self.assertEqual(self.plot("v_mfma"), "MMMM".ljust(8 * 4, "═"))

    def test_lanes_die_and_come_back(self):
        self.show(EXAMPLES / "kill.bad.json")
        self.assertEqual(re.findall(r"lanes (\d+) → (\d+)", self.text), [("64", "32"), ("32", "22"), ("22", "64")])
        self.assertRegex(self.plot("exp mrt0"), "└─+kill-revived: lanes 0-9─+►X")

    def test_the_reviver_is_the_one_that_the_report_names(self):
        """Before it, another instruction turns on lanes that were never killed."""
        text = (EXAMPLES / "kill.bad.s").read_text()
        self.write("kill.bad.s", text.replace(".Ljoin:\n", ".Ljoin:\ns_mov_b32 exec_hi, -1\n"))
        launch = shutil.copy(EXAMPLES / "kill.bad.json", self.folder)
        self.show(launch)
        (reviver,) = gcnsim_json("run", launch).findings[0]["path"]
        self.assertEqual(self.text.count(reviver["note"]), 1)
        self.assertRegex(self.plot(reviver["text"]), f"S {reviver['note']}: lanes 54 → 64$")
        self.assertRegex(self.plot("v_cmpx"), "V kills them: lanes 32 → 22$")

    def test_a_pseudo_that_left_only_a_comment_is_in_the_rows_and_the_listing(self):
        self.show(EXAMPLES / "store-data.bad.s", "--size", 160)
        self.assertRegex(self.text,
                         r"G global_store.*\n    ; kill: def \$vgpr2 +│ +no code, so no wait state.*\n► V v_mov")
        self.assertRegex(self.text, r"4   global_store.*\n.* 5   ; kill: def \$vgpr2\n.* 6 ► v_mov")

    def test_the_overview_lies_over_the_same_cycles_as_the_whole_run(self):
        self.show(FILES / "hazards.s", "--overview")
        marks = [[found.start() for found in re.finditer("!", self.line(row))] for row in ("^whole run", "SIMD 0")]
        self.assertEqual((len(marks[0]), marks[0]), (2, marks[1]))

    def test_waves_are_grouped_and_can_be_chosen(self):
        self.show(FILES / "waves.json", "--overview", "--waves", "0-1,4,8")
        self.assertEqual([" ".join(row.split()) for row in re.findall(r"(?m)^(.*▸ wave \d+)", self.text)],
                         ["CU 0 SIMD 0 ▸ wave 0", "▸ wave 4", "SIMD 1 ▸ wave 1", "CU 1 SIMD 0 ▸ wave 8"])

    def test_cycles_can_be_chosen_and_findings_outside_them_are_counted(self):
        self.show(FILES / "hazards.s", "--cycles", "200-260")
        self.assertTrue(self.line("^cycle")[self.left:].startswith("|200 "))
        self.assertIn("2 findings (2 not shown)", self.text)
        self.assertNotIn("global_store", self.text)

    def test_the_size_is_kept(self):
        for width, height in [(20, 20), (80, 24), (200, 50)]:
            lines = gcnsim("view", self.record(FILES / "waves.json"), "--text", "--size", f"{width}x{height}").out
            self.assertLessEqual(len(lines.splitlines()), height)
            self.assertIn(max(map(len, lines.splitlines())), range(width - 5, width + 1))

    def test_a_run_that_was_stopped_is_shown(self):
        trace = self.record(self.write("spin.s", "; mcpu: gfx906\nagain: s_branch again\n"), "--max-cycles", 500)
        self.assertRegex(gcnsim("view", trace, "--text").out, r"error 1/1(.|\n)*unfinished")

    def test_a_name_cannot_steer_the_terminal(self):
        self.show(self.write("\x1b[2J.s", (FILES / "waits.s").read_text()))
        self.assertTrue(self.text.startswith("�[2J.s "), self.text)

    def test_only_a_terminal_gets_colour(self):
        trace = self.record(FILES / "waits.s")
        for refusal, coloured in [("", True), ("1", False)]:
            ours, theirs = pty.openpty()
            environment = {**os.environ, "TERM": "xterm", "NO_COLOR": refusal}
            with subprocess.Popen([GCNSIM, "view", trace, "--text"], stdout=theirs, env=environment):
                os.close(theirs)
                shown = b""
                while b"0xffffffff" not in shown:
                    shown += os.read(ours, 1 << 16)
            os.close(ours)
            self.assertEqual(b"\x1b[" in shown, coloured)

    def test_mistakes_are_named(self):
        trace = self.record(FILES / "waits.s")
        for options, message in [
            (["--text", "--png", "a.png"], "not both"),
            (["--text", "--size", "5x40"], "characters here, from 20"),
            (["--png", "a.png", "--size", "120x40"], "pixels here, from 200"),
            (["--text", "--size", "wide"], "WIDTHxHEIGHT"),
            (["--text", "--cycles", "9-3"], "not '9-3'"),
            (["--text", "--waves", "1,,2"], "not '1,,2'"),
            (["--text", "--waves", "7"], "the trace has waves 0-0"),
            (["--text", "--cycles", "99999-"], "leave nothing"),
            (["--png", trace], "this is the input"),
        ]:
            self.assert_refused(gcnsim("view", trace, *options, cwd=self.folder), message)
        self.assert_refused(gcnsim("view", FILES / "waits.s", "--text"), "waits.s: error")

    def test_text_needs_no_module(self):
        trace, alone = self.record(FILES / "waits.s"), shutil.copy(GCNSIM, self.folder)
        self.assert_status(call([alone, "view", trace, "--text"]), 0)
        self.assert_refused(call([alone, "view", trace, "--png", self.folder / "a.png"]), "SDL2", "--text works")
        self.assertNotIn("SDL", call(["ldd", alone]).out)


@unittest.skipUnless(HAS_SDL, "built without SDL2")
class Picture(TraceTest):
    def draw(self, program, *options):
        path = self.folder / "view.png"
        self.assert_status(gcnsim("view", self.record(program), "--png", path, *options, env={"DISPLAY": ""}), 0)
        return read_png(path)

    def test_the_arrow_runs_from_the_store_to_the_move(self):
        picture = self.draw(EXAMPLES / "store-data.bad.s", "--size", "900x700")
        self.assertEqual(picture.shape, (700, 900))
        leaves = (picture[:-1] == VMEM) & (picture[1:] == HAZARD)
        arrives = (picture[:, :-2] == HAZARD) & (picture[:, 2:] == VALU)
        self.assertTrue(any(x < to_x and 0 < to_y - y < 100
                            for y, x in zip(*leaves.nonzero()) for to_y, to_x in zip(*arrives.nonzero())))

    def test_the_lanes_of_a_finding_are_red_in_exec(self):
        details = self.draw(EXAMPLES / "kill.bad.json", "--size", "1600x960")[-290:-40, -440:]
        row = details[(details == HAZARD).any(axis=1).argmax()]
        self.assertEqual(np.count_nonzero((row[1:] == HAZARD) & (row[:-1] != HAZARD)), 10)

    def test_a_clean_run_has_no_red(self):
        picture = self.draw(FILES / "waits.s")
        self.assertLess(len(picture), 960)
        self.assertFalse((picture == HAZARD).any())
        self.assertGreater((picture[:-30] == LDS).sum(), 500)

    def test_a_counter_of_one_is_plain_beside_a_high_peak(self):
        load = "global_load_dword v2, v[0:1], off\n"
        program = self.write("loads.s", f"; mcpu: gfx906\n{load}s_waitcnt vmcnt(0)\n{12 * load}s_endpgm\n")
        picture = self.draw(program, "--cycles", "8-60")
        self.assertIn(np.median((picture[:, 600:1000] == VMCNT_TRACK).sum(axis=0)), range(8, 12))

    def test_only_a_picture_is_written_over(self):
        trace = self.record(FILES / "waits.s")
        self.assert_spares_inputs("view", trace, "--png")
        self.assert_status(gcnsim("view", trace, "--png", self.write("damaged.png", "cut")), 0)

    def test_failures_are_named(self):
        trace = self.record(FILES / "waits.s")
        self.assert_refused(gcnsim("view", trace, "--png", self.folder / "absent/a.png"), "absent/a.png")
        self.assert_refused(gcnsim("view", trace, "--png", self.folder / "a.png", env={"GCNSIM_FONT": "absent.ttf"}),
                            "absent.ttf", "font")
        self.assert_refused(gcnsim("view", trace, env={"SDL_VIDEODRIVER": "dummy"}), "no display", "--png")


if __name__ == "__main__":
    unittest.main()
