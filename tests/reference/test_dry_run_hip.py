"""`dry-run` on a program that hipcc builds. It has no PTX, so its launches are recorded and skipped."""

import json
import subprocess

import pytest
from harness import ROOT, run, tool

SCENES = ROOT / "tests/programs/scenes.hip"


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """The report, and the lines that the program printed."""
    program = tmp_path_factory.mktemp("program") / "scenes"
    subprocess.run([tool("hipcc"), "-g", "-O1", "--offload-arch=gfx90a", SCENES, "-o", program], check=True)

    def scene(*words, flags=(), device="mi210", status=0):
        done = run("dry-run", "-d", device, "--format", "json", *flags, "--", program, *words, status=status)
        return json.loads(done.stdout), [line for line in done.stderr.splitlines() if "launchfit:" not in line]

    return scene


def test_it_is_told_of_the_device_and_of_its_kernel(play):
    # 64 KiB hold three blocks of 1 KiB and 16 KiB.
    assert play("describe")[1] == ["MI210 gfx90a 104", "1024 256 3 256", "1"]


def test_fills_and_copies_move_the_right_bytes(play):
    assert play("copy")[1] == ["1020304 1020506 1070707 0", "1 1"]


def test_a_pool_keeps_its_settings_and_gives_memory(play):
    assert play("pool")[1] == ["1 9"]


def test_a_graph_takes_hips_own_structs(play):
    report, printed = play("graph")
    assert printed == ["1 11 0"]
    assert [(kernel["grid"], kernel["block"]) for kernel in report["kernels"]] == [([5, 1, 1], [128, 1, 1])]
    assert report["launch_count"] == 2


def test_it_is_ended_before_it_reads_what_a_skipped_launch_wrote(play):
    report, printed = play("launch", 256, 0)
    assert printed == ["hipSuccess"]
    (one,) = report["inputs"]
    assert (one["executed"], one["skipped"]) == (0, 1) and "at hipMemcpyDtoH" in one["ended"]
    assert [(kernel["grid"], kernel["block"]) for kernel in report["kernels"]] == [([40, 1, 1], [256, 1, 1])]


def test_it_may_keep_going(play):
    report, printed = play("launch", 256, 0, flags=["--keep-going"])
    assert printed == ["hipSuccess", "read 0"]
    assert report["inputs"][0]["exit_status"] == 0 and not report["inputs"][0]["ended"]


@pytest.mark.parametrize(
    ("device", "block", "smem", "error"),
    [
        ("mi210", 0, 0, "hipErrorInvalidConfiguration"),
        ("mi210", 512, 0, "hipErrorLaunchFailure"),
        ("mi210", 256, 65537, "hipErrorInvalidValue"),
        ("mi300x", 256, 0, "hipErrorInvalidDeviceFunction"),
    ],
)
def test_a_bad_launch_is_refused_with_hips_error(play, device, block, smem, error):
    report, printed = play("launch", block, smem, device=device, status=1)
    assert printed == [error, "read 0"]
    assert [finding["severity"] for finding in report["findings"]].count("error") == 1


def test_memory_ends_at_the_devices_size(play):
    assert play("allocate", 63)[1] == ["hipSuccess"]
    assert play("allocate", 65, status=(0, 1))[1] == ["hipErrorOutOfMemory"]


def test_a_call_that_is_lacking_fails_and_is_listed(play):
    report, printed = play("lack")
    assert printed == ["hipErrorNotSupported 16"]
    assert report["inputs"][0]["unsupported"] == ["hipIpcGetMemHandle"]
