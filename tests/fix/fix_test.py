"""`gcnsim fix` from outside: what it writes, what it keeps, and what it declines."""

import shutil
import unittest

from cli import GCNSIM, CliTest, call, gcnsim, gcnsim_json

STORE = "global_store_dwordx4 v[0:1], v[2:5], off"
LANE = "v_readfirstlane_b32 s4, v0"
BUFFER = "buffer_load_dword v1, off, s[8:11], s4"


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def mir(*body):
    return "---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in body) + "...\n"


class FixTest(CliTest):
    def fix(self, text, *options, status=0, name="k.s", mcpu="gfx906:xnack-"):
        """The fixed text, as the same type as `text`. `self.done` is the outcome."""
        out = self.folder / f"out {name}"
        self.done = gcnsim_json("fix", self.write(name, text), "-o", out, "--mcpu", mcpu, *options)
        self.assert_status(self.done, status)
        return out.read_bytes() if isinstance(text, bytes) else out.read_bytes().decode()

    def assert_fix(self, marked, *options, **how):
        """Lines that start with + are those to be added, and with - those to go."""
        def without(sign):
            return [line.lstrip("+-") for line in marked if not line.startswith(sign)]
        form = mir if how.get("name", "").endswith(".mir") else lines
        self.assertEqual(self.fix(form(*without("+")), *options, **how), form(*without("-")))

    def assert_declined(self, line, *words):
        found = [f for f in self.done.findings if f["severity"] == "error"]
        self.assertEqual([f["consumer"]["line"] for f in found], [line])
        for word in words:
            self.assertIn(word, found[0]["advice"])


