"""`check --needless` and `run --needless`."""

import unittest

from cli import SOURCE, CliTest, gcnsim, gcnsim_json

LANE = "v_readfirstlane_b32 s4, v0"
BUFFER = "buffer_load_dword v1, off, s[8:11], s4"
LOAD2, LOAD3 = "global_load_dword v2, v[0:1], off", "global_load_dword v3, v[0:1], off"
STORE = "global_store_dword v[0:1], v9, off"
DRAIN = "s_waitcnt vmcnt(0)"


class NeedlessTest(CliTest):
    def notes(self, lines, mcpu="gfx906:xnack-", command="check", name="k.s"):
        done = gcnsim_json(command, self.write(name, "\n".join(lines) + "\n"), "--needless", "--mcpu", mcpu)
        return {f["consumer"]["line"]: f for f in done.findings if f["kind"] == "needless"}

    def assert_notes(self, *lines, **how):
        """A line that ends in `; -> TEXT` must get a note with that fix, or with none if TEXT is `absent`."""
        wanted = {number: line.split("; -> ")[1] for number, line in enumerate(lines, 1) if "; -> " in line}
        self.assertEqual({line: f.get("fix", "absent") for line, f in self.notes(lines, **how).items()}, wanted)


class Nops(NeedlessTest):
    def test_m0_matters_only_to_those_that_use_it(self):
        self.assert_notes("s_mov_b32 m0, s0", "s_nop 0", "s_movrels_b32 s1, s2",
                          "s_mov_b32 m0, s0", "s_nop 0 ; -> absent", "s_mov_b32 s1, s2", "s_endpgm")

    def test_the_example(self):
        for name, lines in (("bad", [5]), ("good", [])):
            text = (SOURCE / f"configs/examples/m0-write.{name}.s").read_text()
            self.assertEqual(list(self.notes(text.splitlines(), "gfx900")), lines)

    def test_the_reason_names_the_rule(self):
        note = self.notes([LANE, "s_nop 7", BUFFER, "s_endpgm"])[2]
        self.assertEqual((note["fix"], note["severity"], note["required"], note["elapsed"]), ("s_nop 4", "note", 5, 8))
        self.assertIn("valu-sgpr-vmem at line 3", note["message"])

    def test_slack_is_given_away_once(self):
        self.assert_notes(LANE, "s_nop 2 ; -> s_nop 1", "s_nop 2", BUFFER, "s_endpgm")

    def test_the_shortest_path_decides(self):
        self.assert_notes(LANE, "s_cbranch_scc1 join", "s_nop 7 ; -> absent", "join:", "s_nop 3", BUFFER, "s_endpgm")

    def test_a_back_edge_counts(self):
        self.assert_notes("loop:", "s_nop 3", BUFFER, LANE, "s_cbranch_scc1 loop", "s_endpgm")

    def test_a_contested_rule_keeps_its_nop(self):
        self.assert_notes("v_cmpx_eq_u32 vcc, 0, v0", "s_nop 4", LOAD2, "s_endpgm")

    def test_a_clause_break_is_needed_unless_xnack_is_off(self):
        clause = [LOAD2, "s_nop 0", "global_load_dword v0, v[4:5], off", "s_endpgm"]
        self.assertEqual([list(self.notes(clause, mcpu)) for mcpu in ("gfx906", "gfx906:xnack-")], [[], [2]])

    def test_a_nop_that_is_too_short_is_not_needless(self):
        self.assert_notes(LANE, "s_nop 1", BUFFER, "s_endpgm")

    def test_padding_for_unseen_callers_stays(self):
        self.assert_notes(".type f,@function", "f:", "s_nop 4", BUFFER, "s_nop 0 ; -> absent", LANE, "s_nop 4",
                          "s_setpc_b64 s[30:31]")

    def test_wait_states_that_unseen_code_may_need_stay(self):
        mfma = "v_mfma_f32_32x32x8_f16 v[0:15], v[20:21], v[20:21], 0"
        for leaves in (["s_setpc_b64 s[30:31]"], ["s_swappc_b64 s[30:31], s[4:5]", "s_endpgm"]):
            for nop in ("s_nop 8", "s_nop 15 ; -> s_nop 8", "s_nop 2"):
                with self.subTest(leaves[0], nop=nop):
                    self.assert_notes(".type f,@function", "f:", mfma, nop, "s_mov_b32 s33, s34", *leaves,
                                      mcpu="gfx942:xnack-")

    def test_code_that_ends_without_s_endpgm_may_be_followed_by_anything(self):
        self.assert_notes(LANE, "s_nop 7 ; -> s_nop 4")
        self.assert_notes(LANE, "s_nop 3", "s_cbranch_scc1 end", "s_endpgm", "end:")
        self.assert_notes(LANE, "s_nop 7 ; -> s_nop 4", BUFFER)
        self.assert_notes(LOAD2, DRAIN)
        self.assert_notes(LOAD2, DRAIN + " ; -> absent", DRAIN, "s_mov_b32 s0, 0")

    def test_the_wait_before_an_ordered_end_stays(self):
        self.assert_notes(STORE, "v_mov_b32 v2, 0", DRAIN, "v_mov_b32 v3, 0", "s_endpgm_ordered_ps_done")

    def test_each_of_a_group_shows_its_fix(self):
        path = self.write("k.s", "\n".join(["; mcpu: gfx906", "s_nop 0", LANE, "s_nop 7", BUFFER, "s_nop 1",
                                            "s_endpgm"]))
        text = gcnsim("check", path, "--needless").out
        self.assertRegex(text, r"k.s:4:1.*`s_nop 4` is enough\n.*k.s:6:1.*it can go\n")

    def test_alignment_is_no_nop(self):
        self.assert_notes("s_mov_b32 s0, 0", ".p2align 6", "s_endpgm")

    def test_code_that_was_not_followed_gets_no_notes(self):
        self.assert_notes("s_nop 0", "s_mov_b32 s2, 0", "s_setpc_b64 s[0:1]")

    def test_mir(self):
        self.assert_notes("name: f", "body: |", "  bb.0:", "    $m0 = S_MOV_B32 0", "    S_NOP 3 ; -> S_NOP 0",
                          "    S_SENDMSG 1, implicit $exec, implicit $m0", "    S_ENDPGM 0", name="k.mir")


