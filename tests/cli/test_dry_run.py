"""What `dry-run` does with no toolkit. tests/reference/test_dry_run.py has real programs."""

import json
import sys

import pytest
from harness import run

CALL = "import ctypes; runtime = ctypes.CDLL('libcudart.so.13'); print('got', runtime.cudaSetDevice({}))"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-d h100", "a program, after --"),
        ("-d h100 -- no-such-program", "there is no program no-such-program"),
        ("-d sm_90 -- true", "only an architecture"),
        ("-d h100 -- true", "had not called the CUDA or HIP runtime"),
        ("-d h100 --save README.md -- cat README.md", "README.md"),
        ("-d h100 -o README.md -- cat README.md", "README.md"),
    ],
)
def test_what_cannot_be_run(tmp_path, words, cause):
    (tmp_path / "README.md").write_text("precious")
    done = run("dry-run", *words.split(), status=2, cwd=tmp_path)
    assert cause in done.stderr and "precious" not in done.stderr and not done.stdout
    assert (tmp_path / "README.md").read_text() == "precious"


def test_a_runtime_that_is_loaded_late():
    done = run("dry-run", "-d", "t4", "--format", "json", "--", sys.executable, "-c", CALL.format(1))
    (failed,) = json.loads(done.stdout)["inputs"][0]["failed_calls"]
    assert "got 101" in done.stderr and (failed["call"], failed["error"]) == ("cudaSetDevice", "cudaErrorInvalidDevice")
