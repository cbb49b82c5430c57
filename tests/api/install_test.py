"""The installed program, library and Debian package, used from outside the checkout."""

import os
import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from cli import SOURCE, CliTest, call

BUILD = Path(os.environ.get("GCNSIM_BUILD", SOURCE / "build"))
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
COMPILER = CACHE["CMAKE_C_COMPILER"]
SANITIZERS = ["-fsanitize=address,undefined"] if CACHE["GCNSIM_SANITIZE"] == "ON" else []


class Install(CliTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.prefix = Path(folder.name)
        cls.libraries = cls.prefix / CACHE["CMAKE_INSTALL_LIBDIR"]
        cls.installed = call(["cmake", "--install", BUILD, "--prefix", cls.prefix])

    def setUp(self):
        super().setUp()
        self.assert_status(self.installed, 0)

    def succeed(self, *command, **environment):
        done = call(command, cwd=self.folder, env=environment)
        self.assert_status(done, 0)
        return done.out

    def assert_runs_the_example(self, prefix):
        for name, status in [("bad", 1), ("good", 0)]:
            example = prefix / f"share/gcnsim/examples/store-data.{name}.s"
            self.assert_status(call([prefix / "bin/gcnsim", "run", example], cwd=self.folder), status)
        if (BUILD / "gcnsim-screen.so").exists():
            self.succeed(prefix / "bin/gcnsim", "run", example, "--trace", "run.trace")
            self.succeed(prefix / "bin/gcnsim", "view", "run.trace", "--png", "run.png")

    def compile_and_run(self, source, *arguments):
        flags = self.succeed("pkg-config", "--cflags", "--libs", "gcnsim",
                             PKG_CONFIG_PATH=f"{self.libraries}/pkgconfig")
        self.succeed(COMPILER, "-std=c99", "-pedantic", "-Wall", "-Werror", *SANITIZERS, source, *shlex.split(flags))
        return self.succeed("./a.out", *arguments, LD_LIBRARY_PATH=str(self.libraries))

    def test_the_program_runs_the_example(self):
        self.assert_runs_the_example(self.prefix)

    def test_the_rest_is_there(self):
        for pattern in ["man/man1/gcnsim.1", "bash-completion/completions/gcnsim", "zsh/*/_gcnsim",
                        "gcnsim/machines/*.json", "gcnsim/*schema*.json", "doc/gcnsim/docs/commands.md"]:
            self.assertTrue([file for file in self.prefix.glob(f"share/{pattern}") if file.stat().st_size], pattern)

    def test_the_library_exports_its_header_and_no_more(self):
        symbols = self.succeed("nm", "-D", "--defined-only", "-j", self.libraries / "libgcnsim.so").split()
        declared = re.findall(r"(gcnsim_\w+)\(", (self.prefix / "include/gcnsim.h").read_text())
        self.assertEqual(sorted(symbols), sorted(declared))

    def test_the_example_builds_with_cmake(self):
        self.succeed("cmake", "-S", self.prefix / "share/doc/gcnsim/api/example", "-B", ".",
                     f"-DCMAKE_PREFIX_PATH={self.prefix}", CC=COMPILER, CFLAGS=" ".join(SANITIZERS))
        self.succeed("cmake", "--build", ".")
        self.assertRegex(self.succeed("./generator"), r"^line 3: .*\[store-data-valu\]\nwith `s_nop 0`: clean, [1-9]")

    def test_the_other_calls_through_pkg_config(self):
        self.write("idle.s", "; mcpu: gfx906\ns_endpgm\n")
        self.write("slow.s", "; mcpu: gfx906\ns_nop 2\ns_endpgm\n")
        self.write("rdna.s", "; mcpu: gfx1030\ns_endpgm\n")
        self.write("launch.json", {"program": "idle.s", "grid": [64, 1, 1], "workgroup": [64, 1, 1], "buffers": {
            "y": {"type": "u32", "count": 1, "init": {"fill": 1}, "expect": {"fill": 2}}}})
        self.assertEqual(self.compile_and_run(Path(__file__).parent / "caller.c").splitlines(), [
            "absent.s: error: cannot open: No such file or directory",
            "idle.s: status 0, 1 instructions",
            "rdna.s: status 2, 0 instructions, skipped gfx1030",
            "launch.json: status 1, 1 instructions, y is wrong",
            "slow.s: status 0, 2 instructions, needless-nop cost 12"])

    @unittest.skipIf(SANITIZERS or not shutil.which("dpkg-shlibdeps"), "needs a plain build on Debian or Ubuntu")
    def test_the_debian_package(self):
        self.succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("gcnsim_*.deb")
        depends = self.succeed("dpkg-deb", "--field", package, "Depends")
        for needed in ["libglib2.0", "libcjson1", "libelf1", "llvm"]:
            self.assertIn(needed, depends)
        self.assertNotIn("sdl", depends)
        self.succeed("dpkg-deb", "--extract", package, "root")
        self.assert_runs_the_example(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
