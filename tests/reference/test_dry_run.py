"""`dry-run` on programs that nvcc builds. The errors to expect are those of the CUDA runtime's manual."""

import csv
import functools
import json
import subprocess

import pytest
from harness import ROOT, flowing, run, run_json, shared, tool

SCENES = ROOT / "tests/programs/scenes.cu"
USUAL = ("-cudart=shared", "-arch=sm_75")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @functools.cache
    def compiled(source, *flags):
        program = tmp_path_factory.mktemp("program") / source.stem
        subprocess.run([tool("nvcc"), "-g", "-lineinfo", *(flags or USUAL), source, "-o", program], check=True)
        return program

    return compiled


@pytest.fixture
def play(build):
    """The report, and the lines that the program printed."""

    def scene(*words, flags=(), device="h100", status=0, program=None, **options):
        command = [program or build(SCENES), *words]
        done = run("dry-run", "-d", device, "--format", "json", *flags, "--", *command, status=status, **options)
        return json.loads(done.stdout), [line for line in done.stderr.splitlines() if "launchfit:" not in line]

    return scene


def line_of(comment):
    return f"scenes.cu:{1 + [line.endswith(comment) for line in SCENES.read_text().splitlines()].index(True)}"


def errors_of(report):
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


@pytest.mark.parametrize("number", range(7))
def test_the_reference_programs(build, play, number):
    with shared("programs/cases.tsv").open() as file:
        case = list(csv.DictReader(file, delimiter="\t"))[number]
    targets = "-arch=sm_90" if "thrust" in case["file"] else "-arch=sm_86"
    program = build(shared("programs/" + case["file"]), "-cudart=shared", targets)
    report, _ = play(program=program, device=case["device"], status=int(case["exit"]))
    assert report["inputs"][0]["skipped"] == 0 and not report["inputs"][0]["unsupported"]
    assert case["launches"] in ("-", str(report["launch_count"]))
    if case["kernel"] == "-":
        assert [failed["call"] for failed in report["inputs"][0]["failed_calls"]] == ["cudaFuncSetAttribute"]
        return
    shapes = [
        tuple("x".join(map(str, kernel[key])) for key in ("grid", "block"))
        for kernel in report["kernels"]
        if case["kernel"] in kernel["name"]
    ]
    assert shapes and (case["grid"] == "-" or (case["grid"], case["block"]) in shapes)
    assert not errors_of(report)


def test_each_device_gets_a_run_and_a_launch_its_line(play):
    report, printed = play(device="h100,t4")
    assert printed == ["7", "7"]
    assert [(one["exit_status"], one["executed"]) for one in report["inputs"]] == [(0, 1), (0, 1)]
    assert all(kernel["source"].endswith(line_of("// launches")) for kernel in report["kernels"])
    assert [kernel["advice"]["safety"] for kernel in report["kernels"]] == ["same_results"] * 2


@pytest.mark.parametrize(
    ("scene", "printed", "words"),
    [
        ("large_block", ["cudaErrorInvalidValue", "cudaSuccess"], "1024"),
        ("empty_grid", ["cudaErrorInvalidValue"], "grid"),
        ("over_bounds", ["cudaErrorInvalidValue"], "128"),
        ("registers", ["cudaErrorLaunchOutOfResources"], "registers"),
        ("no_opt_in", ["cudaErrorInvalidValue"], "cudaFuncAttributeMaxDynamicSharedMemorySize"),
        ("cooperative_too_large", ["cudaErrorCooperativeLaunchTooLarge", "950"], "cooperative"),
        ("clusters_too_large", ["cudaErrorInvalidClusterSize", "10"], "cluster"),
    ],
)
def test_a_refused_launch(play, scene, printed, words):
    report, said = play(scene, device="h100" if "cluster" in scene else "t4", status=1)
    assert said == printed and report["launch_count"] == 2 and report["inputs"][0]["executed"] == 1
    assert {finding["id"] for finding in errors_of(report)} == {"failed_launch"}
    assert any(words in f"{finding['message']} {finding['remedy']}" for finding in errors_of(report))


@pytest.mark.parametrize(("scene", "value"), [("cooperative", "50"), ("clusters", "15")])
def test_other_kinds_of_launch_are_executed(play, scene, value):
    assert play(scene)[1] == ["cudaSuccess", value]


@pytest.mark.parametrize(("scene", "printed"), [("repeats", "1 2 1"), ("virtual", "49"), ("graph_update", "1 2")])
def test_what_one_launch_leaves_for_the_next(play, scene, printed):
    assert play(scene)[1] == printed.split()