class Waits(NeedlessTest):
    def test_a_count_could_be_higher(self):
        self.assert_notes(LOAD2, LOAD3, DRAIN + " ; -> s_waitcnt vmcnt(1)", "v_mov_b32 v4, v2", DRAIN,
                          "v_mov_b32 v4, v3", DRAIN + " ; -> absent", "s_endpgm")

    def test_a_counter_could_be_left_out(self):
        self.assert_notes(LOAD2, f"{DRAIN} lgkmcnt(0) ; -> {DRAIN}", "v_mov_b32 v4, v2", "s_endpgm")

    def test_one_of_two_equal_waits_stays(self):
        self.assert_notes(LOAD2, DRAIN + " ; -> absent", DRAIN, "v_mov_b32 v4, v2", "s_endpgm")

    def test_a_use_in_the_next_turn(self):
        self.assert_notes("loop:", "v_mov_b32 v4, v2", LOAD2, DRAIN, "s_cbranch_scc1 loop", "s_endpgm")

    def test_a_wait_may_be_needed_as_a_wait_state(self):
        self.assert_notes("s_mov_b32 m0, s0", DRAIN + " ; -> s_nop 0", "s_movrels_b32 s1, s2", "s_endpgm")

    def test_flat_may_reach_lds_on_any_target(self):
        self.assert_notes("flat_load_dword v2, v[0:1]", DRAIN + " lgkmcnt(0)", "v_mov_b32 v4, v2", "s_endpgm",
                          mcpu="gfx803")

    def test_waits_that_order_memory_stay(self):
        gap = "v_mov_b32 v8, 0"
        for lines in ([STORE, DRAIN, gap, "s_barrier"], [DRAIN, DRAIN, "s_barrier", DRAIN],
                      [LOAD2, DRAIN, gap, "global_atomic_add v[0:1], v9, off", gap, DRAIN],
                      [LOAD2 + " glc", gap, DRAIN, gap, LOAD3], [gap, DRAIN, gap, "buffer_wbinvl1_vol"],
                      [STORE, DRAIN, gap, "ds_write_b32 v0, v9"], [LOAD2, DRAIN, gap, "s_memtime s[0:1]"],
                      ["s_load_dword s0, s[2:3], 0", "s_waitcnt lgkmcnt(0)", STORE],
                      [STORE, DRAIN, "s_cbranch_scc1 on", "s_endpgm", "on:", gap, "s_barrier"]):
            with self.subTest(lines):
                self.assert_notes(*lines, "s_endpgm")

    def test_one_wait_between_a_store_and_its_flag_stays(self):
        self.assert_notes(STORE, DRAIN + " ; -> absent", "v_mov_b32 v8, 0", DRAIN, STORE, "s_endpgm")

    def test_entry_and_return(self):
        self.assert_notes(".type f,@function", "f:", "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)", "v_mov_b32 v8, 0",
                          STORE, DRAIN, "v_mov_b32 v7, 0", "s_setpc_b64 s[30:31]")


class Costs(NeedlessTest):
    def cycles(self, lines):
        return gcnsim_json("run", self.write("k.s", "\n".join(lines)), "--mcpu", "gfx906").report["stats"]["cycles"]

    def test_a_nop_costs_what_shortening_it_saves(self):
        def loop(nop):
            return ["s_mov_b32 s0, 9", "loop:", "v_readfirstlane_b32 s4, v0", nop, "v_readlane_b32 s5, v0, s4",
                    "s_sub_u32 s0, s0, 1", "s_cbranch_scc0 loop", "s_endpgm"]
        note = self.notes(loop("s_nop 7"), command="run")[4]
        self.assertEqual(note["fix"], "s_nop 3")
        self.assertGreater(note["cycles_lost"], 0)
        self.assertEqual(note["cycles_lost"], self.cycles(loop("s_nop 7")) - self.cycles(loop("s_nop 3")))

    def test_a_wait_costs_no_less_than_removing_it_saves(self):
        work = ["v_mov_b32 v8, 0"] * 20 + [DRAIN, "v_mov_b32 v4, v2", "s_endpgm"]
        saved = self.cycles([LOAD2, DRAIN, *work]) - self.cycles([LOAD2, *work])
        self.assertGreater(saved, 0)
        self.assertGreaterEqual(self.notes([LOAD2, DRAIN, *work], command="run")[2]["cycles_lost"], saved)

    def test_a_path_that_did_not_run_still_counts(self):
        self.assert_notes("s_cmp_eq_u32 s0, 1", LANE, "s_nop 3", "s_cbranch_scc1 on", "s_endpgm", "on:", BUFFER,
                          "s_endpgm", command="run")

    def test_the_profile_is_shown_only_if_asked_for(self):
        path = self.write("k.s", "; mcpu: gfx906\ns_nop 0\ns_endpgm\n")
        shown = ["profile" in gcnsim_json("run", path, "--needless", *more).report for more in ([], ["--profile"])]
        self.assertEqual(shown, [False, True])


if __name__ == "__main__":
    unittest.main()
