"""What all commands share: help, output files, and keeping users' text harmless."""

import csv
import gzip
import io
import json
import os
import pty
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, run, run_json

COMMANDS = sorted(path.stem.replace("_", "-") for path in (ROOT / "commands").glob("*.c"))
OCCUPANCY = ["occupancy", "-d", "h100,mi300x", "--regs", "96", "--block", "256", "--grid", "1000", "--sweep", "regs"]
RECORD = ROOT / "tests/stored/simulated-record-1.json.gz"
KERNEL_TRACE = (
    "Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,"
    "Grid_Size_X,Grid_Size_Y,Grid_Size_Z\nKERNEL_DISPATCH,1,step,1000,9000,256,1,1,2560,1,1\n"
)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command):
    assert f"  {command} " in run("--help").stdout
    assert f"Examples:\n  launchfit {command} " in run(command, "--help").stdout


def test_unknown_commands():
    assert "did you mean occupancy" in run("ocupancy", status=2).stderr
    assert "--help" in run(status=2).stderr


def test_an_output_file_takes_its_format_from_its_name(tmp_path):
    assert run(*OCCUPANCY, "-o", tmp_path / "out.json").stdout == ""
    assert json.loads((tmp_path / "out.json").read_text()) == run_json(*OCCUPANCY)


def test_a_failure_leaves_the_old_output_intact(tmp_path):
    out = tmp_path / "out.txt"
    out.write_text("old")
    run("occupancy", "-d", "nonsense", "-o", out, status=2)
    done = subprocess.run(
        [PROGRAM, *OCCUPANCY, "-o", out],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "old")]


@pytest.mark.parametrize(
    ("example", "command"),
    [
        ("gpu-trace.csv", "audit INPUT"),
        ("launches.csv", "predict INPUT"),
        ("my-gpu.yaml", "occupancy -d t4,INPUT"),
        ("my-gpu.yaml", "audit examples/gpu-trace.csv --on INPUT"),
        ("devicequery.txt", "devices import INPUT"),
    ],
)
def test_output_never_replaces_an_input(tmp_path, example, command):
    original = (ROOT / "examples" / example).read_bytes()
    (tmp_path / example).write_bytes(original)
    (tmp_path / "link").symlink_to(example)
    arguments = command.replace("INPUT", str(tmp_path / example)).split()
    assert "is an input" in run(*arguments, "-o", tmp_path / "link", status=2).stderr
    assert (tmp_path / example).read_bytes() == original


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("audit . -o", "kernel_trace.csv"),
        ("audit kernel_trace.csv -o", "agent_info.csv"),
        ("inspect . -o", "ptxas.log"),
        ("validate --replay record.gz --save", "record.gz"),
    ],
)
def test_output_never_replaces_an_input_that_is_not_named_as_one(tmp_path, command, victim):
    (tmp_path / "kernel_trace.csv").write_text(KERNEL_TRACE)
    (tmp_path / "agent_info.csv").write_text("Node_Id\n")
    shutil.copy(ROOT / "tests/fuzz/seeds/build_log/ptxas.log", tmp_path)
    shutil.copy(RECORD, tmp_path / "record.gz")
    original = (tmp_path / victim).read_bytes()
    assert "is an input" in run(*command.split(), victim, status=2, cwd=tmp_path).stderr
    assert (tmp_path / victim).read_bytes() == original


def test_a_file_under_dev_is_spared_like_any_other():
    with tempfile.NamedTemporaryFile("w+", dir="/dev/shm") as out:
        Path(out.name).write_text("old")
        run("tune", "-d", "t4", "--work", 99, "-o", out.name, "--", "false", "{block}", status=1)
        assert Path(out.name).read_text() == "old"


