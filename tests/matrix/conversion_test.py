"""Every conversion of the small floats, against a search in the list of each format's values."""

import math
import unittest

import numpy
from rig import LANES, RigTest, bits_of, decode, encode, magnitudes, on_target, opcode_names, pack, span

FIRST, SECOND, SEED, SCALE = 32, 64, 96, 97
KEEP_DENORMALS, SATURATE = 0x3f0, 1 << 23
NANS = {"f32": 0x7fc00000, "f16": 0x7e00, "bf16": 0x7fc0, "fp8": 0x7f, "bf8": 0x7e, "fp8z": 0x80, "bf8z": 0x80,
        "fp6": 0x1f, "bf6": 0x1f, "fp4": 0x7}


def narrow(kind, values, random, saturates):
    """Codes, rounded to nearest even, or up where the dropped fraction and `random` add up to one."""
    if kind == "f32":
        return numpy.where(numpy.isnan(values), NANS[kind], encode(kind, values))
    finite, bits = magnitudes(kind), bits_of(kind)
    ladder = numpy.append(finite, 2 * finite[-1] - finite[-2])
    size = numpy.minimum(numpy.nan_to_num(abs(values)), ladder[-1])
    below = numpy.minimum(numpy.searchsorted(ladder, size, "right"), len(finite)) - 1
    fraction = (size - ladder[below]) / (ladder[below + 1] - ladder[below])
    if random is None:
        codes = below + ((fraction > 0.5) | (fraction == 0.5) & (below % 2 == 1))
    else:
        codes = below + (fraction + random / 2**32 >= 1)
    if saturates or bits < 8:
        codes = numpy.where(numpy.isinf(values) & (bits == 16), codes, numpy.minimum(codes, len(finite) - 1))
    signs = numpy.signbit(values) & ~(kind.endswith("z") & (codes == 0))
    return numpy.where(numpy.isnan(values), NANS[kind], codes | signs.astype(int) << bits - 1)


def seed_sequence(seeds, count):
    rows = [seeds.astype(int)]
    while len(rows) < count:
        rows.append(rows[-1] * 2 % 2**32 ^ 197 * (rows[-1] >> 31))
    return numpy.array(rows)