class Repairs(FixTest):
    def test_only_the_missing_wait_states(self):
        self.assert_fix([LANE, "s_mov_b32 s0, 0", "+s_nop 3", BUFFER, "s_endpgm"])

    def test_a_nop_is_lengthened(self):
        self.assert_fix([LANE, "-s_nop 1 ; why", "+s_nop 4 ; why", BUFFER, "s_endpgm"])

    def test_more_than_one_nop_holds(self):
        self.assert_fix(["v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15]", "+s_nop 15", "+s_nop 2",
                         "v_accvgpr_read_b32 v2, a0", "s_endpgm"], mcpu="gfx90a")

    def test_the_weakest_wait(self):
        loads = [f"global_load_dword v{n}, v[0:1], off" for n in (2, 3, 4)]
        self.assert_fix([*loads, "+s_waitcnt vmcnt(2)", "v_mov_b32 v5, v2", "+s_waitcnt vmcnt(0)", "v_mov_b32 v5, v4",
                         "v_mov_b32 v5, v3", "s_endpgm"])

    def test_a_wait_is_tightened(self):
        self.assert_fix(["ds_read_b32 v1, v0", "-s_waitcnt vmcnt(3)", "+s_waitcnt vmcnt(3) lgkmcnt(0)",
                         "v_mov_b32 v2, v1", "s_endpgm"])

    def test_a_new_wait_is_a_wait_state_too(self):
        self.assert_fix(["ds_read_b32 v2, v0", STORE.replace("v[2:5]", "v[4:7]"), "+s_waitcnt lgkmcnt(0)",
                         "v_mov_b32 v4, v2", "s_endpgm"])

    def test_the_shorter_arm_decides(self):
        self.assert_fix([LANE, "s_cbranch_scc1 join", "s_mov_b32 s0, 0", "join:", "+s_nop 3", BUFFER, "s_endpgm"])

    def test_a_back_edge(self):
        self.assert_fix(["loop:", "+s_waitcnt lgkmcnt(1)", "v_mov_b32 v3, v1", "ds_read_b32 v1, v0",
                         "ds_write_b32 v0, v3", "s_cbranch_scc1 loop", "s_endpgm"])

    def test_a_flat_load_gets_both_counters_if_it_may_reach_lds(self):
        load, use = "flat_load_dword v2, v[0:1]", "v_mov_b32 v3, v2"
        self.assert_fix([load, "+s_waitcnt vmcnt(0) lgkmcnt(0)", use, "s_endpgm"])
        self.assert_fix(["ds_write_b32 v8, v9", load, "+s_waitcnt vmcnt(0) lgkmcnt(0)", use, "s_endpgm"], mcpu="gfx803")
        self.assert_fix([load, "+s_waitcnt vmcnt(0)", use, "s_endpgm"], mcpu="gfx803")

    def test_warnings_only_with_strict(self):
        program = ["ds_write_b32 v0, v1", "+s_waitcnt lgkmcnt(0)", "s_barrier", "ds_read_b32 v1, v2", "s_endpgm"]
        self.assert_fix(program, "--strict")
        self.assert_fix([line for line in program if line[0] != "+"])

    def test_what_is_silenced_stays(self):
        self.assert_fix([STORE, "v_mov_b32 v2, 0 ; gcnsim: ignore store-data-valu", "s_endpgm"])
        self.assert_fix([STORE, "v_mov_b32 v2, 0", "s_endpgm"], "--ignore", "store-data-valu")

    def test_trim(self):
        self.assert_fix([LANE, "-s_nop 7", "+s_nop 4", BUFFER, "-s_nop 0", "ds_read_b32 v2, v0",
                         "-s_waitcnt vmcnt(0) lgkmcnt(0)", "+s_waitcnt vmcnt(0)", "v_mov_b32 v3, v1", "s_endpgm"],
                        "--trim")

    def test_trim_turns_a_wait_that_is_only_a_wait_state_into_a_nop(self):
        self.assert_fix(["s_cbranch_scc1 on", "s_mov_b32 m0, s0", "-s_waitcnt vmcnt(0) ; why", "+s_nop 0 ; why", "on:",
                         "s_movrels_b32 s1, s2", "s_endpgm"], "--trim")

    def test_trim_keeps_what_a_comment_protects(self):
        self.assert_fix(["s_nop 3 ; gcnsim: ignore needless", "-s_nop 3", "s_endpgm"], "--trim")

    def test_a_gws_instruction_before_the_end(self):
        self.assert_fix(["ds_gws_sema_v gds", "+s_waitcnt lgkmcnt(0)", "+s_nop 0", "s_endpgm"])

    def test_a_wait_goes_before_the_write_that_refreshes_vccz(self):
        self.assert_fix(["s_load_dword s0, s[4:5], 0", "+s_waitcnt lgkmcnt(0)", "s_mov_b64 vcc, vcc",
                         "s_cbranch_vccz on", "on:", "s_endpgm"], mcpu="gfx700")

    def test_alignment_that_an_edit_takes_away_is_made_up_for(self):
        self.assert_fix([STORE, "+s_nop 0", "v_mov_b32 v2, 0", "s_mov_b32 s1, 0", "s_mov_b32 s1, 0", "s_mov_b32 s1, 0",
                         "s_mov_b32 m0, s0", ".p2align 5", "+s_nop 0", "s_movrels_b32 s1, s2", "s_endpgm"])


