"""Live devices and `validate`, through the simulated drivers of tests/stand_in. No figure here is a measurement."""

import csv
import gzip
import io
import json
import subprocess

import pytest
from harness import BUILD, PROGRAM, flowing, run, run_json

LIBRARIES = ("LAUNCHFIT_LIBCUDA", "LAUNCHFIT_LIBHIP", "LAUNCHFIT_NVRTC", "LAUNCHFIT_HIPRTC")
NOTHING = dict.fromkeys(LIBRARIES, "/nowhere/library.so")


def machine(gpus, library="stand-in.so", **settings):
    env = {f"STAND_IN_{name.upper()}": str(value) for name, value in {"gpus": gpus, **settings}.items()}
    return env | dict.fromkeys(LIBRARIES, str(BUILD / library))


# A program that has the driver loaded measures in its own process, where the stand-in can see what is never released.
PRELOADED = {"LD_PRELOAD": str(BUILD / "stand-in.so"), "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0"}


def validate(gpus, *args, status=0, preloaded=False, **settings):
    env = machine(gpus, **settings) | (PRELOADED if preloaded else {})
    done = run("validate", "--format", "json", *args, env=env, status=status)
    assert "never released" not in done.stderr
    return json.loads(done.stdout)


def quickly(gpus, *args, **options):
    return validate(gpus, "--quick", *args, **options)


def sections(document):
    return {section["name"]: section for section in document["sections"]}


def verdicts(document):
    return {name: section["verdict"] for name, section in sections(document).items()}


def problems(document):
    return {name: section["problem"] for name, section in sections(document).items() if section["problem"]}


@pytest.fixture(scope="module")
def h100(tmp_path_factory):
    path = tmp_path_factory.mktemp("record") / "run.json"
    done = run("validate", "-o", path, env=machine("h100"))
    return path, json.loads(path.read_text()), done


def replay(h100, tmp_path, change, *args, status=0):
    document = json.loads(h100[0].read_text())
    change(document["record"])
    path = tmp_path / "changed.json"
    path.write_text(json.dumps({"record": document["record"]}, indent=1))
    return run("validate", "--replay", path, *args, env=NOTHING, status=status)


@pytest.mark.parametrize("command", [["validate"], ["devices", "probe"], ["occupancy", "-d", "live"]])
def test_no_library_and_no_gpu_are_told_apart(command):
    assert "gives no usable CUDA driver" in run(*command, env=NOTHING, status=3).stderr
    message = flowing(run(*command, env=machine("") | {"CUDA_VISIBLE_DEVICES": "7"}, status=3).stderr)
    assert "stand-in.so finds no GPU (CUDA_VISIBLE_DEVICES is '7')" in message


def test_a_broken_driver_does_not_hide_the_other_vendor():
    assert (
        "cuInit failed with an unnamed error (803)"
        in run("validate", env=machine("h100", fail="cuInit:1:803"), status=3).stderr
    )
    assert "MI210" in run("devices", "probe", env=machine("h100,mi210", fail="cuInit:1:803")).stdout


def test_no_compiler_or_no_context_means_no_gpu():
    assert "NVRTC" in run("validate", env=machine("h100") | {"LAUNCHFIT_NVRTC": "/nowhere.so"}, status=3).stderr
    done = run("validate", env=machine("h100", fail="cuCtxCreate_v2:1:2"), status=3)
    assert "cuCtxCreate_v2 failed with CUDA_ERROR_OUT_OF_MEMORY" in flowing(done.stderr)


@pytest.mark.parametrize(("gpu", "name"), [("h100", "CUDA_LAUNCH_BLOCKING"), ("mi210", "AMD_SERIALIZE_KERNEL")])
def test_blocking_launches_are_not_timed(gpu, name):
    assert f"{name} makes each launch wait" in run("validate", env=machine(gpu) | {name: "1"}, status=2).stderr


def test_live_devices_work_wherever_a_device_does():
    env = machine("h100,mig,7900xtx")
    args = ["--block", 256, "--regs", 64, "--grid", 5000]
    live = run_json("occupancy", "-d", "live,LIVE:1,live:2", *args, env=env)["results"]
    listed = run_json("occupancy", "-d", "h100,a100-sxm4-40gb-mig-1g-5gb,rx7900xtx", *args)["results"]
    assert [(r["device"], r["blocks_per_sm"], r["waves"]) for r in live] == [
        (r["device"], r["blocks_per_sm"], r["waves"]) for r in listed
    ]
    assert "only live:0 (NVIDIA H100" in run("occupancy", "-d", "live:3", env=env, status=3).stderr
    assert "live:0" in run("occupancy", "-d", "live:x", env=env, status=2).stderr


