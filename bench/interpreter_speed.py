#!/usr/bin/env python3
"""The interpreter beside Oclgrind, on the same kernels, each with its checks for races on and with one thread.

usage: interpreter_speed.py INTERPRETER

Times are the CPU time of whole processes. Oclgrind's is less that of a launch of one block, which is its compiler's.
"""

import math
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).with_name("interpreter_kernels.cu")
OUR_RUNS = 7


@dataclass(frozen=True)
class Case:
    kernel: str
    n: int
    items: tuple[int, int]
    block: tuple[int, int]
    arrays: int


CASES = [Case("saxpy", 1 << 20, (1 << 20, 1), (256, 1), 2), Case("tiled_product", 128, (128, 128), (16, 16), 3)]


def cpu_seconds(command: list[str]) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0 or done.stderr:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def time_oclgrind(folder: Path, case: Case, items: tuple[int, int]) -> float:
    arrays = [f"<size={4 * math.prod(case.items)} float fill=1>"] * case.arrays
    shapes = [f"{x} {y} 1" for x, y in (items, case.block)]
    simulation = folder / "launch.sim"
    simulation.write_text("\n".join([str(KERNELS), case.kernel, *shapes, f"<size=4 int> {case.n}", *arrays, ""]))
    return cpu_seconds(["oclgrind-kernel", "--data-races", "--num-threads", "1", str(simulation)])[0]


def time_ours(program: str, ptx: Path, case: Case, threads: int) -> tuple[float, float]:
    """The least CPU time of the process, and the least time on the clock of the launch."""
    grid = "x".join(str(items // block) for items, block in zip(case.items, case.block, strict=True))
    command = [program, str(ptx), case.kernel, f"{grid},{case.block[0]}x{case.block[1]}", str(threads), f"0={case.n}"]
    runs = [cpu_seconds(command) for _ in range(OUR_RUNS)]
    return min(cpu for cpu, _ in runs), min(float(printed.split()[0]) for _, printed in runs)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if not shutil.which("nvcc") or not shutil.which("oclgrind-kernel"):
        print("SKIPPED: bench-interpreter needs nvcc and Oclgrind")
        return
    cores = len(os.sched_getaffinity(0))
    print(f"{'kernel':<16}{'Oclgrind':>10}{'ours':>10}{'ratio':>8}{f'on {cores} cores':>14}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ptx = folder / "kernels.ptx"
        subprocess.run(["nvcc", "-arch=sm_90", "-ptx", str(KERNELS), "-o", str(ptx)], check=True)
        for case in CASES:
            theirs = time_oclgrind(folder, case, case.items) - time_oclgrind(folder, case, case.block)
            ours, parallel = time_ours(sys.argv[1], ptx, case, 1)[0], time_ours(sys.argv[1], ptx, case, cores)[1]
            print(
                f"{case.kernel:<16}{theirs:>8.2f} s{1e3 * ours:>7.1f} ms{theirs / ours:>8.0f}{1e3 * parallel:>11.1f} ms"
            )


if __name__ == "__main__":
    main()
