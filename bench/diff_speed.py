"""Times `launchfit diff` at two sizes, to show that its time grows no faster than the kernels."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (2000, 20000)
ROUNDS = 3

# The new build's template arguments as they are mangled, and the policy's name for kernel i.
CASES = {
    "no policy": ("Li{i}E", None),
    "an entry for each kernel": ("Li{i}E", "gemm<{i}>"),
    "a pattern for each kernel": ("Li{i}E", "*mm<{i}>*"),
    "a new template parameter": ("Li{i}ELb0E", None),
    "every argument changed": ("Lin{i}E", None),
}


def log(arguments: str, count: int) -> str:
    entry = f"ptxas info : Compiling entry function '_Z4gemmI{arguments}EvPf' for 'sm_80'\n"
    return "".join(entry.format(i=i) + "ptxas info : Used 32 registers\n" for i in range(1, count + 1))


def cpu_seconds(command: list[str], folder: Path, expected: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if expected not in done.stdout:
        sys.exit(f"expected '{expected}' in:\n{done.stdout}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(program: str, folder: Path, arguments: str, name: str | None, count: int) -> float:
    entries = (f'- {{kernel: "{name.format(i=i)}", block: 128}}\n' for i in range(1, count + 1)) if name else ()
    (folder / "policy.yaml").write_text("format: 1\nkernels:\n" + "".join(entries))
    (folder / "old.log").write_text(log("Li{i}E", count))
    (folder / "new.log").write_text(log(arguments, count))
    command = [program, "diff", "old.log", "new.log", "--policy", "policy.yaml"]
    return min(cpu_seconds(command, folder, f"{count} kernels compared, 0 added, 0 removed") for _ in range(ROUNDS))


def main(program: str) -> None:
    print(f"{'CPU seconds, by kernels':28}" + "".join(f"{count:>8}" for count in SIZES))
    with tempfile.TemporaryDirectory() as folder:
        for title, case in CASES.items():
            times = [measure(str(Path(program).resolve()), Path(folder), *case, count) for count in SIZES]
            print(f"{title:28}" + "".join(f"{seconds:8.2f}" for seconds in times))


if __name__ == "__main__":
    main(*sys.argv[1:])
