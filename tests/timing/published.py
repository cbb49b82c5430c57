"""Repeats published hardware measurements on the simulator. Run it to print the table of docs/timing.md."""

import json
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator

from cli import GCNSIM, SOURCE
from wlkit.compiler import compile_kernel

KIB, MIB = 1 << 10, 1 << 20
Json = dict[str, Any]


@dataclass(frozen=True)
class Part:
    name: str
    mcpu: str
    machine: Json


MI100 = Part("MI100", "gfx908", {"base": "mi100"})
MI210 = Part("MI210", "gfx90a", {"base": "mi210"})
MI300X = Part("MI300X", "gfx942", {"base": "mi300x"})
MI300A = Part("MI300A", "gfx942", {
    "base": "mi300x", "vendor": {"compute_units": 228, "dies": 6},
    "measured": {"l1_latency": 116, "last_level_latency": 449, "memory_gb_per_second": 2956},
    "assumed": {"memory_latency": 716}})


def simulate(part: Part, program: str | Path, launch: Json) -> tuple[Json, bytes]:
    """Runs assembly text or a file. Returns the profile, and the buffer called `out` if that is saved."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if isinstance(program, str):
            (folder / "probe.s").write_text(program + "\ns_endpgm\n")
            program = folder / "probe.s"
        (folder / "machine.json").write_text(json.dumps(part.machine))
        whole = {"program": str(program), "mcpu": part.mcpu, "grid": [64], "workgroup": [64], **launch}
        (folder / "launch.json").write_text(json.dumps(whole))
        done = subprocess.run([GCNSIM, "run", "launch.json", "--machine", "machine.json", "--profile", "--format",
                               "json"], cwd=folder, check=True, stdout=subprocess.PIPE)
        saved = folder / "out.bin"
        return json.loads(done.stdout)["profile"][0], saved.read_bytes() if saved.exists() else b""


def repeat(body: str, trips: int) -> str:
    return f"s_mov_b32 s20, {trips}\nloop:\n{body}\ns_sub_u32 s20, s20, 1\ns_cbranch_scc0 loop"


def chase(size: int, part: Part) -> float:
    """One load at a time, over all the lines of `size` bytes in a scattered order, once the caches have settled."""
    lines = size // 128
    body = f"""s_waitcnt vmcnt(0)
               global_load_dwordx2 v[2:3], v0, s[0:1]
               s_mul_i32 s4, s4, 1664525
               s_add_u32 s4, s4, 1013904223
               s_and_b32 s4, s4, {lines - 1}
               s_lshl_b32 s0, s4, 7"""
    warm, timed = 2 * lines if size < 256 * MIB else 1000, 20000
    before, after = (simulate(part, repeat(body, trips), {})[0]["cycles"] for trips in (warm, warm + timed))
    return float(after - before) / timed


def timed_load(warm_up: str, load: str, part: Part) -> float:
    """One load between two readings of the timer. {coherent} bypasses L1."""
    waits = "s_waitcnt lgkmcnt(0)" + ("\ns_waitcnt vmcnt(0)" if load.startswith("flat") else "")
    program = f"""{warm_up}
                  s_waitcnt 0
                  s_memtime s[10:11]
                  {load}
                  {waits}
                  s_memtime s[12:13]
                  s_waitcnt 0
                  s_sub_u32 s10, s12, s10
                  v_mov_b32 v4, s10
                  global_store_dword v0, v4, s[2:3]""".format(coherent="sc1" if part.mcpu == "gfx942" else "glc")
    launch = {"buffers": {"out": {"type": "u32", "count": 1, "save": "out.bin"}},
              "registers": {"s[2:3]": {"buffer": "out"}}}
    return float(struct.unpack("<I", simulate(part, program, launch)[1])[0])


FLAT_LOAD, SCALAR_LOAD, LDS_READ = "flat_load_dword v4, v[0:1]", "s_load_dword s4, s[0:1], 0", "ds_read_b32 v4, v0"


def scalar_miss(part: Part) -> float:
    return timed_load(FLAT_LOAD, SCALAR_LOAD, part) - timed_load(SCALAR_LOAD, SCALAR_LOAD, part)


def one_unit(part: Part) -> Part:
    return Part(part.name, part.mcpu, {**part.machine, "vendor": {"compute_units": 1}})


def issue_rate(instruction: str, part: Part) -> float:
    profile, _ = simulate(one_unit(part), f".rept 1000\n{instruction}\n.endr", {"grid": [64 * 128], "workgroup": [256]})
    return float(1000 * profile["waves"] / profile["cycles"])


def bank_cycles(lanes: int, part: Part) -> float:
    registers = {"exec": (1 << lanes) - 1, "v0": [128 * lane for lane in range(64)]}
    return float(simulate(part, LDS_READ, {"registers": registers})[0]["bank_cycles"])


def l1_bandwidth(part: Part) -> float:
    """In TB/s. Units are independent, so one stands for all."""
    loads = "\n".join(f"global_load_dwordx2 v[{2 * n + 2}:{2 * n + 3}], v0, s[0:1] offset:{512 * n - 4096}"
                      for n in range(16))
    launch = {"grid": [1024], "workgroup": [256], "registers": {"s0": 4096, "v0": [8 * lane for lane in range(64)]}}
    profile, _ = simulate(one_unit(part), repeat(loads + "\ns_waitcnt vmcnt(0)", 99), launch)
    units = simulate(part, "", {"grid": [64 * 512]})[0]["compute_units"]
    return float(100 * 8 * KIB * profile["waves"] * units / profile["nanoseconds"] / 1000)


def compiled(name: str, part: Part, launch: Json) -> Json:
    source = next(path for path in (Path(__file__).parent / f"{name}.cl", SOURCE / f"tests/workloads/kernels/{name}.cl")
                  if path.exists())
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "kernel.hsaco"
        compile_kernel(source, part.mcpu, "O2", program.with_suffix(".s"), program)
        return simulate(part, program, launch)[0]


def buffers(names: str, element: str, count: int) -> Json:
    return {"buffers": {name: {"type": element, "count": count} for name in names},
            "args": [{"buffer": name} for name in names]}


def streaming(part: Part, count: int = 1 << 23) -> float:
    profile = compiled("scale", part, {"grid": [count], "workgroup": [1024], **buffers("ab", "f64", count)})
    return float(16 * count / profile["nanoseconds"])


def vector_add(count: int, part: Part) -> float:
    profile = compiled("vector_add", part, {"grid": [count], "workgroup": [256], **buffers("abc", "f32", count)})
    return float(profile["nanoseconds"] / 1000)


def matrix_multiply(side: int, part: Part) -> float:
    launch = buffers("abc", "f32", side * side) | {"grid": [side // 4, side // 4], "workgroup": [16, 16]}
    launch["args"] += [{"u32": side}, {"u32": side}, {"f32": 1}, {"f32": 0}]
    return float(compiled("sgemm", part, launch)["nanoseconds"] / 1000)


@dataclass(frozen=True)
class Row:
    what: str
    role: str  # an input of the machine file, or a prediction
    measure: Callable[[Part], float]
    published: list[tuple[Part, float]]
    tolerance: float | None = 0.1
    slow: bool = False


def on(*figures: float | None) -> list[tuple[Part, float]]:
    return [(part, figure) for part, figure in zip((MI100, MI210, MI300A, MI300X), figures) if figure]


COHERENT_LOAD = FLAT_LOAD + " {coherent}"
ROWS = [
    Row("Chase in L1, cycles", "input", partial(chase, 8 * KIB), on(133, 129, 116, 117)),
    Row("Chase in L2", "input", partial(chase, MIB), on(266, 252, 213, 213)),
    Row("Chase over 32 MiB", "input", partial(chase, 32 * MIB), on(543, 587, 449, 458)),
    Row("Chase over 1 GiB", "input", partial(chase, 1024 * MIB), on(634, 691, 816, 887)),
    Row("Timed load, L1 hit", "prediction", partial(timed_load, FLAT_LOAD, FLAT_LOAD), on(136, 124, None, 116)),
    Row("Timed load, L2 hit", "input", partial(timed_load, FLAT_LOAD, COHERENT_LOAD), on(336, 292, None, 288)),
    Row("Timed load, DRAM", "prediction", partial(timed_load, "", COHERENT_LOAD), on(664, 684, None, 876)),
    Row("Timed scalar load, hit", "input", partial(timed_load, SCALAR_LOAD, SCALAR_LOAD), on(48, 48, None, 48)),
    Row("Extra for a scalar miss", "input", scalar_miss, on(156, 127, None, 124)),
    Row("Timed LDS read", "input", partial(timed_load, "", LDS_READ), on(48, 48, None, 52)),
    Row("`v_mov_b32` a clock and CU", "prediction", partial(issue_rate, "v_mov_b32 v0, 1"), on(None, 1.0)),
    Row("`s_mov_b32` a clock and CU", "prediction", partial(issue_rate, "s_mov_b32 s0, 1"), on(None, 1.0)),
    Row("`s_nop 0` a clock and CU", "input", partial(issue_rate, "s_nop 0"), on(None, 6.79)),
    Row("16-pass MFMA a clock and CU", "prediction",
        partial(issue_rate, "v_mfma_f32_32x32x8bf16_1k a[0:15], v[0:1], v[2:3], a[0:15]"), on(None, 0.0626), slow=True),
    Row("Bank clocks, 1 lane", "input", partial(bank_cycles, 1), on(None, 2)),
    Row("Bank clocks, 2 lanes in one bank", "input", partial(bank_cycles, 2), on(None, 3)),
    Row("Bank clocks, 20 lanes in one bank", "input", partial(bank_cycles, 20), on(None, 21)),
    Row("Re-reading 8 KiB, TB/s", "input", l1_bandwidth, on(8.3, 10.6, None, 38.4)),
    Row("Streaming scale, GB/s", "input", streaming, on(784, 1362, 2956, 3997), 0.2, slow=True),
    *(Row(f"Vector add of 2^{power}, µs", "prediction", partial(vector_add, 1 << power), on(None, None, time), None,
          slow=True) for power, time in ((10, 4.6), (24, 51.5), (26, 228))),
    *(Row(f"Matrix multiply {side}³, µs", "prediction", partial(matrix_multiply, side), on(None, None, time), None,
          slow=True) for side, time in ((256, 39.9), (1024, 182), (4096, 6110))),
]


def table() -> Iterator[str]:
    yield "| Measurement | Role | Part: simulated / published (error) |\n| --- | --- | --- |"
    for row in ROWS:
        results = [(part, row.measure(part), figure) for part, figure in row.published]
        cells = [f"{part.name}: {got:.4g} / {figure:g} ({round(100 * (got / figure - 1)):+d}%)"
                 for part, got, figure in results]
        yield f"| {row.what} | {row.role} | {'; '.join(cells)} |"


if __name__ == "__main__":
    for line in table():
        print(line, flush=True)
