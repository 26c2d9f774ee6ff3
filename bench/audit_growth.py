"""How audit grows: with the kernels of a build given to --kernels, and with the shapes of a profile up to its limit."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path


def measure(title: str, command: list[str | Path]) -> None:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{title}: failed")
    print(f"{title:32} {usage.ru_utime + usage.ru_stime:6.2f} s of CPU {usage.ru_maxrss / 1024:6.0f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--shapes", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        log, table = Path(folder, "build.log"), Path(folder, "kernels.csv")
        audit = [arguments.program, "audit", table, "-d", "a100"]
        entry = (
            "ptxas info : Compiling entry function '_Z4gemmILi{}EEvPf' for 'sm_80'\nptxas info : Used 32 registers\n"
        )
        for count in 5_000, 20_000, 80_000:
            log.write_text("".join(map(entry.format, range(count))))
            table.write_text("Kernel,Grid,Block\n" + "".join(f"void gemm<{i}>(float*),8,256\n" for i in range(count)))
            measure(f"--kernels, {count:,} kernels", [*audit, "--kernels", log])
        for count in arguments.shapes // 10, arguments.shapes:
            with table.open("w") as file:
                file.write("Kernel,Time (us),Grid,Block,Regs\n")
                file.writelines(f"k{i // 1000},50,{1 + i % 1000},{48 + 16 * (i % 7)},40\n" for i in range(count))
            measure(f"{count:,} shapes", audit)


if __name__ == "__main__":
    main()
