"""The interpreter on what nvcc makes of a kernel, against the same source compiled for the host."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import BUILD, ROOT, tool

SOURCES = ROOT / "tests" / "reference" / "interpreter"
# With -G, calls stay calls and addresses stay generic. From sm_90, bfloat16 and 8-bit numbers have instructions.
BUILDS = [
    ("known", "-arch=sm_80"),
    ("known", "-arch=sm_80 -G"),
    ("features", "-arch=sm_80"),
    ("features", "-arch=sm_90 -G"),
    ("features", "-arch=sm_100"),
    ("libraries", "-arch=sm_80"),
    ("libraries", "-arch=sm_90 -G"),
]


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interpreter")
    headers = Path(tool("nvcc")).resolve().parents[1] / "include"
    cxx = [tool("g++"), "-std=c++17", "-w", "-ffp-contract=off", "-fno-strict-aliasing", f"-I{headers}"]
    commands = {source: cxx for source in SOURCES.glob("*.cpp")}
    commands[ROOT / "tests/support/interpret.c"] = [tool("cc"), "-std=c11", "-D_GNU_SOURCE", "-O1"]

    def build(source):
        output_of(*commands[source], "-I.", "-Iinclude", "-c", source, "-o", folder / f"{source.stem}.o")
        return folder / f"{source.stem}.o"

    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(build, commands))
    output_of("g++", "-pthread", *objects, BUILD / "liblaunchfit.a", "-liberty", "-lz", "-o", folder / "compare")
    return folder / "compare"


@pytest.mark.parametrize(("group", "flags"), BUILDS)
def test_results_equal_those_of_the_host(program, tmp_path, group, flags):
    ptx = tmp_path / f"{group}.ptx"
    # Neither side may fuse a product with a sum, so that the last bits agree.
    output_of("nvcc", "-ptx", "-w", "-fmad=false", "-I.", *flags.split(), SOURCES / f"{group}.cu", "-o", ptx)
    verdicts = [line.split(" ", 1) for line in output_of(program, group, ptx).splitlines()]
    wrong = [": ".join(line) for line in verdicts if line[1] != "same"]
    assert not wrong, "\n".join(wrong)
    kernels = {name[: int(length)] for length, name in re.findall(r"\.entry _Z(\d+)(\w+)", ptx.read_text())}
    assert {name for name, _ in verdicts} == kernels != set()
