"""Seeded random kernels, compiled for the host and for each GPU, give the same bits.

EXPRESSION_SEEDS=N tries that many kernels on each target, for a longer search."""

import ctypes
import os
import random
import re
import unittest
from pathlib import Path

import numpy

from cli import CliTest, call, gcnsim_json

TARGETS = ("gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950")
INPUTS, OUTPUTS, GROUPS = 6, 120, 4
CLANG = [os.environ.get("CLANG", "clang-22"), "-w", "-ffp-contract=off", "-fwrapv", "-fno-math-errno",
         "-Xclang", "-ffloat16-excess-precision=none", f"-I{Path(__file__).resolve().parent}",
         f"-DINPUTS={INPUTS}", f"-DOUTPUTS={OUTPUTS}"]

INTEGERS = ("u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64")
FLOATS = ("f16", "f32", "f64")

# In a form, @ is a value of the result's type T, which is W bits wide and U when unsigned. $ and # are two such values
# that may be used more than once, and {type} is a value of that type.
# LLVM 22 miscompiles counting the zeros of 8 or 16 bits, and on gfx8 of a 64-bit zero, so those forms are left out.
ANY_FORMS = ("@ + @", "@ - @", "@ * @", "@ * @ + @", "-@", "$ < # ? $ : #", "$ > # ? $ : #", "{any} == 0 ? @ : @",
             "{f32} <= {f32} ? @ : @", "!({f64} > {f64}) ? @ : @", "{f16} != {f16} ? @ : @", "{i64} < {i64} ? @ : @",
             "{u16} >= {u16} ? @ : @", "(T){integer}")
INTEGER_FORMS = (
    "@ & @", "@ | @", "@ ^ @", "~(@ ^ @)", "(@ & $) | (@ & ~$)", "(@ ^ @) + @", "@ + @ + @", "(@ & @) | @",
    "(U)@ << (@ & (W - 1))", "@ >> (@ & (W - 1))", "@ >> 3 & 31", "((U)@ << 2) + @", "(U)@ << 4 | @",
    "$ == 0 || $ == (T)-1 ? # : # / $", "$ == 0 || $ == (T)-1 ? # : # % $", "@ / 7", "@ % 10",
    "__builtin_rotateleftW(@, @)", "__builtin_bitreverseW(@)", "__builtin_popcountg((U)@)",
    "__builtin_clzg({u32}, -1)", "__builtin_ctzg({u32}, 32)", "__builtin_clzg({u64} | 1)",
    "__builtin_ctzg({u64} | 1ull << 63)", "__builtin_bswap32({u32})",
    "__builtin_elementwise_add_sat(@, @)", "__builtin_elementwise_sub_sat(@, @)", "$ > # ? $ - # : # - $",
    "$ < 5 ? 5 : $ > 60 ? 60 : $", "(u64){u32} * {u32} >> 32", "(i64){i32} * {i32} + {i64}",
    "({u32} & 0xffffff) * ({u32} & 0xffffff)", "(i64)({i32} >> 8) * ({i32} >> 8)", "(U)($ + #) < (U)$",
    "TO_INTEGER(T, {real}, -1.0, 127.0)", "TO_INTEGER(i32, {real}, -2e9, 2e9)", "TO_INTEGER(u32, {real}, -1.0, 4e9)",
    "TO_INTEGER(i64, {real}, -9e18, 9e18)", "TO_INTEGER(u64, {real}, -1.0, 1.8e19)",
    "__builtin_isfpclass({real}, 0x264)", "__builtin_isnormal({real})",
    "AS(u32, AS(u16x2, {u32}) * AS(u16x2, {u32}).yx + AS(u16x2, {u32}))",
    "AS(u32, AS(i16x2, {u32}) >> (AS(i16x2, {u32}) & 15))",
    "AS(u32, __builtin_elementwise_sub_sat(AS(i16x2, {u32}), AS(i16x2, {u32})))",
    "AS(u32, __builtin_elementwise_max(AS(i16x2, {u32}), AS(i16x2, {u32}).xx))",
    "AS(u32, AS(u8x4, {u32}).wxzy + AS(u8x4, {u32}))", "AS(u32, (u16x2)({ u16x2 v; v.x = {u16}; v.y = {u16}; v; }))")