def test_diff_shows_where_the_catalogue_is_off():
    text = run("devices", "diff", "live", "mi210", env=machine("mi210")).stdout
    assert "sm_count" not in text
    assert "clock_mhz" in run("devices", "diff", "live", "rx7900xtx", env=machine("7900xtx")).stdout


def test_probe_writes_a_file_for_each_kind_of_gpu(tmp_path):
    done = run("devices", "probe", "-o", tmp_path, env=machine("h100,h100,future,7900xtx"))
    assert "live:1: H100 SXM" in done.stderr and "lacks sm_135" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["future-gpu.yaml", "h100-sxm.yaml", "rx-7900-xtx.yaml"]
    assert "sm_count: 96" in (tmp_path / "rx-7900-xtx.yaml").read_text()  # HIP counts 48 WGPs
    # 80 KiB hold four blocks of 19 KiB with their reserve.
    result = run_json("occupancy", "-d", tmp_path / "future-gpu.yaml", "--block", 64, "--dyn-smem", "19K")["results"][0]
    assert result["blocks_per_sm"] == 4


def test_a_full_run_covers_every_probe(h100):
    _, document, done = h100
    assert document["passed"] and set(verdicts(document).values()) <= {"agrees", "none"}
    assert "running: workloads" in done.stderr and "SIMULATED" in done.stdout and "Passed" in done.stdout
    assert document["simulated"] and document["record"]["simulated"] and document["record"]["format"] == 1

    counted = document["record"]["residency"]["trials"]
    # From NVIDIA's tables: the 33rd register costs two blocks of 256 threads, and 16 barriers leave room for 4 blocks.
    assert [t["most_resident"] for t in counted if t["regs"] in (32, 33) and t["block"][0] == 256] == [8, 6]
    assert {t["most_resident"] for t in counted if t["barriers"] == 16} == {4}
    assert {t["sms_seen"] for t in counted} == {132}
    limits = sections(document)["limits"]["checks"]
    assert [check["hardware"] for check in limits] == [1, 0] * 11
    assert len({sweep["name"] for sweep in document["sweeps"]}) == 7


def test_a_record_has_the_conditions_that_a_later_model_may_want(h100):
    record = h100[1]["record"]
    assert record["driver_version"] == 13000 and record["workloads"]["clock_mhz"] == 1500
    assert {(trial["hold_us"], trial["stack"]) for trial in record["residency"]["trials"]} == {(400, 0)}


def test_doubtful_answers_of_hip_are_recorded_and_not_believed():
    document = quickly("mi300x", status=(0, 1))
    assert document["record"]["attributes"]["l2_cache"] == 4 << 20
    assert "l2_cache" not in {check["subject"] for check in sections(document)["properties"]["checks"]}


def test_a_description_serves_for_an_architecture_that_the_catalogue_lacks():
    record = json.dumps({"record": quickly("7900xtx")["record"] | {"arch": "gfx9999", "gpu": "Next"}})
    assert run_json("validate", "--replay", "-", "-d", "rx7900xtx", stdin=record, env=NOTHING)["passed"]


def test_nd4j_is_raced_on_the_lengths_of_its_log(h100):
    picks = {s["work"][0]: s["picks"]["nd4j"] for s in h100[1]["sweeps"] if s["name"] == "grid_stride"}
    assert list(picks) == [18, 1280, 8192, 32768]  # the rest do not fit the stand-in's memory
    assert (picks[1280]["grid"][0], picks[1280]["block"][0]) == (40, 32)
    assert not any("not timed" in note for note in h100[1]["notes"])


@pytest.mark.parametrize(
    ("gpu", "library"),
    [("mig", "stand-in.so"), ("future", "stand-in.so"), ("7900xtx", "stand-in.so"), ("mi210", "stand-in-rocm5.so")]
    + [("mi300x", "stand-in.so"), ("nameless", "stand-in.so")],
)
def test_other_gpus_pass(gpu, library):
    document = quickly(gpu, library=library, status=(0, 1))
    failing = {name for name, verdict in verdicts(document).items() if verdict in ("disagrees", "inconclusive")}
    # The catalogue is rightly found to be wrong about an architecture that it lacks.
    assert failing == ({"properties"} if gpu == "future" else set())
    assert document["record"]["gpu"]
    if library == "stand-in-rocm5.so":
        assert document["record"]["driver"] == "HIP 5.2" and document["record"]["arch"] == "gfx90a:sramecc+:xnack-"
        assert all(trial["dynamic_smem"] <= 65536 for trial in document["record"]["limits"]["trials"])


