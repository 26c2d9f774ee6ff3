#!/usr/bin/env python3
"""Renews the whole reports in tests/reports, so that a change to the program is reviewed as a difference between them.

usage: reports.py LAUNCHFIT

A file NAME.txt there is a series of commands, each on a line that starts with "$ launchfit", and what each printed. To
add one, write its line.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
REPORTS = sorted((ROOT / "tests/reports").glob("*.txt"))
PROMPT = "$ launchfit "
# No compiler, so that the reports do not depend on which is installed.
SETTINGS = {"LAUNCHFIT_CUDA_BIN": "/dev/null/none", "LAUNCHFIT_DEVICE_PATH": "", "COLUMNS": "120"}


def printed_by(program: Path, line: str) -> str:
    command = [str(program), *shlex.split(line.removeprefix(PROMPT))]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=os.environ | SETTINGS, check=False)
    errors = "".join(f"! {message}\n" for message in done.stderr.splitlines())
    return f"{line}\n{done.stdout}{errors}" + (f"! exit status {done.returncode}\n" if done.returncode else "")


def renewed(program: Path, stored: Path) -> str:
    return "\n".join(printed_by(program, line) for line in stored.read_text().splitlines() if line.startswith(PROMPT))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for stored in REPORTS:
        stored.write_text(renewed(Path(sys.argv[1]).resolve(), stored))


if __name__ == "__main__":
    main()
