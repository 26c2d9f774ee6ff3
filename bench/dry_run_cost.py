"""What a million launches cost in a dry run with execution off, beside the program alone on the vendor's runtime."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("many_launches.cu")


def measure(title: str, command: list[str | Path], folder: str) -> str:
    """The memory is that of the largest process."""
    figures = Path(folder, "figures")
    timed: list[str | Path] = ["/usr/bin/time", "-f", "%e %M", "-o", figures, *command]
    output = subprocess.run(timed, stdout=subprocess.PIPE, text=True, check=True).stdout
    seconds, kibibytes = figures.read_text().split()
    print(f"{title:36} {float(seconds):5.2f} s {int(kibibytes) / 1024:4.0f} MiB", flush=True)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launchfit")
    launchfit = parser.parse_args().launchfit
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "many_launches")
        subprocess.run(["nvcc", "-O2", "-cudart=shared", "-arch=sm_90", SOURCE, "-o", program], check=True)
        measure("the program, which finds no GPU", [program, "2"], folder)
        for shapes in 2, 1000, 1_000_000:
            command = [launchfit, "dry-run", "-d", "h100", "--budget", "0", "--format", "json", "--", program]
            report = json.loads(measure(f"dry-run, {shapes:,} shapes", [*command, str(shapes)], folder))
            if report["launch_count"] != 1_000_000:
                raise SystemExit(f"only {report['launch_count']} launches were recorded")


if __name__ == "__main__":
    main()
