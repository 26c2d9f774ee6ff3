"""What CI systems, containers and MPI put before each line changes nothing, and keeps their jobs apart."""

import itertools
import json

import pytest
from harness import ROOT, run, run_json, shared

FAULTS = ROOT / "tests/faults"
NCU = (FAULTS / "ncu-plain.txt").read_text()

TIMES = [
    "[2026-03-01T10:00:00.123Z] ",
    "2026-03-01T10:00:00.1234567Z ",
    "2026-03-01T10:00:00.123456Z 01O ",
    "2026-03-01T10:00:00.123456789+01:00 stdout F ",
    "21:51:15  ",
    "Mar 01 10:00:00 ",
    "[10:00:00] :\t [Step 1/2] ",
    "2026-03-01 10:00:00,123 - INFO - ",
    "\x1b_bk;t=1772359200000\x07",
    "[   12.345678] ",
    "I0301 10:00:00.123456   771 main.cc:12] ",
    "(10:00:00) ",
    "[2026-03-01 10:00:00,123] [INFO] [launch.py:12:main] ",
    "INFO 03-01 10:00:00 [core.py:12] ",
    "2026-03-01 10:00:00.123 | INFO     | __main__:run:12 - ",
]
JOBS = [
    "{}: ",
    " {}> ",
    "[1,{}]<stdout>:",
    "[prterun-f5n18-100629@1,{}]<stderr>: ",
    "[1,{}][node:77]<stdout>: ",
    "Thu May  7 10:39:20 2020[1,{}]<stdout>:",
    "[{}] ",
    "[default{}]:",
    "3: [rank{}]: ",
    "#1{} 0.523 ",
    "web-{}  | ",
    "\x1b[36mtrainer_{}  |\x1b[0m 2026-03-01T10:00:00.123456789Z ",
    "[pod/job-{}/main] ",
    "node0{}: ",
    "(Worker pid=7{}, ip=10.0.0.1) ",
    'Step #{} - "run it": ',
    "[2026-03-01T10:00:00.123Z] [linux-{}] ",
    "build ({})\tRun tests\t2026-03-01T10:00:00.1234567Z ",
    "Mar 01 10:00:00 host app[7{}]: ",
    "x3006c0s13b0n0.hsn.example.org {}: ",
    "Rank {}: ",
    "(VllmWorker rank={} pid=7) ",
    "(worker1, rank={}, pid=71, ip=10.0.0.1) ",
    "app.{}.x7k2j3@node1    | ",
    "[2026-03-01T10:00:00.123Z] [GPU test {}] ",
    "[build : step-{}] ",
    "[build-{}:L12:3s] ",
    "[CI/Build and test-{}]   | ",
]


def labelled(label, text):
    return "".join(f"{label}{line}\n" for line in text.splitlines())


def mixed(label, *texts):
    """A line from each job in turn."""
    jobs = [labelled(label.format(i), text).splitlines(keepends=True) for i, text in enumerate(texts)]
    return "".join(itertools.chain(*itertools.zip_longest(*jobs, fillvalue="")))


def kernels(text):
    return [(k["name"], k["calls"], k["total_ns"], k["regs"]) for k in run_json("audit", "-", stdin=text)["kernels"]]


GEMM = ("gemm(float *)", 1, 500_000, 128)
COPY = NCU.replace("gemm", "copy").replace("500.00", "20.00").replace("128", "16")


@pytest.mark.parametrize("label", TIMES)
def test_times(label):
    assert kernels(labelled(label, NCU)) == [GEMM]


@pytest.mark.parametrize("label", JOBS)
def test_jobs_stay_apart(label):
    assert kernels(mixed(label, NCU, COPY)) == [GEMM, ("copy(float *)", 1, 20_000, 16)]


def test_the_reported_files():
    assert "too_few_blocks" in run("audit", FAULTS / "ncu-jenkins.txt", "--fail-on", "warning", status=1).stdout
    assert kernels((FAULTS / "ncu-two-ranks.txt").read_text()) == [GEMM, ("copy(float *)", 1, 20_000, 16)]
    assert "sm_count: 68" in run("devices", "import", FAULTS / "devicequery-srun.txt").stdout


