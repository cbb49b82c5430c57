"""Launch files and `gcnsim init`, from outside."""

import json
import random
import unittest

import numpy
from cli import SOURCE, CliTest, call, gcnsim, gcnsim_json

ARGS = [{"buffer": "x"}, {"f32": 1}, {"lds": 4}, {"u64": [0, 0]}]
GOOD = {"program": "k.o", "grid": 64, "workgroup": 64, "buffers": {"x": {"type": "f32", "count": 4}}, "args": ARGS}


def buffer(**keys):
    return {"buffers": {"x": {"type": "f32", "count": 4, **keys}}}


def argument(index, value):
    return {"args": ARGS[:index] + [value] + ARGS[index + 1:]}


# What is changed in a good launch file, what the line at fault holds, and what the message says.
FAULTS = [
    ({"gird": 1}, '"gird"', 'unknown key "gird"; the nearest is "grid"'),
    ({"program": "absent.s"}, '"program"', "absent.s: cannot open: No such file"),
    ({"mcpu": "gfx9006"}, '"mcpu"', "gfx9006"),
    ({"kernel": "scael"}, '"kernel"', 'no kernel "scael"; the nearest is "scale(float*, float, int)"'),
    ({"workgroups": 1}, '"workgroups"', 'cannot be given together with "grid"'),
    ({"grid": None}, "{", '"grid" (work-items) or "workgroups" is missing'),
    ({"grid": [64, 0]}, " 0", "0 is out of range"),
    ({"grid": [2**31, 2**31, 2**31]}, '"grid"', "the limit is 16777216"),
    ({"workgroup": [64, 4]}, '"workgroup"', "takes 1 to 128"),
    ({"only": [[0, 1]]}, "[", "outside the grid"),
    ({"only": [0, [0]]}, '"only"', "listed twice"),
    ({"lds": 65500}, '"lds"', "a workgroup on gfx906 may have 65536"),
    ({"stage": "vertex"}, '"stage"', "unknown stage"),
    ({"launches": [{"buffers": {}}]}, '"buffers"', 'unknown key "buffers"'),
    ({"args": ARGS[:3]}, '"args"', 'takes 4 arguments, but "args" gives 3'),
    ({"args": {"facter": {"f32": 1}}}, '"facter"', 'the nearest is "factor"'),
    (argument(0, {"buffer": "y"}), '"buffer"', 'unknown buffer "y"'),
    (argument(0, {"buffer": "x", "offset": 17}), '"offset"', "17 is out of range"),
    (argument(0, {"f64": 1}), "{", 'data at offset 0 takes a "buffer", not f64'),
    (argument(1, {"u32": 1}), "{", "takes f32, not u32"),
    (argument(1, {"f32": 1e39}), '"f32"', "does not fit in f32"),
    (argument(1, {"f32": 1, "u32": 1}), '"u32"', "cannot be given together"),
    (argument(1, 2.5), "2.5", "expected an argument such as"),
    (argument(2, {"u32": 0}), "{", 'takes "lds"'),
    (argument(3, {"u64": 0}), "{", "has 16 bytes, but u64 gives 8"),
    (argument(3, {"u64": 0, "at": 68}), "{", "pass the end of the arguments, which have 72"),
    (argument(3, {"struct": [{"lds": 4}]}), "{", "only be an argument of the kernel itself"),
    (buffer(type="float32"), '"type"', 'the nearest is "f32"'),
    (buffer(count=2**40), '"x"', "the limit is 8 GiB"),
    (buffer(init={"values": [1, 2]}), '"values"', "expected 4 items, not 2"),
    (buffer(init={"file": "k.o"}), '"file"', "but 4 elements of f32 take 16"),
    (buffer(init={"file": "f64.npy"}), '"file"', "its dtype is <f8, but the buffer's type is f32"),
    (buffer(init={"file": "cut.npy"}), '"file"', "not what its .npy header says"),
    (buffer(init={"file": "fortran.npy"}), '"file"', "Fortran order"),
    (buffer(init={"fill": 0, "iota": True}), '"iota"', 'cannot be given together with "fill"'),
    (buffer(init={"random": 1, "range": [2, 2]}), '"range"', "no f32 is at least"),
    (buffer(type="u8", init={"fill": 256}), '"fill"', "expected 0 to 255"),
    (buffer(type="fp4", init={"fill": 7}), '"fill"', "does not fit in fp4"),
    (buffer(expect={"rtol": 0.1}), '"expect"', "nothing to compare with"),
    (buffer(save="absent/x.bin"), '"save"', "there is no folder"),
    (buffer(save="k.o"), '"save"', "the program"),
    ({"buffers": {name: {"type": "u8", "count": 6 << 30} for name in "xyz"}}, '"z"', "16 GiB in all"),
    ({"registers": {"exce": 1}}, '"exce"', 'the nearest is "exec"'),
    ({"registers": {"a0": 1}}, '"a0"', "gfx906 has 0 `a` registers"),
    ({"registers": {"s0": {"buffer": "x"}}}, '"s0"', "8 bytes do not fit in 1 register"),
    ({"registers": {"s[0:1]": 0, "s1": 0}}, '"s1"', 'overlaps "s[0:1]"'),
    ({"registers": {"v0": [1, 2]}}, '"v0"', "expected 64 items"),
    ({"registers": {"v0": 0.5}}, '"v0"', '{"f32": 0.5}'),
]


