"""Launch logs in audit, advise, tune and diff, and profiles in diff.

The logs are real ones of tests/programs/versions.cu on an H100 and a T4: logs/ has versions 1 and 2, and tests/stored
has version 3. What is expected comes from that source, or from the edit that a test makes.
"""

import copy
import csv
import gzip
import io
import json

import pytest
from harness import ROOT, flowing, pytorch_trace, run, run_json

FIRST, SECOND = (ROOT / f"tests/cli/logs/version-{number}.json.gz" for number in (1, 2))
BROKEN = ROOT / "tests/stored/launch-log-1.json"
CLEAR, LARGE, SMALL, SMALL_2, SHIFT = range(5)  # the launches of version 1


class Log:
    """Version 1 on the H100, to be edited."""

    def __init__(self, path):
        self.path = path
        self.whole = json.loads(gzip.decompress(FIRST.read_bytes()))
        del self.whole["runs"][1]
        self.run = self.whole["runs"][0]
        self.launches = self.run["launches"]

    def add(self, like, **changes):
        self.launches.append(copy.deepcopy(self.launches[like]) | changes)

    def repeat(self, index, calls):
        launch = self.launches[index]
        launch.update(calls=calls, executed=calls, predicted_ns=launch["predicted_ns"] * calls)

    def __str__(self):
        self.path.write_text(json.dumps(self.whole))
        return str(self.path)


@pytest.fixture
def old(tmp_path):
    return Log(tmp_path / "old.json")


@pytest.fixture
def new(tmp_path):
    return Log(tmp_path / "new.json")


@pytest.fixture
def policy(tmp_path):
    def flags(text):
        (tmp_path / "policy.yaml").write_text(f"format: 1\n{text}\n")
        return "--policy", tmp_path / "policy.yaml"

    return flags


def brief(change):
    return change["check"], change["name"].split("(")[0].removeprefix("void ")


def checks(*args, status=0):
    report = run_json("diff", *args, status=status)
    assert report["passed"] == (status == 0)
    return sorted(brief(change) for change in report["changes"])


def test_a_log_is_no_worse_than_itself():
    report = run_json("diff", FIRST, FIRST)
    assert report["changes"] == [] and report["times"] == "predicted"
    assert [(device["device"], device["compared"]) for device in report["devices"]] == [("H100 SXM", 4), ("T4", 4)]


def test_slower_sites_are_found_though_lines_and_templates_changed():
    report = run_json("diff", FIRST, SECOND, "-d", "t4", status=1)
    slower = [change for change in report["changes"] if change["fails"]]
    sides = [[(c[age]["sources"], c[age]["grid"][0], c[age]["block"][0]) for age in ("old", "new")] for c in slower]
    assert [brief(change) for change in slower] == [("time", "shift<2>"), ("time", "scale")]
    assert sides == [
        [(["versions.cu:39"], 256, 256), (["versions.cu:45"], 4, 256)],
        [(["versions.cu:36"], 1024, 256), (["versions.cu:42"], 16384, 16)],
    ]
    # A T4's SM holds 16 blocks and 32 warps.
    assert (slower[1]["old"]["occupancy"], slower[1]["new"]["occupancy"]) == (1, 0.5)
    assert "it was shift<1>" in slower[0]["message"]
    logged = [json.loads(gzip.decompress(path.read_bytes()))["runs"][1]["launches"] for path in (FIRST, SECOND)]
    totals = [report["devices"][0][key] for key in ("old_total_ns", "new_total_ns")]
    assert totals == [sum(launch["predicted_ns"] for launch in launches) for launches in logged]
    assert checks(SECOND, FIRST, "-d", "t4", "--strict") == [("improved", "scale"), ("improved", "shift<1>")]


