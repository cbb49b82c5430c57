"""Every MFMA and SMFMAC against numpy's matrix product, through the layouts of the CDNA4 manual's chapter 7.

The values are small integers and halves, so every order of summing gives the same bits."""

import re
import unittest
from dataclasses import dataclass, replace

import numpy
from rig import LANES, SETTLE, RigTest, bits_of, on_target, opcode_names, pack, registers_of, span
from cli import gcnsim_json

A, B, C, EXTRA = 64, 72, 32, 80
TARGETS = {"gfx908": ("FROM(908", "SPAN(908"), "gfx90a": ("FROM(908", "FROM(90A", "SPAN(908"),
           "gfx942": ("FROM(", "JUST(942"), "gfx950": ("FROM(", "JUST(950")}
NAME = re.compile(r"_(\w\d\d)_(\d+)x\d+x(\d+)(?:_(\d+)b)?_?([a-z]+\d+)_?(\w*)")
CHOSEN_TYPES = ["fp8", "bf8", "fp6", "bf6", "fp4"]
B_LANES = [lambda n: n, lambda n: n % 32, lambda n: n % 32 + 32, lambda n: (n + 16) % 64, lambda n: n % 16,
           lambda n: n % 16 + 16, lambda n: n % 16 + 32, lambda n: n % 16 + 48]


