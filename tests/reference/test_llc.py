"""Our figure for the compiler must be llc's, and the hardware's never above it."""

import math
import random
import re
import subprocess

import pytest
from harness import run_json, tool

GCN = ["803", "900", "906", "90c"]
CDNA = ["908", "90a", "942", "950"]
RDNA = ["1010", "1011", "1012", "1013", "1030", "1031", "1032", "1033", "1034", "1035", "1036"]
RDNA += ["1100", "1101", "1102", "1103", "1150", "1151", "1152", "1153", "1200", "1201"]
BUILDS = [(target, 64, False, 300) for target in GCN + CDNA]
BUILDS += [(target, wave, cu_mode, 50) for target in RDNA for wave in (32, 64) for cu_mode in (False, True)]
BUILDS += [("1250", 32, False, 100)]


def random_case(rng, target):
    most_lds = {"950": 163840, "1250": 327680}.get(target, 65536)
    return {
        "regs": rng.randint(1, rng.choice([48, 128, 256])),
        "agprs": rng.choice([0, rng.randint(1, 64), rng.randint(1, 256)]) if target in CDNA else 0,
        "named_sgprs": rng.randint(1, 102 if target in GCN + CDNA else 106),
        "lds": rng.choice([0, rng.randint(1, 8192), rng.randint(1, most_lds), most_lds // rng.randint(1, 20)]),
        "block": rng.choice([rng.randint(1, 1024), 64 * rng.randint(1, 16), 32 * rng.randint(1, 4)]),
    }


def function(index, case):
    """Naming the highest register of each kind sets the count."""
    counts = {"v": case["regs"], "a": case["agprs"], "s": case["named_sgprs"]}
    clobbers = ",".join(f"~{{{kind}{count - 1}}}" for kind, count in counts.items() if count)
    sizes = f'"amdgpu-flat-work-group-size"="{case["block"]},{case["block"]}" "amdgpu-lds-size"="{case["lds"]}"'
    body = f'call void asm sideeffect "", "{clobbers}"()\nret void'
    return f"define amdgpu_kernel void @k{index}() {sizes} {{\n{body}\n}}\n"


def compile_remarks(target, wave, cu_mode, cases):
    command = [tool("llc-22"), "-mtriple=amdgcn-amd-amdhsa", f"-mcpu=gfx{target}", "-filetype=null"]
    command += ["-pass-remarks-analysis=kernel-resource-usage"]
    if target in RDNA:
        command += [f"-mattr=+wavefrontsize{wave}" + (",+cumode" if cu_mode else "")]
    source = "".join(function(index, case) for index, case in enumerate(cases))
    remarks = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stderr
    assert "not a recognized" not in remarks
    labels = ["SGPRs", "VGPRs", r"Occupancy \[waves/SIMD\]"]
    return [
        [int(re.search(label + r": (\d+)", kernel)[1]) for label in labels]
        for kernel in remarks.split("Function Name:")[1:]
    ]


def test_there_are_enough_cases():
    assert sum(count for *_, count in BUILDS) >= 5000


@pytest.mark.parametrize(("target", "wave", "cu_mode", "count"), BUILDS)
def test_against_llc(target, wave, cu_mode, count):
    rng = random.Random(f"{target} {wave} {cu_mode}")
    cases = [random_case(rng, target) for _ in range(count)]
    for case, (sgprs, vgprs, waves) in zip(cases, compile_remarks(target, wave, cu_mode, cases), strict=True):
        flags = ["--regs", vgprs, "--agprs", case["agprs"], "--sgprs", sgprs, "--smem", case["lds"]]
        flags += ["--block", case["block"], "--wave", wave] + ["--cu-mode"] * cu_mode
        (ours,) = run_json("occupancy", "-d", f"gfx{target}", *flags, status=(0, 1))["results"]
        assert ours["compiler_waves_per_simd"] == waves, flags
        assert ours["waves_per_simd"] <= waves, flags
        opinions = {opinion["who"]: opinion["reason"] for opinion in ours["second_opinions"]}
        assert ("compiler" in opinions) == (math.ceil(ours["waves_per_simd"]) != waves), flags
        assert all(opinions.values()), flags


@pytest.mark.parametrize("target", [*GCN, *CDNA, *RDNA, "1250"])
def test_the_largest_stack(target):
    source = """target datalayout = "A5"
define amdgpu_kernel void @k() {
%a = alloca [3000000 x i8], addrspace(5)
store volatile i8 1, ptr addrspace(5) %a
ret void
}"""
    command = [tool("llc-22"), "-mtriple=amdgcn-amd-amdhsa", f"-mcpu=gfx{target}", "-filetype=null"]
    refusal = subprocess.run(command, input=source, capture_output=True, text=True, check=False).stderr
    (violation,) = run_json("occupancy", "-d", f"gfx{target}", "--stack", 3000000, status=1)["results"][0]["violations"]
    assert f"exceeds limit ({violation['limit']})" in refusal