class Conversions(RigTest):
    def words(self, count):
        return self.random.integers(2**32, size=(count, LANES), dtype="u4")

    def source_codes(self, kind, result, scale, count, turn):
        """Every code of a small format within four turns; for a large one, values, ties and overflows of the result."""
        shape = (count, LANES)
        if bits_of(kind) <= 8:
            return (numpy.arange(LANES) + LANES * turn + 77 * numpy.arange(count)[:, None]) % 2**bits_of(kind)
        values = self.random.choice(magnitudes(result), shape) * self.random.choice([1, -1], shape) * scale
        values[:, 1::2] *= 1 + self.random.choice([1 / 16, 1 / 8, 1 / 4, -0.3, 0.01], shape)[:, 1::2]
        values[0, :6] = math.inf, -math.inf, math.nan, -0.0, 3e38, -magnitudes(result)[-1] * 1.5
        return narrow(kind, values, None, False)

    def add_conversion(self, name, target, turn):
        words = name.split("_")
        result, source = (on_target(kind, target) for kind in words[-2:])
        count = 32 if "pk32" in words or "2xpk16" in words else 2 if "pk" in words else 1
        two = "2xpk16" in words or (count == 2 and source == "f32" and "sr" not in words)
        scaled, saturates = "scalef32" in words, turn % 2
        scale = 2.0**self.random.integers(-6, 7, LANES) if scaled else 1
        codes = self.source_codes(source, result, scale, count, turn)
        values = decode(source, codes)

        inputs = {FIRST: pack(codes[::2], 32), SECOND: pack(codes[1::2], 32)} if two else {
            FIRST: pack(codes, bits_of(source))}
        op_sel, modifier = [0] * 4, ""
        if (width := count * bits_of(source)) < 32:
            part = turn % (32 // width)
            inputs[FIRST] = inputs[FIRST] << part * width | self.words(1) & 2**32 - 1 - (2**width - 1 << part * width)
            op_sel[:2] = part % 2, part // 2
            if not scaled:
                op_sel, modifier = [0] * 4, f"src0_sel:{'BYTE' if width == 8 else 'WORD'}_{part}" * (part > 0)
        if "sr" in words:
            inputs[SEED] = self.words(1)
        if scaled:
            inputs[SCALE] = pack([encode("f32", scale * self.random.choice([1, 1.75, -1], LANES))], 32)
            values = values / scale if bits_of(result) < bits_of(source) else values * scale
        sources = ", ".join(span(first, len(registers)) for first, registers in inputs.items())

        random = seed_sequence(inputs[SEED][0], count) if "sr" in words else None
        wanted = pack(narrow(result, values, random, saturates), bits_of(result))
        if (width := count * bits_of(result)) < 32:
            part, inputs[0] = (turn + 1) % (32 // width), self.words(1)
            wanted = wanted << part * width | inputs[0] & 2**32 - 1 - (2**width - 1 << part * width)
            op_sel[2:] = divmod(part, 2)[::-1] if width == 8 else (0, part)
        if any(op_sel):
            listed = op_sel if width == 8 else op_sel[:sources.count(",") + 1] + op_sel[3:]
            modifier = f"op_sel:{listed}"
        self.add(f"{name} {span(0, len(wanted))}, {sources} {modifier}", inputs, wanted,
                 KEEP_DENORMALS | saturates * SATURATE)

    def test_each_rounds_scales_and_places_its_values(self):
        names = opcode_names(r"V_CVT_\w*(?:[FB][PF]8|SCALEF32|SR_)\w*")
        for target, count in (("gfx942", 8), ("gfx950", 59)):
            here = [name for name, where in names if target == "gfx950" or where == "FROM(942"]
            self.assertEqual(len(here), count)
            with numpy.errstate(over="ignore", invalid="ignore"):
                for name in here:
                    for turn in range(2 if "pk32" in name else 4):
                        self.add_conversion(name, target, turn)
            self.check(target)

    def add_uniform(self, text, sources, wanted, mode=KEEP_DENORMALS):
        self.add(text, {0: numpy.repeat(numpy.array([0, *sources])[:, None], LANES, 1)},
                 numpy.full((1, LANES), wanted), mode)

    def test_modifiers_and_the_ends_of_the_scale(self):
        self.add_uniform("v_cvt_pk_fp8_f32 v0, -v1, |v2|", [0x3f800000, 0xc0000000], 0x40b8)
        self.add_uniform("v_cvt_scalef32_f32_fp8 v0, v1, 4.0", [0x38], 0x40800000)
        self.add_uniform("v_cvt_scalef32_f32_fp8 v0, v1, v2", [0x38, 0], 0x00400000)
        self.add_uniform("v_cvt_scalef32_f32_fp8 v0, v1, v2", [0x38, 0x7f800000], 0x7fc00000)
        self.add_uniform("v_cvt_scalef32_pk_fp8_f32 v0, v1, v1, v2", [0x00400000, 0], 0x3838)
        self.add_uniform("v_cvt_scalef32_pk_fp8_f32 v0, v1, v1, v2", [0x00400000, 0], 0, mode=0x3c0)
        self.check("gfx950")

    def test_a_wide_conversion_leaves_inactive_lanes(self):
        old = self.words(16)
        self.add("s_mov_b32 exec_hi, 0\nv_cvt_scalef32_pk32_f16_fp6 v[0:15], v[32:37], 2.0\ns_mov_b32 exec_hi, -1",
                 {0: old, FIRST: pack(numpy.full((32, LANES), 8), 6)},
                 numpy.where(numpy.arange(LANES) < 32, 0x40004000, old))
        self.check("gfx950")


if __name__ == "__main__":
    unittest.main()
