#!/usr/bin/python3
"""Counts how often `gcnsim check` and llc agree on whether a function of LLVM's own tests needs repair.

Each function is put to both three ways: as written, as llc repairs it, and with the last of its nops or waits one step
too weak. Every disagreement is printed.
"""

import argparse
import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Iterator

# These ask for padding by an option, or are repaired by moving registers.
NOT_ABOUT_WAITING = {"amdgpu-snop-padding.mir", "neighboring-mfma-padding.mir",
                     "hazard-shift64.mir", "waitcnt-debug.mir"}
KINDS = {"post-RA-hazard-rec": "wait-state", "si-insert-waitcnts": "waitcnt"}
PADDING = re.compile(r"^( *)(S_NOP|S_WAITCNT)(?:_soft)? (-?\d+).*\n", re.M)
INSTRUCTION = re.compile(r"^ .*\b(?:[SV]|SI|DS|T?BUFFER|FLAT|GLOBAL|SCRATCH|IMAGE)_.*\n|^ +EXP.*\n", re.M)


@dataclass(frozen=True)
class Setup:
    gcnsim: str
    llc: str
    name: str  # of the pass
    cpu: str
    xnack: str  # "+", "-" or ""

    @property
    def counter_masks(self) -> tuple[int, ...]:
        return 0xC00F if self.cpu.startswith("gfx9") else 0xF, 0x70, 0xF00

    def repair(self, text: str, run_pass: str = "") -> str:
        """Empty if llc refuses the file."""
        features = [f"-mattr={self.xnack}xnack"] if self.xnack else []
        command = [self.llc, "-x", "mir", "-mtriple=amdgcn", f"-mcpu={self.cpu}", *features, "-disable-symbolication",
                   f"-run-pass={run_pass or self.name}"]
        done = subprocess.run(command, input=text, capture_output=True, text=True)
        return "" if done.returncode else done.stdout

    def severities(self, text: str) -> dict[str, str]:
        """The worst of each function that has a finding, or "unread"."""
        target = f"{self.cpu}:xnack{self.xnack}" if self.xnack and self.cpu != "fiji" else self.cpu
        command = [self.gcnsim, "check", "-", "--mcpu", target, "--only", KINDS[self.name], "--format", "json"]
        report = json.loads(subprocess.run(command, input=text, capture_output=True, text=True).stdout)
        findings = sorted(report["findings"], key=itemgetter("severity"), reverse=True)
        return {f["function"]: f["severity"] for f in findings} | {s["function"]: "unread" for s in report["skipped"]}


def split_functions(text: str) -> list[str]:
    """The first item is what comes before them."""
    return re.split(r"^(?=name:)", text, flags=re.M)


def bodies(text: str) -> dict[str, str]:
    return {part.split()[1].strip("'"): part.partition("\nbody:")[2] for part in split_functions(text)[1:]}


def padding_of(body: str, setup: Setup) -> tuple[int, dict[tuple[int, int], int]]:
    """The wait states and instructions in all, and for each place and counter how far a wait brings it down."""
    total = place = 0
    waits: dict[tuple[int, int], int] = {}
    for line in INSTRUCTION.findall(body):
        padding = PADDING.match(line)
        if not padding:
            place += 1
        elif padding[2] == "S_NOP":
            total += int(padding[3]) + 1
        elif place:  # a callable function's first wait is the calling convention's
            for mask in setup.counter_masks:
                waits[place, mask] = max(waits.get((place, mask), 0), ~int(padding[3]) & mask)
    return total + place, waits


def was_repaired(before: str, after: str, setup: Setup) -> bool:
    (old_total, old_waits), (new_total, new_waits) = padding_of(before, setup), padding_of(after, setup)
    return new_total > old_total or any(depth > old_waits.get(key, 0) for key, depth in new_waits.items())


def weakened(function: str, setup: Setup) -> str:
    opcode = "S_NOP" if KINDS[setup.name] == "wait-state" else "S_WAITCNT"
    for last in reversed([match for match in PADDING.finditer(function) if match[2] == opcode]):
        value = int(last[3])
        if opcode == "S_NOP":
            line = f"{last[1]}S_NOP {value - 1}\n" if value else ""
        elif mask := next((mask for mask in setup.counter_masks if ~value & mask), 0):
            line = f"{last[1]}S_WAITCNT {value & ~mask | ((value | ~mask) + 1) & mask}\n"
        else:
            continue
        return function[:last.start()] + line + function[last.end():]
    return function


def judgements(text: str, setup: Setup) -> Iterator[tuple[str, str]]:
    before, severities = bodies(text), setup.severities(text)
    for name, after in bodies(setup.repair(text)).items():
        severity = severities.get(name)
        if severity in ("warning", "unread"):
            yield name, severity
        elif was_repaired(before[name], after, setup):
            yield name, "agree" if severity else "only llc"
        else:
            yield name, "only gcnsim" if severity else "agree"


def setups_of(text: str, gcnsim: str, llc: str) -> set[Setup]:
    setups = set()
    for line in re.findall(r"^# *RUN:.*", text, re.M):
        cpu, xnack = re.search(r"-mcpu[= ](?!gfx1\d)(\S+)", line), re.search(r"([+-])xnack", line)
        if cpu:
            setups |= {Setup(gcnsim, llc, name, cpu[1], xnack[1] if xnack else "") for name in KINDS if name in line}
    return setups


def compare_file(path: Path, setup: Setup, tally: Counter[str]) -> None:
    written = setup.repair(path.read_text(), "none")
    repaired = setup.repair(written) if written else ""
    weak = "".join(weakened(function, setup) for function in split_functions(repaired))
    for form, text in [("written", written), ("repaired", repaired), ("weakened", weak)] if repaired else []:
        for name, verdict in judgements(text, setup):
            tally[verdict] += 1
            if verdict not in ("agree", "warning"):
                print(f"{verdict}: {path.name} {setup.cpu} {name} ({form})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="LLVM's llvm/test/CodeGen/AMDGPU, or a part of it")
    parser.add_argument("--gcnsim", default="build/gcnsim")
    parser.add_argument("--llc", default="llc-22")
    arguments = parser.parse_args()
    tallies: dict[str, Counter[str]] = {name: Counter() for name in KINDS}
    for path in sorted(arguments.folder.rglob("*.mir")):
        if path.name not in NOT_ABOUT_WAITING:
            for setup in sorted(setups_of(path.read_text(), arguments.gcnsim, arguments.llc), key=repr):
                compare_file(path, setup, tallies[setup.name])
    for name, tally in tallies.items():
        print(f"{name}: {tally.total()} judgements:", ", ".join(f"{n} {verdict}" for verdict, n in tally.most_common()))


if __name__ == "__main__":
    main()
