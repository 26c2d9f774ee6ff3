"""Times `launchfit inspect` beside `cuobjdump -res-usage` on one library, and compares their peak memory."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 5


def measure(command: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak resident MiB, which counts mapped pages."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{command[0]} ended with status {child.returncode}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(program: str, library: str) -> None:
    cuobjdump = shutil.which("cuobjdump")
    if not cuobjdump or not Path(library).is_file():
        print(f"SKIPPED: this benchmark needs cuobjdump on PATH, and {library}", file=sys.stderr)
        return
    commands = {
        "cuobjdump -res-usage": [cuobjdump, "-res-usage", library],
        "inspect": [program, "inspect", library],
        "inspect --format json": [program, "inspect", library, "--format", "json"],
        "inspect --format csv": [program, "inspect", library, "--format", "csv"],
        "inspect --summary": [program, "inspect", library, "--summary"],
        "inspect -d h100": [program, "inspect", library, "-d", "h100"],
    }
    # The commands take turns, so that other work on the machine falls on all of them alike.
    rounds = [[measure(command) for command in commands.values()] for _ in range(ROUNDS)]
    medians = [[statistics.median(f) for f in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)]
    print(f"{library}, {len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}, median of {ROUNDS}")
    print(f"{'':24}{'seconds':>8}{'CPU':>8}{'MiB':>8}{'faster':>8}{'memory':>8}")
    for name, (seconds, cpu, peak) in zip(commands, medians, strict=True):
        ratios = f"{medians[0][0] / seconds:7.1f}x{peak / medians[0][2]:8.1%}"
        print(f"{name:24}{seconds:8.2f}{cpu:8.2f}{peak:8.0f}{ratios}")


if __name__ == "__main__":
    main(*sys.argv[1:])
