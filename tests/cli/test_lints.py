"""The project's own lints can fail, and pass what they should."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


def lint(command, folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n")
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def check_type_names(folder, first, second):
    command = [sys.executable, SCRIPTS / "check_type_names.py", "model", "readers"]
    return lint(command, folder, {"model/a.c": first, "readers/b.h": second})


@pytest.mark.parametrize(
    "second",
    [
        "typedef struct job { int a, b; } job;",
        "static const struct job { int a; } JOBS[] = {{1}};",
        "enum job { A };",
        "union job\n{ int a; };",
        "typedef struct { struct { int a; } b; } job;",
        "typedef struct other job;",
        "typedef int count, *job;",
        "typedef char job[8];",
        "typedef bool job(void *context, int a);",
        "typedef void (*job)(int a);",
        "typedef float job __attribute__((vector_size(16)));",
    ],
)
def test_a_type_name_with_two_meanings_fails(tmp_path, second):
    done = check_type_names(tmp_path, "struct job { int a; };", "/* A\n comment. */\n" + second)
    assert done.returncode == 1
    assert done.stderr == "error: job names a type in model/a.c:1, readers/b.h:3\n"


@pytest.mark.parametrize(
    "second",
    [
        "typedef struct job job;",
        "struct job; struct job *job;",
        "typedef struct other { struct job job; } other;",
        "typedef void visit(struct job *job);",
        '/* struct job { */ const char *text = "typedef int job;";',
    ],
)
def test_a_mention_is_no_second_meaning(tmp_path, second):
    assert check_type_names(tmp_path, "struct job { int a; };", second).returncode == 0


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ('say("opt in (--opt-in)");', 1),
        ('say("--length is missing");', 1),
        ('say("--%s", name);', 1),
        ('say("cut; -d can say which");', 1),
        ('say("`launchfit inspect` reads those");', 1),
        ('#include "advisor/advice/marks.h"', 1),
        ('say("needs {setting:length}; see {command:inspect}");', 0),
        ('say("run `nsys stats --format csv`");', 0),
        ('find(line, "--offload-arch=");', 0),
    ],
)
@pytest.mark.parametrize("layer", ["model", "readers"])
def test_the_lower_layers_name_no_flags(tmp_path, layer, line, status):
    assert lint(["sh", SCRIPTS / "check-layers"], tmp_path, {f"{layer}/a.c": line}).returncode == status