def test_warps_leave_a_barrier_together(play):
    report, printed = play("abreast")
    assert printed == ["3"] and any("race on value" in str(kernel["advice"]) for kernel in report["kernels"])


def test_clusters_barriers_in_memory_and_bulk_copies(build, play):
    report, printed = play(program=build(ROOT / "tests/programs/hopper.cu", "-cudart=shared", "-arch=sm_90"))
    assert printed == ["histogram: 0 wrong", "places: 0 wrong", "pipeline: 0 wrong", "handed over: 0 wrong"]
    assert report["inputs"][0]["executed"] == 4 and not errors_of(report)


def test_what_fits_one_device_fails_on_another(play):
    report, printed = play("opt_in", device="rtx3090,t4", status=1)
    assert printed == ["cudaSuccess", "cudaErrorInvalidValue"]
    assert [len(one["failed_calls"]) for one in report["inputs"]] == [0, 1]
    assert "65536" in report["inputs"][1]["failed_calls"][0]["reason"]
    assert [finding["device"] for finding in errors_of(report)] == ["T4"]


def test_memory_ends_at_the_size_of_the_device(play):
    assert play("full", device="h100,t4")[1] == ["cudaSuccess", "cudaErrorMemoryAllocation"]


def test_a_copy_beyond_an_allocation(play):
    report, printed = play("long_copy")
    assert printed == ["cudaErrorInvalidValue"] and "4000 bytes" in report["inputs"][0]["failed_calls"][0]["reason"]


def test_an_overrun_has_its_line(play):
    (fault,) = errors_of(play("overrun", status=1)[0])
    assert fault["id"] == "kernel_fault" and line_of("// overruns") in fault["message"] and "4000" in fault["message"]


def test_an_overrun_of_shared_memory(play):
    assert "shared" in errors_of(play("shared_overrun", status=1)[0])[0]["message"]


def test_a_fault_reaches_the_program(play):
    report, printed = play("host_pointer", status=1)
    assert printed == ["cudaErrorIllegalAddress"] and errors_of(report)[0]["id"] == "kernel_fault"


@pytest.mark.parametrize("scene", ["skip_and_copy", "skip_and_pass_on", "skip_on_managed", "skip_on_pinned"])
def test_garbage_reaches_no_file(play, tmp_path, scene):
    results = tmp_path / "results"
    results.write_text("precious")
    report, printed = play(scene, results)
    assert results.read_text() == "precious"
    assert report["inputs"][0]["exit_status"] is None and report["inputs"][0]["skipped"] == 1
    assert "on_tensor_cores" in report["inputs"][0]["ended"]
    assert printed == (["7"] if scene == "skip_and_copy" else [])


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("skip_that_stores_a_pointer", "through"),
        ("skip_and_store_a_pointer", "through"),
        ("skip_with_a_child", "on_tensor_cores"),
        ("lacking_node", "cudaGraphAddMemcpyNode1D"),
        ("lacking_copy", "cudaMemcpy2DFromArray"),
    ],
)
def test_nor_by_a_detour(play, tmp_path, scene, cause):
    report, printed = play(scene, tmp_path / "results")
    assert not list(tmp_path.iterdir()) and cause in report["inputs"][0]["ended"]
    assert printed == (["cudaErrorNotSupported"] if scene == "lacking_node" else [])


