"""Runs single instructions on given register contents, many in one program, on every vector path."""

import math
import re
from typing import Any, Iterator

import numpy
from cli import SOURCE, CliTest, gcnsim_json

LANES = 64
SETTLE = ["s_nop 7"] * 3

# Exponent bits, mantissa bits and bias.
FLOATS = {"f16": (5, 10, 15), "bf16": (8, 7, 127), "fp8": (4, 3, 7), "bf8": (5, 2, 15), "fp8z": (4, 3, 8),
          "bf8z": (5, 2, 16), "fp6": (2, 3, 1), "bf6": (3, 2, 3), "fp4": (2, 1, 1)}
NATIVE = {"f32": "f4", "xf32": "f4", "f64": "f8", "i32": "i4", "i8": "i1"}
NOT_FINITE = {"f16": 1024, "bf16": 128, "fp8": 1, "bf8": 4}  # how many of the top codes


def bits_of(kind: str) -> int:
    return 8 * int(NATIVE[kind][1]) if kind in NATIVE else 1 + FLOATS[kind][0] + FLOATS[kind][1]


def magnitudes(kind: str) -> Any:
    """Every finite value that is not negative, in the order of their codes."""
    exponent_bits, mantissa_bits, bias = FLOATS[kind]
    exponent, mantissa = numpy.divmod(numpy.arange(2**(exponent_bits + mantissa_bits) - NOT_FINITE.get(kind, 0)),
                                      2**mantissa_bits)
    return (mantissa / 2**mantissa_bits + (exponent > 0)) * 2.0**(numpy.maximum(exponent, 1) - bias)


def on_target(kind: str, target: str) -> str:
    return kind + "z" if target == "gfx942" and kind in ("fp8", "bf8") else kind


def encode(kind: str, values: Any) -> Any:
    """The codes of values that the type holds exactly."""
    if kind in NATIVE:
        return numpy.ascontiguousarray(values, NATIVE[kind]).view(f"u{NATIVE[kind][1]}")
    negative = values < 0 if kind.endswith("z") else numpy.signbit(values)
    return numpy.searchsorted(magnitudes(kind), abs(values)) + (negative.astype(int) << (bits_of(kind) - 1))


def decode(kind: str, codes: Any) -> Any:
    if kind in NATIVE:
        return numpy.asarray(codes, f"u{NATIVE[kind][1]}").view(NATIVE[kind]).astype(float)
    sign, magnitude = numpy.divmod(numpy.asarray(codes, int), 2**(bits_of(kind) - 1))
    values = numpy.append(magnitudes(kind), [math.inf if kind != "fp8" else math.nan, math.nan])
    values = numpy.where(sign, -1, 1) * values[numpy.minimum(magnitude, len(values) - 1)]
    return numpy.where(kind.endswith("z") & (sign == 1) & (magnitude == 0), math.nan, values)


def pack(codes: Any, bits: int) -> Any:
    """Registers by lane, from items by lane: each lane's items are one little-endian string of bits."""
    string = numpy.asarray(codes, "u8")[:, None, :] >> numpy.arange(bits, dtype="u8")[None, :, None] & 1
    string = numpy.pad(string.reshape(-1, LANES), ((0, -len(codes) * bits % 32), (0, 0)))
    return (string.reshape(-1, 32, LANES) << numpy.arange(32, dtype="u8")[None, :, None]).sum(1).astype("u4")


def registers_of(kind: str, values: Any) -> Any:
    return pack(encode(kind, numpy.asarray(values, float)), bits_of(kind))


def opcode_names(pattern: str) -> list[tuple[str, str]]:
    """The rows of the opcode table that match, as (mnemonic, where it exists). Each name says what it does."""
    table = "".join(path.read_text() for path in sorted((SOURCE / "isa/opcodes/table").iterdir()))
    return [(name.lower(), where) for name, where in re.findall(rf"({pattern}), +(?:NO, +)?\d+, (\w+\(\w+)", table)]


def span(first: int, count: int, file: str = "v") -> str:
    return f"{file}{first}" if count == 1 else f"{file}[{first}:{first + count - 1}]"


class RigTest(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.random = numpy.random.default_rng(1)
        self.cases: list[tuple[list[str], dict[int, Any], Any, int]] = []

    def add(self, text: str | list[str], inputs: dict[int, Any], wanted: Any, mode: int = 0x3f0) -> None:
        """`inputs` maps a first VGPR to registers. `text` must leave `wanted` in v0 and on."""
        self.cases.append((text if isinstance(text, list) else [text], inputs, numpy.asarray(wanted, "u4"), mode))

    def source(self) -> str:
        lines = ["v_lshlrev_b32 v200, 2, v200", "v_mov_b32 v201, v200"]
        for text, inputs, wanted, mode in self.cases:
            for first, registers in inputs.items():
                for index in range(len(registers)):
                    lines += [f"global_load_dword v{first + index}, v200, s[0:1]", "v_add_u32 v200, 256, v200"]
            lines += ["s_waitcnt 0", f"s_setreg_imm32_b32 hwreg(HW_REG_MODE), {mode}", "s_nop 4", *text, *SETTLE]
            for index in range(len(wanted)):
                lines += [f"global_store_dword v201, v{index}, s[2:3]", "v_add_u32 v201, 256, v201"]
        return "\n".join([*lines, "s_endpgm", ""])

    def run_on_each_path(self, target: str) -> Iterator[tuple[str, Any]]:
        """Yields each path's name, and the registers that the cases left, one after another."""
        self.write("cases.s", self.source())
        numpy.concatenate([numpy.asarray(registers, "u4") for case in self.cases
                           for registers in case[1].values()]).tofile(self.folder / "in.bin")
        launch = self.write("cases.json", {
            "program": "cases.s", "mcpu": target,
            "buffers": {"in": {"type": "u32", "init": {"file": "in.bin"}},
                        "out": {"type": "u32", "count": sum(math.prod(case[2].shape) for case in self.cases),
                                "save": "out.bin"}},
            "registers": {"s[0:1]": {"buffer": "in"}, "s[2:3]": {"buffer": "out"}, "v200": "workitem_id_x"}})
        for path in ("baseline", "avx2", "avx512"):
            self.assert_status(gcnsim_json("run", launch, env={"GCNSIM_VECTORS": path}), 0)
            yield path, numpy.fromfile(self.folder / "out.bin", "u4").reshape(-1, LANES)

    def check(self, target: str) -> None:
        for path, got in self.run_on_each_path(target):
            wrong = []
            for text, _, wanted, _ in self.cases:
                if not numpy.array_equal(got[:len(wanted)], wanted):
                    wrong.append(next((line for line in text if "accvgpr" not in line)))
                got = got[len(wanted):]
            self.assertEqual(wrong, [], f"{target}, {path}")
        self.cases = []
