"""The probes through the real compilers, our declarations against the real headers, and the real libraries.

.ci/checks/probes.sh installs what these need, and sets the variables that say where it is.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, flowing, run, run_json, tool, unavailable

KERNELS = {
    *("idle", "delay", "watch", "make_input", "checksum", "stream_copy", "chase"),
    *("elementwise", "grid_stride", "reduction", "row_reduction", "transpose", "stencil", "register_heavy"),
}


def setting(name):
    return os.environ.get(name) or unavailable(f"{name}, which .ci/checks/probes.sh sets")


def output_of(*command, env=None):
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **(env or {})}, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    return done.stdout


def variants(folder):
    found = [(path, *map(int, path.stem.split("-"))) for path in folder.glob("*-*.bin")]
    assert len(found) >= 12
    return found


def check_cubins(folder, arch):
    for path, regs, smem, barriers, _ in variants(folder):
        log = path.with_suffix(".log").read_text()
        assert path.read_bytes().startswith(b"\x7fELF") and f"'reside' for '{arch}'" in log
        used = int(re.search(r"Used (\d+) registers", log)[1])
        # The plain builds must never be limited by registers, as they test the other limits.
        assert used == regs if regs else used <= 32, log
        assert (f"{smem} bytes smem" in log) if smem else "bytes smem" not in log
        assert arch == "sm_70" or f"used {max(barriers, 1)} barriers" in log  # CUDA 12.4 does not tell
    log = (folder / "common.log").read_text()
    used = dict(re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.S))
    assert set(used) == KERNELS
    assert 80 <= int(used.pop("register_heavy")) <= 128 and max(map(int, used.values())) <= 32
    assert set(re.findall(r"(\d+) bytes spill stores", log)) == {"0"}


@pytest.mark.parametrize("number", [75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121])
def test_nvrtc_gives_the_resources_aimed_for(tmp_path, number):
    output_of(BUILD / "build-probes", tmp_path, f"sm_{number}")
    check_cubins(tmp_path, f"sm_{number}")


def test_a_wheel_serves_a_gpu_that_the_toolkit_has_dropped(tmp_path):
    title = output_of(BUILD / "build-probes", tmp_path, "sm_70", env={"PYTHONPATH": setting("NVRTC_12_WHEEL")})
    assert title.startswith("NVRTC 12.")
    check_cubins(tmp_path, "sm_70")


def validate_as_ptx(gpu, *args, status=0, **settings):
    """`validate` with the real NVRTC, on a simulated GPU that executes the PTX."""
    library = BUILD / "stand-in-ptx.so"
    if not library.exists():
        unavailable(f"{library}, which .ci/checks/probes.sh builds")
    env = dict.fromkeys(("LAUNCHFIT_LIBCUDA", "LAUNCHFIT_LIBHIP", "LAUNCHFIT_NVRTC"), str(library))
    env |= {f"STAND_IN_{name.upper()}": str(value) for name, value in {"gpus": gpu, **settings}.items()}
    document = run_json("validate", *args, env=env, status=status)
    assert not [section["problem"] for section in document["sections"] if section["problem"]]
    return document, {section["name"]: section for section in document["sections"]}


# The second is newer than NVRTC and the catalogue, so it is given PTX, and its properties rightly disagree.
@pytest.mark.parametrize(("gpu", "sms", "unlike"), [("slice", 16, set()), ("future", 20, {"properties"})])
def test_the_ptx_of_every_probe_runs_and_measures_the_simulated_gpu(tmp_path, gpu, sms, unlike):
    document, sections = validate_as_ptx(gpu, status=len(unlike), log=tmp_path / "executed")
    assert set((tmp_path / "executed").read_text().split()) == KERNELS | {"reside"}
    assert {name for name, section in sections.items() if section["verdict"] not in ("agrees", "none")} == unlike
    assert bool(sections["clusters"]["checks"]) == (gpu == "slice")
    assert len({sweep["name"] for sweep in document["sweeps"]}) == 7
    assert all(shape["correct"] for sweep in document["sweeps"] for shape in sweep["shapes"])

    record = document["record"]
    assert record["tick_ns"] == pytest.approx(1, abs=0.001) and record["workloads"]["clock_mhz"] == 1500
    counted = record["residency"]["trials"]
    assert {trial["sms_seen"] for trial in counted} == {sms}
    # 65,536 registers in granules of 8 a thread: the 41st costs a block of 256 threads.
    assert [t["most_resident"] for t in counted if t["regs"] in (40, 41) and t["block"][0] == 256] == [6, 5]
    assert max(trial["regs"] for trial in counted) == 255


def test_the_ptx_finds_missing_block_slots_and_stolen_time():
    document, sections = validate_as_ptx("small", "--quick", status=1, slots=8, busy=1)
    first = sections["residency"]["checks"][0]
    assert (first["model"], first["api"], first["hardware"]) == (16, 16, 8)
    assert document["busy"] and document["record"]["residency"]["lost_share"] == pytest.approx(0.5, abs=0.05)


def metadata(path):
    notes = output_of(tool("llvm-readelf-22"), "--notes", path)
    kernels = re.split(r"\n  - (?=\.)", notes)[1:]
    fields = [dict(re.findall(r"^(?:    )?\.(\w+): +(\S+)$", kernel, re.M)) for kernel in kernels]
    return {kernel["name"]: kernel for kernel in fields}


@pytest.mark.parametrize(
    ("rocm", "arch"),
    [(6, "gfx908"), (6, "gfx90a"), (6, "gfx942:sramecc+:xnack-"), (6, "gfx1100"), (6, "gfx1201"), (5, "gfx1030")],
)
def test_hiprtc_gives_the_resources_aimed_for(tmp_path, rocm, arch):
    library = f"{setting('ROCM_6')}/lib" if rocm == 6 else "libamdhip64.so.5"
    output_of(BUILD / "build-probes", tmp_path, arch, env={"LAUNCHFIT_HIPRTC": library})
    for path, regs, smem, _, bound in variants(tmp_path):
        kernel = metadata(path)["reside"]
        assert int(kernel["vgpr_count"]) == regs if regs else int(kernel["vgpr_count"]) <= 32
        assert int(kernel["group_segment_fixed_size"]) == smem
        assert int(kernel["max_flat_workgroup_size"]) == (bound or 1024)
        # The driver does not report these, so the record takes them to set no limit.
        assert int(kernel["sgpr_count"]) <= 48 and kernel.get("agpr_count", "0") == "0"
        assert kernel.get("workgroup_processor_mode", "1") == "1"
    kernels = metadata(tmp_path / "common.bin")
    assert set(kernels) == KERNELS
    assert int(kernels["register_heavy"]["vgpr_count"]) >= 80
    assert {kernel["private_segment_fixed_size"] for kernel in kernels.values()} == {"0"}


def test_a_hiprtc_that_aborts_on_the_target_is_only_an_error():
    env = {"STAND_IN_GPUS": "mi300x", "LAUNCHFIT_HIPRTC": "libamdhip64.so.5"}
    env |= dict.fromkeys(("LAUNCHFIT_LIBCUDA", "LAUNCHFIT_LIBHIP"), str(BUILD / "stand-in.so"))
    assert "crashed (Aborted)" in flowing(run("validate", env=env, status=3).stderr)


CHECK_DECLARATIONS = ["-std=c++17", "-fsyntax-only", "-I.", "tests/abi/abi.cpp"]


def test_declarations_match_cudas_headers():
    output_of(tool("g++"), *CHECK_DECLARATIONS, "-DCUDA", "-isystem", setting("CUDA_INCLUDE"))


@pytest.mark.parametrize("rocm", [5, 6, 7])
def test_declarations_match_hips_headers(rocm):
    headers = [] if rocm == 5 else ["-isystem", setting(f"HIP_{rocm}_INCLUDE")]
    output_of(tool("g++"), *CHECK_DECLARATIONS, f"-DHIP={rocm}", "-D__HIP_PLATFORM_AMD__", *headers)


@pytest.mark.skipif(Path("/dev/kfd").exists(), reason="this machine has an AMD GPU")
@pytest.mark.parametrize("rocm", [5, 6])
def test_the_real_hip_runtime_has_our_functions_and_no_gpu(rocm):
    library = f"{setting('ROCM_6')}/lib" if rocm == 6 else "libamdhip64.so.5"
    env = {"LAUNCHFIT_LIBHIP": library, "LAUNCHFIT_LIBCUDA": "/nowhere/libcuda.so.1"}
    message = flowing(run("devices", "probe", env=env, status=3).stderr)
    assert re.search(rf"the HIP runtime \S+libamdhip64.so.{rocm}\S* finds no GPU", message)


def test_the_toolkits_stub_has_our_functions_and_is_no_driver():
    stub = Path(setting("CUDA_INCLUDE")).parent / "lib64/stubs/libcuda.so"
    if not stub.exists():
        unavailable(stub)
    env = {"LAUNCHFIT_LIBCUDA": str(stub), "LAUNCHFIT_LIBHIP": "/nowhere/libamdhip64.so"}
    assert "cuInit failed with CUDA_ERROR_STUB_LIBRARY" in flowing(run("validate", env=env, status=3).stderr)