def test_a_run_without_results_leaves_the_old_ones(tmp_path):
    log = gzip.compress((ROOT / "tests/fuzz/seeds/build_log/ptxas.log").read_bytes())
    (tmp_path / "cut.log.gz").write_bytes(log[:-8])
    (tmp_path / "out.csv").write_text("old")
    for command, status in [
        ("inspect cut.log.gz -o out.csv", 2),
        ("tune -d t4 --work 99 -o out.csv -- false {block}", 1),
    ]:
        assert "out.csv is left as it was" in run(*command.split(), status=status, cwd=tmp_path).stderr
        assert (tmp_path / "out.csv").read_text() == "old"


@pytest.mark.parametrize(
    "command",
    [
        "tune -d t4 --work 99 --budget 2 -o out.csv -- echo {block} us",
        f"validate --replay {RECORD} --save out.yaml",
        f"devices import {ROOT}/examples/devicequery.txt -o .",
    ],
)
def test_every_writer_reports_a_size_limit(tmp_path, command):
    done = subprocess.run(
        [PROGRAM, *command.split()],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert (done.returncode, "cannot write" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_name_that_promises_a_format_gets_it_or_an_error(tmp_path):
    run(*OCCUPANCY, "-o", tmp_path / "page.HTM")
    assert (tmp_path / "page.HTM").read_text().startswith("<!DOCTYPE html>")
    assert "writes no html" in run("predict", "examples/launches.csv", "-o", tmp_path / "x.html", status=2).stderr
    run("predict", "examples/launches.csv", "-o", tmp_path / "x.html", "--format", "text")


def test_a_full_disk_is_reported():
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, *OCCUPANCY], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "No space left" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("devices list --format json", 0),
        ("devices list -o /dev/fd/1", 0),
        ("--help", 0),
        ("occupancy -d t4 --block 2048", 1),
    ],
)
def test_a_closed_pipe_is_quiet_and_keeps_the_answer(command, status):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed:
        done = subprocess.run([PROGRAM, *command.split()], stdout=closed, stderr=subprocess.PIPE, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (status, "")


def test_a_hostile_name_stays_text(tmp_path):
    name = '=HYPERLINK("x"),\x1b[2J\n<b>'
    (tmp_path / "d.yaml").write_text(f"extends: h100\nname: {json.dumps(name)}\n")
    flags = ["occupancy", "-d", tmp_path / "d.yaml"]
    assert run_json(*flags)["results"][0]["device"] == name
    assert "\\x1b[2J\\x0a<b>" in run(*flags).stdout
    row = next(csv.DictReader(io.StringIO(run(*flags, "--format", "csv").stdout)))
    assert row["device"] == "'" + r'=HYPERLINK("x"),\x1b[2J\x0a<b>'


def on_terminal(*arguments, **environment):
    main, terminal = pty.openpty()
    subprocess.run([PROGRAM, *arguments], stdout=terminal, env=environment, check=True)
    text = os.read(main, 65536)
    os.close(main)
    os.close(terminal)
    return text


def test_colour_only_on_a_terminal_that_wants_it():
    assert b"\x1b[" in on_terminal("occupancy", "-d", "sm_80")
    assert b"\x1b" not in on_terminal("occupancy", "-d", "sm_80", NO_COLOR="1")
    assert "\x1b" not in run(*OCCUPANCY).stdout


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("occ", {"occupancy"}),
        ("occupancy --dyn", {"--dyn-smem", "--dyn-smem-per-thread"}),
        ("occupancy --sweep ", {"block", "regs", "smem"}),
        ("occupancy -d t4,mi300", {"t4,mi300a", "t4,mi300x"}),
        ("devices s", {"show"}),
        ("devices show gfx120", {"gfx1200", "gfx1201"}),
        ("heuristic nd4j-f", {"nd4j-flat"}),
        ("audit ", set()),
    ],
)
def test_bash_completion(line, expected):
    script = run("--bash-completion").stdout
    script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _launchfit "$1"; echo "${COMPREPLY[@]}"'
    done = subprocess.run(["bash", "-c", script, "bash", PROGRAM, *line.split(" ")], capture_output=True, text=True)
    assert (set(done.stdout.split()), done.stderr) == (expected, "")