@pytest.mark.parametrize("gpu", ["h100", "7900xtx"])
def test_a_passing_run_releases_all_that_it_took(gpu):
    assert quickly(gpu, preloaded=True)["passed"]


def test_the_gpu_can_be_chosen():
    assert quickly("h100,small", "-d", "live:1")["record"]["gpu"] == "Small Ampere"


def test_hardware_with_a_lower_limit_than_its_driver_admits_fails():
    document = quickly("h100", slots=24, status=1)
    wrong = [check for check in sections(document)["residency"]["checks"] if check["verdict"] == "disagrees"]
    assert (wrong[0]["model"], wrong[0]["api"], wrong[0]["hardware"]) == (32, 32, 24)


@pytest.mark.parametrize(
    ("planted", "caught_by"),
    [
        ("register_granule: 512", "residency"),
        ("smem_granule: 256", "residency"),
        ("named_barriers_per_sm: 128", "residency"),
        ("blocks_per_sm: 16", "residency"),
        ("sm_count: 114", "waves"),
        ("max_block_z: 128", "limits"),
        ("smem_per_block_opt_in: 99KiB", "limits"),
        ("memory_bandwidth_gbs: 100\nl2_cache: 4KiB", "calibration"),
    ],
)
def test_a_planted_wrong_limit_fails(h100, tmp_path, planted, caught_by):
    model = tmp_path / "wrong.yaml"
    model.write_text(f"format: 1\nname: Wrong\nextends: h100\n{planted}\n")
    document = run_json("validate", "--replay", h100[0], "-d", model, env=NOTHING, status=1)
    assert verdicts(document)[caught_by] == "disagrees"


def test_a_planted_wrong_limit_fails_live_too(tmp_path):
    model = tmp_path / "wrong.yaml"
    model.write_text("format: 1\nname: Wrong\nextends: sm_86\nsm_count: 20\nregister_granule: 512\n")
    text = flowing(run("validate", "--quick", "-d", model, "--gpu", 1, env=machine("h100,small"), status=1).stdout)
    assert "Failed: the simulation and the model disagree" in text and " registers " in text


def test_a_wrong_result_fails_and_wins_no_race():
    document = quickly("small", wrong="transpose", status=1)
    assert verdicts(document)["workloads"] == "disagrees"
    for sweep in document["sweeps"]:
        assert {shape["correct"] for shape in sweep["shapes"]} == {sweep["name"] != "transpose"}
        assert (sweep["best"] is None) == (sweep["name"] == "transpose")


@pytest.mark.parametrize(
    ("trouble", "probe", "words"),
    [
        ({"fail": "cuMemAlloc_v2:2:2"}, "calibration", "cuMemAlloc_v2 failed with CUDA_ERROR_OUT_OF_MEMORY"),
        ({"fail": "compile:3:6"}, "residency", "cannot compile"),
    ],
)
@pytest.mark.parametrize("preloaded", [False, True])
def test_one_failing_probe_does_not_lose_the_others(trouble, probe, words, preloaded):
    document = quickly("small", status=1, preloaded=preloaded, **trouble)
    assert document["verdict"] == "inconclusive" and words in sections(document)[probe]["problem"]
    assert list(problems(document)) == [probe]
    assert verdicts(document)["limits"] == "agrees"


def test_a_failure_quotes_what_the_vendors_library_printed():
    problem = problems(quickly("small", status=1, fail="cuMemAlloc_v2:2:2"))["calibration"]
    assert problem.endswith("printed: stand-in: warning from cuMemAlloc_v2")
    done = run("validate", env=machine("h100", fail="cuCtxCreate_v2:1:2"), status=3)
    assert "printed: stand-in: warning from cuCtxCreate_v2" in flowing(done.stderr)


@pytest.mark.parametrize(
    ("gpu", "words"),
    [("small", "CUDA_ERROR_ILLEGAL_ADDRESS"), ("mi300x", "crashed (Aborted): Memory access fault by GPU node-1")],
)
def test_a_memory_fault_costs_only_the_rest_of_its_probe(gpu, words):
    document = quickly(gpu, status=1, fault="chase")
    assert list(problems(document)) == ["calibration"] and words in problems(document)["calibration"]
    assert problems(document)["calibration"].startswith('at "latency", ')
    assert "clock_mhz" not in document["record"]["calibration"]
    assert {"launch", "bandwidth"} <= {trial["name"] for trial in document["record"]["calibration"]["trials"]}
    assert verdicts(document)["residency"] == verdicts(document)["limits"] == "agrees"
    assert sections(document)["workloads"]["checks"][0]["verdict"] == "agrees"  # the results are right


