"""Times a command or a call."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from statistics import median
from typing import Callable, Sequence

PATIENCE_SECONDS = 2
MOST_RUNS = 15
TURNS = 15


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_mib: float = 0
    output: str = ""


def best_of(measure: Callable[[], Cost]) -> Cost:
    """Repeats a quick measurement."""
    costs = [measure(), measure()]
    while len(costs) < MOST_RUNS and sum(cost.wall_seconds for cost in costs) < PATIENCE_SECONDS:
        costs.append(measure())
    return min(costs, key=lambda cost: cost.wall_seconds)


def median_ratio(measure: Callable[[], float], base: Callable[[], float]) -> float:
    """For costs that are close. They take turns, so that a slow spell of the machine falls on both alike."""
    return median(measure() / base() for _ in range(TURNS))


def run_once(words: list[str], keep_output: bool) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        with subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output if keep_output else subprocess.DEVNULL,
                              stderr=errors) as child:
            _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            raise SystemExit(f"{' '.join(words)[:200]} failed:\n{errors.read()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall_seconds, output=output.read())


def peak_mib(words: list[str]) -> float:
    """GNU time is small. A child of Python would start with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as figure:
        run_once(["time", "--quiet", "--format", "%M", "--output", figure.name, *words], False)
        return int(figure.read()) / 1024


def command_cost(command: Sequence[object], keep_output: bool = False, memory: bool = True) -> Cost:
    words = [str(word) for word in command]
    cost = best_of(lambda: run_once(words, keep_output))
    return Cost(cost.cpu_seconds, cost.wall_seconds, peak_mib(words) if memory else 0, cost.output)


def call_cost(function: Callable[[], None]) -> Cost:
    def once() -> Cost:
        before, start = time.process_time(), time.perf_counter()
        function()
        return Cost(time.process_time() - before, time.perf_counter() - start)

    return best_of(once)
