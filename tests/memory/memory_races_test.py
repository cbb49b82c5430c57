"""LDS races: random programs against a plain model of happens-before, and real kernels that have lost a barrier."""

import itertools
import json
import random
import re
import sys
import unittest
from dataclasses import dataclass

from cli import SOURCE, CliTest, call, gcnsim_json

WAVES = 3
PROGRAMS = 24
ACCESSES = {  # instruction: bytes, and whether it reads, writes or is atomic
    "ds_read_u8 v4, v1": (1, "read"), "ds_read_b32 v4, v1": (4, "read"), "ds_read_b96 v[4:6], v1": (12, "read"),
    "ds_write_b8 v1, v0": (1, "write"), "ds_write_b16 v1, v0": (2, "write"), "ds_write_b32 v1, v0": (4, "write"),
    "ds_write_b128 v1, v[8:11]": (16, "write"), "ds_add_u32 v1, v0": (4, "atomic"),
}


@dataclass
class Access:
    line: int
    kind: str
    touched: list[set[int]]  # by wave
    barriers_before: int
    barriers_before_done: int | None = None  # when a wait covered it


class RandomProgram:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.accesses: list[Access] = []
        self.barriers = 0
        for _ in range(14):
            self.random.choices([self.add_access, self.add_wait, self.add_barrier], [3, 2, 2])[0]()
        self.lines.append("s_endpgm")

    def add_access(self) -> None:
        text, (size, kind) = self.random.choice(list(ACCESSES.items()))
        unit = 4 if kind == "atomic" else 1
        step, start = unit * self.random.choice([0, 1, 4, 16, 17, 64]), unit * self.random.randrange(400)
        lanes = self.random.choice([0xffffffff, 1 << self.random.randrange(32), self.random.getrandbits(32)])
        self.lines += [f"s_mov_b32 exec_lo, {lanes}", f"v_mul_u32_u24 v1, {step}, v0", f"{text} offset:{start}"]
        active = [lane for lane in range(64) if lane >= 32 or lanes >> lane & 1]
        touched = [{(64 * wave + lane) * step + start + byte for lane in active for byte in range(size)}
                   for wave in range(WAVES)]
        self.accesses.append(Access(len(self.lines), kind, touched, self.barriers))

    def add_wait(self) -> None:
        left = self.random.randrange(2)
        self.lines.append(f"s_waitcnt lgkmcnt({left})")
        for access in self.accesses[:len(self.accesses) - left]:
            if access.barriers_before_done is None:
                access.barriers_before_done = self.barriers

    def add_barrier(self) -> None:
        self.lines.append("s_barrier")
        self.barriers += 1

    def races(self) -> set[tuple[str, int, int]]:
        found = set()
        for first, second in itertools.combinations_with_replacement(self.accesses, 2):
            ordered = first.barriers_before_done is not None and first.barriers_before_done < second.barriers_before
            harmless = first.kind == second.kind != "write"
            meet = any(first.touched[a] & second.touched[b] for a, b in itertools.permutations(range(WAVES), 2))
            if meet and not ordered and not harmless:
                rule = "lds-race" if first.barriers_before == second.barriers_before else "lds-barrier"
                found.add((rule, first.line, second.line))
        return found


class MemoryRaces(CliTest):
    def test_findings_are_the_missing_edges(self) -> None:
        launch = self.write("random.json", {"program": "random.s", "mcpu": "gfx900", "grid": [64 * WAVES],
                                            "workgroup": [64 * WAVES], "registers": {"v0": "workitem_id_x"}})
        rules = set()
        for seed in range(PROGRAMS):
            program = RandomProgram(seed)
            self.write("random.s", "\n".join(program.lines))
            findings = gcnsim_json("run", launch, "--only", "lds-race").findings
            found = {(f["rule"], f["producer"]["line"], f["consumer"]["line"]) for f in findings}
            self.assertEqual(found, program.races(), f"seed {seed}")
            rules |= {rule for rule, _, _ in found}
        self.assertEqual(rules, {"lds-race", "lds-barrier"})

    def test_each_workload_races_without_its_barrier(self) -> None:
        for name, mcpu in (("histogram", "gfx803"), ("mfma_f32", "gfx942"), ("nbody", "gfx90a"), ("reduce", "gfx700"),
                           ("sgemm", "gfx906"), ("softmax", "gfx950"), ("transpose", "gfx900")):
            with self.subTest(name):
                self.assert_status(call([sys.executable, "-B", SOURCE / "tests/workloads/make.py", self.folder,
                                         "--only", name, "--mcpu", mcpu]), 0)
                stem = f"{name}/{name}.{mcpu}"
                assembly = (self.folder / f"{stem}.s").read_text()
                self.write(f"{name}/cut.s", re.sub(r"\bs_barrier\b", "s_nop 0", assembly, count=1))
                launch = json.loads((self.folder / f"{stem}.json").read_text()) | {"program": "cut.s"}
                done = gcnsim_json("run", self.write(f"{name}/cut.json", launch), "--only", "lds-race")
                self.assert_status(done, 1)
                self.assertIn("lds-race", {finding["rule"] for finding in done.findings})
                self.assertTrue(all(f["wave"] != f["other_wave"] for f in done.findings))


if __name__ == "__main__":
    unittest.main()