class Text(FixTest):
    def test_every_other_byte_stays(self):
        head = b"\xef\xbb\xbf; caf\xe9\r\n\t" + STORE.upper().encode() + b"  \r\n"
        tail = b"\tv_mov_b32 v2, 0\t// x\r\n\ts_endpgm"
        self.assertEqual(self.fix(head + tail), head + b"\ts_nop 0\r\n" + tail)

    def test_a_label_on_the_line(self):
        text = lines(LANE, "s_branch on", "on: " + BUFFER, "s_endpgm")
        self.assertEqual(self.fix(text), text.replace("on: ", "on: s_nop 3\n    "))

    def test_in_place_keeps_the_mode(self):
        path = self.write("k.s", lines("; mcpu: gfx906", STORE, "v_mov_b32 v2, 0", "s_endpgm"))
        path.chmod(0o640)
        self.assert_status(gcnsim("fix", path, "-o", path), 0)
        self.assertIn("s_nop 0", path.read_text())
        self.assertEqual((path.stat().st_mode & 0o777, list(self.folder.iterdir())), (0o640, [path]))

    def test_a_pipe_carries_only_the_text(self):
        done = gcnsim("fix", "-", "--mcpu", "gfx906", stdin=lines(STORE, "v_mov_b32 v2, 0"))
        self.assertEqual((done.status, done.out), (0, lines(STORE, "s_nop 0", "v_mov_b32 v2, 0")))
        self.assertIn("1 wait state added", done.err)

    @unittest.skipUnless(shutil.which("patch") and shutil.which("git"), "needs patch and git")
    def test_patch_and_git_take_the_diff(self):
        far = ["s_mov_b32 s0, 0"] * 9
        text = "\r\n".join([STORE, "v_mov_b32 v2, 0", *far, "s_nop 3", *far, LANE, "s_nop 0", BUFFER]).encode()
        wanted = self.fix(text, "--trim")
        for tool in (["patch", "--binary", "-p1", "-i"], ["git", "apply"]):
            path = self.write("a folder/k.s", text)
            call(["sh", "-c", '"$0" fix "./a folder/k.s" --mcpu gfx906 --trim --diff > fix.diff', GCNSIM],
                 cwd=self.folder)
            self.assertEqual(path.read_bytes(), text)
            self.assert_status(call([*tool, "fix.diff"], cwd=self.folder), 0)
            self.assertEqual(path.read_bytes(), wanted)

    def test_bad_input_writes_nothing(self):
        out = self.folder / "out.s"
        self.assert_refused(gcnsim("fix", self.write("k.s", "v_nonsense\n"), "--mcpu", "gfx906", "-o", out), "k.s:1")
        self.assert_refused(gcnsim("fix", self.write("k.s", "s_endpgm\n"), "-o", out), "--mcpu")
        self.assertFalse(out.exists())


class Distances(FixTest):
    def test_a_numeric_branch_is_not_broken(self):
        self.assert_fix(["s_cbranch_scc1 3", STORE, "v_mov_b32 v2, 0", LANE, "+s_nop 4", BUFFER, "s_endpgm"], status=1)
        self.assert_declined(3, "line 1")

    def test_a_longer_nop_moves_nothing(self):
        self.assert_fix(["s_cbranch_scc1 5", LANE, "-s_nop 0", "+s_nop 3", "s_mov_b32 s0, 0", BUFFER, "s_endpgm"])

    def test_padding_goes_before_a_numeric_loop(self):
        self.assert_fix(["ds_read_b32 v1, v0", "+s_waitcnt lgkmcnt(0)", "s_mov_b32 s0, 0", "v_mov_b32 v2, v1",
                         "s_cbranch_scc1 65534", "s_endpgm"])

    def test_a_branch_written_as_a_word(self):
        self.assert_fix([".long 0xbf850003", STORE, "v_mov_b32 v2, 0", "s_endpgm"], status=1)

    def test_pc_arithmetic(self):
        jump = ["s_getpc_b64 s[0:1]", "s_add_u32 s0, s0, 28", "s_addc_u32 s1, s1, 0", "s_cbranch_scc1 on",
                "s_setpc_b64 s[0:1]", "on:", STORE, "v_mov_b32 v2, 0", "s_endpgm"]
        self.assert_fix(jump, status=1)
        self.assert_declined(8, "pc-relative", "line 2")

    def test_pc_arithmetic_on_labels_follows(self):
        self.assert_fix(["s_getpc_b64 s[0:1]", "here:", "s_add_u32 s0, s0, there-here", "s_addc_u32 s1, s1, 0",
                         "s_cbranch_scc1 on", "s_setpc_b64 s[0:1]", "on:", STORE, "+s_nop 0", "v_mov_b32 v2, 0",
                         "there:", "s_endpgm"])

    def test_pc_arithmetic_on_a_copy(self):
        self.assert_fix(["s_getpc_b64 s[0:1]", "s_add_u32 s0, s0, 4", "s_addc_u32 s1, s1, 0", "s_mov_b32 s2, s0",
                         "s_add_u32 s2, s2, 24", STORE, "v_mov_b32 v2, 0", "s_endpgm"], status=1)
        self.assert_declined(7, "pc-relative", "line 5")

    def test_a_register_that_once_held_the_pc(self):
        self.assert_fix(["s_getpc_b64 s[0:1]", "s_mov_b32 s0, 0", ".rept 2000", "s_mov_b32 s2, s0", ".endr", STORE,
                         "+s_nop 0", "v_mov_b32 v2, 0", "s_endpgm"])

    def test_trim_keeps_a_measured_nop_in_place(self):
        self.assert_fix(["s_cbranch_scc1 2", "-s_nop 5", "+s_nop 0", "s_mov_b32 s0, 0", "s_mov_b32 s0, 1", "s_endpgm"],
                        "--trim")

    def test_a_branch_at_the_end_of_its_range(self):
        self.assert_fix(["s_cbranch_scc1 far", STORE, "v_mov_b32 v2, 0", ".rept 32764", "s_mov_b32 s0, 0", ".endr",
                         "far:", "s_endpgm"], status=1)


