"""Flags take what people type, and refuse what could mean two things."""

import pytest
from harness import run, run_json


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("4090", "RTX 4090"),
        ("3080ti", "RTX 3080 Ti"),
        ("GeForce 1080 Ti", "GTX 1080 Ti"),
        ("4090-laptop", "RTX 4090 Laptop"),
        ("6800", "RX 6800"),
        ("Radeon 580", "RX 580"),
        ("86", "sm_86"),
        ("86-real", "sm_86"),
        ("120f", "sm_120"),
        ("9.0a", "sm_90a"),
        ("8.9+PTX", "sm_89"),
    ],
)
def test_devices(typed, name):
    assert run_json("occupancy", "-d", typed)["results"][0]["device"] == name


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("580", "GTX 580 or RX 580"),
        ("90a", "sm_90a or gfx90a"),
        *((name, "unknown device") for name in ("Quadro 6000", "4000", "GeForce 6800", "Tesla 2070", "1.20")),
    ],
)
def test_a_number_of_several_series_is_no_device(typed, cause):
    assert cause in run("occupancy", "-d", typed, status=2).stderr


def test_a_number_to_list_is_still_part_of_a_name():
    assert {"H100 SXM", "sm_100"} <= {device["name"] for device in run_json("devices", "list", "100")["devices"]}


@pytest.mark.parametrize(
    ("command", "typed", "plain"),
    [
        ("occupancy -d a100 --block", "dim3(32, 8)", "32x8"),
        ("occupancy -d a100 --block 64 --grid", "512,512,1", "512x512"),
        ("occupancy -d a100 --smem", "0xa810", "43024"),
        ("advise -d t4 --work", "1<<20", "1048576"),
        ("advise -d t4 --work", "0x100000", "1048576"),
        ("advise -d t4 --work 1e6 --flops", "2*1_000_000", "2e6"),
        ("heuristic nd4j-flat -d t4 --length", "128, 256", "128..256"),
        ("inspect examples/ptxas.log --arch", "8.0", "sm_80"),
    ],
)
def test_spellings_give_one_report(command, typed, plain):
    assert run_json(*command.split(), typed) == run_json(*command.split(), plain)


@pytest.mark.parametrize(
    "command",
    [
        "occupancy -d a100 --grid 256,256",
        "occupancy -d a100 --smem 1.000",
        "advise -d t4 --work 1M",
        "advise examples/kernels.cu -d t4 --from 4,096,256",
        "heuristic nd4j-flat -d t4 --length 65,536",
        "heuristic nd4j-flat -d t4 --length 32,768",
        "heuristic nd4j-flat -d t4 --length 1,234",
    ],
)
def test_two_meanings_are_refused(command):
    assert "ambiguous" in run(*command.split(), status=2).stderr


@pytest.mark.parametrize(("text", "count"), [("128,256", 2), ("64,128,256", 3), ("100,250", 2)])
def test_a_list_of_round_lengths_is_a_list(text, count):
    rows = run("heuristic", "nd4j-flat", "-d", "t4", "--length", text, "--format", "csv").stdout.splitlines()
    assert len(rows) == 1 + count