class LaunchFiles(CliTest):
    def setUp(self):
        super().setUp()
        source = SOURCE / "tests/launch/arguments.s"
        self.assert_status(call(["clang-22", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx906", "-c", source, "-o",
                                 self.folder / "k.o"]), 0)

    def run_buffers(self, **buffers):
        return gcnsim_json("run", self.write("launch.json", {**GOOD, "args": {}, "buffers": buffers}))

    def test_a_fault_is_refused_with_its_line_and_cause(self):
        numpy.save(self.folder / "f64.npy", numpy.zeros(4))
        numpy.save(self.folder / "fortran.npy", numpy.zeros((2, 2), "f4", order="F"))
        numpy.save(self.folder / "cut.npy", numpy.zeros(4, "f4"))
        self.write("cut.npy", (self.folder / "cut.npy").read_bytes()[:-1])
        for change, on_line, message in FAULTS:
            with self.subTest(message):
                text = json.dumps({key: value for key, value in {**GOOD, **change}.items() if value}, indent=1)
                done = gcnsim("run", self.write("launch.json", text))
                self.assert_refused(done, "launch.json:", message)
                line = int(done.err.split("launch.json:")[1].split(":")[0])
                self.assertIn(on_line, text.splitlines()[line - 1])

    def test_it_reads_the_same_however_it_was_saved(self):
        text = json.dumps(GOOD, indent="\t").replace("\n", "\r\n")
        for name, encoding in (("a.JSON", "utf-8-sig"), ("b.json", "utf-16"), ("no suffix", "utf-8")):
            self.assert_status(gcnsim("run", self.write(name, text.encode(encoding))), 0)
        self.assert_status(gcnsim("run", "-", stdin=text, cwd=self.folder), 0)

    def test_buffers_start_as_init_says(self):
        numpy.save(self.folder / "in.npy", numpy.arange(6, dtype="i2").reshape(2, 3))
        self.write("in.bin", bytes([1, 2, 3, 4]))
        cases = {
            "npy": ({"init": {"file": "in.npy"}}, range(6)),
            "raw": ({"type": "u16", "init": {"file": "in.bin"}}, [0x201, 0x403]),
            "big": ({"type": "u64", "init": {"values": ["0xffffffffffffffff", 3]}}, [2**64 - 1, 3]),
            "half": ({"type": "f16", "count": 2500, "init": {"fill": "-inf"}}, [-numpy.inf] * 2500),
            "brain": ({"type": "bf16", "init": {"values": [1.5]}}, [0x3fc0]),
            "fp8": ({"type": "e4m3fnuz", "init": {"values": [1, "nan"]}}, [0x40, 0x80]),
            "fp4": ({"type": "fp4", "init": {"values": [1, -6, 0.5]}}, [0xf2, 0x01]),
            "wraps": ({"type": "u8", "count": 3, "init": {"iota": 254}}, [254, 255, 0]),
            "steps": ({"type": "f64", "count": 3, "init": {"iota": {"start": 1, "step": -0.5}}}, [1, 0.5, 0]),
            "zeros": ({"type": "i32", "count": 2}, [0, 0]),
        }
        self.assert_status(self.run_buffers(**{name: {**keys, "save": f"{name}.npy"}
                                               for name, (keys, _) in cases.items()}), 0)
        for name, (_, wanted) in cases.items():
            self.assertEqual(numpy.load(self.folder / f"{name}.npy").tolist(), list(wanted), name)

    def test_a_table_may_point_to_a_later_buffer(self):
        table = {"init": {"struct": [{"buffer": "x"}, {"buffer": "x", "offset": 12}]}, "save": "table.bin"}
        self.assert_status(self.run_buffers(table=table, x={"type": "f32", "count": 4}), 0)
        first, second = numpy.fromfile(self.folder / "table.bin", "u8").tolist()
        self.assertTrue(first > 0 and second == first + 12)

    def test_random_values_are_seeded_and_fill_their_range(self):
        inits = {"a": ("f16", {"random": 1}), "b": ("f16", {"random": 1}), "c": ("f16", {"random": 2}),
                 "dice": ("i8", {"random": 1, "range": [-3, 3]})}
        self.assert_status(self.run_buffers(**{name: {"type": kind, "count": 50000, "init": init, "save": f"{name}.npy"}
                                               for name, (kind, init) in inits.items()}), 0)
        a, b, c, dice = (numpy.load(self.folder / f"{name}.npy") for name in inits)
        self.assertTrue(numpy.array_equal(a, b) and not numpy.array_equal(a, c))
        self.assertTrue(-1 <= a.min() < -0.99 and 0.99 < a.max() < 1)
        self.assertEqual(set(dice.tolist()), set(range(-3, 3)))

    def test_random_floats_are_the_mersenne_twisters_rounded_down(self):
        seed, count = (1 << 32) + 5, 2000
        for end in (1, 2**-146):
            init = {"random": seed, "range": [-end, end]}
            self.assert_status(self.run_buffers(a={"type": "f32", "count": count, "init": init, "save": "a.npy"}), 0)
            twister = random.Random(seed)
            shares = numpy.array([twister.getrandbits(64) for _ in range(count)], float) / 2.0**64
            exact, got = -end * (1 - shares) + end * shares, numpy.load(self.folder / "a.npy")
            self.assertTrue(numpy.all((got <= exact) & (exact < numpy.nextafter(got, numpy.float32("inf")))))

    def test_expectations(self):
        cases = [
            ("f32", "nan", {"fill": "0xffc00001"}, True), ("f32", "nan", {"fill": 1, "atol": 1e30}, False),
            ("f32", 1, {"fill": "inf", "rtol": 1}, False), ("f16", "inf", {"fill": "inf", "rtol": 1}, True),
            ("f64", "-0.0", {"fill": 0}, True), ("f64", 1, {"fill": 1 + 2**-52}, False),
            ("bf16", 3, {"fill": 2, "rtol": 0.25, "atol": 0.5}, True), ("e5m2", 2, {"fill": 1, "rtol": 0.5}, False),
            ("f32", 1e38, {"finite": True}, True), ("f32", "inf", {"finite": True}, False),
            ("f16", "nan", {"finite": True, "fill": "nan"}, False), ("i8", -1, {"fill": 1, "atol": 2}, True),
            ("u64", "0xffffffffffffffff", {"fill": "0xfffffffffffffffe"}, False),
        ]
        done = self.run_buffers(**{str(case): {"type": case[0], "count": 1500, "init": {"fill": case[1]},
                                               "expect": case[2]} for case in cases})
        self.assert_status(done, 1)
        self.assertEqual({result["name"]: result["ok"] for result in done.report["buffers"]},
                         {str(case): case[3] for case in cases})

    def test_the_first_wrong_element_is_named(self):
        wanted = numpy.arange(5000, dtype="f4")
        wanted[[2345, 4999]] = 0.5
        numpy.save(self.folder / "wanted.npy", wanted)
        self.run_buffers(x={"init": {"iota": True}, "expect": {"file": "wanted.npy"}})
        self.assertRegex(gcnsim("run", self.folder / "launch.json").out, r"\b2 .*2345.*2345.*0\.5")

    def test_wrong_elements_are_counted_across_threads(self):
        wanted = numpy.zeros(2_000_000, dtype="u1")
        wanted[[700_001, 1_999_999]] = 7
        numpy.save(self.folder / "wanted.npy", wanted)
        self.run_buffers(x={"expect": {"file": "wanted.npy"}})
        self.assertRegex(gcnsim("run", self.folder / "launch.json", "--threads", "2").out, r"\b2 .*700001.*0.*7")

    def test_a_large_input_may_be_written_and_its_file_stays_as_it_was(self):
        count = 1 << 19  # whole pages, so that nothing of the file lies past the last element
        values = numpy.arange(count, dtype="u4")
        numpy.save(self.folder / "in.npy", values)
        values.tofile(self.folder / "in.bin")
        self.write("bump.s", """
            global_load_dwordx2 v[2:3], v0, s[0:1]
            s_waitcnt vmcnt(0)
            v_add_u32 v3, 1, v3
            global_store_dword v0, v3, s[0:1]
            global_load_dword v2, v0, s[0:1]
            s_waitcnt vmcnt(0)
            global_store_dword v1, v2, s[2:3]
            s_endpgm""")
        for name, save in (("in.npy", {}), ("in.bin", {}), ("in.bin", {"save": "in.bin"})):
            before = (self.folder / name).read_bytes()
            launch = {"program": "bump.s", "mcpu": "gfx906",
                      "buffers": {"x": {"type": "u32", "init": {"file": name}, **save},
                                  "y": {"type": "u32", "expect": {"values": [count]}}},
                      "registers": {"s[0:1]": {"buffer": "x"}, "s[2:3]": {"buffer": "y"}, "v0": 4 * count - 8, "v1": 0}}
            self.assert_status(gcnsim("run", self.write("launch.json", launch)), 0)
            wanted = before[:-8] + count.to_bytes(4, "little") + before[-4:] if save else before
            self.assertTrue((self.folder / name).read_bytes() == wanted, name)

    def test_what_init_writes_runs_and_is_not_replaced(self):
        output = self.folder / "launch.json"
        self.assert_status(gcnsim("init", self.folder / "k.o", "-o", output), 0)
        launch = json.loads(output.read_text())
        self.assertEqual((launch["program"], launch["workgroup"]), ("k.o", [128, 1, 1]))
        self.assertEqual(launch["buffers"]["data"]["type"], "f32")
        self.assert_status(gcnsim("run", output), 0)
        self.assert_refused(gcnsim("init", self.folder / "k.o", "-o", output), "exists already")

    def test_init_takes_types_from_older_metadata(self):
        text = (SOURCE / "tests/launch/arguments.s").read_text()
        text = text.replace(".type_name: 'float*'", ".value_type: f64").replace(".type_name: float", ".value_type: f32")
        launch = gcnsim("init", self.write("old.s", text)).report
        self.assertEqual(launch["buffers"]["data"]["type"], "f64")
        self.assertEqual(launch["args"][1], {"f32": 0, "comment": "factor"})

    def test_init_takes_sizes_from_tritons_metadata(self):
        metadata = self.write("k.json", {"name": "scale", "num_warps": 1, "shared": 512})
        launch = gcnsim("init", self.folder / "k.o").report
        self.assertEqual((launch["workgroup"], launch["lds"]), ([64, 1, 1], 512))
        self.assert_refused(gcnsim("run", metadata), "Triton's metadata", "gcnsim init")

    def test_a_kernel_with_no_launch_file_runs_as_one_bare_wave(self):
        self.assertEqual(gcnsim_json("run", self.folder / "k.o").report["stats"]["instructions"], 1)

    def test_an_undefined_symbol_is_refused(self):
        program = self.write("a.s", "s_mov_b32 s0, missing\ns_endpgm\n")
        self.assert_refused(gcnsim("run", program, "--mcpu", "gfx906"), "missing")


if __name__ == "__main__":
    unittest.main()
