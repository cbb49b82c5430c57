"""The real window on a display of its own. Each step waits for the title, which is set once a frame is shown."""

import os
import re
import shutil
import subprocess
import time
import unittest

import numpy as np

from cli import GCNSIM, TIMEOUT_SECONDS, call
from timelines import FILES, HAS_SDL, HAZARD, HELP, LANE_ON, TraceTest

WIDTH, HEIGHT = 1400, 800


@unittest.skipUnless(HAS_SDL and shutil.which("Xvfb") and shutil.which("xdotool"), "needs SDL2, Xvfb and xdotool")
class Window(TraceTest):
    def start(self, *command, **how):
        process = subprocess.Popen([str(word) for word in command], text=True, **how)
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def setUp(self):
        super().setUp()
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, f"{WIDTH}x{HEIGHT}x24", "-fbdir", self.folder,
                            "-nolisten", "tcp", "-noreset", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.display = {"DISPLAY": f":{int(server.stdout.readline())}"}

    def view(self, program=FILES / "waves.json"):
        plain = {"SDL_VIDEODRIVER": "x11", "SDL_FRAMEBUFFER_ACCELERATION": "0", "DBUS_SESSION_BUS_ADDRESS": "disabled:",
                 "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}
        self.viewer = self.start(GCNSIM, "view", self.record(program),
                                 env={**os.environ, **self.display, **plain})
        self.window = self.wait_for(lambda: self.xdotool("search", "--name", " - gcnsim$"), "a window")
        self.xdotool("windowfocus", "--sync", self.window)

    def xdotool(self, *words):
        return call(["xdotool", *words], env=self.display).out.strip()

    def wait_for(self, condition, what):
        deadline = time.monotonic() + TIMEOUT_SECONDS / 3
        while not (result := condition()):
            self.assertIsNone(self.viewer.poll(), "the viewer has ended")
            self.assertLess(time.monotonic(), deadline, f"waited for {what}")
            time.sleep(0.03)
        return result

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def act(self, actions, title):
        self.xdotool(*actions.split())
        return self.wait_for(lambda: re.search(title, self.title()), f"{title} after {actions}")

    def cycles(self):
        return tuple(map(int, re.search(r"cycles (\d+)-(\d+)", self.title()).groups()))

    def cycles_after(self, actions):
        before = self.cycles()
        self.xdotool(*actions.split())
        self.wait_for(lambda: self.cycles() != before, f"other cycles after {actions}")
        return self.cycles()

    def pixels_of(self, colour):
        screen = np.frombuffer((self.folder / "Xvfb_screen0").read_bytes()[-4 * WIDTH * HEIGHT:], "<u4")
        return np.count_nonzero(screen & 0xffffff == colour)

    def test_keys(self):
        self.view()
        self.assertRegex(self.title(), "^v_mov_b32_e32 v2, 0x49 - wave 0, instruction 2 ")
        self.wait_for(lambda: self.pixels_of(HAZARD) > 200, "the hazard on the screen")
        self.act("key Down Down Up", "^s_mov_b32 s0, 20 ")
        self.act("key f", "^global_load_dword")
        self.act("key w", " wave 4,")
        self.act("key Home", "instruction 0 ")
        self.act("key slash s underscore c m p x BackSpace Return", "^s_cmp_lg_u32 .* instruction 6 ")
        self.act("key n", "instruction 10 ")
        first, last = self.cycles()
        closer = self.cycles_after("key plus")
        self.assertAlmostEqual(closer[1] - closer[0], (last - first) / 2, delta=2)
        self.assertGreater(self.cycles_after("key Right")[0], closer[0])
        self.act("key question", "^help: ")
        self.wait_for(lambda: self.pixels_of(HELP) > 100000, "the help on the screen")
        self.act("key Escape", "^s_cmp")
        self.xdotool("key", "q")
        self.assertEqual(self.viewer.wait(TIMEOUT_SECONDS), 0)

    def test_mouse(self):
        self.view()
        self.act("mousemove 100 600 click 1", r"instruction \d\d ")
        first, last = self.cycles()
        dragged = self.cycles_after("mousemove 800 500 mousedown 1 mousemove 600 500 mouseup 1")
        self.assertGreater(dragged[0], first)
        self.assertAlmostEqual(dragged[1] - dragged[0], last - first, delta=2)
        farther = self.cycles_after("mousemove 700 128 click 5")
        self.assertGreater(farther[1] - farther[0], 1.2 * (last - first))
        self.act("mousemove 700 168 click 1", " wave 4,")
        self.act("mousemove 1100 14 click 1", "^global_load_dword")

    def test_registers_far_into_the_run_appear_with_no_input(self):
        self.view(self.write("long.s", "; mcpu: gfx906\ns_mov_b32 s0, 100000\nagain: s_sub_u32 s0, s0, 1\n"
                             "s_cmp_lg_u32 s0, 0\ns_cbranch_scc1 again\n"
                             "global_store_dwordx4 v[0:1], v[2:5], off\nv_mov_b32 v2, 0\ns_endpgm\n"))
        self.assertIn("instruction 300002 ", self.title())
        self.wait_for(lambda: self.pixels_of(LANE_ON) > 64, "the lanes of EXEC on the screen")

    def test_a_narrower_window_has_room_for_fewer_cycles(self):
        self.view()
        _, last = self.cycles()
        self.act(f"windowsize {self.window} 700 500 key f", "^global_load_dword")
        self.act("key F", "^v_mov_b32_e32 v2, 0x49")
        self.assertLess(self.cycles()[1], last)


if __name__ == "__main__":
    unittest.main()
