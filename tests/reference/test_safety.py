"""Advice on the kernels of ../shared/safety, each of which has a rule for the launches that keep its results."""

import subprocess
import sys
from collections import Counter

from harness import PROGRAM, flowing, run, shared, tool


def test_nothing_is_wrong_and_free_kernels_get_advice():
    tool("nvcc")
    done = subprocess.run([sys.executable, shared("tools/score_safety.py"), PROGRAM], capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0
    rows = [line.split() for line in done.stdout.splitlines() if line.startswith("--")]
    counts = Counter({(flag, outcome): int(count) for flag, kind, outcome, count in rows if kind == "free"})
    free = sum(counts.values()) // 2
    assert counts["--from", "advised"] == free > 0
    assert counts["--work", "advised"] >= 0.8 * free


def test_one_warp_keeps_its_row_and_says_what_goes_wrong_with_two():
    tool("nvcc")
    flags = ["--from", "8192,32", "--arg", "cols=4096", "-d", "h100"]
    text = flowing(run("advise", shared("safety/one_warp_row.cu"), *flags).stdout)
    assert "row_sum<<<8192, 32>>>" in text
    assert " 64: out[0] comes out as" in text
