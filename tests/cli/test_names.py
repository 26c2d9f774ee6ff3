"""Whatever a kernel is called, its name stays text in each output of each command. HTML has tests of its own."""

import csv
import io
import json
import re

import pytest
from harness import run

# Each name starts like a formula, and MARK shows where it was printed.
NAMES = [
    '=MARK"a",b;|`c`*d*',
    "@MARK<b>&[l]\\(u)",
    "+MARK\x1b]0;t\x07\x1b[2J\x08",
    "-MARK\n::error::x\t\x7f",
    "=MARK\u009b2J\u202e%s%n'",
]
UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
COMMANDS = {
    "audit": "audit trace.json -d a100 --all",
    "audit with --kernels": "audit trace.json -d a100 --kernels old.json --top 5",
    "inspect": "inspect old.json -d a100",
    "diff": "diff old.json new.json -d a100 --block 256",
    "predict": "predict table.csv -d a100",
}


def write_inputs(folder, names):
    shapes = {"grid": [2, 1, 1], "block": [33, 1, 1], "registers per thread": 32}
    events = [{"ph": "X", "cat": "kernel", "name": name, "ts": 1, "dur": 9000, "args": shapes} for name in names]
    (folder / "trace.json").write_text(json.dumps({"traceEvents": events}))
    for file, regs in ("old.json", 32), ("new.json", 128):
        kernels = [{"symbol": name, "arch": "sm_80", "regs": regs, "static_smem": 0} for name in names]
        (folder / file).write_text(json.dumps({"schema": 1, "baseline": 1, "kernels": kernels}))
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["group", "block_x", "work_x"], *([name, 64, 4096] for name in names)])


def output(folder, command, form, names=NAMES):
    write_inputs(folder, names)
    done = run(*command.split(), "--format", form, status=(0, 1), cwd=folder)
    assert not UNSAFE.search(done.stderr)
    return done.stdout


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings(member)


def is_inert(text):
    return not UNSAFE.search(text) and not re.search("^ *::error", text, re.MULTILINE)


@pytest.mark.parametrize("command", COMMANDS)
def test_text(tmp_path, command):
    text = output(tmp_path, COMMANDS[command], "text")
    assert text.count("MARK") >= len(NAMES) and is_inert(text)


@pytest.mark.parametrize("name", NAMES)
def test_commands_that_take_one_kernel(tmp_path, name):
    advice = output(tmp_path, "advise old.json --kernel *MARK* -d a100 --work 1e6", "text", [name])
    assert "MARK" in advice and is_inert(advice)
    assert is_inert(output(tmp_path, "occupancy old.json --kernel *MARK* -d a100 --block 256", "text", [name]))


@pytest.mark.parametrize(("command", "form"), [*((command, "json") for command in COMMANDS), ("diff", "sarif")])
def test_json(tmp_path, command, form):
    text = output(tmp_path, COMMANDS[command], form)
    assert not UNSAFE.search(text) and set(NAMES) <= set(strings(json.loads(text)))


@pytest.mark.parametrize("command", COMMANDS)
def test_csv(tmp_path, command):
    header, *rows = csv.reader(io.StringIO(output(tmp_path, COMMANDS[command], "csv"), newline=""), strict=True)
    cells = {cell for row in rows for cell in row}
    assert all(len(row) == len(header) for row in rows)
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+", "-", "\t", "\r"))]
    assert not [cell for cell in cells if UNSAFE.search(cell)]
    assert {"'" + NAMES[0], "'" + NAMES[1], r"'+MARK\x1b]0;t\x07\x1b[2J\x08"} <= cells


def test_markdown(tmp_path):
    text = output(tmp_path, COMMANDS["diff"], "markdown")
    rows = [re.sub(r"\\.", "", line) for line in text.splitlines() if "MARK" in line]
    assert len(rows) == len(NAMES) and is_inert(text)
    for row in rows:
        assert row.startswith("| ") and row.count("|") == 6
        assert not re.search(r"[<\[`*]|@\w", row.split("|")[2])


def test_an_error_that_lists_names(tmp_path):
    write_inputs(tmp_path, NAMES)
    message = run(
        "occupancy", "old.json", "--kernel", "*MARK*", "-d", "a100", "--block", "64", status=2, cwd=tmp_path
    ).stderr
    assert "MARK" in message and not UNSAFE.search(message) and message.count("\n") == 1 + len(NAMES)
    assert all(line.startswith("  |   ") for line in message.splitlines()[1:])
