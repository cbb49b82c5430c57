"""Every dot product against numpy, with its modifiers."""

import re
import unittest

import numpy
from rig import LANES, RigTest, decode, opcode_names, registers_of

TARGETS = {"gfx906": ("FROM(906",), "gfx90a": ("FROM(",), "gfx950": ("FROM(", "JUST(950")}
ONE, F16_ONES = 0x3f800000, 0x3c003c00


def items(register, kind):
    bits = int(re.sub(r"\D", "", kind))
    codes = register.astype(int) >> numpy.arange(0, 32, bits)[:, None] & 2**bits - 1
    if "f" in kind:
        return decode(kind, codes)
    return codes - (codes >> bits - 1 << bits) if kind[0] == "i" else codes


class DotProducts(RigTest):
    def operand(self, kind):
        """Floats are such that the sums are exact. Integers include the ends of their range."""
        if "f" in kind:
            return registers_of(kind, self.random.integers(-100, 100, (1 if kind == "f32" else 2, LANES)) / 4 + 0.125)
        register = self.random.integers(2**32, size=(1, LANES), dtype="u4")
        register[0, :32] = self.random.choice([0, 0x7fffffff, 0x80000000, 0x80008000, 0xffffffff], 32)
        return register

    def add_dot(self, name, modifiers="", change=lambda a, b, c: (a, b, c)):
        form, result, kind = name.split("_")[1:]
        inputs = {1: self.operand(kind), 2: self.operand(kind), 0: self.operand(result)}
        a, b, c = change(items(inputs[1][0], kind), items(inputs[2][0], kind), items(inputs[0][0], result))
        total = (a * b).sum(0) + c
        if modifiers == "clamp":
            total = total.clip(*{"f32": (0, 1), "i32": (-2**31, 2**31 - 1), "u32": (0, 2**32 - 1)}[result])
        self.add(f"{name} v0, v1, v2{'' if form.endswith('c') else ', v0'} {modifiers}", inputs,
                 registers_of("f32", total) if result == "f32" else total % 2**32)

    def test_each_is_a_sum_of_products(self):
        for target, count in zip(TARGETS, (7, 11, 13)):
            names = [name for name, where in opcode_names(r"V_DOT\w+") if where.startswith(TARGETS[target])]
            self.assertEqual(len(names), count)
            for name in names:
                self.add_dot(name)
                if "c_" in name:
                    self.add_dot(name, "row_mirror", lambda a, b, c: (a[:, numpy.arange(LANES) ^ 15], b, c))
                else:
                    self.add_dot(name, "clamp")
            self.check(target)

    def test_halves_are_chosen_and_negated(self):
        for name in ("v_dot2_f32_f16", "v_dot2_i32_i16", "v_dot2_u32_u16"):
            self.add_dot(name, "op_sel:[1,0,0] op_sel_hi:[0,0,1]", lambda a, b, c: (a[::-1], b[0], c))
        self.add_dot("v_dot2_f32_f16", "neg_lo:[1,0,1] neg_hi:[0,1,1]", lambda a, b, c: (-a, b, -c))
        self.add_dot("v_dot2_f32_f16", "neg_hi:[1,0,0]", lambda a, b, c: (a * [[1], [-1]], b, c))
        self.check("gfx906")

    def test_denormals(self):
        for target, tiny_sum in (("gfx906", 0x34000000), ("gfx90a", 0), ("gfx942", 0x34000000)):
            for a, c, wanted in ((0x00010001, 0, tiny_sum), (0, 1, 0), (0xfe01, ONE, 0x7fc00000)):
                self.add("v_dot2_f32_f16 v0, v1, v2, v0", {0: numpy.repeat([[c], [a], [F16_ONES]], LANES, 1)},
                         numpy.full((1, LANES), wanted))
            self.check(target)


if __name__ == "__main__":
    unittest.main()