def test_a_kernel_that_always_faults_leaves_the_probes_that_do_without_it():
    document = quickly("h100", status=1, fault="reside")
    assert list(problems(document)) == ["residency", "clusters", "waves", "limits"]
    assert verdicts(document)["workloads"] == "agrees"


def test_a_kernel_that_hangs_costs_only_the_rest_of_its_probe():
    document = quickly("small", "--timeout", 2, status=1, hang="chase")
    assert list(problems(document)) == ["calibration"] and "hung, and was killed" in problems(document)["calibration"]
    assert verdicts(document)["residency"] == verdicts(document)["limits"] == "agrees"


def test_a_driver_that_hangs_at_its_first_kernel_still_leaves_a_record():
    document = quickly("h100", "--timeout", 1, status=1, fail="cuLaunchKernel:1:hang")
    assert "H100" in json.dumps(document["record"]) and not document["passed"]
    assert "hung" in problems(document)["residency"] and "not run" in problems(document)["limits"]


def test_a_driver_that_hangs_as_it_starts_means_no_gpu():
    assert "hung" in run("validate", "--timeout", 0.2, env=machine("h100", fail="cuInit:1:hang"), status=3).stderr


def test_clusters_are_counted_without_shared_memory_too():
    trials = quickly("h100")["record"]["clusters"]["trials"]
    assert any(not trial.get("dynamic_smem") for trial in trials)


def test_a_program_that_has_loaded_the_driver_keeps_what_came_before_a_fault():
    document = quickly("small", status=1, fault="chase", preloaded=True)
    assert list(problems(document)) == ["calibration", "workloads", "limits"]
    assert verdicts(document)["residency"] == verdicts(document)["waves"] == "agrees"


def test_a_job_with_no_standard_streams_still_gets_its_record(tmp_path):
    command = ["/bin/sh", "-c", '"$0" validate --quick -o "$1" >&- 2>&-', PROGRAM, tmp_path / "run.json"]
    subprocess.run(command, env=machine("small"))
    assert json.loads((tmp_path / "run.json").read_text())["passed"]


def test_a_compiler_that_exits_at_once_means_no_gpu():
    done = run("validate", env=machine("mi300x", fail="compile:1:exit"), status=3)
    assert "crashed (it ended early): LLVM ERROR: giving up" in flowing(done.stderr)


@pytest.mark.parametrize("upset", ["2:high", "3:low"])
def test_one_spoilt_count_in_three_is_outvoted(upset):
    found = verdicts(quickly("h100", upset=upset))
    assert found["residency"] == found["clusters"] == "agrees"


def test_a_busy_gpu_proves_nothing_and_calibrates_nothing(tmp_path):
    document = quickly("small", "--save", tmp_path / "gpu.yaml", busy=1, slots=8, status=1)
    assert document["busy"] and verdicts(document)["residency"] == "inconclusive"
    assert "50% of its time" in document["notes"][0] and not (tmp_path / "gpu.yaml").exists()


def test_calibration_finds_the_stand_ins_figures_and_the_advisor_uses_them(tmp_path):
    saved = tmp_path / "gpu.yaml"
    quickly("small", "--save", saved)
    text = saved.read_text()
    for line in ("launch_us: 40", "dispatch_blocks_per_ns: 2", "dram_latency_ns: 300", "sustained_bandwidth_gbs: 200"):
        assert line in text.splitlines()
    assert "simulated Small Ampere" in text and "measured" not in text
    assert 40 < run_json("advise", "-d", saved, "--work", 1000)["results"][0]["predicted_us"] < 45


def test_figures_from_hardware_are_marked_measured(h100, tmp_path):
    replay(h100, tmp_path, lambda record: record.update(simulated=False), "--save", tmp_path / "gpu.yaml")
    text = (tmp_path / "gpu.yaml").read_text()
    assert text.endswith("basis: measured\n") and "keys: [launch_us, dispatch_blocks_per_ns]" in text
    assert "sustained_bandwidth_gbs" not in text  # the stand-in's memory fits in an H100's L2


def test_replay_gives_the_same_answer_with_no_gpu(h100):
    path, document, _ = h100
    assert run_json("validate", "--replay", path, env=NOTHING) == document
    assert run_json("validate", "--replay", "-", stdin=gzip.compress(path.read_bytes()), env=NOTHING) == document


