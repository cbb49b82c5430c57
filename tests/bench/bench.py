"""Times each command on a small and a large input, beside its peer where there is one. Prints Markdown tables."""

import argparse
import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import Callable, Iterator, Sequence

from awkward import awkward_launches
from measure import Cost, call_cost, command_cost, median_ratio, run_once

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GCNSIM_BUILD", ROOT / "build"))
GCNSIM = BUILD / "gcnsim"
WORKLOADS = ROOT / "tests/workloads"
LLVM = Path(shutil.which("llvm-mc-22") or "llvm-mc").resolve().parent

MCA_BLOCK = [f"v_fma_f32 v{n % 32}, v{(n + 5) % 32}, v{(n + 9) % 32}, v40" if n % 4
             else f"s_add_u32 s{n % 16}, s20, s21" for n in range(200)]
MCA_ITERATIONS = 10_000
COPIES = 200  # of a kernel, in the large programs

Row = Sequence[str]


class Inputs:
    """Builds what the benchmarks read, when it is first asked for."""

    def __init__(self, folder: Path, mcpu: str, only: list[str]) -> None:
        self.folder, self.mcpu, self.only = folder, mcpu, only

    def workloads(self, size: str, names: list[str]) -> list[Path]:
        folder = self.folder / size
        wanted = names or sorted(path.stem for path in WORKLOADS.glob("kernels/*.cl"))
        launches = [folder / name / f"{name}.{self.mcpu}.json" for name in wanted]
        if missing := [launch.parent.name for launch in launches if not launch.exists()]:
            subprocess.run([sys.executable, "-B", WORKLOADS / "make.py", folder, "--size", size, "--mcpu", self.mcpu,
                            "--only", *missing], check=True, stderr=subprocess.DEVNULL)
        return [launch for launch in launches if launch.exists()]

    def launch(self, size: str) -> Path:
        return self.workloads(size, ["sgemm"])[0]

    def compiled(self, size: str, suffix: str, *flags: str) -> Path:
        """One copy of sgemm, or many."""
        path = self.folder / f"{size}.{self.mcpu}.{suffix}"
        if not path.exists():
            kernel = (WORKLOADS / "kernels/sgemm.cl").read_text()
            source = "".join(kernel.replace("void sgemm", f"void sgemm{n}")
                             for n in range(COPIES if size == "large" else 1))
            subprocess.run([LLVM / "clang", "-x", "cl", "-target", "amdgcn-amd-amdhsa", "-nogpulib", "-w", "-O2",
                            f"-mcpu={self.mcpu}", "-I", WORKLOADS / "kernels", *flags, "-", "-o", path],
                           input=source, text=True, check=True)
        return path

    def llc(self, path: Path, passes: str = "-run-pass=post-RA-hazard-rec") -> list[object]:
        return [LLVM / "llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={self.mcpu}", passes, path, "-o", "-"]

    def mir(self, size: str) -> Path:
        path = self.folder / f"{size}.{self.mcpu}.mir"
        if not path.exists():
            command = self.llc(self.compiled(size, "ll", "-S", "-emit-llvm"), "-stop-before=post-RA-hazard-rec")
            text = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True).stdout
            path.write_text(f"# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu={self.mcpu} -run-pass=post-RA-hazard-rec %s\n"
                            + text)
        return path

    def without_waits(self, size: str) -> Path:
        path = self.folder / f"{size}.{self.mcpu}.stripped.s"
        path.write_text(re.sub(r"\ts_(nop|waitcnt) .*\n", "", self.compiled(size, "s", "-S").read_text()))
        return path

    def trace(self, size: str) -> Path:
        path = self.folder / f"{size}.trace"
        if not path.exists():
            subprocess.run([GCNSIM, "run", self.launch(size), "--trace", path], check=True, stdout=subprocess.DEVNULL)
        return path


def pocl_seconds(launches: list[Path]) -> dict[str, float]:
    """Empty where PoCL is not installed."""
    done = subprocess.run([sys.executable, "-B", WORKLOADS / "peers.py", launches[0].parents[1], "--peer", "pocl",
                           "--only", *(launch.parent.name for launch in launches)], capture_output=True, text=True)
    rows = map(str.split, done.stdout.splitlines()[1:])
    return {name: float(seconds) for name, _, seconds, right in rows if right == "true"}