def test_every_format():
    args = "diff", FIRST, SECOND, "-d", "t4", "--format"
    assert "FAIL scale on T4 [time] versions.cu:42: predicted time" in flowing(run(*args, "text", status=1).stdout)
    assert "| **FAIL** | scale | T4 | `time` |" in run(*args, "md", status=1).stdout
    row = next(csv.DictReader(io.StringIO(run(*args, "csv", status=1).stdout)))
    assert [row[key] for key in ("check", "old_grid", "new_grid", "new_sources")] == [
        "time",
        "256",
        "4",
        "versions.cu:45",
    ]
    (sarif,) = json.loads(run(*args, "sarif", status=1).stdout)["runs"]
    place = sarif["results"][0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("versions.cu", 45)
    assert {result["ruleId"] for result in sarif["results"]} <= {
        rule["id"] for rule in sarif["tool"]["driver"]["rules"]
    }


def test_new_failures_are_regressions_and_old_ones_are_not():
    found = checks(FIRST, BROKEN, "-d", "h100", status=1)
    assert {("launch", "scale"), ("fault", "clear"), ("failed_call", "cudaMalloc")} <= set(found)
    assert checks(BROKEN, BROKEN, "-d", "h100") == [("unjudged", "clear"), ("unjudged", "scale")]
    assert ("improved", "scale") in checks(BROKEN, FIRST, "-d", "h100")


def test_a_site_is_not_hidden_by_another_of_its_kernel(old, new):
    for launch in new.launches:
        launch["sources"] = [f"/elsewhere/versions.cu:{int(launch['sources'][0].split(':')[1]) + 2}"]
    new.launches[LARGE]["predicted_ns"] //= 4
    new.launches[SMALL]["predicted_ns"] += 1000
    new.launches[SMALL_2]["grid"] = [17, 1, 1]
    changes = run_json("diff", old, new, status=1)["changes"]
    assert [(c["check"], c["old"]["sources"], c["new"]["calls"]) for c in changes if c["check"] != "shape"] == [
        ("time", ["versions.cu:38"], 2),
        ("improved", ["versions.cu:36"], 1),
    ]


def test_sites_that_change_places_are_no_change(old, new):
    for index, line in (LARGE, 38), (SMALL, 36), (SMALL_2, 36):
        new.launches[index]["sources"] = [f"versions.cu:{line}"]
    assert checks(old, new) == []


def test_two_lines_that_shared_a_shape(old, new):
    old.launches[SHIFT]["sources"].append("versions.cu:60")
    old.repeat(SHIFT, 2)
    new.add(SHIFT, sources=["versions.cu:60"], grid=[512, 1, 1])
    assert checks(old, new) == [("changed", "shift<1>")]
    new.launches[-1]["predicted_ns"] *= 3
    assert checks(old, new, status=1) == [("time", "shift<1>")]


def test_another_kernel_at_the_same_line(old, new):
    new.launches[SHIFT].update(symbol="_Z4movePfi", predicted_ns=4500)
    assert checks(old, new, status=1) == [("time", "move")]


def test_a_new_site_fails_only_if_it_makes_the_run_slower(old, new):
    new.add(CLEAR, symbol="_Z4morePf", sources=["versions.cu:70"], predicted_ns=500)
    assert checks(old, new) == [("added", "more")]
    new.launches[-1]["predicted_ns"] = 5000
    assert checks(old, new, status=1) == [("time", "more")]
    assert checks(new, old) == [("removed", "more")]


def test_more_calls(old, new):
    new.repeat(CLEAR, 3)
    assert checks(old, new, status=1) == [("calls", "clear")]
    assert checks(new, old) == [("improved", "clear")]
    old.run.update(exit_status=None, ended="by an interrupt")
    assert checks(old, new, status=2) == [("changed", "clear"), ("unjudged", "program")]


def test_fewer_calls_do_not_hide_slower_ones(old, new):
    old.repeat(CLEAR, 10)
    new.launches[CLEAR]["predicted_ns"] *= 2
    assert checks(old, new, status=1) == [("time", "clear")]


def test_resources(old, new):
    new.launches[LARGE]["regs"] = 32
    assert checks(old, new) == [("changed", "scale")]
    new.launches[LARGE].update(regs=64, spill_instructions=12)
    changes = run_json("diff", old, new, status=1)["changes"]
    # 65,536 registers hold 4 blocks of 256 threads with 64 each.
    assert [(c["check"], c["old"]["blocks_per_sm"], c["new"]["blocks_per_sm"]) for c in changes] == [
        ("blocks", 8, 4),
        ("spills", 8, 4),
    ]


def test_the_program_begins_to_fail(old, new):
    new.run["exit_status"] = 3
    assert checks(old, new, status=1) == [("exit_status", "program"), ("unjudged", "program")]


def test_tolerance(old, new, policy):
    new.launches[SHIFT]["predicted_ns"] = old.launches[SHIFT]["predicted_ns"] * 104 // 100
    assert checks(old, new) == []
    assert checks(old, new, "--tolerance", "3%", status=1) == checks(old, new, *policy("tolerance: 3%"), status=1)
    assert checks(old, new, *policy("tolerance: 3%"), "--tolerance", "5") == []
    assert "such as 10%" in run("diff", old, new, "--tolerance", "0.1", status=2).stderr


def test_waivers_and_budgets(old, new, policy):
    new.launches[SHIFT]["predicted_ns"] = old.launches[SHIFT]["predicted_ns"] * 3 // 2
    waiver = "waivers: [{kernel: shift, checks: [%s], max_slowdown: %s, reason: It does more.}]"
    assert run_json("diff", old, new, *policy(waiver % ("time", "60%")))["changes"][0]["waiver"] == "It does more."
    run("diff", old, new, *policy(waiver % ("time", "40%")), status=1)
    run("diff", old, new, *policy(waiver % ("calls, shape", "60%")), status=1)
    assert checks(old, old, *policy("budgets: [{max_regs: 8}]"), status=1) == [("budget", "shift<1>")]
    done = run("diff", old, old, *policy("budgets: [{kernel: scael, max_regs: 8}]"), status=2)
    assert "did you mean 'scale'" in done.stderr
    assert checks(old, old, *policy("block: 1024\nkernels: [{kernel: unlaunched, block: 32}]")) == []


def test_only_the_named_kernels(old, new):
    new.launches[SHIFT]["predicted_ns"] *= 2
    assert checks(old, new, "-k", "scale") == []
    assert checks(old, new, "-k", "shift", status=1) == [("time", "shift<1>")]
    assert "matches no kernel" in run("diff", old, new, "-k", "nothing", status=2).stderr


GAPS = [
    {"exit_status": None, "ended": "by an interrupt"},
    {"diverged": "from cudaMemcpy"},
    {"exit_status": 139},
    {"unsupported": ["cudaGraphicsMapResources"]},
    {"out_of_reach": ["cuBLAS"]},
]


@pytest.mark.parametrize("gap", GAPS)
def test_no_gate_passes_a_run_that_may_lack_launches(old, new, policy, gap):
    old.run.update(gap)
    assert checks(old, new, status=2) == [("unjudged", "program")]
    assert "Not judged" in run("diff", old, old, status=2).stdout
    run("diff", old, old, *policy("waivers: [{kernel: '*', checks: [unjudged], reason: Known.}]"))
    run("audit", new, "--fail-on", "error")
    assert "not judged" in run("audit", old, "--fail-on", "error", status=2).stderr


def test_no_gate_passes_a_skipped_launch(old, new):
    new.launches[CLEAR].update(executed=0, skipped=1, skip_reason="the budget was spent", predicted_ns=1)
    report = run_json("diff", old, new, status=2)
    assert [brief(change) for change in report["changes"]] == [("unjudged", "clear")]
    assert (report["passed"], report["unjudged"], report["devices"][0]["new_total_ns"]) == (False, 1, None)
    assert "may hide a fault" in run("audit", new, "--fail-on", "error", status=2).stderr
    run("audit", new, "--fail-on", "error", "--ignore", "kernel_fault")


def test_a_guessed_time_and_missing_registers_are_not_judged(old, new):
    new.launches[CLEAR]["guessed"] = True
    new.launches[LARGE]["shapes"][0]["traits_incomplete"] = 1  # as for a loop that waits, which is no gap
    del new.launches[SHIFT]["regs"]
    assert checks(old, new, status=2) == [("unjudged", "clear"), ("unjudged", "shift<1>")]


def test_a_device_in_only_one_log(old, new):
    assert checks(FIRST, new, status=2) == checks(new, FIRST, status=2) == [("unjudged", "program")]
    assert checks(FIRST, new, "-d", "h100") == checks(FIRST, new, "-d", "sm_90") == []
    assert "nothing to compare on T4" in run("diff", FIRST, new, "-d", "h100,t4", status=2).stderr
    old.run.update(device="T4", arch="sm_75", sm_count=40)
    assert "the old run is on T4" in run("diff", old, new, status=2).stderr


def test_a_run_without_launches(old, new):
    new.launches.clear()
    assert "nothing to compare" in run("diff", old, new, status=2).stderr
    new.run["failed_calls"] = [{"call": "cudaMalloc", "error": "cudaErrorMemoryAllocation", "reason": "too much"}]
    assert ("failed_call", "cudaMalloc") in checks(old, new, status=1)
    assert run_json("audit", new)["inputs"][0]["device"] == "H100 SXM"


def test_unlike_inputs_are_refused(old, new):
    build, profile = ROOT / "tests/stored/baseline-1.json", ROOT / "examples/gpu-trace.csv"
    for pair in (old, build), (build, old), (profile, build):
        assert "baseline-1.json is a build" in run("diff", *pair, status=2).stderr
    assert "predicted times cannot be held against" in run("diff", profile, old, status=2).stderr
    assert "--block is for builds" in run("diff", old, new, "--block", "256", status=2).stderr
    assert "builds have no times" in run("diff", build, build, "--tolerance", "5%", status=2).stderr
    run("diff", "-", SECOND, stdin=FIRST.read_bytes(), status=1)


@pytest.fixture
def trace(tmp_path):
    return lambda *kernels: pytorch_trace(tmp_path / f"trace-{len(list(tmp_path.iterdir()))}.json", kernels)


@pytest.mark.parametrize(
    "large, small, found",
    [
        ((10, 1080, 160), (1, 3, 160), []),
        ((10, 1000, 160), (1, 30, 160), []),  # a site with too small a share
        ((10, 1200, 160), (1, 3, 160), [("time", "large")]),
        ((10, 4000, 4), (1, 3, 160), [("shape", "large"), ("time", "large")]),
        ((20, 1000, 160), (1, 3, 160), [("calls", "large")]),
        ((20, 500, 80), (1, 3, 160), [("shape", "large")]),  # split in two
        ((10, 1000, 160), (1, 300, 160), [("time", "small")]),
    ],
)
def test_measured_times(trace, large, small, found):
    before = trace(("large", 10, 1000, 160), ("small", 1, 3, 160))
    fails = any(check != "shape" for check, _ in found)
    assert checks(before, trace(("large", *large), ("small", *small)), status=int(fails)) == found


def test_jitter_counts_once_many_calls_agree(trace):
    assert checks(trace(("k", 1, 2, 160)), trace(("k", 1, 3, 160))) == []
    assert checks(trace(("k", 100, 2, 160)), trace(("k", 100, 3, 160)), status=1) == [("time", "k")]


def test_many_small_losses_add_up(trace):
    before, after = (trace(*((f"k{i}", 1, us, 160) for i in range(200))) for us in (100, 150))
    assert run_json("diff", before, after, status=1)["failures"] == 200


def test_a_trace_that_is_cut_off_does_not_pass(trace):
    before, after = (trace(("k", 10, 100, 160)) for _ in range(2))
    after.write_text(after.read_text()[:-200])
    assert ("unjudged", "program") in checks(before, after, status=2)


def test_a_profile_passes_for_no_other_vendor_and_no_unread_neighbour(trace, tmp_path):
    path = trace(("k", 10, 100, 160))
    nvidia = ROOT / "examples/gpu-trace.csv"
    assert "nothing to compare on MI300X" in run("diff", nvidia, nvidia, "-d", "mi300x", status=2).stderr
    assert checks(path, tmp_path) == []
    (tmp_path / "rank1.txt").write_text("==ERROR== ERR_NVGPUCTRPERM - The user does not have permission\n")
    assert checks(path, tmp_path, status=2) == [("unjudged", "program")]


def test_audit_has_an_input_for_each_run():
    report = run_json("audit", BROKEN)
    assert [(i["device"], i["launch_count"], len(i["unread"])) for i in report["inputs"]] == [
        ("H100 SXM", 6, 0),
        ("T4", 6, 1),
    ]
    chosen = run_json("audit", BROKEN, "-d", "t4", "--fail-on", "error", status=1)
    assert {kernel["device"] for kernel in chosen["kernels"]} == {"T4"} and chosen["launch_count"] == 6
    assert "no run on A100" in run("audit", BROKEN, "-d", "a100", status=2).stderr


def test_advise_offers_only_what_the_trials_passed():
    tried = json.loads(gzip.decompress(SECOND.read_bytes()))["runs"][1]["launches"][LARGE]["shapes"]
    (result,) = run_json("advise", SECOND, "-k", "scale", "-d", "t4")["results"]
    assert result["safety"] == "same_results" and result["present"]["block"] == [16, 1, 1] and result["speedup"] > 2
    assert (result["grid"], result["block"]) in [(shape["grid"], shape["block"]) for shape in tried[1:]]
    (other,) = run_json("advise", SECOND, "-k", "scale", "-d", "t4", "--from", "8,128")["results"]
    assert other["present"]["grid"] == [8, 1, 1]
    assert "16384,16; 8,128 and 16,128" in run("advise", SECOND, "-k", "scale", "--from", "1,1", status=2).stderr
    assert "only clear, scale and shift<2>" in run("advise", SECOND, "-k", "nothing", status=2).stderr
    assert "no run on A100" in run("advise", SECOND, "-k", "scale", "-d", "a100").stderr
    assert "another vendor" in run("advise", SECOND, "-k", "scale", "-d", "mi300x", status=2).stderr


def test_advise_leaves_out_a_device_that_refused_the_kernel(old):
    refused = {"refused": True, "executed": 0, "shapes": [], "failures": [{"rule": "no_code", "message": "none"}]}
    t4 = {"device": "T4", "arch": "sm_75", "sm_count": 40, "launches": [old.launches[SHIFT] | refused]}
    old.whole["runs"].insert(0, old.run | t4)
    done = run("advise", old, "-k", "shift", "--format", "json")
    assert [result["device"] for result in json.loads(done.stdout)["results"]] == ["H100 SXM"]
    assert "T4 is left out" in done.stderr
    assert "those on H100 SXM" in run("advise", old, "-k", "shift", "-d", "a100").stderr
    assert "no launch of this kernel ran" in run("advise", old, "-k", "shift", "-d", "t4", status=2).stderr


def test_tune_measures_the_launches_that_passed(old):
    done = run("tune", old, "-k", "shift", "--repeats", "1", "--format", "json", "--", "echo", "{block} us", "{grid}")
    measured = [(result["grid"], result["block"]) for result in json.loads(done.stdout)["results"]]
    tried = [(shape["grid"], shape["block"]) for shape in old.launches[SHIFT]["shapes"]]
    assert len(measured) > 1 and all(launch in tried for launch in measured)


@pytest.mark.parametrize("command", ["inspect", "predict", "validate --replay", "devices import", "occupancy -d t4"])
def test_other_commands_say_what_it_is(command):
    assert "is a launch log" in run(*command.split(), BROKEN, status=2).stderr


@pytest.mark.parametrize(
    "part, change, words",
    [
        ("log", {"launch_log": 2, "runs": {}}, "format 2, from a later release"),
        ("log", {"launch_log": "1"}, "the version of the format"),
        ("log", {"runs": []}, "has no run"),
        ("run", {"launches": None}, '"launches" is missing'),
        ("run", {"exit_status": None}, 'needs an "exit_status"'),
        ("run", {"arch": None}, 'needs a "device" and an "arch"'),
        ("launch", {"calls": -1}, '"calls" must be a whole number'),
        ("launch", {"calls": 1e30}, '"calls" must be a whole number'),
        ("launch", {"skipped": 1}, '"executed" and "skipped" together'),
        ("launch", {"predicted_ns": None}, '"predicted_ns" is missing'),
        ("launch", {"failures": None}, '"failures" is missing'),
        ("launch", {"refused": True}, 'has no "failures"'),
        ("launch", {"block": [0, 1, 1]}, "no GPU takes its grid and block"),
        ("launch", {"barriers": 99}, "the number of barriers"),
        ("shape", {"work": [0, 1, 1]}, "shape 1 has no work"),
        ("shape", {"traits": ["flops=-1"]}, 'in "traits"'),
    ],
)
def test_a_damaged_log_is_refused_with_the_cause(old, new, part, change, words):
    launch = new.launches[CLEAR]
    {"log": new.whole, "run": new.run, "launch": launch, "shape": launch["shapes"][0]}[part].update(change)
    for command in ("audit", new), ("advise", new), ("diff", old, new), ("diff", new, old):
        error = run(*command, status=2).stderr
        assert "new.json" in error and words in error


def test_a_log_that_is_cut_off(tmp_path):
    (tmp_path / "cut.json").write_bytes(BROKEN.read_bytes()[:20000])
    assert "the launch log is cut off" in run("diff", BROKEN, tmp_path / "cut.json", status=2).stderr


def test_keys_of_a_later_release_are_passed_over(old, new):
    new.launches[CLEAR]["shapes"][0]["traits"].append("later=1")
    for record in new.whole, new.run, new.launches[CLEAR]:
        record["later"] = {"key": [1]}
    assert checks(old, new) == []
