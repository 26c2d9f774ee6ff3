"""`make portable`, run on the real glibc 2.17 in OLD_GLIBC, which it was linked against."""

import os
import re
import subprocess
import tarfile

from harness import BUILD, ROOT, run, tool, unavailable

PORTABLE = BUILD / "launchfit-portable"


def on_old_glibc(*args, env=None):
    folder = os.environ.get("OLD_GLIBC") or unavailable("OLD_GLIBC")
    command = [f"{folder}/ld-linux-x86-64.so.2", "--inhibit-cache", "--library-path", folder, PORTABLE, *args]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env={"LD_BIND_NOW": "1", **(env or {})})


def test_needs_only_glibc():
    dynamic = subprocess.check_output([tool("objdump"), "-p", PORTABLE], text=True)
    assert set(re.findall(r"NEEDED +(\w+)", dynamic)) <= {"libc", "libm", "libdl", "libpthread", "ld"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", dynamic))) <= 17


def test_answers_as_the_ordinary_build_does(tmp_path):
    device = tmp_path / "mine.yaml"
    assert on_old_glibc("devices", "import", "examples/devicequery.txt", "-o", device).returncode == 0
    args = ["advise", "-d", str(device), "--work", "4096x4096", "--regs", "40", "--format", "json"]
    assert on_old_glibc(*args).stdout == run(*args).stdout


def test_unpacks_and_runs_a_kernel(tmp_path):
    """The old loader must resolve the interpreter's ifuncs."""
    with tarfile.open(tmp_path / "sum.tar.xz", "w:xz") as archive:
        archive.add(ROOT / "tests/fuzz/seeds/ptx/sum.ptx", "sum.ptx")
    args = ["advise", str(tmp_path / "sum.tar.xz"), "-d", "h100", "--from", "16,256,1K", "--arg", "2=100000"]
    done = on_old_glibc(*args, "--format", "json")
    assert '"safety": "same_results"' in done.stdout, done.stderr + done.stdout


def test_validates_through_libraries_that_it_loads():
    env = {f"LAUNCHFIT_{name}": str(BUILD / "stand-in.so") for name in ("LIBCUDA", "NVRTC")}
    done = on_old_glibc("validate", "--quick", env={**env, "STAND_IN_GPUS": "small"})
    assert done.returncode == 0 and "Passed" in done.stdout, done.stderr
