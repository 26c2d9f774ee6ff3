"""No output replaces a file that the command came to read by itself, or a device file that was edited."""

import json
import subprocess

import pytest
from harness import ROOT, run, tool

PTX = ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
FILES = {
    "child.yaml": "extends: bases/base.yaml\n",
    "bases/base.yaml": "extends: root.yaml\n",
    "bases/root.yaml": "extends: t4\n",
    "gpus/mine.yaml": "extends: ../bases/base.yaml\n",
    "table.csv": "device,block_x,work_x\nmine,32,999\n",
    "build/ptxas.log": (ROOT / "examples/ptxas.log").read_text(),
    "profiles/trace.csv": (ROOT / "examples/gpu-trace.csv").read_text(),
    "cache/k.ptx": PTX,
    "cache/k.json": json.dumps({"name": "k", "num_warps": 4, "shared": 0}),
    "k.cu": '#include "a.h"\n#include CHOSEN\n__global__ void k(float *a) { *a = B; }\n',
    "a.h": "#include <b.h>\n",
    "include/b.h": '#define B 1\n#define CHOSEN "chosen.h"\n',
    "chosen.h": "\n",
    "forced.h": "\n",
    "flags.rsp": "-Iinclude -include forced.h",
    "compile_commands.json": json.dumps([{"directory": ".", "file": "k.cu", "command": "nvcc @flags.rsp k.cu"}]),
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def assert_spared(folder, command, victim, **options):
    original = (folder / victim).read_bytes()
    done = run(*command.split(), "--format", "json", "-o", victim, status=2, cwd=folder, **options)
    assert "is an input" in done.stderr
    assert (folder / victim).read_bytes() == original


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("devices show child.yaml", "bases/root.yaml"),
        ("occupancy -d mine", "gpus/mine.yaml"),
        ("predict table.csv", "bases/root.yaml"),
        ("diff build build -d child.yaml", "bases/base.yaml"),
        ("audit profiles --kernels build", "build/ptxas.log"),
    ],
)
def test_devices_and_members_of_folders(folder, command, victim):
    assert_spared(folder, command, victim, env={"LAUNCHFIT_DEVICE_PATH": "gpus"} if "child" not in command else {})


def test_what_lies_beside_a_cubin(folder):
    subprocess.run([tool("ptxas"), "-arch=sm_80", "k.ptx", "-o", "k.cubin"], cwd=folder / "cache", check=True)
    assert_spared(folder, "inspect cache", "cache/k.json")
    assert_spared(folder, "advise cache/k.cubin -d a100 --work 999", "cache/k.ptx")


@pytest.mark.parametrize("victim", ["include/b.h", "chosen.h", "forced.h", "flags.rsp", "compile_commands.json"])
def test_what_source_is_compiled_with(folder, victim):
    tool("nvcc")
    assert_spared(folder, "inspect k.cu", victim)


@pytest.mark.parametrize("command", ["inspect build -o build/out.json", "audit profiles -o profiles/out.html"])
def test_the_last_report_in_a_folder_is_no_input(folder, command):
    for _ in range(2):
        run(*command.split(), cwd=folder)


@pytest.mark.parametrize("output", [".", "gpu.yaml"])
def test_import_spares_an_edited_file(tmp_path, output):
    command = ["devices", "import", ROOT / "examples/devicequery.txt", "-o", output]
    for _ in range(2):
        run(*command, cwd=tmp_path, env={"LAUNCHFIT_DEVICE_PATH": "." if output == "." else ""})
    (file,) = tmp_path.iterdir()
    edited = file.read_text() + "# ours\n"
    file.write_text(edited)
    assert "may have been edited" in run(*command, cwd=tmp_path, status=2).stderr
    assert file.read_text() == edited
