"""`diff` on logs that today's `dry-run` saves, and on real profiles."""

import subprocess

import pytest
from harness import ROOT, run, run_json, shared, tool


def test_two_versions_of_a_program(tmp_path):
    logs = [tmp_path / f"{version}.json" for version in (1, 2)]
    for version, log in enumerate(logs, 1):
        flags = f"-DVERSION={version}", "-g", "-cudart=shared", "-arch=sm_75"
        subprocess.run([tool("nvcc"), *flags, ROOT / "tests/programs/versions.cu", "-o", tmp_path / "app"], check=True)
        run("dry-run", "-d", "t4", "--save", log, "--", tmp_path / "app")
    changes = run_json("diff", *logs, status=1)["changes"]
    failures = [(change["check"], change["new"]["sources"]) for change in changes if change["fails"]]
    assert failures == [("time", [f"tests/programs/versions.cu:{line}"]) for line in (45, 42)]
    run("diff", *reversed(logs), "--strict")


def test_a_trace_whose_grid_fell():
    changes = run_json("diff", shared("traces/before.json"), shared("traces/after.json"), status=1)["changes"]
    assert [(change["check"], change["name"]) for change in changes] == [("time", "decode"), ("shape", "decode")]
    old, new = changes[0]["old"], changes[0]["new"]
    assert (old["grid"][0], new["grid"][0], new["total_ns"] / old["total_ns"]) == (1056, 16, 4)


@pytest.mark.parametrize("folder", ["nvidia/ncu-raw-csv", "nvidia/nsys-sqlite", "nvidia/nvprof-trace", "amd/rocpd"])
def test_a_profile_is_no_worse_than_itself(folder):
    paths = sorted(shared("corpus/" + folder).iterdir())
    assert paths
    for path in paths:
        assert run_json("diff", path, path, "-d", "mi300x" if "amd" in folder else "a100")["changes"] == []
