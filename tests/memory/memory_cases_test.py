"""Runs the cases in cases/*.s. A case starts at `;;; its name`, and its comments say how it runs and what must hold.

    ; mcpu: gfx803 gfx942     the targets; by default gfx900
    ; kernel: lds=256         a descriptor with these sizes of lds and scratch; without it the program is bare
    ; launch: {"grid": [128]} more keys for the launch file
    ; data: 3 * i             dword i of the buffer `data`, which has DWORDS; by default i
    ; v2 == lane + 1          a register at the end, in every lane of the first wave; None is any value
    ; data == 3 * i           the buffer at the end
    ; expect: RULE KEY=VALUE  after an instruction: a finding on it. Any other finding fails the case.

s[0:1] points to `data`, s[4:7] is its descriptor, v0 is the work-item's id and v1 is four times that.
"""

import json
import re
import struct
import unittest
from pathlib import Path
from typing import Any, Iterator

from cli import CliTest, gcnsim_json

DWORDS = 512
KINDS = "waitcnt,lds-race,out-of-bounds,uninitialized,kill"
PROLOGUE = "main:\ns_mov_b32 m0, -1\nv_lshlrev_b32 v1, 2, v0\ns_nop 4\n"
DESCRIPTOR = """
.rodata
.p2align 6
.amdhsa_kernel main
.amdhsa_next_free_vgpr 32
.amdhsa_next_free_sgpr 48
.amdhsa_group_segment_fixed_size {lds}
.amdhsa_private_segment_fixed_size {scratch}
{accumulators}
.end_amdhsa_kernel
"""


def bits(layout: str, value: float) -> int:
    return int.from_bytes(struct.pack("<" + layout, value), "little")


def evaluate(expression: str, **names: int) -> Any:
    floats = {"f16": lambda x: bits("e", x), "f32": lambda x: bits("f", x), "f64": lambda x: bits("d", x)}
    return eval(expression, {**floats, **names})


def setting(case: str, key: str, default: str) -> str:
    found = re.search(rf"^\s*; {key}: *(.*)$", case, re.MULTILINE)
    return found[1] if found else default


def epilogue(registers: list[str]) -> str:
    """Stores the registers to `results`, whose rows the range check keeps to the first wave."""
    lines = ["s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)", "s_mov_b64 exec, -1", "v_lshlrev_b32 v30, 2, v0"]
    for row, register in enumerate(registers):
        lines += [f"v_mov_b32 v31, {register}", f"s_movk_i32 s44, {256 * row}", f"s_movk_i32 s42, {256 * row + 256}",
                  "s_nop 4", "buffer_store_dword v31, v30, s[40:43], s44 offen", "s_waitcnt vmcnt(0) expcnt(0)"]
    return "\n".join(lines) + "\ns_endpgm\n"


def descriptor(case: str, mcpu: str) -> str:
    sizes = {"lds": "0", "scratch": "0", **dict(pair.split("=") for pair in setting(case, "kernel", "").split())}
    accumulators = ".amdhsa_accum_offset 32" if mcpu in ("gfx90a", "gfx942", "gfx950") else ""
    return DESCRIPTOR.format(accumulators=accumulators, **sizes) if "; kernel:" in case else ""


def plain(value: object) -> int | str:
    return int(str(value), 0) if str(value)[0].isdigit() else str(value)


def expected_findings(program: str) -> Iterator[tuple[int, str, dict[str, Any]]]:
    for number, line in enumerate(program.splitlines(), 1):
        for mark in line.split("; expect: ")[1:]:
            rule, *fields = mark.split()
            yield number, rule, {key: plain(value) for key, value in (field.split("=") for field in fields)}


class MemoryCases(CliTest):
    def saved(self, name: str) -> list[int]:
        return [dword for (dword,) in struct.iter_unpack("<I", (self.folder / name).read_bytes())]

    def assert_values(self, name: str, got: list[int], wanted: list[int | None]) -> None:
        wrong = [(i, hex(a), hex(b % 2**32)) for i, (a, b) in enumerate(zip(got, wanted))
                 if b is not None and a != b % 2**32]
        self.assertFalse(wrong[:4], f"{name}: (index, got, wanted)")

    def assert_findings(self, program: str, findings: list[Any]) -> None:
        expected = sorted(expected_findings(program), key=lambda mark: mark[:2])
        findings.sort(key=lambda finding: (finding["consumer"]["line"], finding["rule"]))
        self.assertEqual([(f["consumer"]["line"], f["rule"]) for f in findings], [mark[:2] for mark in expected],
                         [f["message"] for f in findings])
        for finding, (_, _, fields) in zip(findings, expected):
            self.assertEqual({key: plain(finding[key]) for key in fields}, fields)

    def run_case(self, case: str, mcpu: str) -> None:
        claims = re.findall(r"^\s*; (\w+) == (.*)$", case, re.MULTILINE)
        registers = [name for name, _ in claims if name != "data"]
        program = ".p2align 8\n" + PROLOGUE + case + epilogue(registers) + descriptor(case, mcpu)
        data = [evaluate(setting(case, "data", "i"), i=i) % 2**32 for i in range(DWORDS)]
        launch = {
            "program": self.write("case.s", program).name, "mcpu": mcpu, "grid": [64],
            "buffers": {"data": {"type": "u32", "count": DWORDS, "init": {"values": data}, "save": "data"},
                        "results": {"type": "u32", "count": 64 * len(claims) + 1, "save": "results"}},
            "registers": {"s[0:1]": {"buffer": "data"}, "s[4:7]": {"buffer": "data"}, "v0": "workitem_id_x",
                          "s[40:43]": {"buffer": "results"}},
        } | json.loads(setting(case, "launch", "{}"))
        done = gcnsim_json("run", self.write("case.json", {"workgroup": launch["grid"]} | launch), "--only", KINDS)
        self.assert_status(done, 1 if "; expect:" in case else 0)
        self.assert_findings(program, done.findings)
        for name, expression in claims:
            if name == "data":
                self.assert_values(name, self.saved("data"), [evaluate(expression, i=i) for i in range(DWORDS)])
            else:
                row = self.saved("results")[64 * registers.index(name):]
                self.assert_values(name, row, [evaluate(expression, lane=lane) for lane in range(64)])

    def test_cases(self) -> None:
        for file in sorted((Path(__file__).parent / "cases").glob("*.s")):
            for text in file.read_text().split(";;; ")[1:]:
                name, case = text.split("\n", 1)
                for mcpu in setting(case, "mcpu", "gfx900").split():
                    with self.subTest(f"{file.name}: {name}", mcpu=mcpu):
                        self.run_case(case, mcpu)


if __name__ == "__main__":
    unittest.main()