CONSOLE = """\
     1>CudaBuild:
         ptxas info    : Compiling entry function 'gemm' for 'sm_80'
     2>CudaBuild:
         ptxas info    : Compiling entry function 'copy' for 'sm_80'
     1>CudaBuild:
         ptxas info    : Used 128 registers
     2>CudaBuild:
         ptxas info    : Used 16 registers
"""


@pytest.mark.parametrize("log", [(FAULTS / "msbuild.log").read_text(), CONSOLE], ids=["window", "console"])
def test_msbuilds_projects_stay_apart(log):
    found = run_json("inspect", "-", stdin=log)["kernels"]
    assert {k["name"]: k["regs"] for k in found} == {"gemm": 128, "copy": 16}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("audit", "nvidia/nsys-text/h100-kern-sum.txt"),
        ("audit", "nvidia/ncu-details-csv/t4-numba-copy.csv"),
        ("audit", "nvidia/nvprof-trace/titanxp-babelstream.txt"),
        ("audit", "pasted/nd4j-2017.log"),
        ("devices import", "amd/rocminfo/mi100-rocminfo.txt"),
    ],
)
def test_real_files_amid_another_jobs_output(command, name):
    text = shared(f"corpus/{name}").read_text()
    other = "12 steps, 3.5 s, 40 left\n" * 200
    plain = run(*command.split(), "-", stdin=text).stdout
    assert run(*command.split(), "-", stdin=mixed("{}: ", other, text)).stdout == plain


def test_lines_keep_their_numbers():
    text = mixed("{}: ", "kernel,calls\na,1\nb,2\n", "kernel,calls\nc,many\nd,4\n")
    assert "input:4: skipped: calls is 'many'" in run("audit", "-", stdin=text).stdout


def test_gitlab_splits_long_lines():
    stamp = "2026-03-01T10:00:00.123456Z 01O"
    assert kernels(f"{stamp} kernel,calls\n{stamp} blur,1\n{stamp}+25\n") == [("blur", 125, None, None)]


def test_line_numbers_and_first_cells_are_no_jobs():
    assert kernels("".join(f"{i}: {line}\n" for i, line in enumerate(NCU.splitlines()))) == [GEMM]
    table = "kernel | calls | block\nconv_1 | 2 | 64\nconv_2 | 1 | 64\nconv_1 | 3 | 64\nconv_2 | 1 | 64\n"
    for label in "", "[linux] ":
        assert [k[:2] for k in kernels(labelled(label, table))] == [("conv_1", 5), ("conv_2", 2)]


def test_what_cannot_be_told_apart_is_not_passed():
    for text in labelled("~~~ ", NCU), mixed("", NCU, COPY), mixed("{}: ", "kernel,block\na,64\n", "b,32\nc,32\n"):
        assert "not judged" in run("audit", "-", "-d", "a100", "--fail-on", "error", stdin=text, status=2).stderr


@pytest.mark.parametrize("label", ["", "0: "])
def test_a_profile_after_megabytes_of_output(label):
    noise = 'Context of "kernel" 12345: 0%....50%....100% - 8 passes' + "." * 500 + "\n"
    assert kernels(labelled(label, noise * 3000 + NCU)) == [GEMM]
    dump = labelled(label, noise * 3000) + (FAULTS / "devicequery-srun.txt").read_text()
    assert "sm_count: 68" in run("devices", "import", "-", stdin=dump).stdout


def test_a_trace_that_was_printed_into_a_log():
    event = {"ph": "X", "cat": "kernel", "name": "blur", "ts": 0, "dur": 50}
    trace = json.dumps({"traceEvents": [event]}, indent=1)
    text = labelled(TIMES[0], f'{{"loss": 1}}\n$ cat trace.json\n{trace}\ndone\n{NCU}')
    assert kernels(text) == [GEMM, ("blur", 1, 50_000, None)]