FLOAT_FORMS = (
    "@ / @", "1 / @", "__builtin_elementwise_sqrt(@)", "__builtin_elementwise_abs(@) - @", "@ * (T)0.5", "@ + (T)1.25",
    "__builtin_floorf({f32})", "__builtin_elementwise_ceil(@)", "__builtin_elementwise_trunc(@)",
    "__builtin_elementwise_rint(@)", "__builtin_elementwise_round(@)", "(T){real}", "(T){real}",
    "__builtin_elementwise_copysign(@, $ == $ ? $ : (T)1)", "__builtin_fmaf({f32}, {f32}, -{f32})",
    "__builtin_fma({f64}, {f64}, {f64})", "__builtin_ldexpf({f32}, {i8})", "__builtin_ldexp({f64}, {i16} >> 4)",
    "({ f32x2 v, w; v.x = {f32}; v.y = {f32}; w.x = {f32}; w.y = {f32}; v = v * w.yx - w; v.x + v.y; })")
NEWER_FLOAT_FORMS = (FLOAT_FORMS[-1].replace("f32", "f16"), "__builtin_elementwise_floor(@)")


class Writer:
    """Writes a kernel in which each statement makes a new value out of earlier ones, and stores it.

    Before gfx8, LLVM keeps f16 results in f32, its maximum and f64 rounding may change the sign of a zero, and gfx6's
    f64 floor is inexact. So there nothing is worked out in f16, minus zero is made plus zero, and floor is of f32."""

    def __init__(self, seed, is_old):
        self.is_old = is_old
        self.result_floats = FLOATS[1:] if is_old else FLOATS
        self.random = random.Random(seed)
        self.values = {kind: [] for kind in INTEGERS + FLOATS}
        self.lines = []

    def value(self, kind):
        kinds = {"any": INTEGERS + FLOATS, "integer": INTEGERS, "real": FLOATS}.get(kind, [kind])
        return self.random.choice(self.values[self.random.choice(kinds)])

    def expression(self, kind):
        own_forms = INTEGER_FORMS if kind in INTEGERS else FLOAT_FORMS + (() if self.is_old else NEWER_FLOAT_FORMS)
        form = self.random.choice(ANY_FORMS + own_forms)
        if self.is_old and kind in FLOATS:
            form = f"(T)({form}) + 0"
        form = re.sub(r"\{(\w+)\}", lambda match: self.value(match[1]), form.replace("@", f"{{{kind}}}"))
        names = {"T": kind, "U": f"u{kind[1:]}", "W": kind[1:]}
        form = re.sub(r"(?<![A-Z_])[TUW](?![A-Z_])", lambda match: names[match[0]], form)
        return f"({kind})({form.replace('$', self.value(kind)).replace('#', self.value(kind))})"

    def define(self, kind, text):
        name = f"{kind}_{len(self.values[kind])}"
        self.lines.append(f"{kind} {name} = {text};")
        return name

    def diverge(self, kind, name):
        """The volatile store keeps the branch from becoming a select."""
        head = self.random.choice((f"if ({self.value('integer')} & 4)", f"if ({self.value('real')} > 0)",
                                   f"for (u32 n = {self.value('u32')} & 3; n; n--)"))
        self.lines.append(f"{head} {{ {name} += {self.expression(kind)}; *(GLOBAL volatile u64 *)out = 0; }}")

    def kernel(self):
        for kind in self.values:
            for source in ("own", "own", "own", "shared", "shared"):
                raw = f"(u{kind[1:]}){source}[{self.random.randrange(INPUTS)}]"
                self.values[kind].append(self.define(kind, f"AS({kind}, {raw})"))
        for index in range(1, OUTPUTS):
            kind = self.random.choice(INTEGERS + 2 * self.result_floats)
            name = self.define(kind, self.expression(kind))
            if self.random.random() < 0.1:
                self.diverge(kind, name)
            self.values[kind].append(name)
            self.lines.append(f"out[{index}] = {f'BITS(u{kind[1:]}, {name})' if kind in FLOATS else name};")
        return "\n".join(['#include "expressions.h"',
                          "static void item(GLOBAL const u64 *own, GLOBAL const u64 *shared, GLOBAL u64 *out) {",
                          *self.lines, "}", ""])


