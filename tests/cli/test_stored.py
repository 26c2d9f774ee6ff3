"""The files of tests/stored open whole. What is expected is read from the files themselves."""

import csv
import gzip
import io
import json
import re

import pytest
from harness import ROOT, run, run_json

STORED = ROOT / "tests/stored"


def holds(new, old):
    """Whether all of `old` is in `new`, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("vendor", ["nvidia", "amd"])
def test_a_device_with_every_key(vendor):
    path = STORED / f"devices/{vendor}-1.yaml"
    values = {key: json.loads(value) for key, value in re.findall(r"^(\w+): (.*)", path.read_text(), re.M)}
    (device,) = run_json("devices", "show", path)["devices"]
    assert values.pop("format") == 1 and {key: device[key] for key in values} == values


@pytest.mark.parametrize("name", ["Stored card", "Stored alias", "Stored family"])
def test_a_device_that_extends_another(name):
    (device,) = run_json("devices", "show", name, env={"LAUNCHFIT_DEVICE_PATH": str(STORED / "devices")})["devices"]
    assert holds(device, {"name": "Stored card", "arch": "sm_89", "l2_cache": 48 << 20, "cooperative_launch": None})
    assert device["sources"]["sm_count"] == {"from": "a test", "basis": "measured"}


def test_a_baseline():
    stored = json.loads((STORED / "baseline-1.json").read_text())
    read = run_json("inspect", STORED / "baseline-1.json", "-d", "h100,mi300x")
    for key in "kernels", "ptx_kernels":
        facts = [{k: v for k, v in kernel.items() if k not in ("fits", "path")} for kernel in stored[key]]
        assert facts and holds(read[key], facts)


def test_a_policy(tmp_path):
    build = json.loads((STORED / "baseline-1.json").read_text())
    for kernel in build["kernels"]:
        if kernel["name"].startswith(("plain(", "tiled(")):
            kernel["regs"] = 128
    (tmp_path / "new.json").write_text(json.dumps(build))
    flags = ["-d", "h100", "--policy", STORED / "policy-1.yaml"]
    changes = run_json("diff", STORED / "baseline-1.json", tmp_path / "new.json", *flags, status=1)["changes"]
    found = {c["name"].split("(")[0]: (c["new"]["block"], c["new"]["dynamic_smem"], c["waiver"]) for c in changes}
    assert found == {"plain": ([256, 1, 1], None, "It measured faster."), "tiled": ([16, 8, 1], 4096, None)}


def test_a_record():
    path = STORED / "simulated-record-1.json.gz"
    replayed = run_json("validate", "--replay", path, status=(0, 1))
    assert holds(replayed["record"], json.loads(gzip.decompress(path.read_bytes()))["record"])


def test_a_launch_table():
    path = STORED / "launch-table-1.csv"
    done = run("predict", path, "--format", "csv")
    stored, read = (list(csv.DictReader(io.StringIO(text))) for text in (path.read_text(), done.stdout))
    assert holds(read, stored) and "ignored" not in done.stderr
    # Two blocks of 68 KiB and their reserve fit the A100's 164 KiB, and only with the opt-in.
    assert read[0]["occupancy"] == "0.25"


def test_a_launch_log():
    path = STORED / "launch-log-1.json"
    runs = json.loads(path.read_text())["runs"]
    audit = run_json("audit", path)
    keys = "symbol", "grid", "block", "dynamic_smem", "regs", "static_smem", "calls"
    stored = [[each["device"], *(launch[key] for key in keys)] for each in runs for launch in each["launches"]]
    assert sorted([kernel[key] for key in ("device", *keys)] for kernel in audit["kernels"]) == sorted(stored)
    assert audit["total_ns"] == sum(launch["predicted_ns"] for each in runs for launch in each["launches"])

    failures = [failure for each in runs for launch in each["launches"] for failure in launch["failures"]]
    errors = [finding["message"] for finding in audit["findings"] if finding["severity"] == "error"]
    assert {failure["rule"] for failure in failures} == {None, "block_size", "launch_bounds"}
    assert all(any(failure["message"] in error for error in errors) for failure in failures)
    notes = " ".join(audit["inputs"][1]["notes"])
    words = runs[1]["ended"], runs[1]["failed_calls"][0]["reason"], runs[1]["launches"][0]["skip_reason"]
    assert all(each in notes for each in words)

    scatter, *_, shift = runs[0]["launches"]
    (kept,) = run_json("advise", path, "-k", "scatter", "-d", "h100", "--all")["results"]
    assert [each["reason"] for each in kept["rejected"]] == [each["reason"] for each in scatter["rejected"]] != []
    (advice,) = run_json("advise", path, "-k", "shift", "-d", "h100")["results"]
    assert (advice["grid"], advice["block"]) in [(shape["grid"], shape["block"]) for shape in shift["shapes"][1:]]
