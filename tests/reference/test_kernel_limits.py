"""The limits that real compilers put into kernels. What each must give is in the source, and in CUDA's manuals."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import run, run_json, tool, unavailable

KERNELS = Path(__file__).parent / "kernels"


def nvcc(source, output, *flags):
    subprocess.run([tool("nvcc"), *flags, KERNELS / source, "-o", output], check=True)
    return output


def judged(*arguments):
    return run_json("occupancy", *arguments, status=(0, 1))["results"][0]


def broken(*arguments):
    return [violation["rule"] for violation in judged(*arguments)["violations"]]


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Each form in which the same kernels arrive, with a device that takes them so."""
    folder = tmp_path_factory.mktemp("limits")
    fatbin = nvcc("limits.cu", folder / "k.fatbin", "-fatbin", "-arch=sm_90")
    run("inspect", fatbin, "-o", folder / "cubin.json")
    run("inspect", fatbin, "-d", "b200", "-o", folder / "ptx.json")
    return {
        "cubin": [fatbin, "-d", "h100"],
        "embedded PTX": [fatbin, "-d", "b200"],
        "baseline": [folder / "cubin.json", "-d", "h100"],
        "baseline of PTX": [folder / "ptx.json", "-d", "b200"],
        "PTX that a baseline only names": [folder / "cubin.json", "-d", "b200"],
    }


CASES = [
    ("bounded --block 128", []),
    ("bounded --block 129", ["launch_bounds"]),
    ("four --grid 12", []),
    ("four --grid 10", ["cluster_grid"]),
    ("four --grid 12 --cluster 2", ["required_cluster"]),
    ("four --grid 12 --cluster 2x2", ["required_cluster", "cluster_grid"]),
    ("up_to_two --grid 16 --cluster 2", []),
    ("up_to_two --grid 16 --cluster 4", ["cluster_bounds"]),
    ("any_cluster --grid 8", ["cluster_missing"]),
    ("any_cluster --grid 8 --cluster 2", []),
    ("in_clusters --grid 5 --block 128", []),
    ("in_clusters --grid 5 --block 1", []),
    ("in_clusters --grid 5 --block 64", ["required_block"]),
    ("deep", ["local_memory"]),
    ("tiled --dyn-smem 8192", []),
    ("tiled --dyn-smem 8193", ["shared_memory_opt_in"]),
]


def test_every_limit_applies_in_every_form(builds):
    for form, build in builds.items():
        assert [(case, broken(*build, "-k", *case.split())) for case, _ in CASES] == CASES, form


def test_a_grid_of_clusters_is_counted_in_blocks_and_launched_in_clusters(builds):
    assert judged(*builds["cubin"], "-k", "in_clusters", "--grid", 5)["grid"] == [20, 1, 1]
    assert judged(*builds["cubin"], "-k", "in_clusters", "--work", 2560)["grid"] == [20, 1, 1]
    assert "in_clusters<<<5, 1>>>" in run("advise", *builds["cubin"], "-k", "in_clusters", "--from", "5,128").stdout


@pytest.mark.parametrize("form", ["cubin", "embedded PTX"])
def test_the_other_commands_apply_them(builds, form, tmp_path):
    listing = run_json("inspect", *builds[form], "--block", 256)
    found = {k["name"]: k["fits"][0]["violation"] for k in listing["kernels"] + listing["ptx_kernels"]}
    assert {name for name in found if found[name]} == {"bounded", "deep"}
    assert "local memory" in run("advise", *builds[form], "-k", "deep", status=1).stdout
    (tmp_path / "planned.csv").write_text("kernel,grid,block\nfour,10,128\n")
    path, *device = builds[form]
    assert "no multiple" in run("audit", tmp_path / "planned.csv", "--kernels", path, *device, status=(0, 1)).stdout


@pytest.mark.parametrize("form", ["-cubin", "-ptx"])
def test_a_kernel_that_allocates_tensor_memory_has_its_sm_to_itself(tmp_path, form):
    build = nvcc("limits.cu", tmp_path / "k", form, "-arch=sm_100a", "-DTENSOR_MEMORY")
    flags = [build, "-d", "b200", "--block", 128, "--cooperative", "--grid", 149, "-k"]
    assert (judged(*flags, "tensor")["blocks_per_sm"], broken(*flags, "tensor")) == (1, ["cooperative_grid"])
    assert (judged(*flags, "plain")["blocks_per_sm"], broken(*flags, "plain")) == (16, [])