def mca_rate(inputs: Inputs) -> float:
    block = inputs.folder / "mca.s"
    block.write_text("\n".join(MCA_BLOCK))
    cost = command_cost([LLVM / "llvm-mca", "-mtriple=amdgcn", "-mcpu=gfx942", f"-iterations={MCA_ITERATIONS}",
                         "-all-views=false", block], memory=False)
    return len(MCA_BLOCK) * MCA_ITERATIONS / cost.cpu_seconds


def times(ratio: float | None) -> str:
    return f"{ratio:.1f}x" if ratio else ""


def engine_rows(inputs: Inputs) -> Iterator[Row]:
    launches = inputs.workloads("large", inputs.only)
    native, peer = pocl_seconds(launches), mca_rate(inputs)
    yield ["Workload", "M instructions/s", f"Against llvm-mca ({peer / 1e6:.2f} M/s)", "Time against PoCL",
           "Two threads", "Peak MiB"]
    rates, slowdowns, gains = [], [], []
    for launch in launches:
        name, command = launch.parent.name, [GCNSIM, "run", launch, "--format", "json", "--threads"]
        one, two = command_cost([*command, 1], True), command_cost([*command, 2], True, memory=False)
        if one.output != two.output:
            raise SystemExit(f"{name}: one thread and two give different reports")
        rates.append(json.loads(one.output)["stats"]["instructions"] / one.cpu_seconds)
        gains.append(one.wall_seconds / two.wall_seconds)
        slowdowns += [one.cpu_seconds / native[name]] if name in native else []
        yield [f"`{name}`", f"{rates[-1] / 1e6:.1f}", times(rates[-1] / peer),
               times(slowdowns[-1] if name in native else None), times(gains[-1]), f"{one.peak_mib:.0f}"]
    rate = geometric_mean(rates)
    yield ["Geometric mean", f"{rate / 1e6:.1f}", times(rate / peer),
           times(geometric_mean(slowdowns) if slowdowns else None), times(geometric_mean(gains)), ""]


def recording_rows(inputs: Inputs, launches: list[Path]) -> Iterator[Row]:
    trace = inputs.folder / "recorded.trace"
    yield ["Workload", "CPU time, one thread", "Wall time, two threads", "One workgroup, two threads", "Trace MB"]
    ratios = []
    for launch in launches:
        def cost(threads: int, *more: object) -> Cost:
            trace.unlink(missing_ok=True)
            return run_once([str(word) for word in (GCNSIM, "run", launch, "--threads", threads, *more)], False)

        def chosen() -> float:
            return cost(2, "--trace", trace, "--trace-workgroups", 0).wall_seconds

        ratios.append([median_ratio(lambda: cost(1, "--trace", trace).cpu_seconds, lambda: cost(1).cpu_seconds),
                       median_ratio(lambda: cost(2, "--trace", trace).wall_seconds, lambda: cost(2).wall_seconds),
                       median_ratio(chosen, lambda: cost(2).wall_seconds)])
        cost(1, "--trace", trace)
        yield [f"`{launch.parent.name}`", *(f"{ratio:.2f}x" for ratio in ratios[-1]),
               f"{trace.stat().st_size / 1e6:.1f}"]
    yield ["Geometric mean", *(f"{geometric_mean(column):.2f}x" for column in zip(*ratios)), ""]


def milliseconds(cost: Cost) -> str:
    return f"{cost.cpu_seconds * 1000:.{1 if cost.cpu_seconds < 0.1 else 0}f}"


