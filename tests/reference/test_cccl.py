"""The rules thrust-* and cub-* against the launches that the toolkit's own CCCL makes in a dry run of cccl.cu."""

import json
import re
import subprocess
from collections import defaultdict

import pytest
from harness import ROOT, run, run_json, tool

# The RTX 4090 runs the code of sm_86.
TARGETS = {"t4": 75, "a100": 80, "rtx3090": 86, "rtx4090": 86, "h100": 90, "b200": 100, "rtx5090": 120}
# On both sides of the single tiles of reduce and sort, in the first waves, and past the caps.
LENGTHS = [1, 1000, 2432, 2433, 4096, 4097, 4864, 4865, 8193, 100_000, 777_777, 3_000_001, 50_000_000]

NUMBERS = {
    "signed char": "--element-bytes 1 --element-type integer",
    "short": "--element-bytes 2 --element-type integer",
    "int": "--element-type integer",
    "long": "--element-bytes 8 --element-type integer",
    "__int128": "--element-bytes 16 --element-type integer",
    "float": "",
    "double": "--element-bytes 8",
}
# The name of the count's type and of the operator, and the flags that say so.
COUNT_4, COUNT_8 = ("unsigned int", ""), ("unsigned long long", "--count-bytes 8")
SUM, MAX, OWN = ("[^,]*plus", ""), ("[^,]*maximum", "--operator min-max"), ("own_sum", "--operator other")


def reduce(element, count=COUNT_4, operator=SUM, rule="cub-reduce"):
    pattern = f"reduce::policy_hub<{element}, {count[0]}, {operator[0]}"
    return f"{rule} {NUMBERS[element]} {count[1]} {operator[1]}", "cub-reduce", pattern


def scan(element, count=COUNT_4, operator=SUM):
    pattern = f"scan::policy_hub<({element}, ){{3}}{count[0]}, {operator[0]}"
    return f"cub-scan {NUMBERS[element]} {count[1]} {operator[1]}", "cub-scan", pattern


def select(element):
    return f"cub-select {NUMBERS[element]}", "cub-select", f"select::policy_hub<{element},"


def sort(key, flags=""):
    pattern = f"(Onesweep|SingleTile)Kernel<[^<]*radix::policy_hub<{key},"
    return f"cub-sort {NUMBERS[key]} {flags}", "cub-sort", pattern


def transform(operator, flags):
    return f"cub-transform {flags}", "cub-transform", f"transform_kernel<.*{operator}"


# For each call of cccl.cu: what `heuristic` is asked, the rule that an audit must name, and its kernels' names.
CALLS = [
    ("thrust-for", "thrust-for", "static_kernel<.*__fill"),
    ("thrust-for", "thrust-for", "static_kernel<.*is_positive"),
    transform("negate<float>", "--copyable"),
    transform("plus<double>", "--copyable --element-bytes 8 --input-arrays 2"),
    transform("negate<signed char>", "--copyable --element-bytes 1"),
    transform("own_sum", "--input-arrays 2"),
    transform("is_positive", "--element-bytes 1"),
    *(reduce(element, rule="thrust-reduce") for element in ("signed char", "int", "long", "float", "double")),
    reduce("double", operator=MAX, rule="thrust-reduce"),
    *(reduce(element, COUNT_8) for element in ("float", "double")),
    *(scan(element) for element in NUMBERS),
    scan("float", operator=MAX),
    scan("double", operator=OWN),
    *(scan(element, COUNT_8) for element in ("float", "long", "double")),
    *(select(element) for element in ("signed char", "short", "float", "double", "__int128")),
    sort("float"),
    sort("long"),
    sort("int", "--value-bytes 4"),
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Built for a short compilation: little optimised, and without Thrust's second copy of each kernel for 2^31 up."""
    path = tmp_path_factory.mktemp("cccl") / "cccl"
    flags = ["-std=c++17", "-cudart=shared", "--threads=0", "-Ofc=mid", "-DTHRUST_FORCE_32_BIT_OFFSET_TYPE"]
    flags += [f"-gencode=arch=compute_{target},code=sm_{target}" for target in sorted(set(TARGETS.values()))]
    subprocess.run([tool("nvcc"), *flags, "-o", path, ROOT / "tests/reference/cccl.cu"], check=True)
    return path


def launches(program, device, length):
    """A process for each length, since transform keeps the tile of its first call."""
    flags = ["-d", device, "--budget", 0, "--keep-going", "--format", "json"]
    report = json.loads(run("dry-run", *flags, "--", program, length).stdout)
    (outcome,) = report["inputs"]
    assert [outcome[key] for key in ("exit_status", "refused", "unsupported", "failed_calls")] == [0, 0, [], []]
    return report["kernels"]


def shape(launch):
    return launch["grid"], launch["block"], launch["dynamic_smem"]


@pytest.mark.parametrize("device", TARGETS)
def test_the_rules_give_the_real_launches(program, device):
    # One question takes all the lengths at which the same kernel ran.
    questions = defaultdict(list)
    for length in LENGTHS:
        kernels = launches(program, device, length)
        for question, rule, pattern in CALLS:
            found = [kernel for kernel in kernels if re.search(pattern, kernel["name"])]
            assert {kernel["heuristic"] for kernel in found} == {rule}, pattern
            main, *others = sorted(found, key=lambda kernel: kernel["grid"], reverse=True)
            assert len(others) == (rule == "cub-reduce" and main["grid"][0] > 1), pattern
            questions[question, main["regs"], main["static_smem"]].append((length, shape(main)))
            if others and question.startswith("thrust-reduce"):
                questions[question + " --pass 2", main["regs"], main["static_smem"]].append((length, shape(others[0])))

    disagreements = []
    for (question, regs, smem), cases in questions.items():
        lengths = ",".join(str(length) for length, _ in cases)
        flags = ["-d", device, "--length", lengths, "--regs", regs, "--smem", smem]
        results = run_json("heuristic", *question.split(), *flags)["results"]
        for (length, launch), result in zip(cases, results, strict=True):
            if shape(result) != launch:
                disagreements.append(f"{question} --length {length} gives {shape(result)}, and CCCL {launch}")
    assert not disagreements, "\n".join(disagreements)
    print(f"{device}: {sum(map(len, questions.values()))} launches agree")