class Expansions(FixTest):
    def test_a_macro_body_is_named(self):
        self.assert_fix([".macro both", STORE, "v_mov_b32 v2, 0", ".endm", "both", LANE, "+s_nop 4", BUFFER], status=1)
        self.assert_declined(5, "macro")

    def test_padding_goes_before_the_call(self):
        self.assert_fix([".macro load", "s_mov_b32 s0, 0", BUFFER, ".endm", LANE, "+s_nop 3", "load", "s_endpgm"])

    def test_an_included_file_is_named(self):
        self.write("body.inc", lines(STORE, "v_mov_b32 v2, 0"))
        self.assert_fix(["s_nop 0", '.include "body.inc"', "s_endpgm"], status=1)
        self.assert_declined(2, "included")

    def test_a_banned_encoding_is_named(self):
        self.assert_fix(["s_load_dwordx2 s[0:1], s[0:1], 0", "s_endpgm"], "--strict", mcpu="gfx906:xnack+", status=1)
        self.assertEqual([f["rule"] for f in self.done.findings], ["smem-self-overwrite"])


class Mir(FixTest):
    STORE = "GLOBAL_STORE_DWORDX4 $vgpr0_vgpr1, $vgpr2_vgpr3_vgpr4_vgpr5, 0, 0, implicit $exec"
    WRITE = "$vgpr2 = V_MOV_B32_e32 0, implicit $exec"

    def test_kill_is_no_wait_state(self):
        self.assert_fix([self.STORE, "KILL $vgpr2", "+S_NOP 0", self.WRITE, "S_ENDPGM 0"], name="k.mir")

    def test_crlf(self):
        def saved(*body):
            return mir(*body).replace("\n", "\r\n")
        fixed = self.fix(saved(self.STORE, self.WRITE), name="k.mir")
        self.assertEqual(fixed, saved(self.STORE, "S_NOP 0", self.WRITE))

    def test_inside_a_bundle(self):
        self.assert_fix(["BUNDLE implicit-def $vgpr2 {", "  " + self.STORE, "+  S_NOP 0", "  " + self.WRITE, "}",
                         "S_ENDPGM 0"], name="k.mir")

    def test_a_wait_and_a_trim(self):
        self.assert_fix(["-S_NOP 2", "$vgpr1 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec", "+S_WAITCNT 49279",
                         "$vgpr2 = V_MOV_B32_e32 $vgpr1, implicit $exec", "S_ENDPGM 0"], "--trim", name="k.mir")

    def test_trim_leaves_no_bundle_empty(self):
        self.assert_fix(["BUNDLE {", "-  S_NOP 2", "+  S_NOP 0", "-  S_NOP 1", "}", "BUNDLE {", "-  S_NOP 0",
                         "  " + self.WRITE, "}", "S_ENDPGM 0"], "--trim", name="k.mir")

    def test_inline_assembly(self):
        self.assert_fix([self.STORE, "+S_NOP 0", 'INLINEASM &"v_mov_b32 $0, 0", 1, 10, def $vgpr2', "S_ENDPGM 0"],
                        "--strict", name="k.mir")


if __name__ == "__main__":
    unittest.main()
