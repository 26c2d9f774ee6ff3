"""Audits a large PyTorch trace, beside Python's json.load merely reading it.

The trace is synthetic, and laid out as Kineto writes one: every operator with its inputs, then each kernel with its
launch call and flow events, so that what belongs together lies far apart.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MB = 1_000_000
OPERATORS_PER_KERNEL = 4
DEVICE = {"id": 0, "name": "NVIDIA A100-SXM4-80GB", "computeMajor": 8, "computeMinor": 0, "numSms": 108}
FUNCTORS = ["CUDAFunctor_add", "FillFunctor", "GeluFunctor", "MulFunctor", "SigmoidFunctor", "ClampFunctor"]
FIRST_TIME_US = 4_200_000_000_000


@dataclass
class Cost:
    wall: float
    cpu: float
    peak_mib: float


def timed_event(category: str, name: str, lane: int, start: int, duration: float, arguments: str) -> str:
    return (
        f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {lane}, "tid": {lane},\n'
        f'    "ts": {start}.125, "dur": {duration:.3f},\n    "args": {{\n      {arguments}\n    }}\n  }},\n'
    )


def flow_event(phase: str, number: int, lane: int, start: int) -> str:
    return (
        f'  {{\n    "ph": "{phase}", "id": {number}, "pid": {lane}, "tid": {lane}, "ts": {start}.125,\n'
        '    "cat": "ac2g", "name": "ac2g", "bp": "e"\n  },\n'
    )


def launches(count: int) -> Iterator[tuple[int, int, str, int]]:
    """Each launch's number, time, functor and rows: the same on every call."""
    choose = random.Random(1)
    for number in range(1, count + 1):
        yield number, FIRST_TIME_US + 100 * number, choose.choice(FUNCTORS), 8 * choose.randrange(1, 65)


def events(count: int) -> Iterator[str]:
    for number, start, functor, rows in launches(count):
        for depth in range(OPERATORS_PER_KERNEL):
            operator = number * OPERATORS_PER_KERNEL + depth
            arguments = (
                f'"External id": {operator},"Record function id": 0, "Concrete Inputs": ["", "", "1"], '
                '"Input type": ["float", "float", "Scalar"], "Input Strides": [[1024, 1], [1024, 1], []], '
                f'"Input Dims": [[{rows}, 1024], [{rows}, 1024], []], "Ev Idx": {operator}'
            )
            yield timed_event("cpu_op", f"aten::{functor[:4]}{depth}", 4321, start + depth, 40 - 2 * depth, arguments)
    for number, start, functor, rows in launches(count):
        operation = f"at::native::{functor}<float>, std::array<char*, 3ul>"
        name = f"void at::native::vectorized_elementwise_kernel<4, {operation} >(int, {operation})"
        ids = f'"External id": {(number + 1) * OPERATORS_PER_KERNEL - 1}, "correlation": {7 * number}'
        sizes = (
            '"queued": 0, "device": 0, "context": 1, "stream": 7, "registers per thread": 22, "shared memory": 0, '
            f'"blocks per SM": {rows / 54:.6f}, "warps per SM": {rows / 13.5:.6f}, "grid": [{2 * rows}, 1, 1], '
            '"block": [128, 1, 1], "est. achieved occupancy %": 50'
        )
        yield timed_event("kernel", name, 7, start + 20, 2 + rows / 64, f"{ids}, {sizes}")
        yield flow_event("f", 7 * number, 7, start + 20)
        yield timed_event("cuda_runtime", "cudaLaunchKernel", 4321, start + 10, 5.5, f'{ids}, "cbid": 211')
        yield flow_event("s", 7 * number, 4321, start + 10)


def write_trace(path: Path, size: int) -> int:
    """Writes about `size` bytes, and returns the number of kernels."""
    sample = 10_000
    count = size * sample // sum(map(len, events(sample)))
    with path.open("w") as file:
        file.write(f'{{\n  "schemaVersion": 1,\n  "deviceProperties": [{json.dumps(DEVICE)}],\n  "traceEvents": [\n')
        file.writelines(events(count))
        file.write('  {"name": "Record Window End", "ph": "i", "s": "g", "ts": 0}\n  ]\n}\n')
    return count


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], trace: Path) -> Cost:
    """GNU time reports the memory, because a child of this process would start with this process's peak."""
    report = trace.with_suffix(".peak")
    cpu, wall = children_cpu(), time.perf_counter()
    with trace.open() as source:
        timed = ["time", "--format=%M", f"--output={report}", *command]
        subprocess.run(timed, stdin=source, stdout=subprocess.DEVNULL, check=True)
    return Cost(time.perf_counter() - wall, children_cpu() - cpu, int(report.read_text()) / 1024)


def compare(commands: dict[str, list[str]], trace: Path, rounds: int) -> dict[str, Cost]:
    """Medians, with the commands taking turns so that a busy moment falls on all alike."""
    runs = [{name: measure(command, trace) for name, command in commands.items()} for _ in range(rounds)]
    costs = {}
    for name in commands:
        own = [run[name] for run in runs]
        wall, cpu = statistics.median(c.wall for c in own), statistics.median(c.cpu for c in own)
        costs[name] = Cost(wall, cpu, max(c.peak_mib for c in own))
        print(f"  {name:<18}{wall:7.2f} s wall{cpu:7.2f} s CPU{costs[name].peak_mib:8.1f} MiB")
    return costs


def prepare(program: str, trace: Path, megabytes: int) -> None:
    kernels = write_trace(trace, megabytes * MB)
    audit = subprocess.run([program, "audit", trace, "--format", "json"], capture_output=True, check=True)
    if json.loads(audit.stdout)["launch_count"] != kernels:
        sys.exit(f"the audit did not find all {kernels} launches")
    print(f"PyTorch trace of {trace.stat().st_size / MB:.0f} MB with {kernels} launches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the launchfit to measure")
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--tenfold", action="store_true", help="also audit a trace of ten times the size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.json"
        audit = {"launchfit audit": [options.program, "audit", str(trace)]}
        peers = {"json.load": [sys.executable, "-c", "import json, os, sys; json.load(sys.stdin); os._exit(0)"]}
        prepare(options.program, trace, options.megabytes)
        costs = compare(audit | peers, trace, options.rounds)
        ours, python = costs["launchfit audit"], costs["json.load"]
        print(
            f"  {python.wall / ours.wall:.1f} times as fast as json.load, and {python.cpu / ours.cpu:.1f} by CPU time"
        )
        if options.tenfold:
            prepare(options.program, trace, 10 * options.megabytes)
            large = compare(audit, trace, 1)["launchfit audit"]
            print(
                f"  {large.wall / ours.wall:.1f} times the wall time, {large.cpu / ours.cpu:.1f} times the CPU time "
                f"and {large.peak_mib / ours.peak_mib:.2f} times the memory"
            )


if __name__ == "__main__":
    main()