def stubs(*arguments):
    listing = run_json("inspect", *arguments)
    kernels = listing["kernels"] + listing["ptx_kernels"]
    assert len(kernels) >= 4 and all(("stub" in k) == bool(k["fits"][0]["violation"]) for k in kernels)
    return {k["name"]: k["stub"] for k in kernels if "stub" in k}


TRAPS = dict.fromkeys(["stub_traps", "stub_asserts", "stub_prints_and_traps"], "traps")
STUBS = TRAPS | {"stub_empty": "empty", "stub_prints": "empty"}


@pytest.mark.parametrize(("old", "new"), [("sm_75", "sm_80"), ("sm_75", "compute_80"), ("compute_75", "sm_80")])
def test_stubs_are_told_from_kernels_that_do_little(tmp_path, old, new):
    targets = [f"-gencode=arch=compute_{code[-2:]},code={code}" for code in (old, new)]
    build = nvcc("stubs.cu", tmp_path / "k.fatbin", "-fatbin", *targets)
    assert (stubs(build, "-d", "t4"), stubs(build, "-d", "a100")) == (STUBS, {})
    assert broken(build, "-d", "t4", "-k", "stub_empty") == ["no_code"]


@pytest.mark.parametrize("arch", ["sm_90", "sm_120"])
def test_with_one_target_only_traps_are_stubs(tmp_path, arch):
    assert stubs(nvcc("stubs.cu", tmp_path / "k.cubin", "-cubin", f"-arch={arch}", "-DOLD")) == TRAPS


def test_stubs_for_pascal(tmp_path):
    ptxas = os.environ.get("PTXAS_12") or unavailable("PTXAS_12, the path of CUDA 12's ptxas")
    for arch, flags in (("52", []), ("61", ["-DOLD"])):
        text = nvcc("stubs.cu", tmp_path / "k.ptx", "-ptx", "-arch=sm_80", *flags).read_text()
        (tmp_path / "k.ptx").write_text(re.sub(r"\.version .*\n\.target .*", ".version 8.0\n.target sm_52", text))
        subprocess.run([ptxas, f"-arch=sm_{arch}", "k.ptx", "-o", arch], cwd=tmp_path, check=True)
    images = [f"--image3=kind=elf,sm={arch},file={arch}" for arch in ("52", "61")]
    subprocess.run([tool("fatbinary"), "--create=k.fatbin", *images], cwd=tmp_path, check=True)
    assert (stubs(tmp_path / "k.fatbin", "-d", "sm_61"), stubs(tmp_path / "k.fatbin", "-d", "sm_52")) == (STUBS, {})


def test_stubs_for_amd(tmp_path):
    flags = ["-xhip", "-nogpuinc", "-nogpulib", "--cuda-device-only", "-O2"]
    flags += [f"--offload-arch=gfx{arch}" for arch in ("803", "90a", "942", "1100", "1250")]
    subprocess.run([tool("clang-22"), *flags, KERNELS / "stubs.cu", "-o", tmp_path / "k.co"], check=True)
    for device in ("gfx90a", "gfx1100"):
        assert stubs(tmp_path / "k.co", "-d", device) == {"stub_traps": "traps", "stub_empty": "empty"}
    assert stubs(tmp_path / "k.co", "-d", "gfx803,gfx942,gfx1250") == {}


def test_tritons_tensor_memory_is_the_cause_and_its_trap_the_effect(tmp_path):
    ptx = ".version 8.6\n.target sm_100a\n.address_size 64\n.visible .entry k() .reqntid 128 { trap; }\n"
    (tmp_path / "k.ptx").write_text(ptx)
    subprocess.run([tool("ptxas"), "-arch=sm_100a", "k.ptx", "-o", "k.cubin"], cwd=tmp_path, check=True)
    (tmp_path / "k.json").write_text('{"num_warps": 4, "shared": 1024, "tmem_size": 576}')
    run("inspect", tmp_path / "k.cubin", "-o", tmp_path / "saved.json")
    subprocess.run(["tar", "czf", "cache.tgz", "k.cubin", "k.json"], cwd=tmp_path, check=True)
    for build in ("k.cubin", "k.ptx", "saved.json", "cache.tgz"):
        (violation,) = judged(tmp_path / build, "-d", "b200")["violations"]
        assert (violation["rule"], violation["value"], violation["limit"]) == ("tensor_memory", 576, 512)