def test_a_record_is_read_as_json(h100):
    record = h100[1]["record"] | {"compiler": "NVRTC \U0001f680"}
    # Python writes the rocket as a surrogate pair.
    text = json.dumps({"other": [0] * 200000, "record": record}, indent="\t", sort_keys=True)
    assert run_json("validate", "--replay", "-", stdin=text, env=NOTHING)["record"] == record
    for damaged, words in [
        (text[:-2000], "the file is cut off"),
        (text.replace('"format": 1,', '"format": 1'), "bad JSON: expected a comma"),
        (text.replace('"format": 1,', '"format": 1, "format": 1,'), '"format" is given twice'),
    ]:
        assert words in run("validate", "--replay", "-", stdin=damaged, env=NOTHING, status=2).stderr


def test_csv_is_a_launch_table(h100):
    path, document, _ = h100
    table = run("validate", "--replay", path, "--format", "csv").stdout
    rows = list(csv.DictReader(io.StringIO(run("predict", "-", "--format", "csv", stdin=table).stdout)))
    shapes = {s["median_us"] for sweep in document["sweeps"] for s in sweep["shapes"]}
    assert len(rows) == sum(len(sweep["shapes"]) for sweep in document["sweeps"])
    assert {float(row["duration_us"]) for row in rows} == shapes
    assert all(row["group"].startswith("simulated ") and row["rank"] for row in rows)


def test_a_carve_out_is_only_a_preference(h100, tmp_path):
    def ignore_preference(record):
        for trial in record["residency"]["trials"]:
            if "carveout_percent" in trial:
                trial["most_resident"] = 28  # 228 KiB in blocks of 8 KiB

    assert "chose more shared memory" in replay(h100, tmp_path, ignore_preference).stdout


@pytest.mark.parametrize(("size", "api", "status"), [(16, 2, 0), (16, 7, 1), (8, 2, 1)])
def test_small_gpcs_excuse_only_large_clusters_that_the_driver_foresees(h100, tmp_path, size, api, status):
    def fit_two(record):
        trial = next(trial for trial in record["clusters"]["trials"] if trial["cluster"][0] == size)
        trial.update(first_wave=2 * size, api_count=api)

    assert ("GPCs are too small" in flowing(replay(h100, tmp_path, fit_two, status=status).stdout)) == (status == 0)


def test_slow_predictions_and_silent_failures_are_caught(h100, tmp_path):
    def slow_down(record):
        for trial in record["workloads"]["trials"]:
            trial["samples_us"] = [3 * us for us in trial["samples_us"]]

    assert "median error" in replay(h100, tmp_path, slow_down, status=1).stdout
    done = replay(h100, tmp_path, lambda record: record["limits"]["trials"][0].update(blocks_run=0), status=1)
    assert "no error, but 0 of 1 blocks ran" in done.stdout
    assert "nothing was measured" in replay(h100, tmp_path, lambda r: r["waves"].update(trials=[]), status=1).stdout


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda record: record.update(format=2), "changed.json:3: the record has format 2"),
        (lambda record: record.pop("simulated"), '"simulated" is missing'),
        (lambda record: record.update(waves=[]), '"waves" must be an object'),
        (lambda record: record["waves"]["trials"][0].update(grid=[1, 1]), '"grid" must be [x, y, z]'),
        (lambda record: record["waves"]["trials"][0].update(samples_us=[-1]), "positive times"),
        (lambda record: record["waves"].update(trials=record["waves"]["trials"] * 50), "more than 4000 trials"),
        (lambda record: record.update(gpu="x" * 5000), '"gpu" must be text of at most 4 KiB'),
        (lambda record: record.update(arch="gfx9999"), "the catalogue lacks gfx9999"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(h100, tmp_path, change, words):
    assert words in replay(h100, tmp_path, change, status=2).stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--replay", "examples/devicequery.txt"], "devicequery.txt"),
        (["--replay", "-"], "not a record"),
        (["--replay", "-", "--quick"], "measures nothing"),
        (["-d", "h100,h200"], "one device at a time"),
        (["-d", "live", "--sm-count", "100"], "--sm-count"),
        (["-d", "mi300x"], "another vendor's"),
        (["-d", "sm_90"], "no sm_count"),
        (["--save", "/nowhere/gpu.yaml"], "/nowhere"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(args, words):
    done = run("validate", *args, env=machine("h100"), status=2)
    assert words in done.stderr and "running" not in done.stderr