def awkward_inputs(seed):
    """Each 16 bits is random, an edge of some type, or the top of a float near 1."""
    generator = numpy.random.default_rng(seed)
    size = GROUPS * 64 * INPUTS * 4
    edges = generator.choice([0, 0, 0, 1, 0xffff, 0x8000, 0x7fff, 0x7c00, 0x7f80, 0x7ff0, 0x7f7f, 0x7fef, 0x80], size)
    kinds = [generator.integers(0, 1 << 16, size), edges, generator.integers(0x3c00, 0x4400, size)]
    return numpy.choose(generator.integers(0, 3, size), kinds).astype("<u2").view("<u8")


class Expressions(CliTest):
    def compile(self, *args):
        self.assert_status(call([*CLANG, *args], cwd=self.folder), 0)

    def run_on_host(self, seed, inputs):
        self.compile("-O0", "-shared", "-fPIC", "kernel.c", "-lm", "-o", f"host{seed}.so")
        outputs = numpy.zeros(GROUPS * 64 * OUTPUTS, "<u8")
        ctypes.CDLL(str(self.folder / f"host{seed}.so")).run(inputs.ctypes, outputs.ctypes, GROUPS)
        return outputs

    def build_for(self, target, level):
        """Gives the launch file's keys. gfx6 has no HSA ABI, so there the kernel is a compute shader."""
        common = [f"-mcpu={target}", level, "-nogpulib", "-Xclang", "-fdenormal-fp-math-f32=ieee", "-S"]
        if target != "gfx600":
            self.compile("--target=amdgcn-amd-amdhsa", *common, "kernel.c")
            return {"args": [{"buffer": "in"}, {"buffer": "out"}]}
        self.compile("--target=amdgcn--", *common, "-DSHADER", "-emit-llvm", "kernel.c")
        text = (self.folder / "kernel.ll").read_text()
        head = re.search(r"define .*void (@run\(.*)", text)
        shader = re.sub(r"(%[012]\b)", r"inreg \1", head[1]).replace("#", '"amdgpu-flat-work-group-size"="64,64" #')
        self.write("kernel.ll", text.replace(head[0], f"define amdgpu_cs void {shader}"))
        self.compile("--target=amdgcn--", *common, "kernel.ll")
        return {"mcpu": target, "registers": {"s[0:1]": {"buffer": "in"}, "s[2:3]": {"buffer": "out"},
                                              "s4": "workgroup_id_x", "v0": "workitem_id_x"}}

    def run_on_gpu(self, target, level, inputs):
        self.write("in.bin", inputs.tobytes())
        buffers = {"in": {"type": "u64", "init": {"file": "in.bin"}},
                   "out": {"type": "u64", "count": GROUPS * 64 * OUTPUTS, "save": "out.bin"}}
        launch = {"program": "kernel.s", "workgroups": GROUPS, "workgroup": 64, "buffers": buffers}
        done = gcnsim_json("run", self.write("launch.json", {**launch, **self.build_for(target, level)}))
        self.assertEqual([found for found in done.findings if found["severity"] == "error"], [])
        self.assert_status(done, 0)
        return numpy.fromfile(self.folder / "out.bin", "<u8")

    def compare(self, seed, target, level):
        source, inputs = Writer(seed, target < "gfx8").kernel(), awkward_inputs(seed)
        self.write("kernel.c", source)
        wanted, got = self.run_on_host(seed, inputs), self.run_on_gpu(target, level, inputs)
        for at in sorted(numpy.flatnonzero(wanted != got), key=lambda at: at % OUTPUTS)[:1]:
            statement = re.search(rf"(.*\n){{2}}out\[{at % OUTPUTS}\].*", source)[0]
            self.fail(f"item {at // OUTPUTS} has {got[at]:#x}, not {wanted[at]:#x}, after\n{statement}")

    def test_host_and_gpu_agree(self):
        for seed in range(len(TARGETS) * int(os.environ.get("EXPRESSION_SEEDS", 1))):
            target, level = TARGETS[seed % len(TARGETS)], "-O0" if seed % 7 == 4 and seed % len(TARGETS) else "-O2"
            with self.subTest(f"seed {seed} on {target} at {level}"):
                self.compare(seed, target, level)


if __name__ == "__main__":
    unittest.main()