def test_a_script_does_not_go_on_after_its_program_was_ended(build, play, tmp_path):
    play("-c", f"{build(SCENES)} skip_and_copy results; touch next", program="sh", cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_keep_going_and_a_failure_after_a_skip(play, tmp_path):
    (one,) = play("skip_and_copy", tmp_path / "results", flags=["--keep-going"])[0]["inputs"]
    assert (tmp_path / "results").exists() and one["exit_status"] == 3 and "cudaMemcpy" in one["diverged"]


def test_past_the_budget_launches_are_recorded(play):
    report, printed = play(flags=["--budget", "0"])
    assert not printed and report["launch_count"] == 1 and "budget" in report["kernels"][0]["skip_reason"]


def test_only_the_ptx_of_the_loaded_target_is_executed(build, play):
    program = build(
        SCENES,
        "-cudart=shared",
        "-gencode=arch=compute_80,code=[sm_80,compute_80]",
        "-gencode=arch=compute_90,code=sm_90",
    )
    report, printed = play(program=program, device="a100,h100,t4", status=1)
    assert printed == ["7", "0"] and [one["skipped"] for one in report["inputs"]] == [0, 1, 0]
    assert any("-gencode arch=compute_90,code=compute_90" in (k["skip_reason"] or "") for k in report["kernels"])
    (refusal,) = errors_of(report)
    assert "cudaErrorNoKernelImageForDevice" in refusal["message"] and "compute_75" in refusal["remedy"]


@pytest.mark.parametrize("through", [[], ["env"]])
def test_a_static_runtime_is_refused_before_it_runs(build, through):
    program = build(ROOT / "examples/mirror.cu", "-arch=sm_75")
    error = run("dry-run", "-d", "h100", "--", *through, program, status=2).stderr
    assert "-cudart shared" in error and "wrong" not in error


def test_a_call_that_is_lacking(play):
    report, printed = play("lacking")
    assert printed == ["cudaErrorNotSupported"] and report["inputs"][0]["unsupported"] == ["cudaIpcGetMemHandle"]


def test_cublas_is_out_of_reach_from_its_first_call(build, play):
    program = build(ROOT / "tests/programs/with_cublas.cu", *USUAL, "-lcublas")
    report, printed = play(program=program)
    assert printed == ["number 3"] and report["inputs"][0]["executed"] == 1
    assert report["inputs"][0]["out_of_reach"] == ["libcublas"] and "libcublas" in report["inputs"][0]["ended"]
    report, printed = play(program=program, flags=["--keep-going"])
    assert len(printed) == 2 and "libcublas" in report["inputs"][0]["diverged"]
    error = run("dry-run", "-d", "h100", "--", program, "at once", status=2).stderr
    assert "libcublas" in error and "square" not in error


def test_objects_that_were_linked_on_the_device(build, play):
    """The H100 has no machine code here, and its driver would compile and link the objects' PTX."""
    source, flags = ROOT / "tests/programs/linked.cu", ("-cudart=shared", "-arch=sm_80", "-rdc=true")
    second = build(source, *flags, "-c", "-DSECOND")
    program = build(source, *flags, second.rename(second.with_suffix(".o")))
    report, printed = play(program=program, device="a100,h100,t4", status=1)
    assert printed == ["first 7", "second 40"] * 2
    assert [(one["executed"], one["refused"]) for one in report["inputs"]] == [(2, 0), (2, 0), (0, 2)]
    assert {kernel["name"] for kernel in report["kernels"]} == {"step(int*)"}
    faults = [finding["message"] for finding in errors_of(report) if finding["id"] == "kernel_fault"]
    assert faults and all("second.cu:108" in fault for fault in faults)


def test_an_object_without_ptx_is_not_taken_for_zeros(build, play):
    source, flags = ROOT / "tests/programs/linked.cu", ("-cudart=shared", "-rdc=true")
    second = build(source, *flags, "-gencode=arch=compute_80,code=sm_80", "-c", "-DSECOND")
    program = build(source, *flags, "-arch=sm_80", second.rename(second.with_suffix(".o")))
    report, printed = play(program=program, device="a100")
    reasons = " ".join(kernel["skip_reason"] for kernel in report["kernels"])
    assert not printed and "skipped launch" in reasons and "code=compute_80" in reasons


@pytest.mark.parametrize(("scene", "status", "exit_status"), [("crash", 1, 139), ("interrupt", 0, None)])
def test_the_launches_so_far_are_kept(play, scene, status, exit_status):
    report, _ = play(scene, status=status)
    assert report["launch_count"] == 1 and report["inputs"][0]["exit_status"] == exit_status


@pytest.mark.parametrize(("scene", "count"), [("threads", 8), ("children", 3)])
def test_threads_and_children(play, scene, count):
    report, printed = play(scene)
    assert printed == ["7"] * count and [kernel["calls"] for kernel in report["kernels"]] == [count]


def test_each_device_gets_the_piped_input(play):
    report, _ = play("input", device="h100,t4", stdin="33\n")
    assert [kernel["grid"] for kernel in report["kernels"]].count([33, 1, 1]) == 2


def test_the_other_forms_of_the_report(build, tmp_path):
    command = ["--", build(SCENES), "large_block"]
    run("dry-run", "-d", "h100", "--save", tmp_path / "log.json", "-o", tmp_path / "page.html", *command, status=1)
    assert "failed_launch" in (tmp_path / "page.html").read_text()
    assert run_json("audit", tmp_path / "log.json")["launch_count"] == 2
    rows = csv.DictReader(run("dry-run", "-d", "h100", "--format", "csv", *command, status=1).stdout.splitlines())
    assert sorted(row["refused"] for row in rows) == ["false", "true"]
    text = run("dry-run", "-d", "h100,rtx3090,t4", *command, status=1).stdout
    assert len(text.splitlines()) <= 40 and "All times are predicted" in flowing(text)