def command_rows(inputs: Inputs) -> Iterator[Row]:
    yield ["Command", "Input", "CPU ms", "Peak MiB", "Peer", "Peer's CPU ms"]
    out = inputs.folder / "out"
    for size in ("small", "large"):
        launch, trace, mir = inputs.launch(size), inputs.trace(size), inputs.mir(size)
        binary, stripped = inputs.compiled(size, "hsaco"), inputs.without_waits(size)
        objdump = ("llvm-objdump -d", [LLVM / "llvm-objdump", "-d", binary])
        assembler = ("llvm-mc", [LLVM / "llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={inputs.mcpu}",
                                 "-filetype=obj", stripped, "-o", out])
        recognizer = ("llc", inputs.llc(mir))
        one = ["--threads", 1]
        cases: list[tuple[str, list[object], tuple[str, Sequence[object]] | None]] = [
            ("run", ["run", launch, *one], objdump if size == "small" else None),
            ("run --profile", ["run", launch, "--profile", *one], None),
            ("run --trace", ["run", launch, "--trace", out.with_suffix(".trace"), *one], None),
            ("check FILE.hsaco", ["check", binary, *one], objdump),
            ("check --needless", ["check", binary, "--needless", *one], objdump),
            ("check FILE.s", ["check", inputs.compiled(size, "s", "-S"), *one], assembler),
            ("check FILE.mir", ["check", mir, *one], recognizer),
            ("disasm", ["disasm", binary], objdump),
            ("crosscheck", ["crosscheck", mir, "--llc", LLVM / "llc", *one], recognizer),
            ("fuzz", ["fuzz", inputs.mir("small"), "--llc", LLVM / "llc", "--count", 2000 if size == "large" else 20,
                      "-o", inputs.folder / "found", *one], None),
            ("fix", ["fix", stripped, "-o", out], assembler),
            ("replay", ["replay", trace, "--batch", "-ex", "continue", "-ex", "reverse-stepi 1000"], None),
            ("view --png", ["view", trace, "--png", out.with_suffix(".png")], None),
            ("view --text", ["view", trace, "--text"], None),
            ("export", ["export", trace, "-o", out.with_suffix(".json")], None),
        ]
        for name, arguments, peer in cases:
            cost = command_cost([GCNSIM, *arguments])
            beside = [peer[0], milliseconds(command_cost(peer[1], memory=False))] if peer else ["", ""]
            yield [f"`{name}`", size, milliseconds(cost), f"{cost.peak_mib:.0f}", *beside]


def library_rows(inputs: Inputs) -> Iterator[Row]:
    library = ctypes.CDLL(str(next(BUILD.rglob("libgcnsim.so"))))
    for function in (library.gcnsim_load_file, library.gcnsim_check, library.gcnsim_run_launch):
        function.restype = ctypes.c_void_p

    def check(path: Path) -> None:
        code = ctypes.c_void_p(library.gcnsim_load_file(bytes(path), None, None))
        library.gcnsim_report_free(ctypes.c_void_p(library.gcnsim_check(code, None)))
        library.gcnsim_code_free(code)

    def run(path: Path) -> None:
        library.gcnsim_report_free(ctypes.c_void_p(library.gcnsim_run_launch(bytes(path), None, None)))

    yield ["Library calls", "Input", "CPU ms"]
    for size in ("small", "large"):
        binary, launch = inputs.compiled(size, "hsaco"), inputs.launch(size)
        yield ["`gcnsim_load_file`, `gcnsim_check`", size, milliseconds(call_cost(lambda: check(binary)))]
        yield ["`gcnsim_run_launch`", size, milliseconds(call_cost(lambda: run(launch)))]


TABLES: dict[str, Callable[[Inputs], Iterator[Row]]] = {
    "engine": engine_rows,
    "recording": lambda inputs: recording_rows(inputs, inputs.workloads("large", inputs.only)),
    "awkward": lambda inputs: recording_rows(inputs, awkward_launches(inputs.folder / "awkward", inputs.mcpu)),
    "commands": command_rows,
    "library": library_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=TABLES, action="append", help="default: all")
    parser.add_argument("--mcpu", default="gfx942")
    parser.add_argument("--only", nargs="+", default=[], metavar="WORKLOAD", help="for the first two tables")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs (1 GB) here for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs((options.keep or Path(scratch)).resolve(), options.mcpu, options.only)
        inputs.folder.mkdir(parents=True, exist_ok=True)
        for table in options.table or TABLES:
            for index, row in enumerate(TABLES[table](inputs)):
                print("| " + " | ".join(row) + " |", flush=True)
                if index == 0:
                    print("| --- " * len(row) + "|")
            print()


if __name__ == "__main__":
    main()