@dataclass(frozen=True)
class Shape:
    name: str
    size: int
    depth: int
    blocks: int
    d: str
    a: str
    b: str

    def input_place(self, kind, depth):
        """The item and lane of [block, row or column, k]."""
        block, row, k = numpy.indices((self.blocks, self.size, depth))
        per_lane = depth * self.size * self.blocks // LANES
        halves = 2 if per_lane * bits_of(kind) == 256 else 1
        half, k = numpy.divmod(k, depth // halves)
        per_lane //= halves
        return half * per_lane + k % per_lane, row + self.size * (block + self.blocks * (k // per_lane))

    def output_place(self):
        block, i, j = numpy.indices((self.blocks, self.size, self.size))
        if self.d == "f64":
            return (i // 4, 16 * (i % 4) + j) if self.size == 16 else (0 * i, 16 * i + 4 * block + j)
        if self.size == 4:
            return i, 4 * block + j
        if self.size == 16:
            return 4 * block + i % 4, 16 * (i // 4) + j
        return 16 * block + 4 * (i // 8) + i % 4, 32 * (i // 4 % 2) + j


def shapes(target):
    for name, where in opcode_names(r"V_S?MFMAC?_\w+"):
        if not where.startswith(TARGETS[target]):
            continue
        d, size, depth, blocks, a, b = NAME.search(name).groups()
        if where.startswith("SPAN") and a == "bf16" and depth == "2":
            blocks = LANES // int(size)
        if target in ("gfx908", "gfx90a") and where.startswith("FROM"):
            name = f"v_mfma_{d}_{size}x{size}x{depth}{a}" + ("_1k" if a == "bf16" else "")
        a, b = ("fp8", "fp8") if a == "f8" else (a, b or a)
        yield Shape(name, int(size), int(depth), int(blocks or 1), d, on_target(a, target), on_target(b, target))


def spread(place, matrix):
    items = numpy.zeros((place[0].max() + 1, LANES), matrix.dtype)
    items[place] = matrix
    return items


class MatrixProducts(RigTest):
    def values(self, kind, *shape):
        if kind in ("i8", "i32"):
            return self.random.integers(-128, 128, shape)
        return self.random.choice([-4, -3, -1.5, -1, -0.5, 0.5, 1, 2, 3], shape)

    def add_product(self, shape, target, cbsz=0, abid=0, blgp=0, constant=None):
        a, b = (self.values(kind, shape.blocks, shape.size, shape.depth) for kind in (shape.a, shape.b))
        c = self.values(shape.d, shape.blocks, shape.size, shape.size)
        if constant is not None:
            c.fill(constant)
        b_place = shape.input_place(shape.b, shape.depth)
        b_items = spread(b_place, b)
        inputs = {A: registers_of(shape.a, spread(shape.input_place(shape.a, shape.depth), a)),
                  B: registers_of(shape.b, b_items), C: registers_of(shape.d, spread(shape.output_place(), c))}
        scales, modifiers = "", f"cbsz:{cbsz} abid:{abid} blgp:{blgp}"
        if shape.d == "f64":
            a, b, c = (-matrix if blgp >> bit & 1 else matrix for bit, matrix in enumerate((a, b, c)))
            modifiers = f"blgp:{blgp}" if target == "gfx90a" else f"neg:[{blgp & 1},{blgp >> 1 & 1},{blgp >> 2}]"
        elif "f8f6f4" in shape.name:
            modifiers = f"cbsz:{cbsz} blgp:{blgp}"
        else:
            a = a[(numpy.arange(shape.blocks) >> cbsz << cbsz) + abid]
            b = b_items[b_place[0], B_LANES[blgp](b_place[1])]
        if "scale" in shape.name:
            exponents, (a_byte, b_byte) = self.random.integers(-2, 3, (2, 4, LANES)), self.random.integers(0, 4, 2)
            inputs[EXTRA] = [pack(exponents[0] + 227, 8)[0], pack(exponents[1] + 27, 8)[0]]
            lane = numpy.arange(shape.size)[:, None] + numpy.arange(shape.depth) // 32 * shape.size
            a, b = a * 2.0**exponents[0, a_byte][lane], b * 2.0**exponents[1, b_byte][lane]
            scales = (f", v{EXTRA}, v{EXTRA + 1} op_sel:[{a_byte & 1},{b_byte & 1},0] "
                      f"op_sel_hi:[{a_byte >> 1},{b_byte >> 1},0]")

        count, file = len(inputs[C]), "a" if target == "gfx908" else "v"
        text = [f"{shape.name} {span(0, count, file)}, {span(A, len(inputs[A]))}, {span(B, len(inputs[B]))}, "
                f"{span(C, count, file) if constant is None else constant}{scales} {modifiers}"]
        if file == "a":
            text = [*(f"v_accvgpr_write_b32 a{C + i}, v{C + i}" for i in range(count)), *SETTLE, *text, *SETTLE,
                    *(f"v_accvgpr_read_b32 v{i}, a{i}" for i in range(count))]
        self.add(text, inputs, registers_of(shape.d, spread(shape.output_place(), a @ b.swapaxes(1, 2) + c)))

    def add_sparse(self, shape, cbsz, abid):
        kept = self.values(shape.a, 1, shape.size, shape.depth // 2)
        b = self.values(shape.b, 1, shape.size, shape.depth)
        c = self.values(shape.d, 1, shape.size, shape.size)
        shuffled = self.random.random((1, shape.size, shape.depth // 4, 4)).argsort()
        indices = numpy.sort(shuffled[..., :2]).reshape(kept.shape)
        a = numpy.zeros_like(b)
        numpy.put_along_axis(a, numpy.arange(shape.depth // 2) // 2 * 4 + indices, kept, 2)
        a_place = shape.input_place(shape.a, shape.depth // 2)
        chosen, fields = spread(a_place, indices), self.random.integers(0, 4, (16, LANES))
        first = 0 if cbsz else abid * len(chosen) % 16
        fields[first:first + len(chosen)] = chosen
        inputs = {0: registers_of(shape.d, spread(shape.output_place(), c)),
                  A: registers_of(shape.a, spread(a_place, kept)),
                  B: registers_of(shape.b, spread(shape.input_place(shape.b, shape.depth), b)), EXTRA: pack(fields, 2)}
        operands = ", ".join(span(first, len(registers)) for first, registers in inputs.items())
        self.add(f"{shape.name} {operands} cbsz:{cbsz} abid:{abid}", inputs,
                 registers_of(shape.d, spread(shape.output_place(), a @ b.swapaxes(1, 2) + c)))

    def add_every_form(self, shape, target, turn):
        if "smfmac" in shape.name:
            for cbsz, abid in ((0, 0), (0, 1 + turn % 3), (1, 1)):
                self.add_sparse(shape, cbsz, abid)
        elif "f8f6f4" in shape.name:
            for cbsz, blgp in numpy.ndindex(5, 5):
                self.add_product(replace(shape, a=CHOSEN_TYPES[cbsz], b=CHOSEN_TYPES[blgp]), target, cbsz, 0, blgp)
        else:
            cbsz = 0 if shape.blocks == 1 else 1 + turn % (shape.blocks.bit_length() - 1)
            constant = None if target == "gfx908" or turn % 2 else 2 if shape.d == "i32" else 2.0
            self.add_product(shape, target, constant=constant)
            self.add_product(shape, target, cbsz, self.random.integers(2**cbsz), 1 + turn % 7)

    def test_each_is_a_matrix_product(self):
        for target, count in zip(TARGETS, (20, 27, 46, 68)):
            self.assertEqual(len(list(shapes(target))), count)
            for turn, shape in enumerate(shapes(target)):
                self.add_every_form(shape, target, turn)
            self.check(target)

    def test_the_paths_agree_on_any_bits(self):
        for target in ("gfx942", "gfx950"):
            for turn, shape in enumerate(shapes(target)):
                self.add_every_form(shape, target, turn)
            for turn, (_, inputs, _, _) in enumerate(self.cases):
                finite = 0xbbbbbbbb if turn % 3 else 0xffffffff
                for first, registers in inputs.items():
                    inputs[first] = self.random.integers(2**32, size=numpy.shape(registers)) & finite
            self.assertEqual(len({got.tobytes() for _, got in self.run_on_each_path(target)}), 1, target)
            self.cases = []

    def test_what_is_not_defined_is_listed(self):
        for text, listed, status in (
                ("v_mfma_f32_16x16x4_f32 v[4:7], v1, v2, 0 cbsz:1", "approximations", 0),
                ("s_set_gpr_idx_on 0, gpr_idx(SRC0)\ns_nop 4\nv_mfma_f32_16x16x4_f32 v[4:7], v1, v2, 0",
                 "approximations", 0),
                ("v_cvt_scalef32_pk_fp8_f16 v0, -v1, v2", "skipped", 2)):
            done = gcnsim_json("run", self.write("k.s", f"{text}\ns_endpgm\n"), "--mcpu", "gfx950")
            self.assert_status(done, status)
            self.assertEqual(len(done.report[listed]), 1, text)

    def add_uniform(self, name, a, b, c, d, mode=0x3f0):
        """A 4-register product whose every lane has the same bits."""
        wide = 1 if name.endswith("f32") and "xf32" not in name else 2
        self.add(f"{name} v[0:3], {span(A, wide)}, {span(B, wide)}, v[0:3]",
                 {A: numpy.full((wide, LANES), a), B: numpy.full((wide, LANES), b), 0: numpy.full((4, LANES), c)},
                 numpy.full((4, LANES), d), mode)

    def test_denormals_overflow_and_precision(self):
        one, tiny_halves, ones = 0x3f800000, 0x00010001, 0x3c003c00
        self.add_uniform("v_mfma_f32_4x4x4f16", tiny_halves, ones, 0, 0)
        self.add_uniform("v_mfma_f32_4x4x1f32", 1, one, 1, 2)
        self.add_uniform("v_mfma_f32_4x4x1f32", 1, one, 1, 0, mode=0x3c0)
        self.check("gfx90a")
        self.add_uniform("v_mfma_f32_4x4x4_16b_f16", tiny_halves, ones, 0, 0x34800000)
        self.add_uniform("v_mfma_f32_4x4x1_16b_f32", 1, one, 1, 1, mode=0x3c0)
        self.add_uniform("v_mfma_f32_4x4x1_16b_f32", one + 1, one + 1, 0xbf800002, 0x28800000)
        self.add_uniform("v_mfma_f32_4x4x1_16b_f32", 0xffc12345, 0x7f800001, 0, 0x7fc00000)
        self.add_uniform("v_mfma_f32_16x16x8_xf32", one + 0x1fff, one, 0, 0x41000000)
        for mode, largest, wrapped in ((0x3f0, 0x7f800000, 0x8000001f), (0x8003f0, 0x7f7fffff, 0x7fffffff)):
            self.add_uniform("v_mfma_f32_4x4x1_16b_f32", 0x7f000000, 0x7f000000, 0, largest, mode)
            self.add_uniform("v_mfma_f32_4x4x1_16b_f32", one, one, 0xff800000, 0xff800000, mode)
            self.add_uniform("v_mfma_i32_16x16x32_i8", 0x01010101, 0x01010101, 0x7fffffff, wrapped, mode)
        self.check("gfx942")

    def test_an_unset_row_or_column_spoils_only_its_own_results(self):
        # A's row 5 lacks k = 3, and B's column 2 lacks k = 0. Lane 16 * (i / 4) + j of register i % 4 holds D[i][j].
        column = 0x0004000400040004
        for register, lanes, clean in ((0, ~column, True), (1, ~column & ~0xffff0000, True), (0, 1 << 34, False),
                                       (1, 1 << 16, False)):
            def only(mask):
                return f"s_mov_b32 exec_lo, {mask & 0xffffffff}\ns_mov_b32 exec_hi, {mask >> 32 & 0xffffffff}"
            self.write("k.s", f"""
                .globl k
                .type k,@function
                k: {only(~(1 << 53))}
                v_mov_b32 v1, 1.0
                {only(~(1 << 2))}
                v_mov_b32 v2, 1.0
                {only(lanes)}
                v_lshlrev_b32 v0, 2, v0
                s_nop 4
                v_mfma_f32_16x16x4_f32 v[4:7], v1, v2, 0
                s_nop 15
                global_store_dword v0, v{4 + register}, s[0:1]
                s_endpgm
                .rodata
                .amdhsa_kernel k
                .amdhsa_next_free_vgpr 8
                .amdhsa_next_free_sgpr 8
                .amdhsa_accum_offset 8
                .end_amdhsa_kernel
                """)
            done = gcnsim_json("run", self.write("k.json", {
                "program": "k.s", "mcpu": "gfx942", "grid": 64, "workgroup": 64,
                "buffers": {"d": {"type": "f32", "count": 64}}, "registers": {"s[0:1]": {"buffer": "d"}}}))
            self.assertEqual([found["kind"] for found in done.findings], [] if clean else ["uninitialized"])


if __name__ == "__main__":
    unittest.main()
